# Ginkgo 2. Only the recap at the end has the whole name of a spec.
marks:
  - {match: '^Summarizing \d+ Failures?:', section: recap}
  - {within: recap, match: '^ *\[(?:FAIL|Fail|PANICKED!|TIMEDOUT)\] (?P<name>.*\S)', means: failed}
  - {match: '^Ran \d+ of \d+ Specs', section: ''}
