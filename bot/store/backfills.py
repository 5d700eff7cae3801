"""How far back each repository's past has been read."""

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, select

from bot.store.database import find, put, upsert
from bot.store.tables import backfills
from bot.verdict.witnesses import FLAKY_DAYS


@dataclass(frozen=True, slots=True)
class Backfill:
    repository_id: int
    since: float
    reached: float  # later runs are left out: release 0.2.0 read the newest first, and had got this far
    runs: int
    due_at: float | None
    walked: float | None = None  # all that happened up to this time has been read

    @property
    def began(self) -> float:
        return self.since + FLAKY_DAYS * 86400

    @property
    def days_read(self) -> float:
        days = ((self.walked or self.since) - self.since) / 86400
        return FLAKY_DAYS if self.due_at is None else min(max(days, 0), FLAKY_DAYS)


def new(repository_id: int, now: float) -> Backfill:
    ahead = now + 86400  # GitHub's clock may be ahead of ours
    return Backfill(repository_id, now - FLAKY_DAYS * 86400, ahead, 0, now)


def begin_once(connection: Connection, repository_id: int, now: float) -> bool:
    """False if the repository has had one."""
    if find(connection, backfills.c.since, repository_id=repository_id).first():  # as for most webhooks
        return False
    first = upsert(connection, backfills).values(asdict(new(repository_id, now))).on_conflict_do_nothing()
    return connection.execute(first.returning(backfills.c.repository_id)).first() is not None


def save(connection: Connection, backfill: Backfill) -> None:
    put(connection, backfills, asdict(backfill))


def unfinished(connection: Connection, repository_id: int) -> Backfill | None:
    found = select(backfills).filter_by(repository_id=repository_id).where(backfills.c.due_at.is_not(None))
    return next((Backfill(*row) for row in connection.execute(found)), None)


def next_due(connection: Connection, now: float) -> Backfill | None:
    """The one that has waited longest."""
    due = select(backfills).where(backfills.c.due_at <= now).order_by(backfills.c.due_at).limit(1)
    return next((Backfill(*row) for row in connection.execute(due)), None)
