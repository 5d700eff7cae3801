# Ant's junit task, with its brief or plain formatter, and its junitlauncher task. Ant puts a task's name before each line.
marks:
  - {match: '^ *\[[\w-]+\] Test(?:suite|case): (?P<scope>[\w.$]+)$', means: scope, section: suite}
  - match: '^ *\[[\w-]+\] Testcase: (?P<method>.+)\((?P<scope>[\w.$]+)\):\s+(?:FAILED|Caused an ERROR)$'
    name: &name '{scope}.{method}'
    means: failed
    detail: after
  - match: '^ *\[[\w-]+\] Test: (?P<name>(?P<method>.+?)) took \d.*? FAILED(?:: (?P<message>.*))?$'
    name: *name
    inherits_scope: true
    means: failed
    detail: after
  - {match: '^ *\[[\w-]+\] Test(?:case)?: (?P<method>.+) took \d', means: started}
  - {within: suite, match: '^ *\[[\w-]+\] \t(?:FAILED|Caused an ERROR)$', name: *name, inherits_scope: true, means: failed, detail: after}
  - {match: '^ *\[junit\w*\] (?:Test|TEST) (?P<name>(?P<scope>[\w.$]+)) FAILED(?: \((?P<message>\w+)\))?$', means: failed, section: ''}
  - {match: '^BUILD (?:FAILED|SUCCESSFUL)', section: ''}
subtest_separator: .
detail_ends: '^ *\[[\w-]+\] (?:Running |Tests run: |-{5})|^[\w.-]+:$'
messages:
  - {match: '^ *\[[\w-]+\] (?P<text>(?:[a-z]\w*\.)+[A-Z][\w$]*(?::.*|$))'}
locations:
  # Frames of the JDK and of test libraries match without a file, and are passed over.
  - match: '\tat (?:(?:java|javax|jdk|sun|junit|org\.(?:junit|opentest4j|assertj|hamcrest|mockito|apache\.tools))\.|[^(]*\((?P<file>\w+\.\w+):(?P<line>\d+)\))'
