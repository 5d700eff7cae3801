extends: javascript
scope_follows: true  # only for retries, which are printed above their file's name
marks:
  - {match: '^ *(?:FAIL|PASS) +(?:\S+ +)*?(?P<scope>\S+\.[cm]?[jt]sx?)(?: \(.*\))?$', means: scope, section: file}
  - {match: '^ *LOGGING RETRY ERRORS +(?P<name>.*\S)', means: retried, detail: after}
  - {match: '^ +● (?:Console|process\.exit called|Cannot log after tests|Validation (?:Warning|Error)|Deprecation Warning)'}
  - {within: file, match: '^ +● (?P<suite>Test suite failed to run)$', name: '{suite}', means: failed, detail: after, inherits_scope: true}
  - {within: file, match: '^  ● (?P<name>(?P<title>.*\S))', means: failed, detail: after, inherits_scope: true}
  - {match: '^  ● (?P<name>(?P<title>.* › .*\S))', means: failed, detail: after}
  - {match: '^Tests: +(?:(?P<count>\d+) failed)?', means: finished, section: ''}
detail_ends: '^Test Suites: |^Summary of all failing tests|^-+\|-+|^ › \d+ snapshot'
messages:
  - {after: '^\s*Jest encountered an unexpected token', match: '^\s*SyntaxError: .*'}
  - {match: '^ {4}(?:[^\s\d>|a]|a[^t]).*'}
id: ['{scope} › {title}', '{scope} › {suite}', '{scope} › {name}']
reproduce: ['npx jest {scope} -t {title|spaced|regex}', 'npx jest {scope}', 'npx jest -t {title|spaced|regex}']
