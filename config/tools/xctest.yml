# macOS writes -[Module.Class method], and Linux Class.method.
marks:
  - match: '^(?P<file>\S.*?):(?P<line>\d+): error: (?:-\[(?:\w+\.)?)?(?P<class>\w+)[ .](?P<method>test\w*)\]? : (?P<message>.*)'
    name: '{class}.{method}'
    means: failed
reproduce: ['swift test --filter {class}/{method}']
