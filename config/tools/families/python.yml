messages:
  # PyTorch wraps the real error in one that only names the input.
  - {before: '^Exception: Caused by sample input', match: '^[\w.]*(?:Error|Exception|Failed): .*', pick: last}
  - {after: '^\s*File ".*", line \d+', pick: last, match: '^(?:[A-Za-z_]\w*\.|<locals>\.)*_?[A-Z]\w*(?:: .*)?$'}
  - {match: '^[\w.]*(?:Error|Exception)\b.*', pick: last}
  - {match: '^Expected(?::| nothing)|^Exception raised:'}  # doctest
locations:
  - {match: '^\s*File "(?P<file>[^"]+)", line (?P<line>\d+)', pick: last}
# PyTorch's. Each variable only switches a mode of its tests on.
own_command:
  after: 'To execute this test, run the following from the base repo dir:$'
  match: '^(?:E )? *(?P<text>(?:PYTORCH_(?:TEST|OPINFO)_[A-Z_]+=\d+ +)*python (?:\w+/)*test_\w+\.py (?:-k |\w+\.)test\w*)$'
generic: ['^Expected|^Exception raised|(?:^|: )assert (?:False|None|not True)$|:$|^[\w.]+$|\.\.\.|are not (?:close|equal)']
values_end: '^Traceback |^\s*File "|^During handling|^The above exception|^To execute this test|: DocTestFailure$'
