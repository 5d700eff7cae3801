"""What people with write permission have said of failures."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Literal

from sqlalchemy import Connection, delete, select

from bot.diagnosis.model import Diagnosis
from bot.store.database import put
from bot.store.tables import marks

EVERY_PULL = 0

Kind = Literal["known", "real", "waive"]


@dataclass(frozen=True, slots=True)
class Mark:
    pull: int
    kind: Kind
    subject: str
    login: str
    at: float
    issue: int | None = None
    note: str | None = None


def subject_of_job(sha: str, name: str, diagnosis: Diagnosis) -> str:
    """Stands for these failures of this job on this commit, in any attempt."""
    failures = sorted(failure.fingerprint or failure.test or failure.text for failure in diagnosis.failures)
    return hashlib.sha256(ascii((sha, name, failures)).encode()).hexdigest()[:24]


def save(connection: Connection, repository_id: int, new: Iterable[Mark]) -> None:
    """Calling a failure known takes back an earlier "real"."""
    for mark in new:
        if mark.kind == "known":
            connection.execute(
                delete(marks).filter_by(repository_id=repository_id, kind="real", subject=mark.subject)
            )
        put(connection, marks, {"repository_id": repository_id, **asdict(mark)})


def in_force(connection: Connection, repository_id: int, pull: int | None) -> dict[tuple[Kind, str], Mark]:
    found = select(*(marks.c[field.name] for field in fields(Mark))).filter_by(repository_id=repository_id)
    rows = connection.execute(found.where(marks.c.pull.in_([EVERY_PULL, pull or EVERY_PULL])))
    return {(row.kind, row.subject): Mark(*row) for row in rows}


def corrections_since(connection: Connection, repository_id: int, start: float) -> Counter[str]:
    said = select(marks.c.note).filter_by(repository_id=repository_id, kind="real").where(marks.c.at >= start)
    return Counter(connection.scalars(said))
