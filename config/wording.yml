# How tools in general word their output. These RE2 patterns rank the lines that no rule knows.
# What only one tool prints is a named rule in rules/phrases.yml.
# The tests run each kind's examples.

error:  # the line reports an error
  match:
    - '^\W{0,8}(?i:error|fatal|fatal error|panic|critical|failure|failed|fail|err|exception|abort(?:ed|ing)?)\b ?(?:[:!\]\[(-]|$)'
    - '^\W{0,8}(?:ERROR|FATAL|FAIL|FAILED|FAILURE|Error|Fatal|Failed to|Unable to|Could not|Cannot|Can.t|Couldn.t) '
    - '[:)\]] +(?i:error|fatal error|fatal)(?: \w+)?:|^[A-Z][a-z]+ error: '
    - '^\W{0,8}(?:[\w$]+(?:\.|::|\\))*[A-Z]\w*(?:Error|Exception|Failure|Fault)(?: \[\w+\])?(?::|\) |$)'
    - '^\s*(?:Caused by|Exception in thread|Uncaught|Unhandled)'
    - '^\S+: (?:line )?\d+: \S'
    - '^\s*(?:❌|✖|✗|✘|×|⨯|✕|🚨|💥|⛔|🚫) *\S'
    - '^(?:E|e): \S|^E {3}\S|^\s*not ok\b'
    - '[ .](?:FAILED|FAIL)\W*$|\[(?:FAIL|FAILED|ERROR|FATAL|CRITICAL)\]|\d\]? +(?:ERROR|FATAL|CRITICAL)\b|=ERROR: |^#\d+ ERROR'
    - 'level"?[=:]"?(?:error|fatal)\b'
    - '^[\w./-]+: .*(?:No such file or directory|Permission denied|not found|Operation not permitted|I/O error)'
  examples:
    - "error: something broke"
    - "[ERROR] the widget is bent"
    - "widget.c:3: error: bent"
    - "app.errors.WidgetError: bent"
    - "❌ The widget is bent"
    - "cp: cannot stat 'x': No such file or directory"

diagnostic:  # an error at a place in a file, or a failed assertion; tools go on after the first
  match:
    - '^(?:\[(?:ERROR|error)\] |[Ee]rror:? |ERROR:? )?\s*[\w./\\:@+-]+\.[A-Za-z]\w*(?::\d+:\d+:?|:\d+: ?(?i:error|fatal).*|\(\d+,\d+\):) +\S'
    - '^\[error\] \S+\.\w+:\d+: \S|^\s*error(?:\[[\w-]+\]| [A-Z]+\d+): '
    - '^\W*(?:[\w.]+\.)?Assertion(?:Failed)?Error\b|Assertion .* failed|^\W*[Aa]ssertion failed'
    - '(?:\bTEST FAILURE|[\w)] FAILED): [A-Za-z]|^\S+ failed (?:on|at) line \d+'
  examples:
    - "docs/index.adoc:12:3: the heading is too long"
    - "AssertionError: 3 != 4"
    - "[3/9] checkout TEST FAILED: the total is wrong"

heading:  # the error itself is on the next line
  match:
    - '^\W*(?:Caused by(?: error)?|Errors?|ERRORS?|Reason|Failure|Error (?:message|output|details)|Details):\s*$'
  examples:
    - "Caused by:"
    - "  Error message:"

vague:  # it counts errors, or says no more than that something failed
  match:
    - '(?i)^\W*(?:error\W+|fail\w*\W+)?(?:found |there (?:are|were|was) )?(?:\d+|one|two|three|some) (?:\w+ )?(?:errors?|problems?|issues?|failures?|files?|checks?|tests?|violations?)\b[^:/]*$'
    - '(?i)^\W*(?:error\W+)?(?:[\w-]+ ){0,3}(?:failed|failure|aborted|aborting|unsuccessful|halted)(?: with (?:errors|(?:exit )?(?:code|status):? \d+))?\W*$'
    - '(?i)^\W*(?:error\W+)?failed to \w+(?: \w+)?(?:: failed to \w+(?: \w+)?)?\W*$'
    - '^[^\w\s]\W{0,7} (?:error|ERROR)$'  # a logger's prefix on an empty line
    - 'process didn.t exit successfully|returned non-zero exit status \d+\.?$|^\W*(?:\w*Error: )?Command failed: |(?:exited|failed) with (?:exit )?(?:code|status):? \d+\W*$'
  examples:
    - "[ERROR] Found 2 errors"
    - "Error: validation failed"
    - "subprocess.CalledProcessError: Command '['make']' returned non-zero exit status 2."

