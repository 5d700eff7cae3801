"""Writes the incidents of one cause. An incident keeps its id as it grows, and when its cause is renamed."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from sqlalchemy import ColumnElement, Connection, delete, select, update

from bot.insights.causes import Occurrence, grouped, kind_of
from bot.insights.failures import key_of
from bot.insights.incidents import Culprit, IncidentKind, Part
from bot.insights.parts import cost_by_day, most_telling, paths_of, suspects_of
from bot.insights.periods import End, ends_of, is_an_incident, periods
from bot.render.incidents import incident_title
from bot.store import branch, failures, incidents, tables
from bot.store.database import put
from bot.store.passes import StoredPasses
from bot.store.repositories import Repo

_ROWS, _PARTS, _ALIASES = tables.failures.c, tables.incidents.c, tables.incident_aliases.c


def regroup(
    connection: Connection, repos: Mapping[int, Repo], cause: str, rows: Sequence[Occurrence], now: float
) -> None:
    """`rows` are all the failures that have the cause, oldest first."""
    ours = _PARTS.repository_id.in_(repos)
    stored = {(p.repository_id, p.id): p for p in incidents.parts(connection, ours & (_PARTS.cause == cause))}
    own_ids, taken, changes = {id for _, id in stored}, set[str](), []
    kind, passes = kind_of(cause), StoredPasses(connection)
    for period in periods(kind, rows, passes):
        held = dict.fromkeys(row.incident for row in period if row.incident)
        free = [
            id for id in held if id not in taken and (id in own_ids or _is_left(connection, repos, id, cause))
        ]
        id = free[0] if free else _new_id(connection, period[0]) if is_an_incident(kind, period) else None
        changes += [(row, {"incident": id, "step": None}) for row in period if row.step or row.incident != id]
        if id is None:
            continue
        taken.update([id, *free])
        by_repository = grouped(period, lambda row: row.repository_id)
        gone = _PARTS.id.in_(free[1:]) | ((_PARTS.id == id) & _PARTS.repository_id.not_in(by_repository))
        _delete(connection, ours & _PARTS.id.in_(free) & gone, id, now)
        ends = ends_of(kind, period, passes, now)
        for repository_id, its in by_repository.items():
            part = _part(connection, repos[repository_id], id, cause, its, ends[repository_id])
            _save(connection, part, stored.get((repository_id, id)))
    failures.change(connection, changes)
    # One whose failures are on their way to another cause stays until they are there.
    is_moving = select(_ROWS.step).where(_ROWS.incident == _PARTS.id, _ROWS.repository_id.in_(repos))
    is_moving = is_moving.where(_ROWS.step.is_not(None))
    if left := own_ids - taken:
        connection.execute(delete(tables.incidents).where(ours, _PARTS.id.in_(left), ~is_moving.exists()))
    connection.execute(update(tables.incidents).where(ours, _PARTS.id.in_(taken)).values(is_stale=False))


def _part(
    connection: Connection, repo: Repo, id: str, cause: str, rows: Sequence[Occurrence], end: End
) -> Part:
    kind, telling = kind_of(cause), most_telling(rows)
    newest = next((row for row in reversed(rows) if not row.from_fork), rows[-1])
    is_broken = kind is IncidentKind.BROKEN_BRANCH
    tests = {row.test for row in rows}
    return Part(
        *(repo.id, id, kind, cause, incident_title(kind, telling, repo.default_branch)),
        began=rows[0].at,
        last_at=rows[-1].at,
        days=cost_by_day(rows),
        job_key=newest.job_key,
        url=newest.url,
        text=newest.text,
        test=telling.test if len(tests) == 1 else None,
        is_live=any(row.is_live for row in rows),
        suspects=_first_bad_commit(connection, repo, rows) if is_broken else suspects_of(kind, rows),
        paths=paths_of(kind, rows),
        **end._asdict(),
    )


def _first_bad_commit(connection: Connection, repo: Repo, rows: Sequence[Occurrence]) -> list[Culprit]:
    """None without a run before it, or if that was of the same commit."""
    first = min((row for row in rows if row.branch_run), key=lambda row: row.order, default=None)
    timeline = branch.timeline(connection, repo.id, first.job, 0) if first else []
    before = [result.sha for result in timeline if first and (result.at, result.run_id) < first.order]
    if not (first and before) or before[-1] == first.sha:
        return []
    site, is_a_run, _ = first.url.partition("/actions/runs/")
    return [
        Culprit(
            "commit", f"{repo.full_name}@{first.sha[:7]}", f"{site}/commit/{first.sha}" if is_a_run else None
        )
    ]


def _save(connection: Connection, part: Part, stored: Part | None) -> None:
    """What GitHub was asked is kept while it holds."""
    if stored:
        part = replace(
            part,
            owners=stored.owners if stored.paths == part.paths else None,
            merged=stored.merged if stored.suspects == part.suspects else None,
        )
    if part != stored:
        put(connection, tables.incidents, asdict(part), is_stale=False)


def _is_left(connection: Connection, repos: Mapping[int, Repo], id: str, cause: str) -> bool:
    """Whether all of that incident's failures have come over to this cause."""
    others = select(_ROWS.cause).where(_ROWS.incident == id, _ROWS.repository_id.in_(repos))
    return connection.execute(others.where(_ROWS.cause != cause).limit(1)).first() is None


def _new_id(connection: Connection, first: Occurrence) -> str:
    id = key_of(first.repository_id, first.job_key, first.place, first.cause)[:12]
    while connection.scalar(select(_PARTS.id).filter_by(id=id).union(select(_ALIASES.id).filter_by(id=id))):
        id = key_of(id)[:12]
    return id


def _delete(connection: Connection, which: ColumnElement[bool], now_id: str, now: float) -> None:
    """Links to them lead to `now_id`."""
    gone = delete(tables.incidents).where(which).returning(_PARTS.repository_id, _PARTS.id)
    for repository_id, id in connection.execute(gone).all():
        if id != now_id:
            earlier = update(tables.incident_aliases).filter_by(repository_id=repository_id, now_id=id)
            connection.execute(earlier.values(now_id=now_id))
            alias = {"repository_id": repository_id, "id": id, "now_id": now_id, "at": now}
            put(connection, tables.incident_aliases, alias)
