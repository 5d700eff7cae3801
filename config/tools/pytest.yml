# pytest, with xdist, rerunfailures and PyTorch's run_test.py, which retries a failure in a new process.
extends: python
replaces: faulthandler
marks:
  - {match: '^=+ (?:FAILURES|ERRORS) =+$', section: failures}
  - {match: '^=+ RERUNS =+$', section: reruns}
  - match: '^(?:=+ )?(?:(?P<count>\d+) failed|\d+ (?:passed|errors?))\b.* in \d[\d.]* ?s'
    means: finished
    section: ''
  - {match: '^=+ (?:PASSES|XFAILURES|XPASSES|.*(?:summary|summary info|durations|coverage|session starts).*) =+$', section: ''}
  - {match: '^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)', means: aborted}
  - {match: '^!+ (?:stopping after \d+ failures|Interrupted: |xdist\.dsession\.Interrupted)', means: stopped}
  - {match: '^run-last-failure: rerun previous \d+ failures?(?: \(skipped.*\))?$', means: rerunning}

  - {within: failures, match: '^_+ ERROR collecting (?P<name>(?P<path>.+?)) _+$', means: failed, detail: after}
  - {within: failures, match: '^_+ [\w./-]+\.py _+$'}  # a worker crashed; the summary names the test
  - {within: failures, match: '^_+ ERROR at \w+ of (?P<name>.+?) _+$', means: failed, detail: after, distinct: true}
  - {within: failures, match: '^_+ (?P<doctest>\[doctest\] )?(?P<name>[^_ ].*?|_+[^_ ].*?) _+$', means: failed, detail: after, distinct: true}
  - {within: reruns, match: '^_+ (?P<name>[^_ ].*?) _+$', means: retried, detail: after}

  - match: '^ *(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(?:FAILED|ERROR) (?:\[[\d.]+s\] )?(?P<scope>[^\s:]+)::(?P<name>[^\s\[]+(?:\[.*?\])?)(?: - (?P<message>.*)| *)$'
    means: failed
  - match: '^SUBFAIL(?:ED)?(?P<subtest>[(\[].*?[)\]]) (?P<scope>[^\s:]+)::(?P<parent>[^\s\[]+(?:\[.*?\])?)(?: - (?P<message>.*))?$'
    name: '{parent} {subtest}'
    means: failed
  - {match: '^ERROR (?P<name>(?P<path>[\w./-]+\.py))(?: - (?P<message>.*))?$', means: failed}
  - {match: '^ *(?P<scope>[^\s:]+\.\w+)::(?P<name>[^\s\[]+(?:\[.*?\])?) (?:<- \S+ )?(?:FAILED|ERROR)\b', means: failed}
  - {match: '^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?RERUN (?P<scope>[^\s:]+)::(?P<name>.*\S)', means: retried}
  - {match: '^(?P<scope>[^\s:]+\.\w+)::(?P<name>[^\s\[]+(?:\[.*?\])?) (?:<- \S+ )?(?:\(.)?RERUN\b', means: retried}

  - match: '^The following tests failed and then succeeded when run in a new process'
    each: &listed "['\"](?P<scope>(?P<script>[^\\s:'\"]+\\.py))::(?P<name>.+?)['\"](?:, |\\]$)"
    means: flaky
    longer_scope: true
  - {match: '^The following tests failed consistently: ', each: *listed, means: failed, longer_scope: true}
  - {match: 'FAILED CONSISTENTLY: (?P<scope>(?P<script>[^\s:]+))::(?P<name>.*\S)', means: failed, longer_scope: true}
detail_ends: '^-+ (?:Captured \w+|generated xml file|coverage)'
not_a_test: '^contains \d+ failed subtests?$'
messages:
  - {match: '^E +(?P<text>(?:Syntax|Indentation|Tab)Error: .*)', pick: last}
  - {match: '^E(?: +(?P<text>\S.*)| *$)', pick: last-run}
  - {match: '^UNEXPECTED EXCEPTION: (?P<text>.*)|^\[XPASS\(strict\)\].*'}
locations:
  - {match: '^(?P<file>(?:[A-Z]:)?[^\s:]+\.\w+):(?P<line>\d+):(?: in \S+| [\w.]+| ?)$', pick: last}
values: ['^E +(?P<text>[^\s?].*)|^Got(?::| nothing)|^ {4}\S.*|^(?:Mismatched|Greatest) .*']
values_end: '^Traceback |^\s*File "|^During handling|^The above exception|^To execute this test|^\S+:\d+: '
source: '^> '
id: ['{scope}::{name}']
reproduce:
  - 'python {script} {name|dotted}'
  - 'pytest --doctest-modules{doctest|unseen} {scope}::{name}'
  - 'pytest {scope}::{parent}'
  - 'pytest {scope}::{name}'
  - 'pytest {path}'
