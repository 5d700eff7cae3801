"""Deletes the data of repositories that the App has lost, in transactions short enough for webhooks."""

from sqlalchemy import ColumnElement, Connection, delete, select, tuple_, update

from bot.store.tables import installations, metadata, repositories

BATCH = 1000
LOST = 0  # as `seen_at`, until all else of the repository is gone


def begin(connection: Connection, which: ColumnElement[bool]) -> None:
    """Little data goes at once. Whatever is left is for `erase_some`."""
    connection.execute(update(repositories).where(which).values(seen_at=LOST))
    erase_some(connection)


def erase_some(connection: Connection) -> bool:
    """Deletes a batch of rows. False when none are left."""
    lost = connection.execute(
        select(repositories.c.id, repositories.c.installation).filter_by(seen_at=LOST)
    ).all()
    ids, room = [row.id for row in lost], BATCH
    if not ids:
        return False
    for table in (table for table in metadata.sorted_tables if "repository_id" in table.c):
        key = table.primary_key.columns
        some = select(*key).where(table.c.repository_id.in_(ids)).limit(room).correlate(None)
        room -= connection.execute(delete(table).where(tuple_(*key).in_(some))).rowcount
        if not room:
            return True
    connection.execute(delete(repositories).where(repositories.c.id.in_(ids)))
    for installation in {row.installation for row in lost}:
        drop_if_empty(connection, installation)
    return False


def drop_if_empty(connection: Connection, installation: int) -> None:
    is_used = select(repositories.c.id).filter_by(installation=installation).exists()
    connection.execute(delete(installations).where(installations.c.id == installation, ~is_used))
