"""The default branch's newest commits, for the pages."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import fields
from itertools import starmap

from sqlalchemy import Connection, func, select

from bot.insights.branch import BranchRun, ListedJob
from bot.insights.grid import Cell, Commit, commits_of
from bot.store.branch import runs_after
from bot.store.tables import branch_jobs, branch_runs, failures, jobs, repositories

# Commits are looked for among the newest runs alone, so that the time does not grow with history.
RUNS_PER_COMMIT = (10, 200)
# How far a commit's runs and checks may lie outside the time of the commits that are shown.
_SLACK = 86400


def commits(
    connection: Connection, ids: Collection[int], most: int, skip: int = 0
) -> dict[int, list[Commit]]:
    """For each repository, newest first."""
    found: dict[int, list[tuple[str, float]]] = {id: [] for id in ids}
    for runs_each in RUNS_PER_COMMIT:
        # The oldest of the commits may have more runs, so it takes one more to be sure of the others.
        if unsure := [id for id in ids if len(found[id]) <= skip + most]:
            found |= _first_runs(connection, unsure, (skip + most) * runs_each)
    shown = {id: first_run for id in ids if (first_run := dict(found[id][skip : skip + most]))}
    since = {id: min(first_run.values()) - _SLACK for id, first_run in shown.items()}
    any_shown = branch_runs.c.sha.in_(set().union(*shown.values()))
    rows = runs_after(connection, since, [field.name for field in fields(BranchRun)], any_shown)
    return {
        id: commits_of(run for run in starmap(BranchRun, rows.get(id, ())) if run.sha in shown[id])
        for id in ids
    }


def jobs_of(connection: Connection, repository_id: int, of: Sequence[Commit]) -> dict[int, list[ListedJob]]:
    """By their run's id."""
    ids = [run.run_id for commit in of for runs in commit.runs.values() for run in runs if run and run.listed]
    found = select(branch_jobs.c.run_id, *(branch_jobs.c[name] for name in ListedJob._fields))
    found = found.filter_by(repository_id=repository_id).where(branch_jobs.c.run_id.in_(ids))
    by_run = defaultdict[int, list[ListedJob]](list)
    for run_id, *job in connection.execute(found):
        by_run[run_id].append(ListedJob(*job))
    return by_run


def failed_checks(
    connection: Connection, repository_id: int, of: Sequence[Commit]
) -> dict[str, dict[str, Cell]]:
    """Those of other CI systems, by commit and name."""
    if not of:
        return {}
    its_job = (jobs.c.repository_id == repository_id) & (jobs.c.key == failures.c.job_key)
    found = select(failures.c.sha, failures.c.name, failures.c.job_key, failures.c.rerun_passed).where(
        failures.c.repository_id == repository_id,
        failures.c.at.between(of[-1].at - _SLACK, of[0].at + _SLACK),
        failures.c.sha.in_([commit.sha for commit in of]),
        failures.c.pull.is_(None),
        failures.c.place == 0,
        failures.c.failed_job,
        select(jobs.c.key).where(its_job, jobs.c.job_id.is_(None)).exists(),
    )
    checks = defaultdict[str, dict[str, Cell]](dict)
    for sha, name, key, rerun_passed in connection.execute(found.order_by(failures.c.at)):
        checks[sha][name] = Cell("passed_on_rerun" if rerun_passed else "failed", key)
    return dict(checks)


def _first_runs(
    connection: Connection, ids: Collection[int], among: int
) -> dict[int, list[tuple[str, float]]]:
    """Each repository's newest commits, each with the time of its first run `among` so many."""
    runs = branch_runs.c
    last = select(runs.at).where(runs.repository_id == repositories.c.id).order_by(runs.at.desc())
    oldest = select(repositories.c.id, func.coalesce(last.limit(1).offset(among - 1).scalar_subquery(), 0))
    since = dict(connection.execute(oldest.where(repositories.c.id.in_(ids))).all())
    found = {}
    for id, its_runs in runs_after(connection, since, ["sha", "at"]).items():
        first: dict[str, float] = {}
        for sha, at in its_runs:
            first.setdefault(sha, at)
        found[id] = list(reversed(first.items()))
    return found
