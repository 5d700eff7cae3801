"""The default branch's runs, and the results of their jobs."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from sqlalchemy import (
    CTE,
    BigInteger,
    Connection,
    Double,
    Select,
    column,
    delete,
    func,
    insert,
    select,
    update,
    values,
)

from bot.insights.branch import BranchJob, BranchRun, ListedJob, Result, RunEnd
from bot.store.database import once_per_scan, put
from bot.store.jobs import change as change_jobs
from bot.store.tables import branch_jobs, branch_runs, sightings
from bot.verdict.facts import FAILED

# After a failure, a workflow's jobs are listed until the job has passed this often.
PASSES_WATCHED = 3

_RUNS = select(*(branch_runs.c[field.name] for field in fields(BranchRun)))
_RUN, _OTHER = branch_runs.c, branch_runs.alias().c


class BranchFailure(NamedTuple):
    job: BranchJob
    key: str
    at: float


def save_run(connection: Connection, repository_id: int, run: BranchRun) -> None:
    """A webhook that comes late does not undo a later attempt."""
    stored = connection.execute(_RUNS.filter_by(repository_id=repository_id, run_id=run.run_id)).first()
    if stored is None or (run.ended_at, run.attempt or 1) > (stored.ended_at, stored.attempt or 1):
        put(connection, branch_runs, {"repository_id": repository_id, **asdict(run)})


def save_jobs(connection: Connection, repository_id: int, run: BranchRun, jobs: Sequence[ListedJob]) -> None:
    ours = {"repository_id": repository_id, "run_id": run.run_id}
    save_run(connection, repository_id, run)
    connection.execute(update(branch_runs).filter_by(**ours).values(listed=True))
    gone = delete(branch_jobs).filter_by(**ours).returning(branch_jobs.c.job_key, branch_jobs.c.passed)
    failed_before = {key for key, passed in connection.execute(gone) if not passed}
    shared = ours | {"workflow_id": run.workflow_id, "at": run.at}
    if rows := [shared | job._asdict() for job in jobs]:
        connection.execute(insert(branch_jobs), rows)
    change_jobs(connection, repository_id, failed_before | {job.job_key for job in jobs if not job.passed})


@once_per_scan
def runs_since(
    connection: Connection, repository_id: int, /, start: float, **only: object
) -> list[BranchRun]:
    found = _RUNS.filter_by(repository_id=repository_id, **only).where(branch_runs.c.at >= start)
    return [
        BranchRun(*row) for row in connection.execute(found.order_by(branch_runs.c.at, branch_runs.c.run_id))
    ]


def ends_since_green(connection: Connection, ids: Collection[int], at: float) -> dict[int, list[RunEnd]]:
    """Each repository's runs since its last green one that began before `at` with no failure unrepaired."""
    red_since = earlier = dict.fromkeys(ids, at)
    while earlier := _first_unrepaired(connection, earlier):
        red_since |= earlier
    found = defaultdict[int, list[RunEnd]](list)
    if ids:
        asked = times_by_repository(red_since)
        green = select(_OTHER.at).where(_OTHER.repository_id == asked.c.id, _OTHER.at < asked.c.at)
        green = green.where(_OTHER.conclusion == "success").order_by(_OTHER.at.desc()).limit(1)
        since = dict(connection.execute(select(asked.c.id, func.coalesce(green.scalar_subquery(), 0))).all())
        for id, *run in connection.execute(runs_after(since, *RunEnd._fields)).all():
            found[id].append(RunEnd(*run))
    return found


def times_by_repository(times: Mapping[int, float]) -> CTE:
    """A table to join, so that one query serves all of an owner's repositories. It may not be empty."""
    return values(column("id", BigInteger), column("at", Double)).data(list(times.items())).cte("asked")


def runs_after(times: Mapping[int, float], *columns: str) -> "Select[*tuple[Any, ...]]":
    """The id of each run's repository comes before its `columns`."""
    asked = times_by_repository(times)
    found = select(_RUN.repository_id, *(_RUN[name] for name in columns))
    return found.where(_RUN.repository_id == asked.c.id, _RUN.at >= asked.c.at).order_by(_RUN.at, _RUN.run_id)


