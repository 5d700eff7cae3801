# ScalaTest under sbt.
marks:
  - {match: '^\[info\] (?P<scope>\w+(?:Spec|Suite|Tests?)):$', means: scope}
  - {match: '^\[info\] +- (?P<name>.*\S) \*\*\* FAILED \*\*\*', means: failed, detail: after, inherits_scope: true}
detail_ends: '^\[info\] (?: *- |\S)'
messages:
  - {match: '^\[info\] +(?P<text>\S.*)'}
locations:
  - {match: '\((?P<file>\w+\.scala):(?P<line>\d+)\)'}
id: ['{scope}: {name}']
