import pytest

from bot.diagnosis.model import Annotation, Hang
from bot.render.terminal import diagnosis_text
from tests.support.joblogs import FIXTURES, diagnose, failing, output_of, step

CANCELED = "##[error]The operation was canceled."
LIMIT = Annotation("failure", "The job has exceeded the maximum execution time of 32m0s")
STUCK = "tests/test_a.py::test_stuck"


def timed(early, last=(), ending=CANCELED, script="./ci.sh"):
    """`early` is printed 30 minutes before the limit, and `last` five seconds before it."""
    parts = {"10:00:00": step(script), "10:02:00": early, "10:31:55": last, "10:32:00": [ending]}
    return "".join(f"2026-03-01T{time}.0000000Z {line}\n" for time, lines in parts.items() for line in lines)


def hang(*arguments, **options):
    return diagnose(timed(*arguments, **options), conclusion="cancelled", annotations=(LIMIT,)).hang


@pytest.mark.parametrize(
    ("runner", "test"),
    [
        ("pytest", "tests/test_crash.py::test_hangs"),
        ("pytest-xdist", "tests/test_crash.py::test_hangs"),
        ("unittest", "unit.test_slow.QueueTest.test_drains"),
        ("go-test", "TestHangs"),
        ("cargo-test", "tests::drains"),
        ("cargo-test-serial", "tests::drains"),
        ("nextest", "slow tests::drains"),
        ("googletest", "Queue.Drains"),
        ("ctest", "queue.drains"),
    ],
)
def test_a_real_runner_that_was_killed(runner, test):
    output = (FIXTURES.parent / "hangs" / f"{runner}.txt").read_text(encoding="utf-8")
    assert hang(output.splitlines()) == Hang(test, "./ci.sh", 1800)


@pytest.mark.parametrize(
    ("output", "test"),
    [
        ("[INFO] Running a.One\n[INFO] Running a.Two\n[INFO] Tests run: 1, Failures: 0 -- in a.One", "a.Two"),
        ("  SLOW [> 60.0s] app a\n  Cancelling due to interrupt\n  SIGINT [ 99.0s] app a", "app a"),
        ("CartTest > adds STARTED\nCartTest > adds PASSED\nCartTest > drains STARTED", "CartTest > drains"),
        (" RUNS  a.test.js\n RUNS  b.test.js\n PASS  a.test.js", "b.test.js"),
        ("=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n=== RUN   TestB/x", "TestB/x"),
        ("    Start 1: queue\n1: [ RUN      ] Queue.Drains", "Queue.Drains"),
        (f"{STUCK} printing\nmore\nPASSED", None),
        (f"{STUCK} SKIPPED (a reason of\ntwo lines)", None),
        (f"=== warnings summary ===\n{STUCK}\n  DeprecationWarning: old", None),
        (f"{STUCK}\n\n1 test collected in 0.01s", None),
        ("test a has been running for over 60 seconds\ntest a ... ok", None),
    ],
)
def test_other_output(output, test):
    assert hang(output.split("\n")).test == test


@pytest.mark.parametrize(
    "name",
    [
        "pytest-verbose",
        "pytest-xdist",
        "pytest-reruns",
        "unittest-verbose",
        "go-test-verbose",
        "cargo-test",
        "cargo-nocapture",
        "nextest",
        "googletest",
        "ctest",
        "maven",
        "gradle",
        "jest",
    ],
)
def test_a_test_that_ended_is_never_named(name):
    assert hang(output_of(name)).test is None


@pytest.mark.parametrize(
    ("early", "last"),
    [
        (["collected 2 items"], [STUCK]),
        ([STUCK], ["=== warnings summary ===", "!!! KeyboardInterrupt !!!", "=== 1 passed in 1800s ==="]),
    ],
    ids=["an unfinished line", "the runner's last words"],
)
def test_what_the_cancellation_brings_out_does_not_end_the_silence(early, last):
    assert hang(early, last) == Hang(STUCK, "./ci.sh", 1800)


def test_a_busy_script_is_named_by_its_commands():
    found = hang([], ["compiling a", "compiling b"], script="set -e\nmake \\\n  all\nmake test")
    assert found == Hang(None, "make all; make test", 5)


def test_a_steps_limit_needs_no_annotation_and_shows_in_the_terminal():
    found = diagnose(timed([STUCK], ending="##[error]The action 'Test' has timed out after 32 minutes."))
    assert f"It hung in {STUCK}, silent for 30 min." in diagnosis_text(found, "job.log").plain


def test_a_name_is_redacted():
    assert hang([f"{STUCK}[ghp_{'a1B2' * 9}]"]).test == f"{STUCK}[***]"


def test_there_is_none_without_a_time_out():
    assert diagnose(timed([STUCK])).hang is None
    assert diagnose(failing([STUCK], exit_code=139)).hang is None
    assert diagnose(None, conclusion="timed_out").hang is None


@pytest.mark.parametrize(
    ("early", "last", "cause"),
    [
        ([STUCK, *["waiting"] * 40], [], STUCK),
        (["  PASS [ 1.0s] app b"], ["  SLOW [> 60.0s] app a"], "SLOW [> 60.0s] app a"),
        (["+ make deploy"], [], "+ make deploy"),
        (["building"], [], None),
        (["t.py::test_one PASSED"], ["t.py::test_two PASSED", STUCK], None),
    ],
    ids=["a test", "nextest", "a command", "neither", "a test that had just begun"],
)
def test_the_cause_is_the_line_that_started_what_never_ended(early, last, cause):
    found = diagnose(timed(early, last), conclusion="cancelled", annotations=(LIMIT,))
    assert found.cause.category == "timeout"
    assert found.cause.text == (cause or LIMIT.message)
    assert all(found.cause.line in [row.line for row in rows] for rows in (found.brief, found.excerpt))


def test_a_failed_job_that_stopped_after_a_round_time_needs_no_annotation():
    log = timed([STUCK]).replace("10:32:00", "10:30:00")
    found = diagnose(log, conclusion="failure")
    assert (found.cause.text, found.wrapper_only) == (STUCK, False)
    assert diagnose(log, conclusion="cancelled").hang is None
