"""One cause is one incident, and two causes are two."""

import random

import pytest

from bot.insights.incidents import Trend
from bot.store import grouping, incidents, jobs
from tests.incidents.owner import NOW, Owner, at
from tests.support.outputs import BUG, COMPILE_ERROR, FLAKE, FLAKE_AND_BUG, NO_GPU, pytest_output

pytestmark = pytest.mark.both_databases

PIP = {
    "command": "pip install .",
    "output": "ERROR: Could not install packages due to an OSError: HTTPSConnectionPool("
    "host='files.pythonhosted.org', port=443): Read timed out.",
}
UV = {
    "command": "uv sync",
    "output": "error: Failed to fetch: `https://pypi.org/simple/rich/`\n"
    "  Caused by: HTTP status server error (503 Service Unavailable) for url (https://pypi.org/simple/rich/)",
}
NPM = {
    "command": "npm ci",
    "output": "npm error code ECONNRESET\n"
    "npm error network request to https://registry.npmjs.org/react failed, reason: socket hang up",
}
NUMPY = [("numpy", "1.26.4", "2.0.0")]
NO_FLOAT = "AttributeError: module 'numpy' has no attribute 'float_'"
OTHER_BUG = pytest_output(test_refund="KeyError: 'id'")


def shape(found):
    return [(one.kind, len(one.repositories), one.jobs, one.is_open) for one in found]


def test_an_outage_is_one_across_tools_and_repositories_and_another_service_is_another(acme):
    acme.pull("app", ago=5, number=1, **PIP)
    acme.pull("app", ago=5, number=1, name="lint", **PIP)
    acme.pull("api", ago=4.9, number=1, **UV)
    acme.main("cli", ago=4.8, **UV)
    acme.pull("web", ago=4.7, **NPM)
    acme.pull("app", ago=4.6, **NPM)

    pypi, npm = acme.incidents()

    assert (pypi.title, pypi.repositories) == ("Outage of `PyPI`", ("acme/app", "acme/api", "acme/cli"))
    assert (pypi.jobs, pypi.pulls, pypi.minutes, pypi.began) == (4, 2, 40, at(5))
    assert ([suspect.name for suspect in npm.suspects], npm.jobs) == (["npm"], 2)


def test_an_outage_ends_with_a_pass_anywhere_and_not_with_silence(acme):
    acme.pull("app", ago=90, **PIP)
    acme.pull("api", ago=89, **UV)
    acme.main("app", None, ago=89.5)
    acme.main("app", None, ago=80, name="docs", workflow=2)
    assert acme.incidents()[0].is_open

    acme.main("app", None, ago=70)

    assert acme.incidents()[0].ended == at(70)


def test_an_outage_that_comes_and_goes_is_one_and_next_weeks_is_another(acme):
    for ago in (200, 199.5, 198, 197, 30, 29):
        acme.pull("app", ago=ago, cured_on="hosted", **PIP)

    first, second = acme.incidents()

    assert (first.jobs, first.ended, second.jobs) == (4, at(197) + 300, 2)
    assert second.trend == Trend(jobs=2, jobs_before=4)
    assert [one.id for one in acme.incidents(days=7)] == [second.id]


@pytest.mark.parametrize(
    "details",
    [{"number": 1}, {"fork": True}, {"verdict": "needs_fix"}, {"is_unstable": True}],
    ids=["one pull request", "only forks", "the authors' own", "an unstable job"],
)
def test_these_make_no_incident(acme, details):
    for ago in (3, 2, 1):
        acme.pull("app", ago=ago, **PIP, **details)

    assert acme.incidents() == []


def test_owners_never_mix(acme):
    other = Owner(acme.connection, "other")
    for owner in (acme, other):
        owner.pull("app", ago=2, **PIP)
    assert acme.incidents() == other.incidents() == []

    other.pull("api", ago=1, **PIP)

    assert (acme.incidents(), shape(other.incidents())) == ([], [("outage", 2, 2, True)])


