"""The tracking issues that whyred has opened. Each is recorded first, so that a crash cannot make two."""

from dataclasses import asdict, fields

from sqlalchemy import Connection, delete, select

from bot.insights.tracking import Tracked
from bot.store.database import put
from bot.store.tables import tracking_issues


def every(connection: Connection, repository_id: int, /, **only: object) -> list[Tracked]:
    found = select(*(tracking_issues.c[field.name] for field in fields(Tracked)))
    found = found.filter_by(repository_id=repository_id, **only).order_by(tracking_issues.c.opened_at)
    return [Tracked(*row) for row in connection.execute(found)]


def save(connection: Connection, repository_id: int, issue: Tracked) -> None:
    put(connection, tracking_issues, {"repository_id": repository_id, **asdict(issue)})


def forget(connection: Connection, repository_id: int, key: str) -> None:
    connection.execute(delete(tracking_issues).filter_by(repository_id=repository_id, key=key))
