"""What counts as untested, and whether CI has started, on plain values."""

import pytest

from bot.rules.config import RepoConfig
from bot.verdict.facts import Waiver
from bot.verdict.housekeeping import is_bookkeeping, is_chore
from bot.verdict.model import Judgement, Verdict
from bot.verdict.start import UsualCi, Workflow, not_started
from bot.verdict.untested import JobResult, find_untested, is_usually_skipped
from tests.support.cases import case, failure

FAILED_LINT = (("Windows only", "skipped"), ("Lint", "failure"), ("Test", "skipped"), ("Upload", "skipped"))


def result(name, conclusion, steps=(), **details):
    return JobResult(name, conclusion, steps, **{"key": name, "run_id": 1} | details)


def untested(*jobs, verdict=Verdict.BROKEN_ON_BASE, config=None, **details):
    """The first job has the verdict."""
    judged = Judgement(case(failure(), name=jobs[0].name, key=jobs[0].key, **details), verdict)
    return find_untested(jobs, [judged], RepoConfig(**config or {}))


def names(found):
    return [one.name for one in found]


@pytest.mark.parametrize(
    ("verdict", "listed"),
    [
        (Verdict.BROKEN_ON_BASE, True),
        (Verdict.FLAKY, True),
        (Verdict.UNSTABLE, True),
        (Verdict.NEEDS_FIX, False),
    ],
)
def test_work_is_listed_when_the_failure_before_it_is_set_aside(verdict, listed):
    found = untested(result("ci", "failure", FAILED_LINT), result("e2e", "skipped"), verdict=verdict)

    assert names(found) == ["ci / Test", "e2e"] * listed


def test_a_job_that_cannot_have_waited_for_the_failure_is_not_listed():
    failed = result("build", "failure", began_at=100, ended_at=200)
    earlier, elsewhere = result("docs", "skipped", ended_at=90), result("e2e", "skipped", run_id=2)

    assert names(untested(failed, earlier, elsewhere, result("test", "skipped", ended_at=200))) == ["test"]


def test_nothing_of_an_ignored_job_is_listed_and_an_expected_chore_is():
    jobs = result("ci", "failure", FAILED_LINT), result("e2e", "skipped"), result("deploy", "skipped")
    config = {"ignore_jobs": ["ci", "e2e"], "check": {"expect": ["deploy"]}}

    assert names(untested(*jobs, config=config)) == ["deploy"]


@pytest.mark.parametrize(
    ("conclusion", "steps", "gap", "listed"),
    [
        ("cancelled", (("Test", "cancelled"),), None, True),
        ("failure", (("Test", None),), "missing", True),
        ("failure", (), "missing", True),
        ("failure", (("Set up job", "failure"),), None, True),
        ("cancelled", (("Test", "success"), ("Upload logs", "cancelled")), None, False),
        ("failure", (("Test", "failure"),), None, False),
    ],
)
def test_a_job_that_timed_out_or_lost_its_runner_did_not_finish(conclusion, steps, gap, listed):
    assert names(untested(result("ci", conclusion, steps), gap=gap)) == ["ci"] * listed


def test_a_waived_failure_waives_what_it_held_up():
    found = untested(result("ci", "failure", FAILED_LINT), waiver=Waiver("maintainer", "prose only"))

    assert [one.waived_by for one in found] == ["maintainer"]


def test_only_what_every_green_run_skips_is_skipped_by_its_own_conditions():
    step, job = untested(result("ci", "failure", FAILED_LINT), result("e2e", "skipped"))
    skips = [result("ci", "success", (("Test", "skipped"),)), result("e2e", "skipped")]
    runs = [result("ci", "success", (("Test", "success"),)), result("e2e (chrome)", "success")]

    for one in (step, job):
        assert is_usually_skipped(one, [skips, skips])
        assert not is_usually_skipped(one, [skips, runs])
        assert not is_usually_skipped(one, [])


@pytest.mark.parametrize(
    "name",
    ["Post Run actions/checkout@v4", "Upload test results", "Run actions/upload-artifact@v4", "Save cache",
     "Run codecov/codecov-action@v5", "Notify Slack", "deploy (staging)", "all-green", "ci / publish"],
)  # fmt: skip
def test_chores(name):
    assert is_chore(name)


@pytest.mark.parametrize(
    "name",
    ["Run pytest", "Build and upload", "cache-tests", "Test upload", "Set up and test", "release-build",
     "Install dependencies", "postgres", "test (deploy)", "pre-commit", "Run pre-commit", "storefront"],
)  # fmt: skip
def test_work(name):
    assert not is_chore(name)


def test_bookkeeping():
    assert all(map(is_bookkeeping, ["DCO", "license/cla", "EasyCLA", "Pull Request Labeler", "PR title"]))
    assert not any(map(is_bookkeeping, ["CI", "clang", "Label and test", "Jenkins"]))


CI, DOCS = Workflow(1, "CI", "pull_request"), Workflow(2, "Docs", "pull_request")
LABELLER, GREETER = Workflow(3, "Labeler", "pull_request"), Workflow(4, "Hello", "pull_request_target")
ON_PULLS = UsualCi([{CI, DOCS, LABELLER, GREETER}, {CI, LABELLER, GREETER}])
ON_MAIN = UsualCi(on_pushes={Workflow(1, "CI", "push"), Workflow(5, "Deploy", "push")})


@pytest.mark.parametrize(
    ("workflows", "checks", "usual", "at_first", "in_the_end"),
    [
        ({CI}, (), ON_PULLS, [], []),
        ({LABELLER, GREETER}, ("Vercel",), ON_PULLS, ["CI"], ["CI"]),
        ({DOCS}, (), ON_PULLS, ["CI"], []),
        ({GREETER}, (), UsualCi([{GREETER}]), [], []),
        ({CI}, (), ON_MAIN, [], []),
        ({LABELLER}, ("DCO",), ON_MAIN, ["CI"], ["CI"]),
        ((), ("Jenkins",), ON_MAIN, ["CI"], []),
        ((), (), UsualCi(), [], []),
    ],
)
def test_it_waits_for_what_normally_runs(workflows, checks, usual, at_first, in_the_end):
    assert not_started(workflows, checks, usual, has_waited=False) == at_first
    assert not_started(workflows, checks, usual, has_waited=True) == in_the_end
