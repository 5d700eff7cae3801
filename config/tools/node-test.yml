# node:test's TAP and spec reporters. The TAP marks also serve tape, node-tap and Bats.
extends: javascript
marks:
  - {match: '^ *not ok \d+ .*# (?i:TODO|SKIP)|^✖ .*\) # '}
  - {match: '^ *not ok \d+ (?:- )?(?P<name>.*?)(?: # time=.*| in \d+ms)?$', means: failed, detail: after, distinct: true}
  - {match: '^✖ failing tests:', section: failures}
  - {within: failures, match: '^test at (?P<scope>.+):\d+:\d+$', means: scope}
  - {within: failures, match: '^✖ (?P<name>(?P<title>.*?))(?: \([\d.]+ms\))?$', means: failed, detail: after, inherits_scope: true, distinct: true}
  - {within: failures, match: '^\S', section: ''}
detail_ends: '^ *(?:ok \d|1\.\.\d|# Subtest: |# tests )|^ +\.\.\.$|^[^\s#]'
not_a_test: "^ +failureType: '(?:subtestsFailed|cancelledByParent)'"
messages:
  - {after: '^ +error: [|>]-?$', match: '\S.*'}
  - {match: "^ +(?:error|message): ['\"]?(?P<text>[^|>].*?)['\"]?$"}
  - {match: "^#   (?P<text>`.*' failed.*)"}
  - {after: '^ +operator: ', match: '^ +expected: .*'}  # tape
generic: ['^expected: ']
values: ['^ +actual: {2,}.*']
locations:
  - {match: "^ +location: '(?P<file>.+):(?P<line>\\d+):\\d+'"}
  - {match: 'in test file (?P<file>\S+), line (?P<line>\d+)'}
reproduce: ['node --test --test-name-pattern={title|regex} {scope}']
