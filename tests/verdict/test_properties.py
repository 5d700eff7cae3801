"""What holds for any facts."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.model import MovedVersion, StepError
from bot.rules.config import RepoConfig
from bot.verdict.change import Change
from bot.verdict.check import is_accepted
from bot.verdict.decide import decide
from bot.verdict.facts import BaseResult, Facts, GreenRun, History, KnownIssue
from bot.verdict.model import EXCUSES
from tests.support.cases import GREEN_BASE, case, change, failure, sightings
from tests.support.examples import examples

CONFIG = RepoConfig()
FAILURES = [
    failure("test", test="test_total", path="tests/test_cart.py", path_line=5),
    failure("slow", "unclear", test="test_slow", transient=True, in_code=True),
    failure("lint", category="lint", path="shop/cart.py", path_line=3, in_compiler=True),
    failure("import", category="dependency", text="No module named 'leftpad'", in_code=False),
    failure(
        "pin", category="dependency", text="No version found for leftpad", in_code=False, phase="install"
    ),
    failure("dns", "infra", "network", rule="dns", text="could not reach get.acme.io"),
    failure(None, "unclear", "other"),
]
PATCHES = {
    "README.md": "+Hello",
    "src/colours.py": "+RED = 1",
    "src/pad.py": "+import leftpad",
    "tests/test_cart.py": "@@ -4,0 +5 @@\n+    assert total() == 3",
    "shop/cart.py": "@@ -0,0 +1 @@\n+# A note.",
    "requirements.txt": "+leftpad @ https://get.acme.io/leftpad.zip",
    ".github/workflows/ci.yml": "+on: push",
}
ERROR = StepError(9, "NameError: x", 1, in_code=True, stands_alone=True)
NOISE = StepError(9, "ERROR: the cache is cold", 2)

some_failures = st.lists(st.sampled_from(FAILURES), min_size=1, max_size=2, unique=True).map(tuple)
some_errors = st.sampled_from([(), (ERROR,), (NOISE,)])
changes = st.sets(st.sampled_from(sorted(PATCHES)), min_size=1, max_size=2).map(
    lambda paths: change({path: PATCHES[path] for path in sorted(paths)})
)
histories = st.sampled_from(
    [
        History(),
        History(sightings("a", "b"), steps=((),)),
        History(nearby=sightings("a", "b", "c"), steps=((),)),
    ]
)
bases = st.one_of(
    st.just(GREEN_BASE),
    st.builds(
        BaseResult, st.just("main"), st.just("failed"), failures=some_failures, step_errors=some_errors
    ),
)


@st.composite
def cases(draw):
    failures = draw(some_failures)
    return case(
        *failures,
        name=draw(st.sampled_from("abc")),
        diagnosis={"step_errors": draw(some_errors)},
        base=draw(st.one_of(bases, st.just(BaseResult("main", "failed", failures=failures)))),
        history={one.fingerprint: draw(histories) for one in failures if one.fingerprint},
        issues=draw(st.sampled_from([{}, {0: KnownIssue(4)}])),
        earlier=draw(st.sampled_from([(), failures])),
        moved=draw(st.sampled_from([(), (MovedVersion("leftpad", "1", "2"),)])),
        last_green=draw(st.sampled_from([None, GreenRun("abc", "")])),
    )


facts = st.builds(
    Facts, st.just(""), st.just(0), st.tuples(cases()), changes, st.fixed_dictionaries({"abc": changes})
)


def with_one_fact_less(known):
    (job,) = known.cases
    files = known.change.files
    yield replace(known, change=None)
    yield replace(known, pushed_since={})
    for file in files:
        others = tuple(other for other in files if other is not file)
        yield replace(known, change=Change(others, all_listed=False))
        yield replace(known, change=Change((*others, replace(file, patch=None)), all_listed=True))
    for less in (
        {"base": BaseResult("main", "unknown")},
        {"base": replace(job.base, failures=(), step_errors=())},
        {"history": {}},
        {"issues": {place: KnownIssue(4, state="unreadable") for place in job.issues}},
        {"moved": ()},
        {"last_green": None},
        {"gap": "unreachable"},
        {"diagnosis": replace(job.diagnosis, failures=job.diagnosis.failures[:1], truncated=True)},
    ):
        yield replace(known, cases=(replace(job, **less),))


@examples(400)
@given(facts)
def test_knowing_less_never_makes_an_excuse_or_passes_the_check(known):
    (before,) = decide(known, CONFIG)

    for less in with_one_fact_less(known):
        (after,) = decide(less, CONFIG)
        assert before.verdict in EXCUSES or after.verdict not in EXCUSES
        assert is_accepted(before, CONFIG.check) or not is_accepted(after, CONFIG.check)


@given(facts)
def test_with_no_witness_nothing_is_a_confirmed_excuse(known):
    alone = replace(known.cases[0], base=GREEN_BASE, history={}, issues={})

    (judgement,) = decide(replace(known, cases=(alone,)), CONFIG)

    assert judgement.verdict not in EXCUSES or judgement.confidence == "likely"


@given(st.lists(cases(), min_size=2, max_size=3), changes, st.randoms())
def test_the_order_of_jobs_failures_and_files_does_not_matter(jobs, diff, random):
    def verdicts(jobs, diff):
        return sorted(
            (j.case.name, j.verdict, j.confidence or "")
            for j in decide(Facts("", 0, tuple(jobs), diff), CONFIG)
        )

    def reversed_failures(job):
        failures = job.diagnosis.failures
        issues = {len(failures) - 1 - place: issue for place, issue in job.issues.items()}
        return replace(job, diagnosis=replace(job.diagnosis, failures=failures[::-1]), issues=issues)

    shuffled = map(reversed_failures, random.sample(jobs, len(jobs)))
    assert verdicts(shuffled, Change(diff.files[::-1], True)) == verdicts(jobs, diff)
