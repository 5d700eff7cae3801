# For runners whose tests are arbitrary programs.
messages:
  - {match: '^\s*(?:[\w.]*(?:Error|Exception): |\S+:\d+.*(?:FAILED:|Assertion .* failed)|.*\b(?:Address|Thread|Leak)Sanitizer: ).*'}
  - {match: '(?i)(?:^|[\s\]])(?:error|fatal|panic|fail(?:ed|ure)?)(?::| at | in ).*\w|\bassert(?:ion)?\b.*\bfail'}
locations:
  - {match: '^\s*(?P<file>[^\s:]+\.\w+):(?P<line>\d+):.*(?i:error|fail)'}
generic: [':$']
values: ['^\s+\S.*']
