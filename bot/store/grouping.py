"""Groups an owner's failures into incidents.

Each step is a short transaction, and what is left to do is marked in the rows. So it goes on after a crash,
and news costs only as much as the errors and causes that it touches.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from sqlalchemy import ColumnElement, Connection, func, select, update

from bot.insights.breaks import first_bad_commits
from bot.insights.causes import Occurrence, causes_of, grouped
from bot.insights.incidents import DAY, IncidentKind
from bot.insights.runners import failing_runners
from bot.store import branch, failures, jobs, repositories, tables
from bot.store.causes import regroup
from bot.store.failures import Step
from bot.store.repositories import Repo
from bot.verdict.witnesses import FLAKY_DAYS

ROWS_AT_ONCE = 2000  # after which a step takes on no further error or cause
ROWS_COMPARED = 3000  # on either side of a failure, among those with its error
RUNS_COMPARED = 500  # of each repository, to weigh a runner
_GROUPING_LOCK = 0x696E63  # "inc"

_ROWS, _PARTS = tables.failures.c, tables.incidents.c


def family_of(connection: Connection, repo: Repo) -> list[Repo]:
    """The repositories whose failures are compared. An owner that takes another's old name is not it."""
    return [
        one for one in repositories.of_owner(connection, repo.owner) if one.installation == repo.installation
    ]


def with_work(connection: Connection) -> list[Repo]:
    """The repositories in which `step` has something to do."""
    its, ids = tables.repositories.c.id, tables.jobs.c
    has_work = (
        select(ids.key).where(ids.repository_id == its, ids.is_indexed.is_(None)).exists()
        | select(_ROWS.step).where(_ROWS.repository_id == its, _ROWS.step >= min(Step)).exists()
        | select(_PARTS.id).where(_PARTS.repository_id == its, _PARTS.is_stale).exists()
    )
    return _repos(connection, has_work)


def with_unsettled(connection: Connection) -> list[Repo]:
    unsettled = select(_PARTS.repository_id).where(~_PARTS.is_settled | _PARTS.owners.is_(None))
    return _repos(connection, tables.repositories.c.id.in_(unsettled))


def awaits_a_pass(connection: Connection, repository_id: int, now: float) -> bool:
    return connection.scalar(select(_PARTS.id).where(_may_end(repository_id, now)).limit(1)) is not None


def look_for_ends(connection: Connection, repo: Repo, now: float) -> None:
    """Passes and time mark no row, so the incidents that they may end are marked."""
    _lock(connection, repo)
    connection.execute(update(tables.incidents).where(_may_end(repo.id, now)).values(is_stale=True))


def step(connection: Connection, repo: Repo, now: float) -> bool:
    """Does some of what is left for this repository's owner. False when nothing was."""
    _lock(connection, repo)
    repos = {one.id: one for one in family_of(connection, repo)}
    connection.execution_options(answers={})  # for `once_per_scan`: no step changes the runs
    return (
        any(failures.index_some(connection, id) for id in repos)
        or _compare_with_neighbours(connection, list(repos))
        or _find_causes(connection, list(repos))
        or _find_incidents(connection, repos, now)
    )


def _compare_with_neighbours(connection: Connection, ids: Sequence[int]) -> bool:
    due = _ROWS.repository_id.in_(ids) & (_ROWS.step == Step.NEIGHBOURS)
    first = select(_ROWS.repository_id, _ROWS.workflow_id).where(due, _ROWS.branch_run.is_not(None)).limit(1)
    if found := connection.execute(first).first():
        its = (_ROWS.repository_id == found.repository_id) & (_ROWS.workflow_id == found.workflow_id)
        its &= _ROWS.branch_run.is_not(None)
        _mark_first_bad_commits(connection, failures.occurrences(connection, its, _ROWS.error.is_not(None)))
        _mark_bad_runners(connection, ids, due & its)
        connection.execute(update(tables.failures).where(due, its).values(step=Step.CAUSE))
        return True
    _mark_bad_runners(connection, ids, due)
    return bool(connection.execute(update(tables.failures).where(due).values(step=Step.CAUSE)).rowcount)


def _mark_first_bad_commits(connection: Connection, rows: Sequence[Occurrence]) -> None:
    changes = []
    for job, its in grouped(rows, lambda row: row.job).items():
        failed = defaultdict[int, set[object]](set)
        for row in its:
            failed[row.branch_run or 0].add((row.subject, row.error))
        compiled = {(row.subject, row.error) for row in its if row.clues.in_compiler}
        found = first_bad_commits(branch.timeline(connection, its[0].repository_id, job, 0), failed, compiled)
        for row in its:
            if (sha := found.get((row.branch_run or 0, (row.subject, row.error)))) != row.broke_on:
                changes.append((row, {"broke_on": sha, "step": Step.CAUSE.value}))
    failures.change(connection, changes)


