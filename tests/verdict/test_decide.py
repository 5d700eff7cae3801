"""The verdict table, on plain values."""

from dataclasses import replace

import pytest

from bot.diagnosis.model import MovedVersion
from bot.rules.config import RepoConfig
from bot.rules.loader import load_config
from bot.verdict.decide import decide
from bot.verdict.facts import BaseResult, Facts, GreenRun, History, KnownIssue
from bot.verdict.model import Verdict
from tests.support.cases import GREEN_BASE, SOME_CODE, case, change, failure, judge, sightings

BUG = failure(test="test_total", path="tests/test_cart.py", path_line=5, text="assert 2 == 3")
TIME_OUT = failure(blame="unclear", test="test_slow", transient=True, in_code=True)
OUTAGE = failure(blame="infra", category="network", rule="dns")
REFUSED = failure(blame="unclear", category="config", phase="login")
LINT = failure(category="lint", path="shop/cart.py", path_line=3, in_compiler=True)

ITS_LINE = change({"tests/test_cart.py": "@@ -4,0 +5 @@\n+    assert total() == 3"})
ITS_FILE = change({"tests/test_cart.py": "@@ -40,0 +41 @@\n+# A note."})
WORKFLOW = change({".github/workflows/ci.yml": "+on: push"})
PROSE = change({"README.md": "+Hello"})

PASSED = {"base": GREEN_BASE}
ON_BASE = {"base": BaseResult("main", "failed", failures=(BUG,))}
FLAKED = {"history": {"f1": History(recoveries=sightings("a", "b"))}}
SPREAD = {"history": {"f1": History(nearby=sightings("a", "b", "c"))}}
EVERY_WITNESS = ON_BASE | {"history": {"f1": History(sightings("a", "b"), sightings("a", "b", "c"))}}
ON_ONE_RUNNER = {"history": {"f1": History(sightings("a", "b", runner="gpu-7", rerun_runner="gpu-2"))}}
CONFIG = RepoConfig(
    never_flaky=("security",), unstable_jobs=("beta", "security"), flaky_tests=("listed", "Cart [It] totals")
)

