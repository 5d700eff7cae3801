"""Special cases that prevent a wrong excuse or outcome, and that real logs seldom reach."""

import pytest

from bot.diagnosis.scan import scanner
from bot.rules.book import rulebook
from bot.rules.model import Rule
from tests.support.joblogs import diagnose, diagnose_bytes, failing, job, output_of, step, work

OUTAGE = "curl: (56) Recv failure: Connection reset by peer"
REAL = "error: the manifest lists widget twice"
NO_GPU = "ROCk module is NOT loaded, possibly no GPU devices"
OWN = rulebook((Rule("db", "No database", "network", "infra", contains=("staging-db is down",)),))


def is_excused(found):
    return all(failure.blame == "infra" for failure in found.failures)


@pytest.mark.parametrize(
    "output",
    [
        ["docs/a.adoc:12:3: the heading is too long", OUTAGE],
        [NO_GPU, REAL],
        [OUTAGE, *(f"  ✓ adds item {number}" for number in range(50))],
        [OUTAGE, *(f"[{number}/50] Linking widget" for number in range(50))],
        [OUTAGE, "Successfully installed widget-1.0"],
        [
            "=== FAILURES ===",
            "___ test_a ___",
            "E   OSError: read ECONNRESET https://api.acme.io/",
            "E   assert 0",
        ],
    ],
    ids=range(6),
)
def test_what_is_not_excused(output):
    assert not is_excused(diagnose(failing(output)))


@pytest.mark.parametrize(
    "output",
    [
        [OUTAGE, "The script has failed here today"],
        ["npm error code ECONNRESET", *(f"npm verbose stack frame {number}" for number in range(50))],
        [OUTAGE, "deps.toml:5:2: cannot download the module"],
        [NO_GPU, "Segmentation fault (core dumped)"],
    ],
    ids=range(4),
)
def test_what_follows_from_an_outage_does_not_spoil_its_excuse(output):
    assert is_excused(diagnose(failing(output)))


def test_a_repositorys_rule_may_speak_for_an_assertion_only_by_its_message():
    def blame(*errors):
        output = ["=== FAILURES ===", "___ test_a ___", *(f"E   {error}" for error in errors)]
        return diagnose(failing(output), OWN).failures[0].blame

    assert blame("AssertionError: staging-db is down") == "infra"
    assert blame("assert 1 == 2", "  where the log said staging-db is down") == "change"


def test_a_hooks_banner_does_not_excuse_a_later_step():
    banner = "A job started hook has been configured by the self-hosted runner administrator"
    assert not is_excused(diagnose(failing([f"  {banner}", REAL])))


def test_failures_that_were_counted_or_matched_but_not_read_are_admitted(monkeypatch):
    assert diagnose(failing(["FAILED t.py::test_a - KeyError: 1", "=== 2 failed in 1s ==="])).more_failures
    log = failing([line for _ in range(8) for line in ("a.c:1:1: error: unknown type name 't'", *work(1200))])
    assert not diagnose(log).more_failures
    monkeypatch.setattr(scanner, "_CLOSE_BLOCKS", 4)
    assert diagnose(log).more_failures


def test_a_message_that_says_nothing_gives_no_fingerprint():
    assert diagnose(failing("FAILED t.py::test_a - Test failed")).failures[0].fingerprint is None


def test_an_error_that_the_runner_marks_is_one_whatever_it_calls_itself():
    assert diagnose(failing("##[error]Warning: the widget has two handles")).failures[0].fingerprint


def test_a_step_that_only_announces_the_failure_adds_none():
    found = diagnose(job(step("curl -O https://a.acme.io/", OUTAGE, 1), step("echo No\nexit 1", "No", 1)))
    assert is_excused(found)


def test_a_job_passed_if_the_runner_or_its_saved_cache_says_so():
    tolerated = [*step("./lint", REAL, 1), "##[end-action id=a;outcome=failure;conclusion=success]"]
    went_on = step("./lint", REAL, 1), step("make")
    assert diagnose(job(tolerated)).outcome == "passed"
    assert diagnose(job(*went_on, post="Cache saved with key: a")).outcome == "passed"
    assert diagnose(job(*went_on)).outcome == "failed"


def test_the_api_may_name_a_clean_up_step():
    log = job(step("./lint", output_of("ruff"), 1), step("make"), post=f"##[error]{REAL}")
    found = diagnose(log, conclusion="failure", steps=(("Lint", "success"), ("Post Cache", "failure")))
    assert (found.step, [failure.text for failure in found.failures]) == ("Post Cache", [REAL])


def test_errors_inside_a_file_that_is_no_jobs_log_are_no_cause():
    trace = f'V0102 10:00:00.000000 77 structured.py:22] {{"str": ["model.py", 0]}}\n{REAL}\n'
    assert [found.cause for found in diagnose_bytes(trace.encode())] == [None]
