"""A step is the same as its witness's only if it says that nothing else is wrong."""

from dataclasses import replace

import pytest

from bot.rules.loader import load_config
from bot.verdict.change import ChangedFile
from bot.verdict.facts import BaseResult, History, KnownIssue
from bot.verdict.model import Verdict
from tests.support.cases import SOME_CODE, case, change, judge, sightings
from tests.support.joblogs import diagnose, failing
from tests.support.outputs import FLAKE

MYPY = 'm.py:{}: error: Item "None" of "str | None" has no attribute "upper"  [union-attr]'
JAVAC = "A.java:2: error: cannot find symbol\n  int f() { return a + b; }\n  symbol:   variable "
ESLINT = "/home/runner/work/app/app/a.js\n{}\n✖ {} problems"
UNUSED = "  {}:5  error  Unexpected console statement  no-console"
TRACEBACK = "Traceback (most recent call last):\n  File \"a.py\", line 2, in <module>\nNameError: no name 'x'"
OVERFLOW = "thread 'total' has overflowed its stack\nfatal runtime error: stack overflow, aborting"
COVERAGE = "FAIL Required test coverage of 90% not reached. Total coverage: 51.35%"
NOISE = FLAKE.replace("E   ", "ERROR    shop:mail.py:3 nobody answered\nE   ")
TWO_LINES_ABOVE = change({"m.py": "@@ -1,1 +1,3 @@\n+# One.\n+# Two.\n import os"})


def judged(on_base, on_head, diff=SOME_CODE):
    base, head = diagnose(failing(on_base)), diagnose(failing(on_head))
    result = BaseResult("main", "failed", failures=base.failures, step_errors=base.step_errors)
    return judge(replace(case(base=result), diagnosis=head), change=diff)


@pytest.mark.parametrize(
    ("on_base", "on_head"),
    [
        (MYPY.format(3), f"{MYPY.format(3)}\n{MYPY.format(5)}"),
        (MYPY.format(3), MYPY.format(5)),
        (JAVAC + "a", JAVAC + "b"),
        (ESLINT.format(UNUSED.format(3), 1), ESLINT.format(f"{UNUSED.format(3)}\n{UNUSED.format(9)}", 2)),
        (FLAKE, FLAKE.replace(":41:", ":39:")),
        (FLAKE, FLAKE.replace("1 failed", "2 failed")),
        (FLAKE, f"{TRACEBACK}\n{FLAKE}"),
        (FLAKE, f"{FLAKE}\n{OVERFLOW}"),
        (FLAKE, f"{COVERAGE}\n{FLAKE}"),
    ],
    ids=[
        "one more",
        "elsewhere",
        "symbol",
        "eslint",
        "assertion",
        "tally",
        "traceback",
        "overflow",
        "coverage",
    ],
)
def test_anything_more_than_base_has_is_a_new_failure(on_base, on_head):
    assert judged(on_base, on_base).verdict is Verdict.BROKEN_ON_BASE
    assert judged(on_base, on_head).verdict in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK)


@pytest.mark.parametrize(
    ("on_base", "on_head", "diff"),
    [
        (MYPY.format(3), MYPY.format(5), TWO_LINES_ABOVE),
        (f"{MYPY.format(3)}\n{MYPY.format(9)}", MYPY.format(9), SOME_CODE),
        (FLAKE, FLAKE.replace("12 passed in 0.52s", "13 passed in 0.71s"), SOME_CODE),
        (FLAKE, NOISE, SOME_CODE),
    ],
    ids=["moved", "one fewer", "more passed", "a test's own logging"],
)
def test_the_same_failure_may_move_or_be_told_otherwise(on_base, on_head, diff):
    assert judged(on_base, on_head, diff).verdict is Verdict.BROKEN_ON_BASE


def test_the_new_error_is_the_one_that_is_shown():
    diff = change({"m.py": "@@ -5 +5 @@\n-    return s.upper() if s else ''\n+    return s.upper()"})

    judgement = judged(MYPY.format(3), f"{MYPY.format(3)}\n{MYPY.format(5)}", diff)

    assert (judgement.verdict, judgement.failure.text) == (Verdict.NEEDS_FIX, MYPY.format(5))


def test_a_flake_does_not_cover_a_traceback_beside_it():
    flake, both = diagnose(failing(FLAKE)), diagnose(failing(f"{TRACEBACK}\n{FLAKE}"))
    history = {flake.failures[0].fingerprint: History(sightings("a", "b"), steps=(flake.step_errors,))}

    verdicts = [judge(replace(case(history=history), diagnosis=one)).verdict for one in (flake, both)]

    assert verdicts == [Verdict.FLAKY, Verdict.NEEDS_LOOK]


@pytest.mark.parametrize(
    ("output", "verdict"), [("ERROR: {}", "known_issue"), ("WARNING: {}\nthe totals differ", "needs_look")]
)
def test_a_known_issues_text_in_a_warning_excuses_nothing(output, verdict):
    config = load_config(b"rules: [{id: ring, title: Ring, contains: ring buffer stalled on rank, issue: 4}]")
    found = diagnose(failing(output.format("ring buffer stalled on rank 3")), config.book())

    assert judge(replace(case(issues={0: KnownIssue(4)}), diagnosis=found), config).verdict == verdict


@pytest.mark.parametrize(
    ("patch", "moves"),
    [
        ("@@ -0,0 +1,2 @@\n+a\n+b", {1: 3, 9: 11}),
        ("@@ -3,0 +4,2 @@\n+a\n+b", {3: 3, 4: 6}),
        ("@@ -3,2 +2,0 @@\n-c\n-d", {2: 2, 5: 3}),
        (
            "@@ -2,4 +2,5 @@\n b\n-c\n-d\n+C\n+D\n+E\n e\n@@ -20,2 +21,1 @@\n t\n-u",
            {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 10: 11, 30: 30},
        ),
    ],
)
def test_bases_lines_are_mapped_through_the_patch(patch, moves):
    file = ChangedFile("a.py", "modified", patch)

    assert {line: file.line_in_head(line) for line in moves} == moves