def _first_unrepaired(connection: Connection, times: Mapping[int, float]) -> dict[int, float]:
    """When the first failure began that was still unrepaired at each repository's time, if one was."""
    if not times:
        return {}
    asked = times_by_repository(times)
    passes = select(_OTHER.repository_id, _OTHER.workflow_id, func.max(_OTHER.at).label("at")).where(
        _OTHER.repository_id == asked.c.id, _OTHER.ended_at < asked.c.at, _OTHER.conclusion == "success"
    )
    last = passes.group_by(_OTHER.repository_id, _OTHER.workflow_id).subquery()
    its_pass = (last.c.repository_id == _RUN.repository_id) & (last.c.workflow_id == _RUN.workflow_id)
    first = select(_RUN.repository_id, func.min(_RUN.at)).outerjoin(last, its_pass)
    first = first.where(_RUN.repository_id == asked.c.id, _RUN.at < asked.c.at, _RUN.conclusion.in_(FAILED))
    first = first.where(_RUN.at >= func.coalesce(last.c.at, 0)).group_by(_RUN.repository_id)
    return dict(connection.execute(first).all())


def failing_jobs(
    connection: Connection, repository_id: int, /, start: float, **only: object
) -> list[BranchJob]:
    failed = select(branch_jobs.c.workflow_id, branch_jobs.c.job).distinct()
    failed = failed.filter_by(repository_id=repository_id, passed=False, **only).where(
        branch_jobs.c.at >= start
    )
    return sorted(BranchJob(*row) for row in connection.execute(failed))


def workflows_with(connection: Connection, repository_id: int, job: str) -> list[int]:
    having = select(branch_jobs.c.workflow_id).filter_by(repository_id=repository_id, job=job)
    return list(connection.scalars(having.distinct()))


def is_watched(connection: Connection, repository_id: int, workflow_id: int, start: float) -> bool:
    """Whether one of the workflow's jobs has failed, and has not passed often since."""
    ours = {"repository_id": repository_id, "workflow_id": workflow_id}
    failed = select(branch_jobs.c.job, func.max(branch_jobs.c.at)).filter_by(**ours, passed=False)
    for job, at in connection.execute(
        failed.where(branch_jobs.c.at >= start).group_by(branch_jobs.c.job)
    ).all():
        passes = select(func.count(branch_jobs.c.run_id.distinct())).filter_by(**ours, job=job)
        if connection.execute(passes.where(branch_jobs.c.at > at)).scalar_one() < PASSES_WATCHED:
            return True
    return False


@once_per_scan
def timeline(connection: Connection, repository_id: int, job: BranchJob, start: float) -> list[Result]:
    """Oldest first."""
    rows = select(branch_jobs).filter_by(
        repository_id=repository_id, workflow_id=job.workflow_id, job=job.name
    )
    failed: dict[int, list[str]] = defaultdict(list)
    for row in connection.execute(rows.where(branch_jobs.c.at >= start).order_by(branch_jobs.c.job_key)):
        failed[row.run_id] += [] if row.passed else [row.job_key]
    return [
        Result(
            run.sha,
            run.url,
            run.at,
            tuple(failed.get(run.run_id, ())),
            is_assumed=run.run_id not in failed,
            run_id=run.run_id,
        )
        for run in runs_since(connection, repository_id, start, workflow_id=job.workflow_id)
        if run.run_id in failed or (run.conclusion == "success" and not run.listed)
    ]


def failures_with(
    connection: Connection, repository_id: int, fingerprint: str, start: float
) -> list[BranchFailure]:
    its_job = (branch_jobs.c.repository_id == repository_id) & (branch_jobs.c.job_key == sightings.c.job_key)
    seen = select(branch_jobs).select_from(sightings.join(branch_jobs, its_job))
    seen = seen.where(
        sightings.c.repository_id == repository_id,
        sightings.c.fingerprint == fingerprint,
        sightings.c.at >= start,
        sightings.c.failed_job,
    )
    return [BranchFailure(BranchJob(r.workflow_id, r.job), r.job_key, r.at) for r in connection.execute(seen)]
