import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.config import RepoConfig
from bot.verdict.model import EXCUSES, BaseResult, Evidence, Verdict
from bot.verdict.shards import without_shard
from bot.verdict.verdicts import judge
from tests.support.cases import case, failure, sightings

ON_BASE = {"base": BaseResult("main", "failed", fingerprints=frozenset({"f1"}))}
FLAKED = {"evidence": {"f1": Evidence(recoveries=sightings("a", "b"))}}
OUTAGE = {"evidence": {"f1": Evidence(nearby=sightings("a", "b", "c"))}}
EVERY_EXCUSE = ON_BASE | {"evidence": {"f1": Evidence(sightings("a", "b"), sightings("a", "b", "c"))}}
INFRA = failure(blame="infra", category="network", rule="dns")
CONFIG = RepoConfig(
    never_flaky=("security",), unstable_jobs=("beta", "security"), flaky_tests=("listed", "Cart [It] totals")
)

TABLE = {
    "fail-fast": (
        case(conclusion="cancelled", diagnosis={"outcome": "cancelled", "cancellation": "fail-fast"}),
        Verdict.LEFT_OUT,
    ),
    "time-out": (
        case(failure(blame="unclear", category="timeout"), conclusion="cancelled"),
        Verdict.NEEDS_LOOK,
    ),
    "never flaky": (case(INFRA, name="security", **EVERY_EXCUSE), Verdict.NEEDS_FIX),
    "cancelled after a test had failed": (
        case(failure(test="a"), conclusion="cancelled", diagnosis={"outcome": "cancelled"}),
        Verdict.NEEDS_FIX,
    ),
    "unstable": (case(failure(), name="beta"), Verdict.UNSTABLE),
    "no log": (case(gap="missing", **EVERY_EXCUSE), Verdict.UNKNOWN),
    "wrapper": (case(failure(), diagnosis={"wrapper_only": True}, **EVERY_EXCUSE), Verdict.UNKNOWN),
    "base comes first": (case(failure(category="build"), **EVERY_EXCUSE), Verdict.BROKEN_ON_BASE),
    "lint is not flaky": (case(failure(category="lint"), **FLAKED), Verdict.NEEDS_FIX),
    "compile error is not widespread": (case(failure(category="build"), **OUTAGE), Verdict.NEEDS_FIX),
    "an unknown error while building may be widespread": (
        case(failure(category="build", blame="unclear"), **OUTAGE),
        Verdict.WIDESPREAD,
    ),
    "widespread though repeated": (case(INFRA, earlier=(INFRA,), **OUTAGE), Verdict.WIDESPREAD),
    "one author thrice": (
        case(failure(), evidence={"f1": Evidence(nearby=sightings("a", "A", "b"))}),
        Verdict.NEEDS_FIX,
    ),
    "infrastructure": (case(INFRA), Verdict.INFRASTRUCTURE),
    "infrastructure repeated": (case(INFRA, earlier=(failure("f2", rule="dns"),)), Verdict.NEEDS_LOOK),
    "infrastructure after another failure": (case(INFRA, earlier=(failure("f2"),)), Verdict.INFRASTRUCTURE),
    "a real failure beside it": (case(INFRA, failure("f2")), Verdict.NEEDS_FIX),
    "flaky": (case(failure(), **FLAKED), Verdict.FLAKY),
    "listed": (case(failure(test="listed")), Verdict.FLAKY),
    "listed with Ginkgo's marks": (case(failure(test="Cart totals")), Verdict.FLAKY),
    "listed but repeated": (
        case(failure(test="listed"), earlier=(failure("f2", test="listed"),)),
        Verdict.NEEDS_FIX,
    ),
    "forks and one more": (
        case(failure(), evidence={"f1": Evidence(sightings("a", fork=True) + sightings("b"))}),
        Verdict.FLAKY,
    ),
    "cut log": (case(failure(), diagnosis={"truncated": True}, **EVERY_EXCUSE), Verdict.NEEDS_LOOK),
    "more than were kept": (case(failure(), diagnosis={"more_failures": True}, **FLAKED), Verdict.NEEDS_LOOK),
    "no fingerprint": (case(failure(None), **EVERY_EXCUSE), Verdict.NEEDS_FIX),
    "unclear": (case(failure(blame="unclear")), Verdict.NEEDS_LOOK),
}


@pytest.mark.parametrize("row", TABLE)
def test_the_verdict_table(row):
    given_case, verdict = TABLE[row]

    assert judge(given_case, CONFIG).verdict is verdict


def test_a_job_that_is_partly_broken_on_base_is_not_rerun():
    judgement = judge(case(failure("f2", "infra"), failure("f1"), **ON_BASE), CONFIG)

    assert (judgement.verdict, judgement.may_rerun) == (Verdict.BROKEN_ON_BASE, False)


@given(
    st.permutations([failure(), INFRA, failure(test="listed"), failure("new")]),
    st.sampled_from([FLAKED, OUTAGE, ON_BASE]),
)
def test_one_failure_with_no_excuse_outweighs_any_number_with_one(failures, evidence):
    judgement = judge(case(*failures, **evidence), CONFIG)

    assert judgement.verdict not in EXCUSES
    assert judgement.failure.fingerprint == "new"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("test (default, 1, 5, linux.4xlarge)", "test (default, 4, 5, linux.4xlarge)", True),
        ("e2e 1/4", "e2e 3/4", True),
        ("rspec (shard 2)", "rspec (shard 11)", True),
        ("unit (2 of 3)", "unit (3 of 3)", True),
        ("test (3.11)", "test (3.12)", False),
        ("test (14, 20)", "test (17, 20)", False),
        ("node (18)", "node (20)", False),
        ("test (3.9, 1.2)", "test (3.9, 1.3)", False),
        ("test (linux, 1/2)", "test (macos, 1/2)", False),
    ],
)
def test_shards_are_set_aside_and_versions_are_not(one, other, same):
    assert (without_shard(one) == without_shard(other)) is same
