extends: rust
marks:
  - {match: '^ *test (?P<name>\S+ - (?:(?P<item>\S+) )?\(line \d+\))(?: - [\w ]+)? \.\.\. FAILED', means: failed}
  - {match: '^ *test (?P<name>(?P<test>\S+))(?: - should panic)? \.\.\. FAILED', means: failed}
  - {match: '^ *---- (?P<name>(?P<test>\S+)|.+?) stdout ----$', means: failed, detail: after, section: output}
  - {match: '^ *failures:$', section: list}
  - {within: list, match: '^    (?P<name>(?P<test>[\w:]+))$', means: mentioned, detail: before}
  - {match: '^ *test result: FAILED\. \d+ passed; (?P<count>\d+) failed', means: finished, section: ''}
own_output: "^thread '(?P<name>[^']+)' (?:\\(\\d+\\) )?panicked at "  # with --nocapture
reproduce: ['cargo test --doc {item}', 'cargo test {test} -- --exact']
