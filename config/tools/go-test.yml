# go test and gotestsum. With -v a test's output stands above its result, and without it below.
scope_follows: true
subtest_separator: /
marks:
  # The Go test that runs a Ginkgo suite fails only through the specs that its recap names.
  - {match: '^Summarizing \d+ Failures?:', section: recap}
  - {within: recap, match: '^ *\[(?:FAIL|Fail|PANICKED!|TIMEDOUT)\] \S', section: suite}
  - {within: suite, match: '^(?:--- FAIL: |FAIL$|=== RUN |Ginkgo ran )', section: ''}
  # A program that runs the tests may pass their output through Go's logger.
  - {match: '^(?:\d{4}/\d\d/\d\d [\d:]{8} )? *--- FAIL: (?P<name>\S+) \(', means: failed, detail: around}
  - {match: '^=== FAIL: (?P<scope>\S+) (?P<name>[A-Z]\S*) \(', means: mentioned, detail: after}
  - {match: '^FAIL (?P<scope>\S+?)\.(?P<name>(?:Test|Example|Fuzz)\S*) \(', means: failed}
  - {match: '^PASS (?P<scope>\S+?)\.(?P<name>(?:Test|Example|Fuzz)\S*) \(re-run \d+\)', means: passed}
  - {match: '^FAIL\t(?P<scope>\S+)\s+[\d.]+s|^FAIL (?P<scope2>[\w./-]+)(?: \([\d.]+m?s\))?$', means: scope}
  - {match: '^panic: test timed out after ', section: timeout}
  - {within: timeout, match: '^\t\t(?P<name>(?:Test|Example|Fuzz)\S*) \(\w[\w.]*\)$', means: failed, says: 'panic: test timed out'}
  - {within: timeout, match: '^goroutine \d', section: ''}
own_output: '^(?:\d{4}/\d\d/\d\d [\d:]{8} )?=== (?:RUN|CONT|NAME) +(?P<name>\S+)'
detail_ends: '^(?:\d{4}/\d\d/\d\d [\d:]{8} )? *(?:--- (?:PASS|SKIP)|=== [A-Z]|FAIL\b|PASS\b|ok\s|DONE \d)'
clean_up:
  - after: '^\s+\S+\.go:\d+: .*(?i:\b(?:want|expect|unexpect|got\b|fail|err|not\b|cannot|unable|should|must|timed? ?out|deadline|mismatch|missing|invalid|wrong|refused)|n.t\b|!=)|^\s+Error: '
    match: '^\s+\S+\.go:\d+: (?:[^:]*(?i:\bclean(?:ing|ed)?[ -]?up|\btear(?:ing)?[ -]?down)(?:[^:=]*$|[^:=]*: )|\W*(?i:(?:stopp|remov|delet|destroy|clos|dropp|terminat|kill|uninstall)(?:ing|ed)|shut(?:ting)? down)\b[^=,]*$)'
  - after: '^\s+\S+_test\.go:\d+: '
    match: '^\s+\S+\.go:\d+: \W*(?i:clean(?:ing|ed) up|tearing down)\b[^:=]*$'
messages:
  - {match: '^\s+Error: +\t?(?P<text>.*\S)'}  # testify
  - {match: '^(?P<text>panic: .*?)(?: \[recovered.*\])?$'}
  - {match: '^\s+\S+_test\.go:\d+: (?P<text>.*\S)', pick: last}
  - {match: '^\s+\S+\.go:\d+: (?P<text>.*\S)', pick: last}
  - {match: '^\d{4}/\d\d/\d\d [\d:]{8} +\S+\.go:\d+: (?P<text>.*(?i:error|fail|expect|want).*)', pick: last}
  - {match: '^got:$'}
  - {match: '^\s+\S.*', weak: true}
locations:
  - {match: '^\s+Error Trace:\s+(?P<file>\S+\.go):(?P<line>\d+)'}
  - {match: '^\t(?P<file>\S+\.go):(?P<line>\d+)(?: \+0x\w+)?$'}
  - {match: '^\s+(?P<file>\S+\.go):(?P<line>\d+):', pick: last}
generic: ['']  # the lines that continue a message are part of it
values:
  - '^ {8,}[-+][\s\xa0]+\S.*'  # a diff
  - '^ {8,}(?:\t *\t|\tMessages: +\t)?(?P<text>.*\w.*)'
values_end: '^\s+(?:Diff:|Test: )|\.go:\d+|^goroutine '
reproduce: ['go test {scope|package} -run {name|levels}', 'go test ./... -run {name|levels}']
