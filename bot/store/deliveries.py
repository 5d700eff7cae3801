"""Webhook deliveries, by the GUID that a redelivery keeps."""

from sqlalchemy import Connection, select

from bot.store.database import put, upsert
from bot.store.tables import deliveries

MAX_REDELIVERIES = 3


def receive(connection: Connection, guid: str, now: float) -> bool:
    """False if it was received before."""
    record = (
        upsert(connection, deliveries)
        .values(guid=guid, received=True, asked_again=0, at=now)
        .on_conflict_do_update(index_elements=["guid"], set_={"received": True}, where=~deliveries.c.received)
    )
    return connection.execute(record.returning(deliveries.c.guid)).first() is not None


def should_ask_again(connection: Connection, guid: str, failed_id: int) -> bool:
    """Once for each failed try, and only a few times for one event."""
    row = connection.execute(select(deliveries).where(deliveries.c.guid == guid)).first()
    return row is None or not (
        row.received or row.asked_for == failed_id or row.asked_again >= MAX_REDELIVERIES
    )


def note_asked_again(connection: Connection, guid: str, failed_id: int, now: float) -> None:
    asked = connection.scalar(select(deliveries.c.asked_again).where(deliveries.c.guid == guid)) or 0
    put(
        connection,
        deliveries,
        {"guid": guid, "asked_again": asked + 1, "asked_for": failed_id},
        received=False,
        at=now,
    )