trouble:  # its words suggest that something went wrong
  match:
    - '(?i)(?:^|[\s(\["''*:])(?:errors?|fail(?:s|ed|ure|ures|ing)?|fatal|exception|cannot|can.t|could ?n.t|could not|unable to|invalid|illegal|unexpected|missing|denied|refused|forbidden|unauthori[sz]ed|rejected|not found|no such|undefined|unknown|unsupported|unrecogni[sz]ed|mismatch|conflicts?|timed out|abort(?:ed|ing)?|crash(?:ed)?|broken|corrupt(?:ed)?|incorrect(?:ly)?|insufficient|exceed(?:s|ed)|violations?|must|should|expected|wrong|bad|duplicated?|differs?|out of date|(?:is|are|was|were|has|have|does|do|did) ?(?:not|n.t)|not (?:allowed|supported|set|valid|sorted))(?:$|[\s,:;!)\]]|\.(?:\s|$))'
    - '^\s*[\w./\\-]+\.\w+:\d+:? +\S'
    - '^diff (?:--git|-u) |^@@ -\d'
  examples:
    - "the header is missing its guard"
    - "docs/index.md:12: trailing space"

warning:  # a warning, whatever other words it has
  match:
    - '^\W{0,8}(?:npm |pnpm |yarn )?(?i:warn|warning|deprecat\w+|notice)\b'
    - '(?:[:)\]]|\d) +(?i:warning)(?: \w+)?[: ]'
    - '^W: |^w: |\wWarning: '
  examples:
    - "npm warn deprecated left-pad@1.0.0: not supported"
    - "widget.c:3:1: warning: unused variable 'error'"

harmless:  # never a cause, whatever it quotes: a passing test, an echoed command, a hint
  match:
    - '^\s*(?:✓|✔|√|✅|\(pass\)|\(skip\)|ok \d|ok  |PASS(?:ED)?\b|SKIP(?:PED)?\b|XFAIL\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|\[ +(?:RUN|OK) +\]|Passed )'
    - '(?: \.\.\. ?(?:ok|skipped|ignored|expected failure)|\. skipped:| (?:PASSED|SKIPPED|XFAIL))(?:$| )'
    - '^(?:\+|\$ |\[command\]|##\[(?:group|endgroup|debug|command|step|notice)\]|\[Pipeline\] |#\d+ \[)'
    - '^\s*(?:= )?(?:note|help|hint):|: note: '
    - '^\s*>? *\d+ +[|│]|^\s*\d+ \| '
    - '^\s*(?:Compiling|Downloading|Downloaded|Checking|Collecting|Unpacking|Installing|Fetching) \S+ ?v?[\d(]'
    - '^A job started hook has been configured| # TODO\b'
    - 'write error: Broken pipe'
    - '^\s*(?:raise|except|throw new|catch|def|echo) '
  examples:
    - "  ✓ reports an error when the disk is full"
    - "test_retry (tests.Net) ... ok"
    - "+ echo 'error: no space left on device'"

