"""Keeps the table of failures in step with the jobs that it is made from."""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum, auto
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Row,
    bindparam,
    delete,
    insert,
    select,
    tuple_,
    update,
)

from bot.diagnosis.model import Diagnosis, MovedVersion
from bot.insights.causes import Occurrence
from bot.insights.failures import Clues, PastJob, rows_of
from bot.insights.incidents import DAY
from bot.insights.outcomes import Outcome
from bot.store.tables import branch_jobs, branch_runs, failures, incidents, jobs, outcomes
from bot.verdict.model import Verdict

JOBS_AT_ONCE = 250
ORDER = (failures.c.at, *failures.primary_key)


class Step(IntEnum):
    """What a row needs next, in order."""

    NEIGHBOURS = auto()  # to be compared with its job's other runs, and its runner's
    CAUSE = auto()
    INCIDENT = auto()


_DIAGNOSIS = TypeAdapter(Diagnosis)
_OF_THE_JOB = (
    *("repository_id", "at", "name", "url", "sha", "pull", "from_fork", "seconds", "verdict", "issue"),
    *("rerun_passed", "rerun_at", "runner", "rerun_runner"),
)
_MADE_OF_IT = ("on_bad_runner", "cause", "incident")
_ITS_RUN = (branch_runs.c.repository_id == failures.c.repository_id) & (
    branch_runs.c.run_id == failures.c.branch_run
)
_OCCURRENCES = select(
    *(failures.c[name] for name in Occurrence._fields[:-2]), branch_runs.c.at, failures.c.clues
).select_from(failures.outerjoin(branch_runs, _ITS_RUN))


def index_some(connection: Connection, repository_id: int) -> bool:
    """Makes the rows of some jobs that are new or have changed. False when there were none."""
    ours = jobs.c.repository_id == repository_id
    due = select(*(column for column in jobs.c if column is not jobs.c.facts))
    due = due.where(ours, jobs.c.is_indexed.is_(None)).order_by(jobs.c.at).limit(JOBS_AT_ONCE)
    # Whoever changes one of them meanwhile waits, and then marks it again.
    if not (found := connection.execute(due.with_for_update(skip_locked=True, key_share=True)).all()):
        return False
    keys = [job.key for job in found]
    connection.execute(update(jobs).where(ours, jobs.c.key.in_(keys)).values(is_indexed=True))
    old = delete(failures).where(failures.c.repository_id == repository_id, failures.c.job_key.in_(keys))
    kept = (failures.c[name] for name in ("job_key", "place", *_MADE_OF_IT))
    before = {(row.job_key, row.place): row for row in connection.execute(old.returning(*kept))}
    mark_stale(connection, [repository_id], (row.incident for row in before.values()))
    judged = select(outcomes).filter_by(repository_id=repository_id).where(outcomes.c.key.in_(keys))
    judged_by_key = {row.key: row for row in connection.execute(judged)}
    on_branch, rows = _on_branch(connection, repository_id, keys), []
    for job in found:
        for row in _rows(job, judged_by_key.get(job.key), on_branch.get(job.key)):
            was = before.get((job.key, row["place"])) if row["error"] else None
            rows.append(row | {name: was and getattr(was, name) for name in _MADE_OF_IT})
    if rows:
        connection.execute(insert(failures), rows)
    return True


def occurrences(connection: Connection, *which: ColumnElement[bool]) -> list[Occurrence]:
    """Oldest first."""
    return _occurrences(connection, _OCCURRENCES.where(*which))


def around(
    connection: Connection, which: ColumnElement[bool], row: Sequence[Any], most: int
) -> tuple[list[Occurrence], list[Occurrence]]:
    """The nearest before a row, and the nearest from it on. `row` has the values of `ORDER`."""
    at, place, its = failures.c.at, tuple_(*ORDER), _OCCURRENCES.where(which).limit(most)
    before = its.where(at <= row[0], place < tuple_(*row)).order_by(*(column.desc() for column in ORDER))
    after = its.where(at >= row[0], place >= tuple_(*row)).order_by(*ORDER)
    return _occurrences(connection, before), _occurrences(connection, after)


def _occurrences(connection: Connection, query: Executable) -> list[Occurrence]:
    found = [Occurrence._make((*row[:-1], Clues(*row[-1]))) for row in connection.execute(query)]
    return sorted(found, key=lambda row: (row.at, row.branch_run or 0, row.job_key, row.place))


def change(connection: Connection, changes: Sequence[tuple[Occurrence, dict[str, Any]]]) -> None:
    """All must set the same columns."""
    key = ("repository_id", "job_key", "place")
    its = update(failures).where(*(failures.c[name] == bindparam(f"its_{name}") for name in key))
    if changes:
        connection.execute(
            its, [{f"its_{name}": getattr(row, name) for name in key} | values for row, values in changes]
        )


def mark_stale(connection: Connection, repository_ids: Collection[int], ids: Iterable[str | None]) -> None:
    if wanted := set(filter(None, ids)):
        its = update(incidents).where(incidents.c.repository_id.in_(repository_ids))
        connection.execute(its.where(incidents.c.id.in_(wanted)).values(is_stale=True))


def _on_branch(connection: Connection, repository_id: int, keys: Sequence[str]) -> dict[str, Row[Any]]:
    its_run = (branch_runs.c.repository_id == repository_id) & (branch_runs.c.run_id == branch_jobs.c.run_id)
    found = select(branch_jobs.c.job_key, branch_runs).select_from(branch_jobs.join(branch_runs, its_run))
    found = found.where(branch_jobs.c.repository_id == repository_id, branch_jobs.c.job_key.in_(keys))
    return {row.job_key: row for row in connection.execute(found)}


def _rows(job: Row[Any], judged: Row[Any] | None, run: Row[Any] | None) -> Iterable[dict[str, Any]]:
    past = PastJob(
        *(job.name, job.conclusion, _DIAGNOSIS.validate_python(job.diagnosis), job.verdict, job.rerun_passed),
        outcome=Outcome((judged and judged.outcome) or Outcome.UNKNOWN),
        correction=judged.correction if judged else None,
        versions=job.versions or {},
        moved=[MovedVersion(*one) for one in job.moved or ()],
        is_unstable=bool(job.is_unstable or job.verdict == Verdict.UNSTABLE),
        is_allowed_to_fail=run is not None and run.conclusion == "success",
        workflow_path=job.workflow_path,
    )
    shared = {name: getattr(job, name) for name in _OF_THE_JOB} | {
        "job_key": job.key,
        "day": int(job.at // DAY),
        "is_live": bool(job.is_live),
        "workflow_id": (run and run.workflow_id) or job.workflow_id or (judged and judged.workflow_id),
    }
    for row in rows_of(past):
        branch_run = run.run_id if run and row["failed_job"] else None
        step = Step.NEIGHBOURS if branch_run or job.runner else Step.CAUSE
        yield shared | row | {"branch_run": branch_run, "step": step.value if row["error"] else None}
