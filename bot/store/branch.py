"""The default branch's runs, and the results of their jobs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from sqlalchemy import (
    CTE,
    BigInteger,
    ColumnElement,
    Connection,
    Double,
    column,
    delete,
    func,
    insert,
    select,
    update,
    values,
)

from bot.insights.branch import BranchJob, BranchRun, ListedJob, Result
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


def runs_after(
    connection: Connection, times: Mapping[int, float], columns: Iterable[str], *only: ColumnElement[bool]
) -> dict[int, list[list[Any]]]:
    """Those columns of each repository's runs since its own time, oldest first."""
    if not times:
        return {}
    asked = _times_by_repository(times)
    runs = select(_RUN.repository_id, *(_RUN[name] for name in columns))
    runs = runs.where(_RUN.repository_id == asked.c.id, _RUN.at >= asked.c.at, *only)
    found: dict[int, list[list[Any]]] = {id: [] for id in times}
    for id, *run in connection.execute(runs.order_by(_RUN.at, _RUN.run_id)).all():
        found[id].append(run)
    return found


def green_before(connection: Connection, ids: Collection[int], at: float) -> dict[int, float]:
    """When a green run began, before `at`, with no failure left unrepaired. 0 where there was none."""
    if not ids:
        return {}
    before = dict.fromkeys(ids, at)
    red_since = _first_unrepaired(connection, before)
    while red_since:
        before |= red_since
        red_since = _first_unrepaired(connection, red_since)
    asked = _times_by_repository(before)
    green = select(_RUN.at).where(_RUN.repository_id == asked.c.id, _RUN.at < asked.c.at)
    green = green.where(_RUN.conclusion == "success").order_by(_RUN.at.desc()).limit(1)
    return dict(connection.execute(select(asked.c.id, func.coalesce(green.scalar_subquery(), 0))).all())


def _times_by_repository(times: Mapping[int, float]) -> CTE:
    """A table to join, so that one query serves all of an owner's repositories. It may not be empty."""
    return values(column("id", BigInteger), column("at", Double)).data(list(times.items())).cte("asked")


def _first_unrepaired(connection: Connection, times: Mapping[int, float]) -> dict[int, float]:
    """When the first failure began that was still unrepaired at each repository's time, if one was."""
    asked = _times_by_repository(times)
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
