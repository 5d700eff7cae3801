# Linters, type checkers and formatters.
rules:
  - id: python-lint
    title: A Python linter found problems
    category: lint
    blame: change
    match:
      - '\.(?:pyi?|ipynb):\d+:\d+: [A-Z]{1,5}\d{3,4}:? '
      - '^(?:[EFWDNSCBIA]|UP|PL[CERW]|RUF|SIM|ANN|ARG|PT|RET|TC|TRY|PERF|ERA|PTH)\d{3,4} (?:\[\*\] )?[A-Z`][^\d]'
      - '^>> Issue: \[B\d+|^  Error \([A-Z][A-Z0-9_]+\) '
    advice: Fix the lines named. `ruff check --fix` mends many of them.
    examples:
      match: ["cart.py:1:8: F401 `os` imported but unused", "F401 [*] `os` imported but unused"]

  - id: python-type-error
    title: The type checker found errors
    category: lint
    blame: change
    match: '\.pyi?:\d+(?::\d+)?(?::| -) error: |^error\[[a-z]+(?:-[a-z]+)+\]: '
    advice: Fix the types at the lines named.
    examples:
      match: ['cart.py:5: error: Incompatible return value type (got "str", expected "int")  [return-value]']

  - id: javascript-lint
    title: A JavaScript or style linter found problems
    category: lint
    blame: change
    match:
      - '^\s*\d+:\d+ +(?:error|Error:|✖) +\S|: line \d+, col \d+, Error - |^ERROR: \S+\.tsx?(?:\[\d+, \d+\]|:\d+:\d+)'
      - '^\S+:\d+:\d+ lint/\w+/\w+|ESLint found too many warnings'
    advice: Fix the lines named. The linter's `--fix` mends many of them.
    examples:
      match: ["  2:13  error  'total' is assigned a value but never used  no-unused-vars"]
      no_match: ["  2:13  warning  Unexpected console statement  no-console"]

  - id: go-lint
    title: A Go linter found problems
    category: lint
    blame: change
    match: '\.go:\d+(?::\d+)?: .* \((?:[a-z]{3,}\d?|S[AT]?\d{4}|U1000)\)$|\.go:\d+:\d+: (?:\S+ (?:format %|call has|call needs|passes lock|arg list)|unreachable code|struct field tag|self-assignment)'
    unless_match: '^\s+\S+_test\.go:\d+: .* \([a-z]+\)$'
    advice: Fix the lines named. `go vet ./...` or `golangci-lint run` shows them locally.
    examples:
      match: ["cart.go:9:12: Error return value of `f.Close` is not checked (errcheck)"]

  - id: rust-lint
    title: A lint that is denied was triggered
    role: summary
    category: lint
    blame: change
    match: 'implied by `-D warnings`|rust-clippy/\S+index\.html#'
    advice: Fix the lines named. `cargo clippy --fix` mends many of them.
    examples:
      match: ["  = note: `-D clippy::needless-return` implied by `-D warnings`"]

  - id: other-lint
    title: A linter found problems
    category: lint
    blame: change
    match:
      - '\.(?:rb|rake|gemspec):\d+:\d+: [CWEFR]: |\^-*\^? SC\d{4}|: (?:error|warning|note): .*\[SC\d{4}\]'
      - '\.md:\d+(?::\d+)?:? (?:error )?MD\d{3}|\.ya?ml:\d+:\d+: .*\[[a-z-]+\]$|^\s*\d+:\d+ \[[a-z-]+\] |^\S+:\d+ (?:DL|SC)\d{4} '
      - '^(?:\[ant:checkstyle\] )?\[(?:ERROR|WARN)\] \S+\.java:.*\[[A-Z]\w+\]$|: error (?:CA|SA|IDE)\d{4}|\.swift:\d+:\d+: error: .* Violation: '
      - '^\s*\d+ \| ERROR +\| |^error: `\w+` should be `'
      - '\.kts?:\d+:\d+:? .*(?:\([a-z]+:[a-z-]+\)|\[[A-Z]\w+\])$|^\s*(?:error|warning) [•-] .*\.dart:\d+:\d+'
    advice: Fix the lines named.
    examples:
      match:
        - "Cart.kt:3:1 Unexpected blank line(s) (standard:no-blank-line-before-rbrace)"
        - "cart.rb:2:3: W: Lint/UselessAssignment: Useless assignment to variable - total."
        - "     ^--^ SC2086 (info): Double quote to prevent globbing and word splitting."

  - id: unformatted
    title: Files are not formatted
    category: lint
    blame: change
    match:
      - '^[Ww]ould reformat:? \S|^unformatted: |Imports are incorrectly sorted|^\[warn\] \S+\.\w+$|^Diff in \S+(?::| at line )\d+'
      - 'code should be clang-formatted|The following files had format violations|Formatting violations found|error (?:WHITESPACE|FINALNEWLINE|IMPORTS): |--check-formatted'
      - 'Formatter would have printed the following content|^error: Found \d+ not formatted files?|^- files were modified by this hook'
    advice: Run the project's formatter and commit the result.
    examples:
      match: [would reformat src/cart.py, "[warn] src/cart.js", "Diff in /app/src/cart.rs:4:"]

  - id: generated-files-stale
    title: Generated files are out of date
    category: lint
    blame: change
    match: '(?i)\b(?:is|are) (?:not up.to.date|out.of.(?:date|sync))\W+(?:please )?(?:re-?)?run\b'
    advice: Run the command that the message names and commit the result.
    examples:
      match: ["schema.json is out of date. Run `make schema`."]

  - id: pull-request-policy
    title: The pull request does not meet the project's policy
    category: lint
    blame: change
    match:
      - '(?i)\b(?:no|missing) (?:new )?(?:change ?sets?|changelog (?:entry|update|fragment)s?|news ?fragments?|release notes?)(?: (?:was |were )?(?:found|added|present)|\W*$)'
      - 'no changesets were found|No update to \S+ found|(?i:changelog(?:\.md)? (?:was not|has not been|must be) (?:updated|modified))'
      - 'No release type found in pull request title|Unknown release type "|✖ +(?:subject|type|header|scope|body|footer).* \[[a-z-]+\]$'
      - '(?i)(?:PR|pull request) title (?:must|should|does not|doesn.t|is not|is invalid)|commit message (?:must|should|does not|is invalid)'
      - '(?i)missing (?:a )?(?:DCO|signed-off-by|sign-?off)|(?:is|are) not signed off|have to sign the CLA|version has not been bumped'
      - 'Label error\. Requires |(?i:missing required labels?|(?:PR|pull request) (?:needs|requires|must have) (?:a|an|one|at least one) .*label)'
    advice: Do what the message asks. For a title or label, re-run the check after editing the pull request.
    examples:
      match:
        - No changelog entry found
        - No release type found in pull request title "Fix it".
        - "✖   subject may not be empty [subject-empty]"
        - "Commit 4f2a91 is missing a Signed-off-by line"
      no_match: [No changesets to publish]

  - id: diff-shown
    title: The step found changes that are not committed
    role: summary
    category: lint
    match: '^diff --git a/'
    advice: A formatter or generator changed these files. Run it locally and commit the result.
    examples:
      match: [diff --git a/go.mod b/go.mod]

  - id: lint-failed
    title: A lint check failed
    role: summary
    category: lint
    blame: change
    match:
      - '^✖ \d+ problems? \([1-9]|^Found [1-9]\d* errors?(?:\.| in \d+ files? \(checked| \()|\b[1-9]\d* files? would be reformatted|Code style issues (?:were )?found'
      - '\b[1-9]\d* offenses? detected|^\S.*\.{5}Failed$|^issues found$|You have [1-9]\d* Checkstyle violations?|Lint found \w*\s?errors'
    advice: Fix the findings above this line.
    examples:
      match: ["✖ 3 problems (2 errors, 1 warning)", "ruff.....................Failed"]
