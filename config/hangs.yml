# How test runners say that a test has started, and that it has ended. A test that did the one and not the other
# was running when the job's time ran out. Patterns are valid for both Python and RE2, and match from the start
# of a line that has lost its prefixes.
#
#   started  with the group `name`
#   ended    with the same `name`; without one, it ends every test that is running
#   serial   a line that starts a test ends the one before
#   recap    the lines after one that matches only list tests, up to the next that matches `begins`
#   stopped  the runner was told to stop, so the tests that it ends next did not end by themselves
pytest:
  # The line gets its result when the test ends, or, if the test prints, a later line does.
  serial: true
  started: '(?P<name>[^\s:]+\.py::[^\s\[]+(?:\[.*?\])?)(?: <- \S+)?(?: .*)?$'
  ended: '(?:\S+::.* )?(?:PASSED|FAILED|SKIPPED|XFAIL|XPASS|RERUN)\b|.*(?:PASSED|FAILED|ERROR|\[[ \d%/]+\])$|(?:=+ )?\d+ (?:passed|failed|tests?|error|skipped).* in \d'
  recap: &recap '=+ (?:FAILURES|ERRORS|.*(?:summary|durations|coverage).*) =+$'
  begins: &begins '=+ test session starts =+$'
pytest-xdist:
  started: '(?P<name>[^\s:]+\.py::[^\s\[]+(?:\[.*\])?)(?: <- \S+)?$'
  ended: '\[gw\d+\](?: \[[ \d%/]+\])? [A-Z]+(?: \(.*?\))? (?P<name>[^\s:]+\.py::[^\s\[]+(?:\[.*\])?)|=+ \d+ \w+.* in \d'
  recap: *recap
  begins: *begins
unittest:
  serial: true
  started: '\w+ \((?P<name>[\w.]+\.\w+)\)(?: \.\.\..*)?$'
  ended: '(?:.* \.\.\. )?(?:ok|FAIL|ERROR|skipped .*|expected failure|unexpected success)(?: \([\d.]+s\))?$|Ran \d+ tests? in '
go-test:
  started: '=== (?:RUN|CONT) +(?P<name>\S+)'
  ended: '.*(?:--- (?:PASS|FAIL|SKIP):|=== PAUSE) +(?P<name>\S+)|(?:ok|FAIL) *\t|PASS$|FAIL$'
cargo-test:
  started: 'test (?P<name>\S.*) has been running for over \d+ seconds'
  ended: 'test (?P<name>\S.*?)(?: - should panic)? \.\.\. (?:ok|FAILED|ignored)|test result: '
cargo-test-serial:
  serial: true
  started: 'test (?P<name>\S.*?)(?: - should panic)? \.\.\.(?: .*)?$'
  ended: '(?:test .* \.\.\. )?(?:ok|FAILED|ignored.*|bench: .*)(?: <.*>)?$|test result: '
nextest:
  started: ' +(?:TRY \d+ )?(?:SLOW|START) \[[^\]\n]*\] (?:\([^)\n]*\) )?(?P<name>\S.*)'
  ended: ' +(?:TRY \d+ )?(?:PASS|FAIL|LEAK|TIMEOUT|TMT|ABORT|SIG[A-Z]+|SKIP)[\w +-]* \[[^\]\n]*\] (?:\([^)\n]*\) )?(?P<name>\S.*)| +Summary \['
  stopped: ' +Cancell?ing due to (?:interrupt|signal)'
googletest:
  started: '\[ RUN      \] (?P<name>[\w/.]+)'
  ended: '.*\[(?:       OK |  FAILED  |  SKIPPED )\] (?P<name>[\w/.]+)'
ctest:
  started: ' +Start +\d+: (?P<name>\S.*)'
  ended: ' *(?:\d+/\d+ +)?Test +#\d+: (?P<name>\S.*?) \.+(?: +Passed|\*\*\*|[A-Z])|\d+% tests passed'
maven:
  started: '(?:\[INFO\] )?Running (?P<name>(?:\w+\.)+[A-Z][\w$]*)$'
  ended: '(?:\[\w+\] )?Tests run: .* in (?P<name>[\w.$]+)$|(?:\[\w+\] )?Tests run: \d|\[INFO\] BUILD '
gradle:
  started: '(?P<name>\S.* > .*) STARTED$'
  ended: '(?P<name>\S.* > .*) (?:PASSED|FAILED|SKIPPED)$|BUILD (?:SUCCESSFUL|FAILED)'
jest:
  # Only in a terminal, and it names the file.
  started: ' *RUNS +(?P<name>\S+\.[cm]?[jt]sx?)'
  ended: ' *(?:PASS|FAIL) +(?:\S+ +)?(?P<name>\S+\.[cm]?[jt]sx?)|Ran all test suites'
