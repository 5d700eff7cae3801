"""Reads incidents. Each reader takes the ids of the repositories that may be seen, and reads no others."""

from collections.abc import Collection, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select, union, update

from bot.insights.incidents import DAY, Culprit, Incident, IncidentKind, Part, incidents_of
from bot.store.repositories import Repo, of_installation
from bot.store.tables import code_owners, incident_aliases, incidents, repositories

_FIELDS = [field.name for field in fields(Part)]
_PARTS = select(*(incidents.c[name] for name in _FIELDS))
_LACKS_MERGED = (
    incidents.c.merged.is_(None)
    & incidents.c.ended.is_(None)
    & (incidents.c.kind == IncidentKind.BROKEN_BRANCH)
    & (func.json_array_length(incidents.c.suspects) > 0)
)


def since(
    connection: Connection, repository_ids: Collection[int], start: float, now: float
) -> list[Incident]:
    """All that are open or ended after `start`, urgent ones first and then by their cost since that day."""
    found = recent_parts(connection, repository_ids, start)
    return incidents_of(found, _names(connection, repository_ids), now, start)


def recent_parts(connection: Connection, repository_ids: Collection[int], start: float) -> list[Part]:
    ours = incidents.c.repository_id.in_(repository_ids)
    # The trend looks two weeks back.
    recent = (
        (incidents.c.last_at >= start - 14 * DAY) | ~incidents.c.is_settled | (incidents.c.ended >= start)
    )
    return parts(connection, ours & incidents.c.id.in_(select(incidents.c.id).where(ours, recent)))


def get(connection: Connection, repository_ids: Collection[int], id: str, now: float) -> Incident | None:
    """With its whole cost. If it has turned out to be part of another, that one, under its own id."""
    alias = select(incident_aliases.c.now_id).filter_by(id=id)
    id = connection.scalar(alias.where(incident_aliases.c.repository_id.in_(repository_ids))) or id
    ours = incidents.c.repository_id.in_(repository_ids)
    cause = select(incidents.c.cause).where(ours, incidents.c.id == id)
    found = parts(connection, ours & incidents.c.cause.in_(cause))
    every = incidents_of(found, _names(connection, repository_ids), now, 0)
    return next((incident for incident in every if incident.id == id), None)


def lacking_details(connection: Connection, repo: Repo) -> list[Repo]:
    """Those of its installation's repositories about whose incidents GitHub has yet to be asked."""
    lacking = select(incidents.c.repository_id).where(incidents.c.owners.is_(None) | _LACKS_MERGED)
    expired = select(code_owners.c.repository_id).filter_by(read_at=0)
    repos = {one.id: one for one in of_installation(connection, repo.installation)}
    asked = (query.where(query.selected_columns[0].in_(repos)) for query in (lacking, expired))
    return [repos[id] for id in sorted(connection.scalars(union(*asked)))]


def without_details(connection: Connection, repository_ids: Collection[int]) -> set[str]:
    found = select(incidents.c.id).where(incidents.c.repository_id.in_(repository_ids))
    return set(connection.scalars(found.where(incidents.c.owners.is_(None) | _LACKS_MERGED)))


def without_merged(connection: Connection, repository_id: int) -> list[str]:
    found = select(incidents.c.id).filter_by(repository_id=repository_id).where(_LACKS_MERGED)
    return list(connection.scalars(found.order_by(incidents.c.began.desc())))


def note_merged(connection: Connection, repository_id: int, id: str, merged: Sequence[Culprit]) -> None:
    connection.execute(update(incidents).filter_by(repository_id=repository_id, id=id).values(merged=merged))


def parts_of(connection: Connection, repository_ids: Collection[int], ids: Collection[str]) -> list[Part]:
    return parts(connection, incidents.c.repository_id.in_(repository_ids) & incidents.c.id.in_(ids))


def parts(connection: Connection, which: ColumnElement[bool]) -> list[Part]:
    return list(map(_part, connection.execute(_PARTS.where(which)).all()))


def _part(row: Row[Any]) -> Part:
    values = dict(zip(_FIELDS, row, strict=True))
    values["kind"] = IncidentKind(values["kind"])
    for name in ("suspects", "merged"):
        values[name] = values[name] and list(map(Culprit._make, values[name]))
    return Part(**values)


def _names(connection: Connection, repository_ids: Collection[int]) -> dict[int, str]:
    found = select(repositories.c.id, repositories.c.full_name).where(repositories.c.id.in_(repository_ids))
    return dict(connection.execute(found).all())
