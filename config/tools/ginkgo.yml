# Ginkgo 2. A spec's report has its name below the heading. With -vv only the recap at the end has the whole name.
marks:
  - {match: '^•? ?\[(?:FAILED|PANICKED|TIMEDOUT)\] \[[\d.]+ seconds\]$', section: report}
  - within: report
    match: '^(?P<name>(?P<spec>(?:\S.*? )?\[(?:It|(?:Just)?(?:Before|After)(?:Each|All))\] .*?)(?: \[.*\])?)$'
    means: failed
    detail: after
    section: ''
  - {within: report, match: '^-{30}$', section: ''}
  - {match: '^Summarizing \d+ Failures?:', section: recap}
  - {within: recap, match: '^ *\[(?:FAIL|Fail|PANICKED!|TIMEDOUT)\] (?P<name>.*\S)', means: failed}
  - {match: '^Ran \d+ of \d+ Specs', section: ''}
detail_ends: '^-{30}$'
messages:
  - {match: '^  \[(?:FAILED|PANICKED|TIMEDOUT)\] (?P<text>.*)', pick: last}
locations:
  - {match: '^  In \[\w+\] at: (?P<file>\S+):(?P<line>\d+)'}
generic: ['']  # a matcher's message runs over several lines
values: ['^  +(?P<text>\S.*)']
values_end: '^  In \[\w+\] at: '
id: ['{name|nodeless}']
reproduce: ['ginkgo -r --focus {spec|nodeless|regex}']
