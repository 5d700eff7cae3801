# What the comment's short excerpt gains or loses, beyond the cause's own message. None of it reaches a
# fingerprint. These are Python patterns, tried on the first 500 characters of a line without its prefixes.

# A linter names the file once, above its errors. The nearest `heading` above an `error` is shown.
files:
  - {error: '^\s*(?:Line )?\d+:\d+:? ', heading: '^(?:##\[group\]|::group::| )?[^\s:][^:]*\.\w+$'}  # ESLint, stylelint, yamllint, Vale
  - {error: '^\s+(?:Error|Warning|Advice) \(\w+\) ', heading: '^>>> (?:Lint for |General linter failure)'}  # lintrunner
  - {error: '^\s*\d+ \| (?:ERROR|WARNING) ', heading: '^FILE: '}  # PHP_CodeSniffer
  - {error: '\^-*\^? SC\d{4}', heading: '^In .* line \d+:$'}  # ShellCheck
  - {error: '^L: *\d+ \| P: ', heading: '^== \[.*\] FAIL'}  # SQLFluff
  - {error: '^(?:Type error|Module not found|Module \w+ failed)\b|^\s*TS\d+: ', heading: '^(?:ERROR in |\./)\S+\.\w+\b'}  # Next.js, webpack

# Lines just below a test's error that say what was compared.
values:
  - '(?i)\bexpected\b.*\b(?:but|got|found|received)\b|\b(?:got\b.*\bwant|want(?:ed)?\b.*\bgot\b)|^\s*(?:got|want):'
  - '^\W*(?:Absolute|Relative|Max(?: absolute)?) difference|\b(?:Required|Invalid|Unsupported) value: '

# A test's error that says only that a program failed. The first error in the test's output is shown too.
exit_status:
  - '(?i)\b(?:return(?:ed)?|exit(?:ed)?)[ _]?(?:with )?(?:code|status)|non-?zero|CalledProcessError|command failed'

# A compiler's or linter's own count, which is the pattern's group.
tally:
  - '^\W*(?:Found|You have) (\d{1,9}) (?:\w+ )?(?:errors|issues|problems|violations|diagnostics)\b'
  - '^\W*(?:INFO\W+)?(\d{1,9}) (?:errors|problems|issues|Error\(s\)|files would be reformatted)(?:$|[.:,]| \(| generated| found)'
  - '(?:due to|inspected,|Code style issues found in) (\d{1,9}) (?:previous errors|offenses|files)'

# Lines that take room and say nothing.
noise:
  - '^\[(?:INFO|ERROR)\](?: -+| Finished at: .*| Total time: .*| -> \[Help \d\]| BUILD FAILURE)?$'
  - '^\s*[|│]$|^[-=_][-=_ ]{20,}$'
  - '^npm (?:error|ERR!) +(?:node_modules/\S+$|\d+ more \(|  (?:\w+ )?\S+@"[^"]*" from (?!the root)|    \w+ \S+@")'
  - '^npm (?:error|ERR!) (?:Fix the upstream|this command with|to accept an incorrect|For a full report|See \S+ for a full| *\S+[/\\]_logs[/\\])'

# Commands that a linter offers for running it again. A log is untrusted, so each pattern spells out every
# word that may occur. Add no option or variable that names code to run.
commands:
  - 'reproduce these results locally by using `(lintrunner(?: (?:-m|--merge-base-with|-r|--revision) \w[\w./-]*| --all-files| --(?:take|skip) [A-Z][A-Z0-9_,]*)*)`'
  - 'reproduce locally with: `((?:pre-commit|prek) run --all-files)`'
