# Surefire and Failsafe, in the spellings of 2.x and 3.x.
extends: jvm
marks:
  - {match: 'Tests run: \d+, .*<<< (?:FAILURE|ERROR)!(?: --? in (?P<scope>[\w.$]+)$)?', means: scope}
  - match: '^(?:\[ERROR\] +)?(?P<method>[^\s(]+)\((?P<class>(?:\w+\.)+[A-Z][\w$]*)\) +Time elapsed: .*<<< (?:FAILURE|ERROR)!'
    name: '{class}.{method}'
    means: failed
    detail: after
  - match: '^\[ERROR\] (?P<name>(?P<method>[a-z_]\w*)(?:[{(\[].*?)?) +Time elapsed: .*<<< (?:FAILURE|ERROR)!'  # JUnit 5 on 2.x
    name: '{scope}.{name}'
    inherits_scope: true
    means: failed
    detail: after
  - match: '^(?:\[ERROR\] +)?(?P<name>(?P<class>(?:\w+\.)*[A-Z][\w$]*)\.(?P<method>[a-z_].*?)|(?P<class2>[\w.$]+)|\S.*?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!'
    means: failed
    detail: after
  - {match: '^\[WARNING\] Flakes: *$|^Flaked tests: *$', section: flakes}
  - {match: '^\[ERROR\] (?:Failures|Errors): *$', section: ''}
  - {match: '^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$', section: ''}
  - {within: flakes, match: '^(?:\[WARNING\] )?(?P<name>(?:\w+\.)+[A-Z][\w$]*\.[^\s(]+)(?:\((?:\w+\.)+[A-Z][\w$]*\))?$', means: flaky}
  - {within: flakes, match: '^\[WARNING\] (?P<name>(?:\w+\.)+[A-Z][\w$]*\.\S.*)$', means: flaky}
detail_ends: '^\[(?:INFO|WARNING|ERROR)\]|^Running |^Results ?:'
messages:
  - {match: '^[^\s\[].*', weak: true}
values: ['\S.*']
reproduce: ['mvn test -Dtest={scope}#{method|bare}', 'mvn test -Dtest={class}#{method|bare}', 'mvn test -Dtest={class}']
