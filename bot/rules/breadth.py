"""Tells a rule that names one failure from a rule that would swallow unrelated ones.

A pattern is tried on lines that no sound rule matches. Their variable parts are nonsense ("qzx"), so it
can only match them by their boilerplate.
"""

import re
import string
from collections.abc import Callable, Sequence

from bot.rules.matcher import PatternSet
from bot.rules.model import Blame
from bot.rules.problems import quoted

_MIN_LITERAL_CHARS = 3
_BARE_WORDS = (
    *("error", "errors", "failed", "failure", "fail", "fatal", "exception", "warning", "panic", "aborted"),
    *("test", "tests", "build", "the", "not", "and", "for", "with", "from", "info", "debug", "passed"),
    *("cannot", "could not", "unable to", "failed to", "not found", "invalid", "unexpected"),
)
_WRAPPER_LINES = (
    *(f"Process completed with exit code {code}." for code in (1, 2)),
    "##[error]Process completed with exit code 1.",
    "Error: Process completed with exit code 1.",
    "The operation was canceled.",
    "##[error]The operation was canceled.",
    "##[error]Executing the custom container implementation failed. "
    "Please contact your self hosted runner administrator.",
    "##[error]The process '/usr/bin/qzx' failed with exit code 1",
    "ERROR: script returned exit code 1",
    "ERROR: Job failed: exit code 1",
    'The command "qzx" exited with 1.',
    "error Command failed with exit code 1.",
    "Command 'qzx' returned non-zero exit status 1.",
    "exit status 1",
    "Got exit code 1",
    "qzx 1/1 failed!",
    "make: *** [Makefile:1: qzx] Error 1",
    "make: *** [Makefile:1: qzx] Error 2",
    "ninja: build stopped: subcommand failed.",
    "npm ERR! qzx",
    "npm error qzx",
    "BUILD FAILED in 1s",
    "[INFO] BUILD FAILURE",
    "FAILURE: Build failed with an exception.",
    "Traceback (most recent call last):",
    "=========== FAILURES ===========",
    "=========== short test summary info ===========",
    "=========== 1 failed, 1 passed in 1.00s ===========",
)
_SAYS_NOTHING = (
    *_WRAPPER_LINES,
    *(
        form.format(word)
        for bare in _BARE_WORDS
        for word in (bare, bare.capitalize(), bare.upper())
        for form in ("{}", "{}: qzx", "qzx {} qzx")
    ),
    *("", "    qzx", "[ERROR] qzx", "[INFO] qzx", "##[group]Run qzx", "qzx/qzx.qzx:1:1", "0123456789"),
    *string.digits,
    *string.punctuation,
    " ".join(["qzx"] * 60),
    "qzx" * 60,
)
# A rule may well name these, but not to excuse them.
_EVERYDAY_FAILURES = (
    "FAILED tests/test_qzx.py::test_qzx - AssertionError: qzx",
    "E       assert qzx == xzq",
    "E       AssertionError: assert qzx",
    *(
        f"{kind}Error: qzx"
        for kind in ("Assertion", "Type", "Value", "Runtime", "Key", "Syntax", "Attribute")
    ),
    "java.lang.NullPointerException: qzx",
    "--- FAIL: TestQzx (0.00s)",
    "[  FAILED  ] Qzx.Qzx (0 ms)",
    "test qzx ... FAILED",
    "thread 'qzx' panicked at src/qzx.rs:1:1:",
    "Error: expect(received).toBe(expected)",
    "src/qzx.c:1:1: error: qzx",
    "src/qzx.ts(1,1): error TS0000: qzx",
    "error[E0000]: qzx",
    "error: could not compile `qzx` (lib) due to 1 previous error",
    "[ERROR] COMPILATION ERROR :",
    "qzx.c:(.text+0x1): undefined reference to `qzx'",
)
_KNOWS_ITS_PLACE = re.compile(
    r"\\[Az]|\(\?\w*-"
)  # such a pattern can tell a line from a part of a longer text


def literal_too_broad(text: str, blame: Blame) -> str | None:
    """Why a `contains` text is refused, or None."""
    if len(text.strip()) < _MIN_LITERAL_CHARS:
        return f"{quoted(text)} is too short: it matches nearly anything"
    return _too_broad(text, lambda lines: text in "\n".join(lines), blame)


def pattern_too_broad(pattern: str, blame: Blame) -> str | None:
    """Why a `match` pattern is refused, or None."""
    compiled = PatternSet([("found", pattern)])

    def matches_any(lines: Sequence[str]) -> bool:
        texts = lines if _KNOWS_ITS_PLACE.search(pattern) else ["\n".join(lines)]
        return any(compiled.labels_in(text.encode()) for text in texts)

    return _too_broad(pattern, matches_any, blame)


def _too_broad(source: str, matches_any: Callable[[Sequence[str]], bool], blame: Blame) -> str | None:
    def example(lines: Sequence[str]) -> str | None:
        line = next((line for line in lines if matches_any([line])), None)
        return line and quoted(re.sub("[Qq]zx|xzq", "…", line))

    fix = "use words that only this failure prints"
    if matches_any(_SAYS_NOTHING):
        such_as = f", such as {wrapper}" if (wrapper := example(_WRAPPER_LINES)) else ""
        return f"{quoted(source)} is too broad: it matches nearly anything that fails{such_as}; {fix}"
    if blame == "infra" and matches_any(_EVERYDAY_FAILURES):
        harm = f"it would excuse any {example(_EVERYDAY_FAILURES)}"
        return f"{quoted(source)} is too broad for blame infra or an issue: {harm}; {fix}"
    return None
