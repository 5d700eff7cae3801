marks:
  - {match: '^ +\d+\) (?:test |property )?(?P<name>.+) \((?P<scope>[A-Z][\w.]*)\)$', means: failed, detail: after}
detail_ends: '^\S|^ +The following output was logged:'
messages:
  - {after: '^ +\S+\.exs?:\d+$', match: '^ +(?:\*\* )?(?P<text>\S.*)'}
locations:
  - {match: '^ +(?P<file>\S+\.exs?):(?P<line>\d+)$'}
generic: ['^Assertion with|^match \(=\) failed|^Expected (?:truthy|false)|^Doctest failed|:$']
values: ['^ +(?:code|left|right): .*']
values_end: '^ +stacktrace:'
id: ['{scope}: {name}']
reproduce: ['mix test {location}']
