"""The pull requests being watched."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, select, update

from bot.store.database import find, put
from bot.store.tables import pulls

# A pull request with no news for this long is no longer swept. A webhook for it still counts.
SWEEP_SECONDS = 3 * 86400


class LastWrite(NamedTuple):
    """Our comment as we left it."""

    id: int
    digest: str  # of its text
    at: float  # by GitHub's clock
    comments: int  # how many the pull request then had


@dataclass(frozen=True, slots=True)
class WatchedPull:
    repository_id: int
    number: int
    head_sha: str | None
    head_label: str | None
    red: bool
    failed_jobs: list[str]
    writes: int
    written_at: float
    asked_at: float
    sweep_at: float | None
    last_write: LastWrite | None


def get(connection: Connection, repository_id: int, number: int) -> WatchedPull | None:
    row = find(connection, pulls, repository_id=repository_id, number=number).first()
    return _watched(row) if row else None


def change(connection: Connection, repository_id: int, number: int, /, **values: Any) -> None:
    key = {"repository_id": repository_id, "number": number}
    put(connection, pulls, key | values, red=False, failed_jobs=[], writes=0, written_at=0, asked_at=0)


def note_head(connection: Connection, repository_id: int, number: int, sha: str, label: str) -> WatchedPull:
    before = get(connection, repository_id, number)
    if before is None or before.head_sha != sha:
        change(connection, repository_id, number, head_sha=sha, head_label=label, writes=0)
    watched = get(connection, repository_id, number)
    assert watched
    return watched


def note_failed_jobs(
    connection: Connection, repository_id: int, watched: WatchedPull, names: Iterable[str]
) -> None:
    failed = sorted({*watched.failed_jobs, *names})
    if failed != watched.failed_jobs:
        change(connection, repository_id, watched.number, red=True, failed_jobs=failed)


def note_write(
    connection: Connection, repository_id: int, number: int, now: float, write: LastWrite | None
) -> None:
    connection.execute(
        update(pulls)
        .where(_is(repository_id, number))
        .values(red=True, writes=pulls.c.writes + 1, written_at=now, last_write=write)
    )


def recently_red(connection: Connection, repository_id: int, since: float, limit: int) -> list[int]:
    red = select(pulls.c.number).filter_by(repository_id=repository_id, red=True)
    return sorted(
        connection.scalars(
            red.where(pulls.c.asked_at >= since).order_by(pulls.c.asked_at.desc()).limit(limit)
        )
    )


def due_for_sweep(connection: Connection, now: float, limit: int) -> list[WatchedPull]:
    due = select(pulls).where(pulls.c.sweep_at <= now).order_by(pulls.c.sweep_at).limit(limit)
    found = [_watched(row) for row in connection.execute(due)]
    # Every transaction locks pull requests in this order, so that none deadlocks.
    return sorted(found, key=lambda watched: (watched.repository_id, watched.number))


def _watched(row: Row[Any]) -> WatchedPull:
    watched = WatchedPull(**row._asdict())
    return replace(watched, last_write=LastWrite(*row.last_write)) if row.last_write else watched


def _is(repository_id: int, number: int) -> ColumnElement[bool]:
    return (pulls.c.repository_id == repository_id) & (pulls.c.number == number)
