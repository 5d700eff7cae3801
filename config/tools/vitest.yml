extends: javascript
shares_detail: true  # tests with the same error are listed above one copy of it
marks:
  - {match: '^ *FAIL +(?:\S+ +)*?(?P<scope>\S+\.\w+)(?::\d+)? > (?P<name>(?P<title>.*\S))', means: failed, detail: after}
  - {match: '^ *FAIL +(?:\S+ +)*?(?P<name>(?P<path>\S+\.\w+)) \[ .* \]$', means: failed, detail: after}
  - {match: '^ *✓ (?:\S+ +)*?(?P<scope>\S+\.\w+) > (?P<name>(?P<title>.*?))(?: +\d+m?s)? \(retry x\d+\)', means: flaky}
  - {match: '^ +✓ (?P<name>(?P<title>.*?))(?: +\d+m?s)? \(retry x\d+\)', means: flaky, inherits_scope: true}
  - {match: '^ [❯✓] (?:\S+ +)*?(?P<scope>\S+\.\w+) +\(\d+ tests?\b', means: scope, section: file}
  - {match: '^ *× (?:\S+ +)*?(?P<scope>\S+\.[cm]?[jt]sx?) > (?P<name>(?P<title>.*?))(?: \d+m?s)?(?: \(retry x\d+\))?$', means: failed, interim: true, detail: after}
  - {within: file, match: '^   +× (?P<name>(?P<title>.*?))(?: \d+m?s)?(?: \(retry x\d+\))?$', means: failed, interim: true, detail: after, inherits_scope: true}
  - {match: '⎯ Unhandled Errors ⎯', means: aborted}
  - {match: '^ +Tests +(?P<count>\d+) failed', means: finished, section: ''}
detail_ends: '^⎯+|^ +Test Files |^ +[✓↓] |^std(?:out|err) \| '
messages:
  - {match: '^ {3,}→ (?P<text>.*)'}
  - {match: '^\w.*'}
id: ['{scope} > {name}']
reproduce: ['npx vitest run {scope} -t {title|spaced|regex}', 'npx vitest run {path}']