def test_a_release_is_one_incident_whatever_it_breaks_until_each_repository_passes(acme):
    acme.main("app", pytest_output(test_fit=NO_FLOAT, test_sum=NO_FLOAT), ago=9, moved=NUMPY)
    acme.pull("api", pytest_output(test_load=NO_FLOAT), ago=8)
    acme.pull("cli", "ImportError: cannot import name 'NaN' from 'numpy'", ago=7, moved=NUMPY)
    acme.main("web", BUG, ago=6)
    acme.main("app", None, ago=5)
    acme.main("api", None, ago=4)

    numpy, web = acme.incidents()
    assert shape([numpy, web]) == [("dependency", 3, 3, True), ("broken_branch", 1, 1, True)]
    assert (numpy.title, numpy.suspects[0].name) == ("`numpy` 2.0.0 breaks jobs", "numpy 1.26.4 → 2.0.0")

    acme.main("cli", None, ago=3)
    assert acme.incidents()[0].ended == at(3)


def test_a_release_that_is_withdrawn_ends_with_the_re_runs(acme):
    for ago in (3, 2):
        acme.pull("app", pytest_output(test_fit=NO_FLOAT), ago=ago, moved=NUMPY, cured_on="hosted")

    assert [(one.kind, one.ended) for one in acme.incidents()] == [("dependency", at(2) + 300)]


def test_a_version_that_merely_moved_explains_nothing(acme):
    for repo in ("app", "api"):
        acme.pull(repo, BUG, ago=2, moved=NUMPY)

    assert acme.incidents() == []


def test_a_reader_learns_nothing_from_a_repository_that_they_may_not_see(acme):
    acme.pull("secret", pytest_output(test_plan=NO_FLOAT), ago=9, moved=NUMPY)
    acme.pull("open", pytest_output(test_load=NO_FLOAT), ago=8)
    acme.pull("secret", pytest_output(test_plan=NO_FLOAT), ago=7, moved=NUMPY)
    acme.main("secret", BUG, ago=6)

    (whole, broken), (seen,) = acme.incidents(), acme.incidents("open")

    assert (seen.id, seen.jobs, seen.pulls, seen.began, seen.last_at) == (whole.id, 1, 1, at(8), at(8))
    assert seen.trend == Trend(1, 0)
    assert not any(word in repr(seen) for word in ("secret", "test_plan", "2.0.0"))
    assert incidents.get(acme.connection, acme.ids("open"), whole.id, NOW) == seen
    assert incidents.get(acme.connection, acme.ids("open"), broken.id, NOW) is None


def test_a_commit_is_one_incident_with_all_that_it_broke(acme):
    acme.main("app", None, ago=30)
    acme.pull("app", BUG, ago=29)
    bad = acme.main("app", BUG, ago=28)
    acme.main("app", COMPILE_ERROR, ago=27.9, name="build", workflow=2, sha=bad)
    acme.pull("app", BUG, ago=27, verdict="broken_on_base")
    acme.main("app", BUG, ago=20, name="nightly", workflow=3)
    acme.main("api", BUG, ago=19)
    for workflow, name in enumerate(("test", "build"), 1):
        acme.main("app", None, ago=10, name=name, workflow=workflow)

    app, _ = found = acme.incidents()
    assert shape(found) == [("broken_branch", 1, 4, True), ("broken_branch", 1, 1, True)]
    assert (app.title, app.began, app.pulls) == ("`main` is broken: `test_parse_dates` fails", at(28), 1)
    assert app.suspects == (("commit", f"acme/app@{bad}", f"https://github.example/acme/app/commit/{bad}"),)

    acme.main("app", None, ago=9, name="nightly", workflow=3)
    acme.pull("app", BUG, ago=1, verdict="broken_on_base")
    app, _ = acme.incidents()
    assert (app.ended, app.jobs) == (at(9), 5)


