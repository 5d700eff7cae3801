extends: rust
marks:
  - {match: '^ +(?:TRY \d+ PASS|FLAKY \d+/\d+) \[.*?\] (?:\(.*?\) )?(?P<scope>\S+) (?P<name>\S+)$', means: flaky}
  - {match: '^ +Summary \[|^error: test run failed'}
  - match: '^ +(?:TRY \d+ )?(?:FAIL|LEAK-FAIL|(?P<message>TIMEOUT|TMT|SIG[A-Z]+|ABORT|ABRT|SEGV)) \[.*?\] (?:\(.*?\) )?(?P<scope>\S+) (?P<name>\S+)$'
    means: failed
    detail: after
detail_ends: '^ +(?:PASS|SLOW|SKIP|LEAK|START|RETRY \d+/\d+|DELAY \d+/\d+) \[|^ +Cancel+ing |^[─-]{12}$'
replaces: cargo-test  # whose output it prints for each try
id: ['{scope} {name}']
reproduce: ['cargo nextest run -- --exact {name}']