notice:  # never a cause, even as a step's last words: a parting hint, or a notice of a new release
  match:
    - '^\W*(?:ERROR\W+|error\W+)?(?:See full trace by|(?i:(?:re-?)?run (?:it |again |the command )?with) [`''"]?(?:--?(?:stacktrace|info|debug|scan|verbose|trace|v+)\b|RUST_BACKTRACE)|Get more help at |Try:$)'
    - '^\W*(?:(?:See|Visit|Read|Check) \S*https?://\S+ for (?:more|further|details|help|documentation)|For (?:more|further) (?:information|info|details|help)\b[^:]*(?::? \S*https?://\S+|--help\S*)$)'
    - '^\W*(?:Try|Run|Use|See|Type) \S.{0,60}(?:--help|-h|help)\W* for (?:more|usage|help|a list|details)|^\W*Use (?:`?\S+ )?--trace\b|^Node\.js v\d+[\d.]+$|^Total time: \d'
    - '^\W*(?:npm (?:error|ERR!) )?(?:A complete log of this run|Check the log at |Full log (?:written|available)|You can use ''--warning-mode|Deprecated Gradle features were used)|^\d+ actionable tasks?: |^ERROR conda\S+ .* failed\. \(See above for error\)$'
    - '^\W*(?:(?:npm )?(?i:notice|info|warn|warning)\W+)?(?i:(?:there is )?an? )?(?i:new(?:er)? (?:major |minor |patch )?(?:release|version)(?: of \S+(?: \S+)?| \S+)? (?:is )?available)'
    - '^\W*(?:(?:npm )?notice\W+)?(?:Update available\b|To update,? run: |Changelog: https?:|Run `?npm (?:install|i) -g npm@)|^npm notice$|^(?:WARNING: )?You (?:are using pip version|should consider upgrading via)'
    # What scanners say of themselves, whatever they found.
    - '(?i)^\W*(?:to (?:disable|suppress|silence|hide|turn off) (?:this|these) (?:notice|message|warning|tip|hint)|learn more\b|(?:pro )?tip: |if you(?:.re| are) an? [\w -]{1,30}(?:maintainer|user|customer)|version \S+ of \S+ is (?:now )?available|need (?:more|help)\b|(?:legend|notices?):$)'
    - '\bVEX (?:Notice|allows)|^- .[-0].: (?:Not scanned|Clean)|(?:please )?try .--scanners vuln|^\W*(?:Missed out on \d+ |If Semgrep missed a finding|Get more rules)|^To address (?:all )?issues\b.* run:$'
    - '^\[ERROR\] (?:To see the full|Re-run Maven|For more information about the errors|\[Help \d|realm = |strategy = |urls\[\d|Number of foreign imports|import: Entry|-{20})'
  examples:
    - "(See full trace by running task with --trace)"
    - "> Run with --stacktrace option to get the stack trace."
    - "Try 'cp --help' for more information."
    - "[notice] A new release of pip is available: 23.2 -> 25.0"
    - "npm notice New major version of npm available! 10.8.2 -> 11.0.0"
    - "│   Update available 5.1.0 -> 6.0.0   │"
    - "To disable this notice, set the SCANNER_QUIET environment variable."

passed:  # a test or a package passed. It is not the cause even when the step ends on it
  match:
    - '^\s*(?:✓|✔|√|✅|\(pass\)|ok \d|ok\s+\S+\s+(?:[\d.]+s|\(cached\))|PASS(?:ED)?\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT|NAME)|\[ +(?:RUN|OK|PASSED) +\])'
    - '^\?\s+\S+\s+\[no test files\]|^(?:\s+\S+\s+)?coverage: (?:[\d.]+% of|\[no) statements|^testing: warning: no tests| \.\.\. ?ok$|^test result: ok'
  examples:
    - "ok  \texample.com/app/cart\t0.012s"
    - "--- PASS: TestTotal (0.00s)"
    - "coverage: 87.5% of statements"

probe:  # git's answer to a question that builds ask for their version, and mostly do without
  match:
    - '(?:^|\s)fatal: (?:[Nn]ot a git repository|No names found|no tag exactly matches|No (?:annotated )?tags can describe|ref \S+ is not a symbolic ref|[Nn]o such remote|no upstream configured|HEAD does not point to a branch|Needed a single revision|your current branch .* does not have any commits)'
  examples:
    - "fatal: No names found, cannot describe anything."
    - "fatal: not a git repository (or any of the parent directories): .git"

none_failed:  # a count of no failures. It is never a cause, unless the line is `some_failed` too
  match:
    - '(?i)(?:^|[\s(\[,])(?:0|no|zero) (?:[a-z]+ )?(?:errors?|error\(s\)|failures?|failed|failing|problems?|issues?|violations?|offenses?|vulnerabilities)(?:$|[,;.!)|]| +(?:found|detected|were|reported|in |and |(?:out )?of |\(|\d))'
    - '(?i)\b(?:errors?|failures?|failed|fail|failing|problems|issues|violations)(?: tests)?(?: count)?(?: *[:=] *| +)0(?:$|[,;)|]|\.$|  | \w+[:=])'
  examples:
    - "You have 0 Checkstyle violations."
    - "Tests run: 4, Failures: 0, Errors: 0"
    - "passed 9, failed 0, total 9"

