"""Counts over all repositories, for the metrics."""

from collections import Counter, defaultdict

from sqlalchemy import Connection, func, select

from bot.insights.incidents import IncidentKind, Part, end_of
from bot.store import incidents, tables
from bot.verdict.facts import FAILED


def open_incidents(connection: Connection) -> Counter[IncidentKind]:
    ids, by_id = tables.incidents.c.id, defaultdict[str, list[Part]](list)
    unended = select(ids).where(tables.incidents.c.ended.is_(None)).correlate(None)
    for part in incidents.parts(connection, ids.in_(unended)):
        by_id[part.id].append(part)
    return Counter(parts[0].kind for parts in by_id.values() if end_of(parts) is None)


def red_branches(connection: Connection) -> int:
    """As in `health_of`, a default branch is red while the newest run of any workflow has failed."""
    runs = tables.branch_runs
    later = runs.alias()
    superseded = select(later.c.run_id).where(
        later.c.repository_id == runs.c.repository_id,
        later.c.workflow_id == runs.c.workflow_id,
        later.c.at >= runs.c.at,
        (later.c.at > runs.c.at) | (later.c.run_id > runs.c.run_id),
        later.c.conclusion.in_([*FAILED, "success"]),
    )
    red = select(func.count(runs.c.repository_id.distinct())).where(runs.c.conclusion.in_(FAILED))
    return connection.execute(red.where(~superseded.exists())).scalar_one()