TABLE = {
    "the same on base": (case(BUG, **EVERY_WITNESS), SOME_CODE, "broken_on_base confirmed"),
    "a flake": (case(BUG, **FLAKED), SOME_CODE, "flaky confirmed"),
    "a flake in a file that is edited": (case(BUG, **FLAKED, **PASSED), ITS_FILE, "needs_look"),
    "a flake that repeats": (case(BUG, earlier=(BUG,), **FLAKED, **PASSED), SOME_CODE, "needs_fix likely"),
    "an outage that has come and gone": (case(OUTAGE, **FLAKED), SOME_CODE, "infrastructure confirmed"),
    "a linter does not flake": (case(LINT, **FLAKED), SOME_CODE, "needs_look"),
    "a new linter may be widespread": (case(LINT, **SPREAD), SOME_CODE, "widespread confirmed"),
    "widespread though repeated": (
        case(OUTAGE, earlier=(OUTAGE,), **SPREAD),
        SOME_CODE,
        "widespread confirmed",
    ),
    "one author thrice": (
        case(BUG, history={"f1": History(nearby=sightings("a", "A", "b"))}),
        SOME_CODE,
        "needs_look",
    ),
    "forks alone": (
        case(BUG, history={"f1": History(sightings("a", "b", fork=True))}),
        SOME_CODE,
        "needs_look",
    ),
    "forks and one more": (
        case(BUG, history={"f1": History(sightings("a", fork=True) + sightings("b"))}),
        SOME_CODE,
        "flaky confirmed",
    ),
    "listed": (case(failure(test="listed")), SOME_CODE, "flaky confirmed"),
    "listed with Ginkgo's marks": (case(failure(test="Cart totals")), SOME_CODE, "flaky confirmed"),
    "listed but repeated": (
        case(failure(test="listed"), earlier=(failure("f2", test="listed"),)),
        SOME_CODE,
        "needs_look",
    ),
    "a known issue": (case(BUG, issues={0: KnownIssue(4)}), SOME_CODE, "known_issue confirmed"),
    "a closed issue": (case(BUG, issues={0: KnownIssue(4, state="closed")}), SOME_CODE, "needs_look"),
    "a known issue in a report": (
        case(replace(BUG, only_in_report=True), issues={0: KnownIssue(4)}),
        SOME_CODE,
        "known_issue confirmed",
    ),
    "a flake in a report": (
        case(replace(BUG, only_in_report=True), **EVERY_WITNESS),
        SOME_CODE,
        "needs_look",
    ),
    "on its one bad runner": (
        case(BUG, runner="gpu-7", **ON_ONE_RUNNER),
        SOME_CODE,
        "infrastructure confirmed",
    ),
    "the same on another runner": (case(BUG, runner="gpu-2", **ON_ONE_RUNNER), SOME_CODE, "needs_look"),
    "the error's line is added": (case(BUG), ITS_LINE, "needs_fix confirmed"),
    "a flake's line is added": (case(BUG, **FLAKED), ITS_LINE, "needs_fix confirmed"),
    "an outage in a download": (case(OUTAGE), SOME_CODE, "infrastructure likely"),
    "an outage that repeats": (case(OUTAGE, earlier=(failure("f2", rule="dns"),)), SOME_CODE, "needs_look"),
    "an outage that repeats, and passed on base": (
        case(OUTAGE, earlier=(OUTAGE,), **PASSED),
        SOME_CODE,
        "outside_change likely",
    ),
    "a time-out beside prose": (case(TIME_OUT), PROSE, "outside_change likely"),
    "a time-out beside code": (case(TIME_OUT, **PASSED), SOME_CODE, "needs_look"),
    "a refusal that passed on base": (case(REFUSED, **PASSED), SOME_CODE, "outside_change likely"),
    "a refusal with no comparison": (case(REFUSED), SOME_CODE, "needs_look"),
    "a refusal beside its workflow": (case(REFUSED, **PASSED), WORKFLOW, "needs_fix likely"),
    "a fork's missing secret": (
        case(replace(REFUSED, needs_secret=True), gets_no_secrets="fork", **PASSED),
        WORKFLOW,
        "needs_look",
    ),
    "its file is edited": (case(BUG, **PASSED), ITS_FILE, "needs_fix confirmed"),
    "its file is edited, with no comparison": (case(BUG), ITS_FILE, "needs_fix likely"),
    "a time-out in an edited file": (
        case(replace(TIME_OUT, path=BUG.path), **PASSED),
        ITS_FILE,
        "needs_look",
    ),
    "the same, repeated": (
        case(replace(TIME_OUT, path=BUG.path), earlier=(TIME_OUT,), **PASSED),
        ITS_FILE,
        "needs_fix confirmed",
    ),
    "code is edited, and it passed on base": (case(BUG, **PASSED), SOME_CODE, "needs_fix likely"),
    "or on another pull request": (
        case(BUG, green_elsewhere=GreenRun("a", "")),
        SOME_CODE,
        "needs_fix likely",
    ),
    "or base fails otherwise": (
        case(BUG, base=BaseResult("main", "failed", ran_through=True)),
        SOME_CODE,
        "needs_fix likely",
    ),
    "base stopped before it": (case(BUG, base=BaseResult("main", "failed")), SOME_CODE, "needs_look"),
    "an untouched file's lint error, with no comparison": (case(LINT), SOME_CODE, "needs_look"),
    "a new linter": (case(LINT, moved=(MovedVersion("ruff", "1", "2"),), **PASSED), SOME_CODE, "needs_look"),
    "a new linter beside prose": (
        case(LINT, moved=(MovedVersion("ruff", "1", "2"),), **PASSED),
        PROSE,
        "outside_change likely",
    ),
    "a new image": (
        case(LINT, moved=(MovedVersion("runner image", "1", "2"),), **PASSED),
        SOME_CODE,
        "needs_look",
    ),
    "a wrong value on a new image": (
        case(BUG, moved=(MovedVersion("runner image", "1", "2"),), **PASSED),
        SOME_CODE,
        "needs_fix likely",
    ),
    "a new package in its trace": (
        case(replace(BUG, packages=("dates",)), moved=(MovedVersion("dates", "1", "2"),), **PASSED),
        SOME_CODE,
        "needs_look",
    ),
    "another new package": (
        case(BUG, moved=(MovedVersion("dates", "1", "2"),), **PASSED),
        SOME_CODE,
        "needs_fix likely",
    ),
    "a bad runner": (case(BUG, runner="gpu-7", on_bad_runner=True, **PASSED), SOME_CODE, "needs_look"),
    "it hit others": (
        case(BUG, history={"f1": History(unrelated=sightings("a", "b"))}, **PASSED),
        SOME_CODE,
        "needs_look",
    ),
    "no diff": (case(OUTAGE, **EVERY_WITNESS | PASSED), None, "needs_look"),
    "a real failure beside an outage": (case(OUTAGE, failure("f2"), **PASSED), SOME_CODE, "needs_fix likely"),
    "an outage beside base's failure": (
        case(BUG, replace(OUTAGE, fingerprint="f2"), **ON_BASE),
        SOME_CODE,
        "broken_on_base likely",
    ),
    "no fingerprint": (case(failure(None), **EVERY_WITNESS), SOME_CODE, "needs_look"),
    "fail-fast": (
        case(conclusion="cancelled", diagnosis={"outcome": "cancelled", "cancellation": "fail-fast"}),
        SOME_CODE,
        "left_out",
    ),
    "cancelled after a test had failed": (
        case(BUG, conclusion="cancelled", diagnosis={"outcome": "cancelled"}),
        ITS_FILE,
        "needs_fix likely",
    ),
    "never flaky": (case(OUTAGE, name="security", **EVERY_WITNESS), SOME_CODE, "needs_fix confirmed"),
    "unstable": (case(BUG, name="beta"), SOME_CODE, "unstable"),
    "no log": (case(gap="missing", **EVERY_WITNESS), SOME_CODE, "could_not_tell"),
    "only an exit code": (
        case(BUG, diagnosis={"wrapper_only": True}, **EVERY_WITNESS),
        SOME_CODE,
        "could_not_tell",
    ),
    "a cut log": (case(BUG, diagnosis={"truncated": True}, **EVERY_WITNESS), SOME_CODE, "needs_look"),
    "more than were kept": (case(BUG, diagnosis={"more_failures": True}, **FLAKED), SOME_CODE, "needs_look"),
    "more errors than can be compared": (
        case(BUG, diagnosis={"more_step_errors": True}, **ON_BASE),
        SOME_CODE,
        "needs_look",
    ),
}


