# How a failed step shows that it gave up before it had done all its work. Patterns are RE2, and are tried on each
# line: of the step's script, or of the end of its output.

# The first entry that holds is the job's `stopped_early`.
#
#   says            what did not run
#   output          a line of the output matches
#   command         a command of the script matches
#   unless_output, unless_command
stops:
  - says: the tests after pytest's last failure
    output: '^!+ (?:xdist\.dsession\.Interrupted: )?stopping after \d+ failures? !'
    unless_output: 'FAILED +\[100%\]$'
  - says: the tests, as pytest could not collect them
    output: '^!+ Interrupted: \d+ errors? during collection !|^ImportError while loading conftest '
  - says: the tests in a file that could not be loaded
    output: '^_+ ERROR collecting |unittest\.loader\._FailedTest|● Test suite failed to run|⎯ Failed Suites \d|^ *Exception during run: |\d+ errors? occurred outside of examples'
  - says: the tests after the crash
    output: '^INTERNALERROR> |^!+ _pytest\.outcomes\.Exit|^Fatal Python error: |^panic: .*(?:\[recovered|test timed out)|process didn.t exit successfully: .*\(signal: |^Test Run Aborted|The forked VM terminated without'
    unless_output: '^replacing crashed worker '
  - says: the test binaries after the one that failed
    output: '^error: (?:test failed, to rerun pass |doctest failed, to rerun pass .-p )'
    unless_output: '^error: \d+ targets? failed'
    unless_command: '--no-fail-fast|\bcargo test (?:--lib|--(?:bin|test) [\w-]+)(?: -- .*)?$'
  - says: the tests of a package that did not build
    output: '^FAIL\s+\S+ \[(?:build|setup) failed\]|^//\S+ +(?:FAILED TO BUILD|NO STATUS)$|^\s+\d+ - \S.* \(Not Run\)$'
  - says: the tests after the failure
    output: 'tests? (?:was|were) not run due to |^ +\d+ did not run$|^Testing stopped early after |^Test Suites: .* \d+ of \d+ total|^--max-failures reached|^Interrupted\. Exiting'
  - says: the tests after the failure
    command: '\bunittest\b.* -[bv]*f[bv]*\b| --?failfast\b|\b(?:rspec|gradlew?|rails|deno|behave)\b.* --fail-fast(?:=[1-9]\d*)?(?: |$)|\b(?:mocha|vitest|bun|npm|pnpm|yarn)\b.* --bail(?:[= ][1-9]\d*)?(?: |$)|\bmocha\b.* -b\b| --stop-on-(?:failure|error|defect)\b| --gtest_fail_fast\b'
  - says: the modules that Maven skipped
    output: '^\[INFO\] \S.* \.* ?SKIPPED$'
  - says: the tests, as Maven failed before them
    output: '^\[ERROR\] Failed to execute goal '
    command: '\bmvnw?\b.* (?:test|package|verify|install)\b'
    unless_output: 'Tests run: \d'
    unless_command: '-DskipTests|-Dmaven\.test\.skip'
  - says: the tests, as Gradle failed before them
    output: '^Execution failed for task '
    command: '\bgradlew?\b.*[ :](?:build|check|test\w*|\w+Test)(?: |$)'
    unless_output: '^Execution failed for task .\S*:(?:test\w*|\w+Test).[. ]'
  - says: the other projects' tests, as Gradle stops at the first that fails
    output: '^Execution failed for task .:\S+:(?:test\w*|\w+Test).[. ]'
    unless_command: '--continue\b|\bgradlew?\b.* :?[\w:-]+:(?:test\w*|\w+Test)$'
  - says: the packages after the one that failed
    output: 'ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL'
  - says: the rest of the build
    output: '^ninja: build stopped: subcommand failed'

# make gives up at the first target that fails. That leaves work undone unless the target is its last goal.
make:
  failed: '^g?make: \*\*\* \[(?:[^\]]*: )?([^\]]+)\] '
  command: '(?:^|\s)g?make\b(.*)'
  # Taken for the goal where the command is hidden in a script.
  usual_goals: [test, tests, check, lint]

# A script stops at the first command that fails. These tell which one that was, and whether work came after it.
scripts:
  # How npm, pnpm and Yarn show the script that they run.
  echoed: '^[>$] (.* && .*)'
  not_work: '^(?:sudo )?(?:#|\w+=\S*$|(?:echo|printf|cd|export|source|\.|set|cat|ls|mkdir|rm|cp|mv|chmod|touch|git|curl|wget|if|elif|for|while|test|\[\[?|exit|tail|grep|tar|zip)(?: |$))|\b(?:install|add|sync|npm ci|--version|upload|codecov)\b'
  tests: '(?:^|[\s/:_-])(?:py\.?|vi|c|unit|nex|run)?tests?(?:[\s:_.-]|$)|\b(?:jest|mocha|rspec|phpunit|tox|nox|gotestsum|make check)\b'
  compilers: '^(?:\S*/)?(?:g?cc|[gc]\+\+|clang\S*|javac|nvcc|rustc|cmake)\s'
  # These always print a summary, so they did not run if there is none.
  frameworks: '\b(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|ctest|cargo test|go test)\b'
  # One line for each run of tests.
  summary: '^(?:=+ )?\d+ (?:passed|failed|errors?|skipped)\b.* in \d|^Ran \d+ tests? in |^ *Tests:? +\d|^ +\d+ passing|^\d+ examples?, \d|^\d+% tests passed|^[#ℹ] tests \d|^OK \(\d+ tests?'
  other_test_output: '^test result: |^(?:ok|FAIL) *\t|Tests run: \d|^=+ test session starts'
  # Each linter's command, and what it prints when it fails.
  linters:
    '\bruff (?:check|\.)': '^Found \d+ errors?(?:\.| \(\d+ fixed.*)$|^::error title=[Rr]uff'
    '\bruff format\b|\bblack\b': '^\d+ files? would be reformatted'
    '\bisort\b': 'Imports are incorrectly sorted'
    '\b(?:flake8|pycodestyle)\b': '^\S+:\d+:\d+: [A-Z]+\d{3} '
    '\bpylint\b': '^\S+:\d+:\d+: [EF]\d{4}: '
    '\bmypy\b': '^Found \d+ errors? in \d+ files?'
    '\beslint\b': '^✖ \d+ problems? \([1-9]'
    '\bprettier\b': 'Code style issues found in '
    '\btsc\b': 'error TS\d+: '
    '\bcargo fmt\b': '^Diff in \S+'
    '\bcargo (?:clippy|check|build)\b': '^error: could not compile '
    '\brubocop\b': '^\d+ files? inspected, [1-9]\d* offenses? detected'
    '\bpre-commit\b': '^- hook id: '
  other_checks: 'lint|\bvet\b|typecheck|pyright|\bcheck\b|\bbuild\b'
