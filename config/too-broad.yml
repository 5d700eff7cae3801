# What a repository's rule is tried on, to tell whether it would swallow unrelated failures. The variable parts
# are nonsense ("qzx"), so a pattern can match a line only by its boilerplate.

# No rule may match one of these words by itself, in any letter case.
words: [error, errors, failed, failure, fail, fatal, exception, warning, panic, aborted, test, tests, build, the,
        not, and, for, with, from, info, debug, passed, cannot, could not, unable to, failed to, not found, invalid,
        unexpected]

# Nor one of these lines, which say only that something failed.
wrappers:
  - "Process completed with exit code 1."
  - "Process completed with exit code 2."
  - "##[error]Process completed with exit code 1."
  - "Error: Process completed with exit code 1."
  - "The operation was canceled."
  - "##[error]The operation was canceled."
  - "##[error]Executing the custom container implementation failed. Please contact your self hosted runner administrator."
  - "##[error]The process '/usr/bin/qzx' failed with exit code 1"
  - "ERROR: script returned exit code 1"
  - "ERROR: Job failed: exit code 1"
  - "The command \"qzx\" exited with 1."
  - "error Command failed with exit code 1."
  - "Command 'qzx' returned non-zero exit status 1."
  - "exit status 1"
  - "Got exit code 1"
  - "qzx 1/1 failed!"
  - "make: *** [Makefile:1: qzx] Error 1"
  - "make: *** [Makefile:1: qzx] Error 2"
  - "ninja: build stopped: subcommand failed."
  - "npm ERR! qzx"
  - "npm error qzx"
  - "BUILD FAILED in 1s"
  - "[INFO] BUILD FAILURE"
  - "FAILURE: Build failed with an exception."
  - "Traceback (most recent call last):"
  - "=========== FAILURES ==========="
  - "=========== short test summary info ==========="
  - "=========== 1 failed, 1 passed in 1.00s ==========="

# A rule may name one of these, but not with `blame: infra`.
everyday:
  - "FAILED tests/test_qzx.py::test_qzx - AssertionError: qzx"
  - "E       assert qzx == xzq"
  - "E       AssertionError: assert qzx"
  - "AssertionError: qzx"
  - "TypeError: qzx"
  - "ValueError: qzx"
  - "RuntimeError: qzx"
  - "KeyError: qzx"
  - "SyntaxError: qzx"
  - "AttributeError: qzx"
  - "java.lang.NullPointerException: qzx"
  - "--- FAIL: TestQzx (0.00s)"
  - "[  FAILED  ] Qzx.Qzx (0 ms)"
  - "test qzx ... FAILED"
  - "thread 'qzx' panicked at src/qzx.rs:1:1:"
  - "Error: expect(received).toBe(expected)"
  - "src/qzx.c:1:1: error: qzx"
  - "src/qzx.ts(1,1): error TS0000: qzx"
  - "error[E0000]: qzx"
  - "error: could not compile `qzx` (lib) due to 1 previous error"
  - "[ERROR] COMPILATION ERROR :"
  - "qzx.c:(.text+0x1): undefined reference to `qzx'"
