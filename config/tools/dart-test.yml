# dart test and flutter test.
marks:
  - {match: '^\d\d:\d\d \+\d+(?: ~\d+)? -\d+: (?:(?P<scope>\S+\.dart): )?(?P<name>(?P<title>.*\S)) \[E\] *$', means: failed, detail: after}
detail_ends: '^\S'
messages:
  - {match: '^ +(?P<text>\S.*)'}
locations:
  - {match: '^ +(?P<file>test/\S+\.dart) (?P<line>\d+):\d+'}
generic: ['^Expected: ']
values: ['^ +(?:Actual|Which): .*']
id: ['{scope}: {title}']
reproduce: ['dart test {scope} --plain-name {title}', 'dart test --plain-name {title}']
