extends: javascript
marks:
  - {match: '^Failures:$', section: failures}
  - {within: failures, match: '^\d+\) (?P<name>.*\S)', means: failed, detail: after}
  - {match: '^Pending:$', section: ''}
  - {match: '^\d+ specs?, (?P<count>\d+) failures?', means: finished, section: ''}
messages:
  - {after: '^  Message:$', match: '^ {4}\S.*'}
reproduce: ['npx jasmine --filter={name|regex}']
