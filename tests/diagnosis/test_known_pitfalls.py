"""What users of other tools reported, as far as it concerns reading one job's log."""

import random

import pytest

from bot.diagnosis.model import Annotation
from bot.rules import budget
from bot.rules.book import rulebook
from bot.rules.model import Rule
from tests.support.joblogs import diagnose, failing, fixture, job, output_of, shown_text, step, work

CANCELLED = job(step("make check", [*work(3), "##[error]The operation was canceled."]))


def test_an_exit_code_is_no_evidence_and_no_fingerprint():
    found = diagnose(failing(""))
    assert found.wrapper_only and not found.sure
    assert found.cause.blame == "unclear"
    assert [failure.fingerprint for failure in found.failures] == [None]


def test_failures_that_share_a_summary_have_their_own_fingerprints():
    def bazel(target, error):
        output = [f"{target}.cc:3:1: error: {error}", "FAILED: Build did NOT complete successfully"]
        return diagnose(failing(output)).failures[0].fingerprint

    prints = [
        bazel("cart", "unknown type 'A'"),
        bazel("cart", "unknown type 'B'"),
        bazel("till", "unknown type 'A'"),
    ]
    assert len(set(prints) - {None}) == 3


@pytest.mark.parametrize(("tool", "category"), [("ruff", "lint"), ("mypy", "lint"), ("gcc", "build")])
def test_code_errors_outrank_a_flaky_signature(tool, category):
    found = diagnose(
        failing([*output_of(tool), *work(100), "curl: (56) Recv failure: Connection reset by peer"])
    )
    assert (found.cause.category, found.cause.blame) == (category, "change")
    assert "real failure" in next(
        one.why_lost for one in found.runners_up if one.rule == "connection-dropped"
    )


def test_a_test_that_passed_on_retry_does_not_hide_the_real_failure():
    found = diagnose(failing([*output_of("pytest-second-run"), *output_of("rustc")]))
    assert found.cause.rule == "rust-compile-error"
    assert len(found.flaky_tests) == 1 and not found.failed_tests
    assert [failure.test for failure in found.recovered] == list(found.flaky_tests)


def test_the_test_and_its_error_are_shown_not_a_banner():
    found = diagnose(fixture("pytest-reruns"))
    assert "test_never" in found.cause.text and "___" not in found.cause.text
    assert "test_never" in found.failures[0].text and "assert" in found.failures[0].text


def test_the_excerpt_holds_both_the_summary_and_the_distant_traceback():
    output = output_of("pytest-reruns")
    summary = next(place for place, line in enumerate(output) if "short test summary" in line)
    found = diagnose(failing([*output[:summary], *work(3000), *output[summary:]]))
    text = shown_text(found.excerpt)
    assert "FAILED tests/" in text and "\nE " in text
    assert len(found.excerpt) <= 30 and len(found.brief) <= 10


@pytest.mark.parametrize(
    ("tool", "place"), [("rustc", "--> src/"), ("eslint", "untidy.js"), ("ruff", "untidy.py:1")]
)
def test_the_file_and_position_stay_with_the_error(tool, place):
    found = diagnose(fixture(tool))
    assert place in shown_text(found.brief) and place in shown_text(found.excerpt)


def test_an_unrecognised_failure_gets_the_end_of_its_step():
    found = diagnose(job(step("./check", [*work(50), "3 widgets are bent"], 1), step("ls", "a.txt")))
    assert found.cause.text == "3 widgets are bent"
    assert (found.cause.rule, found.cause.blame) == (None, "unclear")
    assert "unrecognised" in found.cause.signals[0]
    assert found.failures[0].fingerprint is None


@pytest.mark.parametrize(
    ("message", "conclusion", "category", "blame"),
    [
        ("The hosted runner lost communication with the server.", "failure", "runner", "unclear"),
        (
            "The job was not acquired by Runner of type hosted even after multiple attempts",
            "cancelled",
            "runner",
            "infra",
        ),
        (
            "The job was not started because recent account payments have failed",
            "failure",
            "config",
            "change",
        ),
    ],
)
def test_annotations_explain_a_job_with_no_log(message, conclusion, category, blame):
    found = diagnose(
        None, conclusion=conclusion, annotations=(Annotation("failure", message, path=".github"),)
    )
    assert (found.outcome, found.cause.text) == ("failed", message)
    assert (found.cause.category, found.cause.blame) == (category, blame)


def test_the_container_hook_line_is_a_wrapper():
    hook = "##[error]Executing the custom container implementation failed. Please contact your administrator."
    assert diagnose(job([*step("pytest", output_of("pytest"), 1), hook])).cause.category == "test"
    alone = diagnose(job([*step("./ci.sh", "", 1), hook]))
    assert alone.wrapper_only and alone.cause.blame == "unclear"


@pytest.mark.parametrize(
    ("message", "cancellation"),
    [
        ('The strategy configuration was canceled because "test._22" failed', "fail-fast"),
        ("Canceling since a higher priority waiting request for ci-main exists", "superseded"),
        ("The run was canceled by @maintainer.", "person"),
    ],
)
def test_a_cancelled_job_says_why(message, cancellation):
    found = diagnose(CANCELLED, conclusion="cancelled", annotations=(Annotation("failure", message),))
    assert (found.outcome, found.cancellation, found.cause) == ("cancelled", cancellation, None)


@pytest.mark.parametrize("log", [CANCELLED, None])
def test_a_time_out_is_a_failure(log):
    annotation = Annotation("failure", "The job has exceeded the maximum execution time of 30m0s")
    found = diagnose(log, conclusion="cancelled", annotations=(annotation,))
    assert (found.outcome, found.cause.category, found.cancellation) == ("failed", "timeout", None)
    assert found.failures[0].fingerprint is None
    assert log is None or "module number 2" in shown_text(found.brief)


def test_secrets_are_redacted_everywhere():
    token = "ghp_" + "a1B2" * 9
    output = [
        f"curl: (22) The requested URL returned error: 403 https://ci:{token}@example.com/a?sig={token}",
        f"FAILED tests/test_a.py::test_login[{token}] - ValueError: {'x ' * 240}{token}",
    ]
    facts = {"name": token, "steps": ((token, "failure"),), "annotations": (Annotation("failure", token),)}
    found = diagnose(failing(output, script=f"./ci.sh {token}"), **facts)
    assert found.failed_tests and "ghp_" not in repr(found)


def test_a_slow_rule_is_stopped_and_named(monkeypatch):
    monkeypatch.setattr(budget, "START_SECONDS", 0.02)
    chance = random.Random(1)
    noise = ["".join(chance.choices("abcdefgh01 ", k=100)) for _ in range(6000)]
    slow = Rule("slow", "Slow", match=tuple(f"[a-d].{{{gap}}}[#@]{{2}}" for gap in range(20, 40)))
    fine = Rule("fine", "Fine", contains=("the widget is bent",))
    found = diagnose(failing([*noise, "the widget is bent"]), rulebook((slow, fine)))
    assert found.warnings == ("Rule slow was stopped: its pattern is too slow.",)
    assert found.cause.rule == "fine"
