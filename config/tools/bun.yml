extends: javascript
marks:
  - {match: '^\d+ tests? failed:$', section: recap}
  - {within: recap, match: '^\(fail\) (?P<name>.*?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$', means: mentioned}
  - {match: '^\(fail\) (?P<name>.*?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$', means: failed, detail: around, distinct: true}
  - {match: '^\(pass\) (?P<name>.*?) \(attempt \d+\)', means: flaky, detail: before, distinct: true}
  - {match: '^ *(?P<count>\d+) fail$', means: finished, section: ''}
detail_starts: '^\((?:pass|fail|skip|todo)\) |\.[jt]sx?:$'
detail_ends: '^(?:$|[^ ]| [^ ]|  [^^])'  # only the note about a time-out follows the name
messages:
  - {match: '^  \^ (?P<text>this test timed out.*)'}
reproduce: ['bun test -t {name|spaced|regex}']
