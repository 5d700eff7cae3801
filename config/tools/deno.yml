extends: javascript
marks:
  - {match: '^ ERRORS ?$', section: errors}
  - {match: '^ FAILURES ?$', section: ''}
  - {within: errors, match: '^(?P<name>(?P<title>\S.*)) => (?:(?:ext|https?|jsr):\S+|(?:\./)?(?P<scope>\S+):(?P<line>\d+):\d+)$', means: failed, detail: after}
  - {within: errors, match: '^(?:\./)?(?P<name>(?P<path>\S+)) \(uncaught error\)$', means: failed, detail: after}
messages:
  - {match: '^error: (?P<text>.*)'}
reproduce: ['deno test --filter {title|outermost} {scope}', 'deno test --filter {title|outermost}', 'deno test {path}']