def answer(judgement):
    return f"{judgement.verdict} {judgement.confidence or ''}".strip()


@pytest.mark.parametrize("row", TABLE)
def test_the_table(row):
    facts, diff, expected = TABLE[row]

    assert answer(judge(facts, CONFIG, diff)) == expected


@pytest.mark.parametrize(
    ("blame", "expected"), [("infra", "infrastructure confirmed"), ("change", "needs_fix confirmed")]
)
def test_a_repositorys_own_rule_is_a_maintainers_word(blame, expected):
    config = load_config(
        f"rules: [{{id: own, title: Own, contains: the depot is closed, blame: {blame}}}]".encode()
    )

    assert answer(judge(case(failure(blame=blame, rule="own", phase=None)), config)) == expected


def test_a_rerun_that_dies_early_does_not_erase_the_first_attempt():
    first = case(LINT, **PASSED)

    judgement = judge(case(replace(OUTAGE, fingerprint="f2"), earlier=(LINT,), unrefuted=(first,), **PASSED))

    assert (judgement.verdict, judgement.failure, judgement.may_rerun) == (Verdict.NEEDS_FIX, LINT, False)


@pytest.mark.parametrize(
    ("failed", "whole", "since", "expected"),
    [
        (BUG, ITS_LINE, SOME_CODE, "needs_fix likely"),
        (TIME_OUT, SOME_CODE, PROSE, "outside_change likely"),
        (BUG, SOME_CODE, PROSE, "needs_look"),  # it may clash with what base has gained since
        (replace(TIME_OUT, path=BUG.path), ITS_FILE, PROSE, "needs_look"),  # it may have passed by luck
    ],
)
def test_an_earlier_green_commit_narrows_the_diff(failed, whole, since, expected):
    facts = Facts("", 0, (case(failed, last_green=GreenRun("abc", "")),), whole, {"abc": since})

    assert answer(decide(facts, CONFIG)[0]) == expected


@pytest.mark.parametrize(
    ("facts", "may_rerun"),
    [
        (case(OUTAGE), True),
        (case(TIME_OUT), True),
        (case(BUG, **FLAKED), True),
        (case(TIME_OUT, earlier=(TIME_OUT,)), False),
        (case(BUG, **PASSED), False),
        (case(REFUSED, **PASSED), False),
        (case(BUG, replace(OUTAGE, fingerprint="f2"), **ON_BASE), False),
    ],
)
def test_a_job_is_worth_a_rerun_only_if_chance_may_explain_all_its_failures(facts, may_rerun):
    assert judge(facts).may_rerun is may_rerun
