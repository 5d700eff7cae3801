"""Who is signed in. The list of their repositories is kept here, because a cookie holds only 4 KB."""

import hashlib
import secrets
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from bot.store.tables import sessions


@dataclass(frozen=True, slots=True)
class Member:
    user_id: int
    login: str
    # (installation, repository), so that a repository is left behind when it goes to another owner.
    repositories: frozenset[tuple[int, int]]


def begin(connection: Connection, member: Member, expires_at: float) -> str:
    """Returns the session's id. Only its hash is stored."""
    session_id = secrets.token_urlsafe(32)
    connection.execute(
        insert(sessions).values(
            key=_hash(session_id),
            user_id=member.user_id,
            login=member.login,
            repositories=sorted(member.repositories),
            expires_at=expires_at,
        )
    )
    return session_id


def member_of(connection: Connection, session_id: str, now: float) -> Member | None:
    current = select(sessions).where(sessions.c.key == _hash(session_id), sessions.c.expires_at > now)
    row = connection.execute(current).first()
    return Member(row.user_id, row.login, frozenset(map(tuple, row.repositories))) if row else None


def end(connection: Connection, session_id: str) -> None:
    connection.execute(delete(sessions).filter_by(key=_hash(session_id)))


def end_all_of(connection: Connection, user_id: int) -> None:
    connection.execute(delete(sessions).filter_by(user_id=user_id))


def _hash(session_id: str) -> str:
    return hashlib.sha256(session_id.encode()).hexdigest()
