messages:
  - {match: "panicked at '(?P<text>.*?)(?:', \\S+:\\d+:\\d+)?$"}  # before Rust 1.73
  - {after: 'panicked at \S+:\d+:\d+:$', match: '\S.*'}
  - {match: '^\s*(?:Error: |error(?:\[E\d+\])?: |note: test did not panic|fatal runtime error: ).*'}
locations:
  - {match: "(?:panicked at (?:'.*', )?|as expected at |^\\s*right: .*', |^\\s*--> )(?P<file>[^\\s']+):(?P<line>\\d+):\\d+"}
generic: ['left [=!]= right|left matches right|:$']
values: ['^\s*(?:left|right): .*|^\s*[<>-]\S.*']
values_end: '^\s*(?:note: run with|stack backtrace:)'
