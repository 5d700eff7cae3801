# Test failures. The runners in config/tools/ are read test by test; these rules cover the others.
rules:
  - id: test-failed
    title: A test failed
    category: test
    blame: change
    match:
      - '^\s*not ok \d+ |^\s*\(fail\) |^\s*✖ .* \([\d.]+m?s\)$|\*\*\* FAILED \*\*\*|^\[error\] Test \S+ failed'
      - '^\s+\d+\) (?:test|doctest|property) .*\(\S+\)$|^\s*#\s+Failed test (?:''|at )|^\[ +(?:FAILED|ERROR) +\] \S+ ?(?:@|\S+:)|^\s+FAILED +\d+/\d+ '
      - ': error: -\[\w.*\] : |: error: \S+ : XCT|^✘ Test .* recorded an issue|^\s*\d+\) (?:Failure|Error):$|^Failure:$'
      - '^Test Failed at |^── (?:Failure|Error) \(|^\d+\. (?:Failure|Error): |\.(?:cpp|cc)(?::\d+|\(\d+\)): (?:FAILED:|ERROR: CHECK|(?:fatal )?error:? in ")'
      - '^//\S+ +(?:FAILED|TIMEOUT) in |^\S.* \.\.\. FAILED \(\d+m?s\)$|^\s*\[FAIL(?:ED)?\] \S|^Failed example:$|Dubious, test returned \d'
      - '^\s*\d+/\d+ \S.* (?:FAIL|TIMEOUT) +[\d.]+s\b|\(\) took \d.* FAILED: '
    unless_match: '^\s*not ok \d+ .*# TODO'
    advice: Run the test locally and compare what it expected with what it got.
    examples:
      match:
        - not ok 4 - totals an empty cart
        - "  1) test totals an empty cart (CartTest)"
        - "2/2 cart        FAIL            0.01s   exit status 1"
        - "//cart:cart_test     FAILED in 0.4s"

  - id: sanitizer-report
    title: A sanitizer found a bug
    category: test
    blame: change
    match: '(?:ERROR|WARNING|SUMMARY): (?:Address|Leak|Thread|Memory|UndefinedBehavior)Sanitizer|:\d+:\d+: runtime error: |^WARNING: DATA RACE'
    advice: The first stack trace shows where. Such bugs come and go between runs, but they are real.
    examples:
      match: ["==12==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010"]

  - id: test-timeout
    title: The tests ran out of time
    category: timeout
    match: '^panic: test timed out after|^\*\*\* Test killed(?: with \w+)?: ran too long|^\++ Timeout \++$|Failed: Timeout [(>]'
    advice: Look for a deadlock in the test that was running. If it was only slow, raise the limit.
    examples:
      match: ["panic: test timed out after 10m0s", "*** Test killed with quit: ran too long (11m0s)."]

  - id: coverage-too-low
    title: Test coverage is below the threshold
    category: test
    blame: change
    match: 'Required test coverage of \S+ not reached|Coverage failure: total of|coverage threshold for \w+ \(\S+\) not met|does not meet (?:global )?threshold|below the expected minimum coverage|Rule violated for bundle'
    advice: Add tests for the new code.
    examples:
      match: ["FAIL Required test coverage of 90% not reached. Total coverage: 81.00%"]

  - id: no-tests-found
    title: No tests were found
    category: config
    blame: change
    match: '^No tests found, exiting|^No test files found|^=+ no tests ran in|^Error: No tests found|No tests found for given includes'
    advice: Check the test command's paths and filters.
    examples:
      match: ["No tests found, exiting with code 1"]

  - id: jenkins-tests-failed
    title: Jenkins reports failed tests
    category: test
    blame: change
    match: '^\W*Unstable\W+\d+ tests? failed'
    advice: Open the build's test report in Jenkins for their names.
    examples:
      match: ["    Unstable: 2 tests failed", "  **Unstable**: *1 test failed*"]

  - id: tests-failed-so-far
    title: Tests failed before the run was broken off
    role: summary
    category: test
    blame: change
    match:
      - '^\S+\.py [.sxXR]*[FE][.sxXRFE]*(?: +\[ *\d+%\])?$|^[.sxXR]*[FE][.sxXRFE]* +\[ *\d+%\]$'
      - '^[.SIRWDN]*[FE][.SIRWDNFE]* +\d+ / \d+ \( *\d+%\)$'
    # The runner reached its report, which says more.
    unless_match: '^=+ (?:FAILURES|ERRORS|short test summary info) =|^=* ?\d+ (?:failed|passed|errors?)\b.* in \d|^There (?:was|were) \d+ (?:failure|error)'
    advice: Each `F` or `E` is a test that failed. Run the tests locally for their names.
    examples:
      match: ["tests/test_cart.py ..F..      [ 10%]", "..F..E.   63 / 200 ( 31%)"]
      no_match: ["tests/test_cart.py ..s..      [ 10%]"]

  - id: tests-failed
    title: Tests failed
    role: summary
    category: test
    blame: change
    match:
      - '^=+ .*\d+ (?:failed|errors?)\b.* in \d|^FAILED \((?:failures|errors)=|^test result: FAILED|^FAIL\s+\S+\s+[\d.]+s$|^error: (?:doc)?test failed'
      - '^\s*(?:Tests|Test Suites|Test Files):? +[1-9]\d* failed|^\s+[1-9]\d* (?:failing|failed)$|^# fail +[1-9]|^ℹ fail [1-9]'
      - 'There (?:are|were) (?:test failures|failing tests)|Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])|\d+ tests completed, [1-9]\d* failed'
      - '\d+ (?:examples?|tests?|specs?|assertions), [1-9]\d* failures?|^The following tests FAILED|^Failed! +- Failed: |^Tests: \d+, Assertions: \d+, (?:Errors|Failures)'
      - 'Tests unsuccessful|^Result: FAIL|^Some tests failed|Executed \d+ tests?, with [1-9]'
    advice: The failed tests are listed above this line.
    examples:
      match: ["===== 2 failed, 9 passed in 0.41s =====", "12 examples, 1 failure"]
      no_match: ["12 examples, 0 failures"]