some_failed:  # a count of failures above zero, or an error that only quotes a count
  match:
    - '(?i)(?:^|[\s(\[,])[1-9]\d* (?:[a-z]+ )?(?:error|fail|problem|issue|violation|offense|vulnerabilit)|\b(?:errors?|failures?|failed|fail|failing|problems|issues|violations)(?: tests)?(?: count)?(?: *[:=] *| +)[1-9]'
    - '^\W*\w*(?i:error|fatal|exception)\W+ [A-Za-z]|\b(?:FAILED|FAILURE)[.!:]? +[A-Za-z]'
  examples:
    - "3 failures, 0 errors"
    - "Error: the report should have 0 issues."

expected:  # a test was meant to fail. bot/diagnosis/ranking/expected.py finds its output
  match:
    - '^XFAIL(?:$| +[(\[])|^expected failure$|^=+ XFAILURES =+$|^test \S+ - should panic \.\.\.'
  examples:
    - "XFAIL [ 50%]"
    - "test rejects_nothing - should panic ... ok"

frame:  # a line of a stack trace
  match:
    - '^\s+at \S|^\s+File "|^\s+from \S+:\d|^\s*#\d+ +0x|^\s+\d+: +(?:0x|\S+::)|^\s+# \S+:\d|^Traceback \(most'
    - '^\s+\S+\.go:\d+ \+0x|^\S+\.py:\d+: in |^\s+\.\.\. \d+ more|^\s*--> \S+:\d'
  examples:
    - "    at parse (src/widget.js:3:9)"
    - '  File "widget.py", line 3, in parse'

assertion:  # a test compares values or says what it tests, so an outage that it quotes is only data
  match:
    - '(?i)assertion ?(?:error|fail|`)|\bassert(?:_\w+!?|[A-Z]\w+)?[ (]|\bexpect\(|ComparisonFailure'
    - '(?i)^\W*(?:E +)?(?:expected|received|actual|left|right|got|want)\b ?[:=]'
    - '(?i)\bexpected\b.*\b(?:but|got|to (?:be|equal|contain|match|have|include))\b|\bgot\b.*, want'
    - '\b(?i:handles?|handling|simulat(?:es?|ed|ing)|mock(?:s|ed|ing)?|retr(?:y|ies) (?:on|after)|recovers? from|should \w+(?: on| after| with)?|throws|rejects with) (?:an? )?(?:E[A-Z_]{7,}|(?:HTTP )?(?:429|50\d)\b|(?i:connection|socket|network) )'
    - '^[\w./-]+\.\w+:\d+:[^"]*"(?:50[234]|429|[Cc]onnection) '  # a line of source, as grep shows it
  examples:
    - "E   AssertionError: assert '502 Bad Gateway' == '200 OK'"
    - "    Received: 503 Service Unavailable"
    - "✗ retries on ECONNRESET"
    - "client_test.go:12: got connection reset by peer, want nil"

fallout:  # an error that an outage or a bad machine could well have caused
  match:
    - '(?i)download|fetch|connect|request|respons|resol[uv]|\bpull|push|install|clone|upload|https?\b|\bc?url|network|registry|socket|retries|attempt|transfer|remote|repositor|artifact|distribution|satisfies|timed? ?out|\bgpu|device|driver|end of file|restor|(?:locate|select) package'
  examples:
    - "error: failed to download `serde`"
    - "gzip: stdin: unexpected end of file"

retry:  # another attempt follows, or the tool does without
  match:
    - '(?i)\bretrying\b|\bwill retry\b|\btrying again\b|\bbefore (?:retry|trying)|\bretry(?: \S+)? in \d|\b(?:tries|retries|attempts) (?:left|remaining)|\bfalling back\b|\(ignored\)|\bcontinuing (?:anyway|without)\b|\busing (?:the|a) (?:cached|bundled|local)\b|\bnon-fatal\b'
  examples:
    - "Connection failed, retrying in 5 seconds"
    - "Waiting 12 seconds before trying again"

success:  # a tool finished its work
  match:
    - '^\W*(?:INFO\W+)?BUILD SUCCESS|^Successfully (?:installed|built|tagged)|^Build succeeded|^Bundle complete'
    - '^=+ \d+ passed|^OK(?: \(|$)|^test result: ok|^\s*Tests?:? +\d+ passed|^100% tests passed|^Passed! '
    - '^\s+Finished .*target\(s\) in|^added \d+ packages|^Status: Downloaded newer image|^Fetched \d.* in \d|\bsaved \[\d+'
  examples:
    - "[INFO] BUILD SUCCESS"
    - "==== 12 passed in 0.31s ===="
    - "Successfully installed widget-1.0"
