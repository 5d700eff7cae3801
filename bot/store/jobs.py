"""Diagnosed jobs, with what is needed to diagnose them again."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from bot.diagnosis.model import Diagnosis, JobFacts
from bot.diagnosis.shared_cause import signature_of
from bot.store.database import put
from bot.store.tables import baselines, jobs, runner_counts, sightings
from bot.verdict.facts import Gap
from bot.verdict.model import Judgement, Level

_DIAGNOSIS = TypeAdapter(Diagnosis)
_FACTS = TypeAdapter(JobFacts)


@dataclass(frozen=True, slots=True)
class Origin:
    """Whose code a job ran."""

    sha: str
    pull: int | None
    author: str
    from_fork: bool
    base: str | None = None  # the branch under it; None in the merge queue, which holds others' changes too


@dataclass(frozen=True, slots=True)
class JobRecord:
    key: str
    job_id: int | None
    name: str
    url: str
    conclusion: str
    origin: Origin
    at: float
    seconds: float
    diagnosis: Diagnosis
    facts: JobFacts
    rules_digest: str = ""
    gap: Gap | None = None
    tries: int = 1
    read_at: float = 0
    verdict: str | None = None
    rerun_passed: bool | None = None
    issue: int | None = None
    versions: dict[str, str] | None = None
    runner: str | None = None  # if it is self-hosted
    workflow_id: int | None = None
    workflow_path: str | None = None
    is_live: bool | None = None  # it was read as news, and not from the past
    is_unstable: bool | None = None


def save(connection: Connection, repository_id: int, record: JobRecord) -> None:
    values = {name: getattr(record, name) for name in _PLAIN} | asdict(record.origin)
    values |= {
        "repository_id": repository_id,
        "is_indexed": None,
        "diagnosis": _DIAGNOSIS.dump_python(record.diagnosis, mode="json"),
        "facts": _FACTS.dump_python(record.facts, mode="json"),
    }
    put(connection, jobs, values)
    connection.execute(delete(sightings).where(_sightings_of(repository_id, record.key)))
    failed_job = {f.fingerprint: False for f in record.diagnosis.recovered}
    failed_job |= {f.fingerprint: True for f in record.diagnosis.failures}
    signatures = {f.fingerprint: signature_of(f) for f in record.diagnosis.failures}
    rows = [
        {
            "repository_id": repository_id,
            "job_key": record.key,
            "fingerprint": fingerprint,
            "signature": signatures.get(fingerprint),
            "failed_job": failed,
            "recovered": not failed or bool(record.rerun_passed),
            "at": record.at,
        }
        for fingerprint, failed in failed_job.items()
        if fingerprint
    ]
    if rows:
        connection.execute(insert(sightings), rows)


def get(connection: Connection, repository_id: int, keys: Iterable[str]) -> dict[str, JobRecord]:
    found = select(jobs).where(jobs.c.repository_id == repository_id, jobs.c.key.in_(list(keys)))
    return {row.key: _record(row) for row in connection.execute(found)}


def all_read(connection: Connection, repository_id: int) -> list[tuple[JobRecord, str | None]]:
    """For a small database. Each job whose log was read, newest first, with the runner of its re-run."""
    found = select(jobs).filter_by(repository_id=repository_id, gap=None).order_by(jobs.c.at.desc())
    return [(_record(row), row.rerun_runner) for row in connection.execute(found)]


def change(connection: Connection, repository_id: int, /, keys: Collection[str], **values: object) -> None:
    """Their rows in `failures` are then made again. With no values, what changed is in another table."""
    its = update(jobs).where(jobs.c.repository_id == repository_id, jobs.c.key.in_(keys))
    if keys:
        connection.execute(its.values(is_indexed=None, **values))


def any_changed(connection: Connection, repository_id: int) -> bool:
    due = select(jobs.c.key).filter_by(repository_id=repository_id, is_indexed=None)
    return connection.scalar(due.limit(1)) is not None


def gaps_since(connection: Connection, repository_id: int, start: float) -> list[Gap]:
    """For each failed job whose log could not be read, why."""
    gaps = select(jobs.c.gap).filter_by(repository_id=repository_id)
    failed = gaps.where(jobs.c.at >= start, jobs.c.gap.is_not(None), jobs.c.conclusion != "cancelled")
    return list(connection.scalars(failed))


def note_rerun(
    connection: Connection, repository_id: int, key: str, passed: bool, runner: str | None, at: float
) -> None:
    """Records how the next attempt of a failed job ended."""
    change(connection, repository_id, [key], rerun_passed=passed, rerun_runner=runner, rerun_at=at)
    if passed:
        connection.execute(
            update(sightings).where(_sightings_of(repository_id, key)).values(recovered=True, recovered_at=at)
        )


def failed_on_rerun(connection: Connection, repository_id: int, record: JobRecord) -> bool:
    """Whether the job was re-run on that commit in vain."""
    same = select(jobs.c.key).filter_by(repository_id=repository_id, sha=record.origin.sha, name=record.name)
    recent = same.where(jobs.c.at > record.at - 86400)
    return connection.execute(recent.filter_by(rerun_passed=False)).first() is not None


def retry_missing_logs(connection: Connection, repository_id: int, pull: int) -> None:
    unread = update(jobs).where(
        jobs.c.repository_id == repository_id, jobs.c.pull == pull, jobs.c.gap.is_not(None)
    )
    connection.execute(unread.values(rules_digest=""))


def note_verdicts(
    connection: Connection, repository_id: int, judgements: Sequence[Judgement]
) -> list[Judgement]:
    """Returns those whose verdict is new or changed."""
    by_key = {judgement.case.key: judgement for judgement in judgements}
    stored = select(jobs.c.key, jobs.c.verdict).filter_by(repository_id=repository_id)
    stored = stored.where(jobs.c.key.in_(list(by_key))).order_by(jobs.c.key)
    changed = [by_key[key] for key, verdict in connection.execute(stored) if verdict != by_key[key].verdict]
    for judgement in changed:
        case, issue = judgement.case, judgement.issue
        values = {"verdict": judgement.verdict.value, "issue": issue.number if issue else None}
        change(connection, repository_id, [case.key], moved=list(map(astuple, case.moved)), **values)
        if all(one.reach.unread is None for one in judgement.failures):
            untouched = [
                one.failure.fingerprint for one in judgement.failures if one.reach.level > Level.FILE
            ]
            seen = update(sightings).where(_sightings_of(repository_id, case.key))
            connection.execute(
                seen.values(untouched=sightings.c.fingerprint.in_(list(filter(None, untouched))))
            )
    return changed


def count_runners(
    connection: Connection, repository_id: int, run_id: int, counts: Mapping[str, tuple[int, int]], at: float
) -> None:
    put(
        connection,
        runner_counts,
        {"repository_id": repository_id, "run_id": run_id, "counts": counts, "at": at},
    )


def runner_counts_since(
    connection: Connection, repository_id: int, start: float, limit: int | None = None, end: float = math.inf
) -> list[Mapping[str, tuple[int, int]]]:
    counted = select(runner_counts.c.counts).filter_by(repository_id=repository_id)
    newest = (
        counted.where(runner_counts.c.at.between(start, end)).order_by(runner_counts.c.at.desc()).limit(limit)
    )
    return list(connection.scalars(newest))


def baseline(
    connection: Connection, repository_id: int, name: str, job_id: int
) -> tuple[bytes, dict[str, str] | None] | None:
    """The digest of a green log, and its versions unless an earlier release stored it."""
    stored = select(baselines).filter_by(repository_id=repository_id, name=name, job_id=job_id)
    return next(((row.digest, row.versions) for row in connection.execute(stored)), None)


def all_baselines(
    connection: Connection, repository_id: int
) -> list[tuple[str, int, bytes, dict[str, str] | None]]:
    stored = connection.execute(select(baselines).filter_by(repository_id=repository_id))
    return [(row.name, row.job_id, row.digest, row.versions) for row in stored]


def save_baseline(
    connection: Connection,
    repository_id: int,
    name: str,
    job_id: int,
    digest: bytes,
    versions: dict[str, str],
    now: float,
) -> None:
    key = {"repository_id": repository_id, "name": name, "job_id": job_id}
    put(connection, baselines, key | {"digest": digest, "versions": versions, "at": now})


_PLAIN = [field.name for field in fields(JobRecord) if field.name not in ("origin", "diagnosis", "facts")]


def _record(row: Row[Any]) -> JobRecord:
    return JobRecord(
        origin=Origin(row.sha, row.pull, row.author, row.from_fork, row.base),
        diagnosis=_DIAGNOSIS.validate_python(row.diagnosis),
        facts=_FACTS.validate_python(row.facts),
        **{name: getattr(row, name) for name in _PLAIN},
    )


def _sightings_of(repository_id: int, key: str) -> ColumnElement[bool]:
    return (sightings.c.repository_id == repository_id) & (sightings.c.job_key == key)
