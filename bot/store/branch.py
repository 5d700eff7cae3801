"""The default branch's runs, and the results of their jobs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from bot.insights.branch import BranchJob, BranchRun, ListedJob, Result
from bot.store.database import once_per_scan, put
from bot.store.jobs import change as change_jobs
from bot.store.tables import branch_jobs, branch_runs, sightings
from bot.verdict.facts import FAILED

# After a failure, a workflow's jobs are listed until the job has passed this often.
PASSES_WATCHED = 3

_RUNS = select(*(branch_runs.c[field.name] for field in fields(BranchRun)))
_RUN, _LATER = branch_runs.c, branch_runs.alias().c
_BEFORE = select(_RUN.at).where(_RUN.repository_id == bindparam("repository"), _RUN.at < bindparam("at"))
_REPAIR = select(_LATER.run_id).where(
    _LATER.repository_id == _RUN.repository_id,
    _LATER.workflow_id == _RUN.workflow_id,
    _LATER.at > _RUN.at,
    _LATER.ended_at < bindparam("at"),
    _LATER.conclusion == "success",
)
_FIRST_UNREPAIRED = _BEFORE.where(_RUN.conclusion.in_(FAILED), ~_REPAIR.exists()).order_by(_RUN.at).limit(1)
_LAST_GREEN = _BEFORE.where(_RUN.conclusion == "success").order_by(_RUN.at.desc()).limit(1)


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


def green_before(connection: Connection, repository_id: int, at: float) -> float:
    """When a green run began, before `at`, with no failure left unrepaired. 0 if there was none."""
    asked = {"repository": repository_id, "at": at}
    while (red_since := connection.scalar(_FIRST_UNREPAIRED, asked)) is not None:
        asked["at"] = red_since
    return connection.scalar(_LAST_GREEN, asked) or 0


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
