marks:
  - {match: '^There (?:was|were) \d+ (?:failure|error)s?:', section: failures}
  - {match: '^There (?:was|were) \d+ .*:$|^(?:FAILURES|ERRORS)!|^\d+ tests? triggered ', section: ''}
  - within: failures
    match: '^\d+\) (?P<name>[\w\\]+::(?P<method>\w+)(?: with data set (?:#\d+|".*?")|#\d+|@.*\S)?)(?: \(.*| with data .*)?$'
    means: failed
    detail: after
  - {within: failures, match: '^\d+\) (?P<name>\S.*)', means: failed, detail: after}
detail_ends: '^--$'
messages:
  - {match: '^[\w\\]*(?:Exception|Error)\w*: .*|^Failed asserting .*'}
  - {match: '^[^\s/].*', weak: true}
locations:
  - {match: '^(?P<file>\S+\.php):(?P<line>\d+)$'}
generic: ['two \w+ are (?:identical|equal)|description matches|:$']
values: ['^[-+][^-+].*']
values_end: '\.php:\d+$'
reproduce: ['vendor/bin/phpunit --filter {name|bare|regex}']
