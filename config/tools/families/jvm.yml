messages:
  - {match: '^\s*(?:[a-z]\w*\.)+[A-Z][\w$]*(?::| at |$).*'}
locations:
  # Frames of the JDK and of test libraries match without a file, and are passed over.
  - match: '^\s+at (?:app//)?(?:(?:java|javax|jdk|sun|kotlin|scala|junit|io\.kotest|org\.(?:junit|opentest4j|assertj|hamcrest|mockito|testng|gradle)|com\.google\.common)\.|[^(]*\((?P<file>\w+\.\w+):(?P<line>\d+)\))'
  - {match: ' at (?P<file>\w+\.\w+):(?P<line>\d+)$'}
generic: [':$|^[\w.$]+$']
values_end: '^\s+at '