def errors(*names):
    return [pytest_output(**{f"test_{name}": f"KeyError: 'no {name} side'"}) for name in names]


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ([BUG, None, BUG], [("broken_branch", 2, True)]),
        ([BUG, None, None, None, BUG], [("broken_branch", 1, False), ("broken_branch", 1, True)]),
        ([BUG, None, BUG, None, BUG, None, BUG], [("flake", 4, True)]),
        ([BUG, BUG, OTHER_BUG], [("broken_branch", 2, True), ("broken_branch", 1, True)]),
        ([BUG, FLAKE_AND_BUG, None], [("broken_branch", 2, False), ("broken_branch", 1, False)]),
        ([COMPILE_ERROR, None] * 3, [("broken_branch", 3, False)]),
        (errors("north", "south", "west"), [("broken_branch", 3, True)]),
    ],
    ids=[
        "it flaps",
        "it returns",
        "it keeps flapping",
        "another error",
        "one more error",
        "no compile error is flaky",
        "a new error each time",
    ],
)
def test_a_jobs_runs_on_the_default_branch(acme, outputs, expected):
    first_ids = set()
    for place, output in enumerate(outputs):
        acme.main("app", output, ago=3 - place / 4)
        found = acme.incidents()
        first_ids.add(found[0].id)

    assert [(one.kind, one.jobs, one.is_open) for one in found] == expected
    assert len(first_ids) == 1


def test_a_commit_that_passed_before_is_no_suspect(acme):
    acme.main("app", BUG, ago=1, sha=acme.main("app", None, ago=25))

    assert acme.incidents()[0].suspects == ()


def test_a_flake_is_its_tests_own_and_does_not_break_the_branch_until_it_stays(acme):
    for repo in ("app", "api"):
        acme.pull(repo, FLAKE, ago=50, cured_on="hosted")
    assert acme.incidents() == []

    acme.pull("app", FLAKE, ago=40, cured_on="hosted")
    acme.pull("app", FLAKE, ago=30, verdict="needs_fix")
    for ago in (9, 8, 7):
        acme.main("app", FLAKE, ago=ago)
    assert shape(acme.incidents()) == [("flake", 1, 5, True)]

    acme.main("app", FLAKE, ago=6)
    assert shape(acme.incidents()) == [("flake", 1, 2, True), ("broken_branch", 1, 4, True)]


def test_a_flake_ends_after_two_quiet_weeks_in_which_its_job_often_passed(acme):
    for ago in (500, 490):
        acme.pull("app", FLAKE, ago=ago, cured_on="hosted")
    assert acme.incidents()[0].is_open

    for ago in range(400, 390, -1):
        acme.main("app", None, ago=ago)

    assert acme.incidents(ago=300)[0].is_open
    assert acme.incidents()[0].is_settled


def test_a_runner_on_which_alone_an_error_occurs_is_bad_until_it_passes(acme):
    acme.pull("app", NO_GPU, ago=9, runner="gpu-1", cured_on="gpu-2")
    acme.pull("api", NO_GPU, ago=8, runner="gpu-1")
    for ago in (7, 6, 5):
        acme.runners("app", ago, other=(1, 0))
    (bad,) = acme.incidents()
    assert (bad.title, bad.jobs, bad.is_open) == ("Runner `gpu-1` fails jobs", 2, True)

    for ago in (4, 3, 2):
        acme.runners("app", ago, **{"gpu-1": (1, 0)})

    assert acme.incidents()[0].ended == at(4)


def test_a_runner_that_stands_out_is_bad_whatever_its_errors(acme):
    for ago, output in enumerate(errors("north", "south", "east", "west"), 1):
        acme.pull("app", output, ago=ago, runner="old")
        acme.runners("app", ago, old=(1, 1), new=(9, 0))

    assert shape(acme.incidents()) == [("bad_runner", 1, 4, True)]