def _mark_bad_runners(connection: Connection, ids: Sequence[int], due: ColumnElement[bool]) -> None:
    """Each failure's runner is weighed by the two weeks up to it, in steps of a week."""
    times = select(func.min(_ROWS.at), func.max(_ROWS.at)).where(due, _ROWS.runner.is_not(None))
    first, end = connection.execute(times).one()
    while first is not None and end >= first:
        start = end - FLAKY_DAYS * DAY
        # A run is counted when its last job ends.
        runs = (jobs.runner_counts_since(connection, id, start, RUNS_COMPARED, end + DAY) for id in ids)
        if names := [runner.name for runner in failing_runners(chain.from_iterable(runs))]:
            theirs = update(tables.failures).where(_ROWS.repository_id.in_(ids), _ROWS.at.between(start, end))
            theirs = theirs.where(
                _ROWS.runner.in_(names), _ROWS.on_bad_runner.is_(None), _ROWS.error.is_not(None)
            )
            is_waiting = func.nullif(func.coalesce(_ROWS.step, Step.INCIDENT), Step.INCIDENT)
            connection.execute(theirs.values(on_bad_runner=True, step=func.coalesce(is_waiting, Step.CAUSE)))
        end -= 7 * DAY


def _find_causes(connection: Connection, ids: Sequence[int]) -> bool:
    """Of a very common error only the nearest failures are read. The outer ones are only evidence."""
    ours, changes, room = _ROWS.repository_id.in_(ids), [], ROWS_AT_ONCE
    due = select(_ROWS.error, *failures.ORDER).where(ours, _ROWS.step == Step.CAUSE).limit(ROWS_AT_ONCE)
    oldest = {error: row for error, *row in sorted(connection.execute(due), reverse=True)}
    for error, first in oldest.items():
        before, after = failures.around(connection, (_ROWS.error == error) & ours, first, ROWS_COMPARED)
        rows, outer = before + after, ROWS_COMPARED // 3
        start, end = outer * (len(before) == ROWS_COMPARED), len(rows) - outer * (len(after) == ROWS_COMPARED)
        for place, (row, cause) in enumerate(zip(rows, causes_of(rows), strict=True)):
            is_first = [row.at, row.repository_id, row.job_key, row.place] == first
            if (is_first or start <= place < end) and (cause != row.cause or row.step == Step.CAUSE):
                step = Step.INCIDENT.value if cause else None
                changes.append((row, {"cause": cause, "incident": cause and row.incident, "step": step}))
        if (room := room - len(rows)) <= 0:
            break
    failures.mark_stale(connection, ids, (row.incident for row, _ in changes))
    failures.change(connection, changes)
    return bool(oldest)


def _find_incidents(connection: Connection, repos: dict[int, Repo], now: float) -> bool:
    """Causes that gained failures go first, so that one can take over the id of a cause that lost them."""
    gained = select(_ROWS.cause).where(_ROWS.repository_id.in_(repos), _ROWS.step == Step.INCIDENT)
    stale = select(_PARTS.cause).where(_PARTS.repository_id.in_(repos), _PARTS.is_stale)
    causes = list(connection.scalars(gained.limit(ROWS_AT_ONCE))) or list(connection.scalars(stale))
    room = ROWS_AT_ONCE
    for cause in dict.fromkeys(causes):
        rows = failures.occurrences(connection, _ROWS.cause == cause, _ROWS.repository_id.in_(repos))
        regroup(connection, repos, cause, rows, now)
        if (room := room - len(rows) - 20) <= 0:
            break
    return bool(causes)


def _may_end(repository_id: int, now: float) -> ColumnElement[bool]:
    is_due = (_PARTS.kind != IncidentKind.FLAKE) | (_PARTS.last_at < now - FLAKY_DAYS * DAY)
    return (_PARTS.repository_id == repository_id) & ~_PARTS.is_settled & is_due


def _repos(connection: Connection, which: ColumnElement[bool]) -> list[Repo]:
    ids = connection.scalars(select(tables.repositories.c.id).where(which)).all()
    return list(filter(None, (repositories.get(connection, id) for id in ids)))


def _lock(connection: Connection, repo: Repo) -> None:
    """A server and `whyred report` may both be at it. On SQLite, writers take turns anyway."""
    if connection.dialect.name == "postgresql":
        owner = zlib.crc32(repo.owner.lower().encode()) >> 1
        connection.execute(select(func.pg_advisory_xact_lock(_GROUPING_LOCK, owner)))
