import random
from contextlib import closing
from dataclasses import asdict
from itertools import count

import pytest
from sqlalchemy import insert

from bot.insights.branch import BranchRun, ListedJob, health_of
from bot.insights.grid import Cell, commits_of, grid_of
from bot.store import grid as stored
from bot.store import repositories
from bot.store.report import branch_health
from bot.store.repositories import Repo
from bot.store.schema import open_for_writing
from bot.store.tables import branch_runs

_IDS = count(1)


def run(conclusion, sha="a", workflow=1, **details):
    id = next(_IDS)
    return BranchRun(id, workflow, f"workflow {workflow}", sha, "", conclusion, id, id, **details)


def jobs(**passed):
    return [ListedJob(f"key-{name}", name, it_passed) for name, it_passed in passed.items()]


def grid(*listed, **options):
    """Each run comes with its jobs."""
    return grid_of(commits_of(one for one, _ in listed), {r.run_id: its for r, its in listed}, {}, **options)


def state(*runs):
    (commit,) = commits_of(runs)
    return commit.state


def test_commits_keep_their_order_when_an_old_one_is_run_again():
    commits = commits_of([run("success", "a"), run("success", "b"), run("success", "a")])

    assert [commit.sha for commit in commits] == ["b", "a"]


def test_a_commit_is_as_bad_as_its_worst_workflow():
    assert state(run("success"), run("timed_out", workflow=2)) == "failed"
    assert state(run("success"), run("cancelled", workflow=2)) == "undecided"
    assert state(run("success"), run("skipped", workflow=2)) == "passed"
    assert state(run("skipped")) == state(run("action_required")) == "undecided"


def test_a_later_run_of_the_same_commit_hides_no_failure():
    assert state(run("failure"), run("cancelled")) == "failed"
    assert state(run("success"), run("failure")) == "failed"
    assert state(run("failure"), run("success"), run("success")) == "passed_on_rerun"
    assert state(run("success", attempt=2)) == "passed_on_rerun"


def test_a_job_that_a_later_run_skipped_has_still_failed():
    red, green = run("failure", listed=True), run("success", listed=True)

    found = grid((red, jobs(unit=False, gpu=False)), (green, jobs(unit=True)))

    assert found.cells["a", 1] == {
        "unit": Cell("passed_on_rerun", "key-unit"),
        "gpu": Cell("failed", "key-gpu"),
    }


def test_the_jobs_of_an_earlier_attempt_are_not_shown_for_a_later_one():
    assert grid((run("success", attempt=2), jobs(unit=False))).cells == {}


def test_of_two_jobs_with_one_name_the_failed_one_shows():
    found = grid((run("failure", listed=True), [*jobs(unit=False), *jobs(unit=True)]))

    assert found.cells["a", 1]["unit"].state == "failed"


def test_a_wide_matrix_folds_the_jobs_that_never_failed():
    listed = run("failure", listed=True), jobs(**{f"py{n}": n not in (9, 10) for n in range(20)})

    (folded,), (whole,) = grid(listed).workflows, grid(listed, fold=False).workflows

    assert (folded.jobs, len(folded.folded)) == (["py9", "py10"], 18)
    assert (len(whole.jobs), whole.folded) == (20, [])


@pytest.mark.both_databases
def test_the_recent_runs_give_the_same_health_and_commits_as_all_would(database_url):
    chance, now, every = random.Random(1), 400 * 3600, {9: []}
    with closing(open_for_writing(database_url)) as database, database.engine.begin() as connection:
        for id in range(1, 9):
            repositories.remember(connection, Repo(id, 1, f"acme/{id}", "main"), now)
            ends = chance.choices(["success", "failure", "cancelled"], (id, 2, 1), k=400)
            every[id] = runs = [
                BranchRun(
                    n, chance.randrange(3), "CI", f"sha{n // (id * 2)}", "", end, n * 3600, n * 3600 + 60
                )
                for n, end in enumerate(ends)
            ]
            connection.execute(insert(branch_runs), [asdict(one) | {"repository_id": id} for one in runs])

        for start in (0, 100 * 3600, 333 * 3600, now):
            health = {id: health_of(runs, now, start) for id, runs in every.items()}
            assert branch_health(connection, every, start, now) == health
        commits = {id: commits_of(runs)[5:10] for id, runs in every.items()}
        assert stored.commits(connection, every, 5, skip=5) == commits