def test_an_error_on_every_runner_blames_none(acme):
    for ago, runner in enumerate(("a", "b", "a", "b"), 1):
        acme.pull("app", FLAKE, ago=ago, runner=runner, cured_on="c")

    assert shape(acme.incidents()) == [("flake", 1, 4, True)]


def test_a_flake_that_many_meet_within_hours_is_no_outage(acme):
    slow = pytest_output(test_delivery="TimeoutError: the queue was not drained")
    for ago, verdict in ((4, "needs_look"), (3, "needs_look"), (2, "widespread")):
        acme.pull("app", slow, ago=ago, verdict=verdict, cured_on="hosted")
    acme.pull("app", slow, ago=1, verdict="widespread")

    assert shape(acme.incidents()) == [("flake", 1, 4, True)]


def test_many_tests_that_flake_together_with_one_error_are_one_flake(acme):
    output = pytest_output(**{f"test_{n}": "OperationalError: database is locked" for n in range(6)})
    for ago in (2, 1):
        acme.pull("app", output, ago=ago, cured_on="hosted")

    assert shape(acme.incidents()) == [("flake", 1, 2, True)]


def test_a_machines_trouble_is_its_runners_if_that_is_self_hosted(acme):
    for ago in (2, 1):
        acme.pull("app", NO_GPU, ago=500 + ago)
        acme.pull("app", NO_GPU, ago=ago, runner="own-1")

    assert shape(acme.incidents()) == [("outage", 1, 2, True), ("bad_runner", 1, 2, True)]


def test_links_outlive_a_merge_of_incidents(acme):
    for ago, repo in ((3, "app"), (2, "api")):
        acme.main(repo, pytest_output(test_fit=NO_FLOAT), ago=ago)
    first, second = acme.incidents()

    acme.pull("cli", pytest_output(test_sum=NO_FLOAT), ago=1, moved=NUMPY)

    (numpy,) = acme.incidents()
    assert (numpy.id, numpy.kind, numpy.jobs) == (first.id, "dependency", 3)
    assert incidents.get(acme.connection, acme.ids(), second.id, NOW) == numpy


def test_failures_that_prove_to_be_their_authors_leave_the_incident(acme):
    keys = [acme.pull("app", ago=ago, **PIP) for ago in (3, 2, 1)]
    (outage,) = acme.incidents()

    jobs.change(acme.connection, acme.repo("app").id, keys[:1], verdict="needs_fix")
    assert [(one.id, one.jobs) for one in acme.incidents()] == [(outage.id, 2)]

    jobs.change(acme.connection, acme.repo("app").id, keys, verdict="needs_fix")
    assert acme.incidents() == []


def test_a_very_common_error_is_read_in_pieces(acme, monkeypatch):
    monkeypatch.setattr(grouping, "ROWS_COMPARED", 6)
    for number in range(40):
        acme.pull(("app", "api")[number % 2], ago=3 - number // 15, **PIP)

    assert shape(acme.incidents()) == [("outage", 2, 40, True)]


@pytest.mark.parametrize("seed", range(2))
def test_news_one_by_one_gives_what_the_whole_history_gives(acme, seed):
    def story(owner, after_each):
        chance = random.Random(seed)
        for ago in range(40, 0, -2):
            repo, output = chance.choice(["app", "api"]), chance.choice([BUG, FLAKE, OTHER_BUG])
            match chance.randrange(4):
                case 0:
                    owner.pull(repo, ago=ago, cured_on=chance.choice([None, "hosted"]), **PIP)
                case 1:
                    owner.pull(repo, output, ago=ago, verdict="broken_on_base")
                case _:
                    owner.main(repo, chance.choice([output, None]), ago=ago)
            after_each(owner, ago)
        return [(one.kind, one.title, one.began, one.ended, one.jobs) for one in owner.incidents()]

    at_once = story(Owner(acme.connection, "other"), lambda owner, ago: None)

    assert at_once and story(acme, lambda owner, ago: owner.incidents(ago=ago)) == at_once
