# "12: " is the prefix of ctest --verbose.
marks:
  - {match: '^(?:\d+: )?\[  FAILED  \] (?P<name>[\w/]+\.[\w/]+)(?:, where .*)? \(\d+ ms\)$', means: failed, detail: before}
  - {match: '^(?:\d+: )?\[  FAILED  \] (?P<name>[\w/]+\.[\w/]+)(?:, where .*)?$', means: mentioned}
detail_starts: '\[ RUN      \] '
messages:
  - {after: ': Failure$', match: '^(?:\d+: )?(?P<text>.*\S)'}
  - {match: '\(\d+\): error: (?P<text>.*)'}
locations:
  - {match: '^(?:\d+: )?(?P<file>\S+?)[:(](?P<line>\d+)\)?: (?:Failure$|error: )'}
generic: [':$|^Value of: |^Failed$']
values: ['^(?:\d+: )?\s*(?P<text>\S.*)']
values_end: ': Failure$|^(?:\d+: )?(?:Stack trace|Google Test trace):'
