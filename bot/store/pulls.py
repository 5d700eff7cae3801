"""The pull requests being watched, and their commits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, delete, select, update

from bot.store.database import put
from bot.store.tables import base_waits, commits, pulls, repositories

NO_PULL = 0
# A pull request with no news for this long is no longer swept. A webhook for it still counts.
SWEEP_SECONDS = 3 * 86400


@dataclass(frozen=True, slots=True)
class WatchedPull:
    repository_id: int
    number: int
    head_sha: str | None
    comment_id: int | None
    red: bool
    failed_jobs: list[str]
    writes: int
    written_at: float
    asked_at: float
    sweep_at: float | None


def get(connection: Connection, repository_id: int, number: int) -> WatchedPull | None:
    row = connection.execute(select(pulls).where(_is(repository_id, number))).first()
    return WatchedPull(**row._asdict()) if row else None


def change(connection: Connection, repository_id: int, number: int, /, **values: Any) -> None:
    key = {"repository_id": repository_id, "number": number}
    put(connection, pulls, key | values, red=False, failed_jobs=[], writes=0, written_at=0, asked_at=0)


def note_head(connection: Connection, repository_id: int, number: int, sha: str, now: float) -> WatchedPull:
    before = get(connection, repository_id, number)
    if before is None or before.head_sha != sha:
        change(connection, repository_id, number, head_sha=sha, writes=0)
        link_commit(connection, repository_id, sha, number, now)
    watched = get(connection, repository_id, number)
    assert watched
    return watched


def note_failed_jobs(
    connection: Connection, repository_id: int, watched: WatchedPull, names: Iterable[str]
) -> None:
    failed = sorted({*watched.failed_jobs, *names})
    if failed != watched.failed_jobs:
        change(connection, repository_id, watched.number, red=True, failed_jobs=failed)


def note_write(connection: Connection, repository_id: int, number: int, comment_id: int, now: float) -> None:
    connection.execute(
        update(pulls)
        .where(_is(repository_id, number))
        .values(comment_id=comment_id, red=True, writes=pulls.c.writes + 1, written_at=now)
    )


def link_commit(
    connection: Connection,
    repository_id: int,
    sha: str,
    number: int,
    at: float,
    *,
    in_merge_queue: bool = False,
) -> None:
    key = {"repository_id": repository_id, "sha": sha, "pull": number}
    put(connection, commits, key | {"at": at}, in_merge_queue=in_merge_queue)


def is_linked(connection: Connection, repository_id: int, sha: str) -> bool:
    linked = select(commits.c.pull).where(commits.c.repository_id == repository_id, commits.c.sha == sha)
    return connection.execute(linked).first() is not None


def newest_queue_commit(connection: Connection, repository_id: int, number: int) -> str | None:
    queued = select(commits.c.sha).where(
        commits.c.repository_id == repository_id, commits.c.pull == number, commits.c.in_merge_queue
    )
    sha: str | None = connection.scalar(queued.order_by(commits.c.at.desc()).limit(1))
    return sha


@dataclass(frozen=True, slots=True)
class Interest:
    """Who cares that something passed on a commit."""

    scan_passing: bool
    failed_jobs: dict[int, list[str]]  # for each red pull request that holds the commit

    def pulls_where_failed(self, job: str) -> list[int]:
        return [number for number, names in self.failed_jobs.items() if job in names]


def interest_in(connection: Connection, repository_id: int, sha: str) -> Interest:
    rows = connection.execute(_INTEREST, {"repository": repository_id, "sha": sha}).all()
    return Interest(
        any(row.scan_passing for row in rows), {row.number: row.failed_jobs for row in rows if row.red}
    )


def wait_for_base(
    connection: Connection, repository_id: int, number: int, jobs: Iterable[str], now: float
) -> None:
    connection.execute(delete(base_waits).filter_by(repository_id=repository_id, pull=number))
    for job in sorted(jobs):
        put(connection, base_waits, {"repository_id": repository_id, "pull": number, "job": job, "at": now})


def waiting_for_base(connection: Connection, repository_id: int, job: str) -> list[int]:
    return list(connection.scalars(select(base_waits.c.pull).filter_by(repository_id=repository_id, job=job)))


def due_for_sweep(connection: Connection, now: float, limit: int) -> list[WatchedPull]:
    due = select(pulls).where(pulls.c.sweep_at <= now).order_by(pulls.c.sweep_at).limit(limit)
    return [WatchedPull(**row._asdict()) for row in connection.execute(due)]


def _is(repository_id: int, number: int) -> ColumnElement[bool]:
    return (pulls.c.repository_id == repository_id) & (pulls.c.number == number)


# Built once, because every green job asks it.
_INTEREST = (
    select(repositories.c.scan_passing, pulls.c.number, pulls.c.red, pulls.c.failed_jobs)
    .select_from(repositories)
    .outerjoin(commits, (commits.c.repository_id == repositories.c.id) & (commits.c.sha == bindparam("sha")))
    .outerjoin(pulls, (pulls.c.repository_id == commits.c.repository_id) & (pulls.c.number == commits.c.pull))
    .where(repositories.c.id == bindparam("repository"))
)
