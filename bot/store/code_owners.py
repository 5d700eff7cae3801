"""Each repository's CODEOWNERS file, and the owners that it gives the incidents there."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, select, update

from bot.store.database import put
from bot.store.tables import code_owners, incidents


def read_since(connection: Connection, repository_id: int, start: float) -> bytes | None:
    stored = select(code_owners.c.data).filter_by(repository_id=repository_id)
    data: bytes | None = connection.scalar(stored.where(code_owners.c.read_at >= start))
    return data


def save(connection: Connection, repository_id: int, data: bytes, now: float) -> None:
    if data != read_since(connection, repository_id, 0):
        connection.execute(update(incidents).filter_by(repository_id=repository_id).values(owners=None))
    put(connection, code_owners, {"repository_id": repository_id, "data": data, "read_at": now})


def expire(connection: Connection, repository_id: int) -> bool:
    """Returns whether it had been read."""
    stored = update(code_owners).filter_by(repository_id=repository_id)
    return bool(connection.execute(stored.values(read_at=0)).rowcount)


def paths_without_owners(connection: Connection, repository_id: int) -> dict[str, list[str]]:
    """By incident."""
    found = select(incidents.c.id, incidents.c.paths).filter_by(repository_id=repository_id)
    return dict(connection.execute(found.where(incidents.c.owners.is_(None))).all())


def note_owners(connection: Connection, repository_id: int, owners: Mapping[str, Sequence[str]]) -> None:
    for id, its in owners.items():
        connection.execute(update(incidents).filter_by(repository_id=repository_id, id=id).values(owners=its))
