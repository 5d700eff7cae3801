"""Which repositories are public, and which can be shown at all. One that we know nothing of is private."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from bot.store import erasure
from bot.store.database import find
from bot.store.repositories import Repo
from bot.store.tables import installations, repositories


@dataclass(frozen=True, slots=True)
class Listed:
    repo: Repo
    is_public: bool | None  # None until GitHub has said
    confirmed_at: float


def is_public(connection: Connection, repository_id: int) -> bool:
    return repository_id in public_among(connection, [repository_id])


def public_among(connection: Connection, repository_ids: Iterable[int]) -> set[int]:
    wanted = _SHOWN.where(repositories.c.public, repositories.c.id.in_(list(repository_ids)))
    return {row.id for row in connection.execute(wanted)}


def listed(connection: Connection, owner: str | None = None) -> list[Listed]:
    """The repositories that the App still has, the most lately seen first."""
    query = _SHOWN.order_by(repositories.c.seen_at.desc())
    if owner is not None:
        query = query.where(
            func.lower(repositories.c.full_name).startswith(f"{owner.lower()}/", autoescape=True)
        )
    return [Listed(Repo(*row[:4]), row.public, row.visibility_at or 0) for row in connection.execute(query)]


def note_hearsay(connection: Connection, repository_id: int, private: bool, now: float) -> bool:
    """What a webhook says. It may be days old, so it cannot make a private repository public.

    Returns whether it was believed.
    """
    if (
        not private
        and (known := find(connection, repositories.c.public, id=repository_id).scalar()) is not None
    ):
        return bool(known)
    connection.execute(
        update(repositories).filter_by(id=repository_id).values(public=not private, visibility_at=now)
    )
    return True


def confirm(
    connection: Connection, repository_id: int, full_name: str, private: bool, asked_at: float
) -> None:
    """What the API answered. A webhook that came while we were asking may know better."""
    change = update(repositories).filter_by(id=repository_id)
    no_news = func.coalesce(repositories.c.visibility_at, 0) <= asked_at
    if private:
        connection.execute(change.values(public=False))
    connection.execute(
        change.where(no_news).values(public=not private, visibility_at=asked_at, full_name=full_name)
    )


def all_installations(connection: Connection) -> list[int]:
    return list(connection.scalars(select(installations.c.id)))


def set_suspended(connection: Connection, installation: int, suspended: bool) -> None:
    connection.execute(update(installations).filter_by(id=installation).values(suspended=suspended))


_SHOWN = (
    select(
        repositories.c.id,
        repositories.c.installation,
        repositories.c.full_name,
        repositories.c.default_branch,
        repositories.c.public,
        repositories.c.visibility_at,
    )
    .join(installations)
    .where(repositories.c.seen_at != erasure.LOST, installations.c.suspended.is_not(True))
)
