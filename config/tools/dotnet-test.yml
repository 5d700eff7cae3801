# VSTest's console logger, for xUnit, NUnit and MSTest alike.
marks:
  - {match: '^ +(?:Failed|X) (?P<name>\S.*) \[(?:< )?\d[\d mshd]*\]$', means: failed, detail: after}
  - {match: '^Failed! +- Failed: +(?P<count>\d+)', means: finished}
detail_ends: '^ +(?:Passed|Skipped) \S|^ +Standard (?:Output|Error) Messages:|^Results File: |^Test Run |^Passed! '
messages:
  - {after: '^ +Error Message:$', match: '\S.*'}
locations:
  - {match: '^\s+at .* in (?P<file>.+):line (?P<line>\d+)$'}
generic: ['^Assert\.\w+ failed|Assert\.\w+\(.*\)(?: Failure.*)?$|:$|^Expected\b']
values: ['^\s*(?:Expected|Actual|But was|String|Not found|Collection)\b.*|^[\w.]+Exception\b.*']
values_end: '^ +Stack Trace:'
reproduce: ['dotnet test --filter FullyQualifiedName~{name|bare}']
