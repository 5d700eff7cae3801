"""What people with write permission have said of failures."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Literal

from sqlalchemy import Connection, delete, select

from bot.diagnosis.model import Diagnosis
from bot.store.database import put
from bot.store.tables import marks
from bot.verdict.facts import Case

EVERY_PULL = 0

MarkKind = Literal["known", "real", "flaky", "waive"]


@dataclass(frozen=True, slots=True)
class Mark:
    pull: int
    kind: MarkKind
    subject: str
    login: str
    at: float
    issue: int | None = None
    note: str | None = None


def subject_of_job(sha: str, name: str, diagnosis: Diagnosis, *, older: bool = False) -> str:
    """Stands for these failures of this job on this commit, in any attempt."""
    failures = sorted((f.fingerprints or (f.test or f.text,))[-1 if older else 0] for f in diagnosis.failures)
    return hashlib.sha256(ascii((sha, name, failures)).encode()).hexdigest()[:24]


def subject_of_waiver(case: Case, head_sha: str) -> str:
    """Stands for these failures in these steps, on the head and on its commits in the merge queue."""
    diagnosis = case.diagnosis
    # What was not read cannot be called the same on another commit.
    is_whole = case.gap in (None, "status") and not (diagnosis.truncated or diagnosis.more_failures)
    job = subject_of_job(head_sha if is_whole else case.sha, case.name, diagnosis)
    place = () if _has_fingerprints(diagnosis) else (case.workflow, diagnosis.step)
    return hashlib.sha256(ascii((job, case.failed_steps, place)).encode()).hexdigest()[:24]


def subject_of_untested(head_sha: str, name: str) -> str:
    """Stands for a job, step or workflow that did not run, on the head or in the merge queue."""
    return hashlib.sha256(ascii(("untested", head_sha, name)).encode()).hexdigest()[:24]


def waiver_of(case: Case, head_sha: str, said: Mapping[tuple[MarkKind, str], Mark]) -> Mark | None:
    if waiver := said.get(("waive", subject_of_waiver(case, head_sha))):
        return waiver
    # A waiver of 0.2.0 names no step, so it covers a bare exit code only if that came before it.
    subjects = (subject_of_job(case.sha, case.name, case.diagnosis, older=older) for older in (False, True))
    old = next(filter(None, (said.get(("waive", subject)) for subject in subjects)), None)
    return old if old and (_has_fingerprints(case.diagnosis) or case.at <= old.at) else None


def _has_fingerprints(diagnosis: Diagnosis) -> bool:
    return bool(diagnosis.failures) and all(failure.fingerprint for failure in diagnosis.failures)


def save(connection: Connection, repository_id: int, new: Iterable[Mark]) -> None:
    """Calling a failure known or flaky takes back an earlier "real"."""
    for mark in new:
        if mark.kind in ("known", "flaky"):
            connection.execute(
                delete(marks).filter_by(repository_id=repository_id, kind="real", subject=mark.subject)
            )
        put(connection, marks, {"repository_id": repository_id, **asdict(mark)})


def in_force(
    connection: Connection, repository_id: int, pull: int | None
) -> dict[tuple[MarkKind, str], Mark]:
    found = select(*(marks.c[field.name] for field in fields(Mark))).filter_by(repository_id=repository_id)
    rows = connection.execute(found.where(marks.c.pull.in_([EVERY_PULL, pull or EVERY_PULL])))
    return {(row.kind, row.subject): Mark(*row) for row in rows}


def corrections_since(connection: Connection, repository_id: int, start: float) -> Counter[str]:
    said = select(marks.c.note).filter_by(repository_id=repository_id, kind="real").where(marks.c.at >= start)
    return Counter(connection.scalars(said))
