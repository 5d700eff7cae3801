"""The failures of a job, a test, an incident or a search, for the pages. Each list is newest first."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, and_, func, or_, select

from bot.insights.incidents import DAY
from bot.insights.search import Hit, Match, Query, matches
from bot.store.tables import failures, jobs, sightings

MOST_HITS = 2000
# The database looks for so many of a query's words. A similar error has two of the longest few.
WORDS_ASKED, LONGEST_FEW = 12, 4


class Occurrence(NamedTuple):
    repository_id: int
    job_key: str
    at: float
    name: str
    sha: str
    pull: int | None
    verdict: str | None
    failed_job: bool
    recovered: bool
    runner: str | None
    test: str | None
    title: str | None
    text: str
    incident: str | None


class Found(NamedTuple):
    matches: list[tuple[Match, Occurrence]]
    left_out: int
    # Whether every such failure was counted.
    has_all_exact: bool
    has_all_similar: bool


_NEWEST = select(*(failures.c[name] for name in Occurrence._fields)).order_by(failures.c.at.desc())


def of_job(connection: Connection, repository_id: int, key: str) -> list[Occurrence]:
    """Its cause comes first."""
    its = _NEWEST.filter_by(repository_id=repository_id, job_key=key)
    return _read(connection, its.order_by(None).order_by(failures.c.place))


def of_pull(connection: Connection, repository_id: int, pull: int, most: int) -> list[Occurrence]:
    """One for each job."""
    return _read(connection, _NEWEST.filter_by(repository_id=repository_id, pull=pull, place=0).limit(most))


def of_test(connection: Connection, repository_id: int, test: str, most: int) -> list[Occurrence]:
    return _read(connection, _NEWEST.filter_by(repository_id=repository_id, test=test).limit(most))


def days_of_test(connection: Connection, repository_id: int, test: str, start: float) -> list[int]:
    """The day of each of its failures."""
    its = select(failures.c.at).filter_by(repository_id=repository_id, test=test)
    return [int(at // DAY) for at in connection.scalars(its.where(failures.c.at >= start))]


def of_incident(
    connection: Connection, repository_ids: Collection[int], id: str, most: int
) -> list[Occurrence]:
    """One for each job."""
    its = _NEWEST.filter_by(incident=id).where(failures.c.repository_id.in_(repository_ids))
    by_job: dict[tuple[int, str], Occurrence] = {}
    for one in _read(connection, its.limit(20 * most)):
        by_job.setdefault((one.repository_id, one.job_key), one)
    return list(by_job.values())[:most]


def with_fingerprint(
    connection: Connection, repository_ids: Collection[int], fingerprint: str, most: int
) -> list[Occurrence]:
    seen = select(sightings.c.job_key).filter_by(fingerprint=fingerprint)
    seen = seen.where(sightings.c.repository_id.in_(repository_ids)).order_by(sightings.c.at.desc())
    keys = connection.scalars(seen.limit(most)).all()
    its = _NEWEST.where(failures.c.repository_id.in_(repository_ids), failures.c.job_key.in_(keys))
    found = _read(connection, its.filter_by(fingerprint=fingerprint).order_by(None))
    return sorted(found, key=lambda one: -one.at)


def causes(connection: Connection, repository_id: int, keys: Collection[str]) -> dict[str, str]:
    """A few words for each of these jobs that is stored. They are empty until it has been indexed."""
    first = and_(
        failures.c.repository_id == repository_id, failures.c.job_key == jobs.c.key, failures.c.place == 0
    )
    said = select(jobs.c.key, func.coalesce(failures.c.test, failures.c.title, failures.c.text, ""))
    said = said.select_from(jobs.outerjoin(failures, first)).where(jobs.c.repository_id == repository_id)
    return dict(connection.execute(said.where(jobs.c.key.in_(keys))).all())


def search(
    connection: Connection, repository_ids: Collection[int], query: Query, most: int, now: float
) -> Found:
    """Reads the index of words, and the table only for what it shows."""
    needed, hits = query.needed, Counter[Hit]()

    def finds_all(has: ColumnElement[bool]) -> bool:
        nonlocal hits
        hits |= (found := Counter(_hits(connection, repository_ids, has, now)))
        return found.total() < MOST_HITS

    # Where too many are found, the nearest may be older than all of those, so a narrower search follows.
    has_all_similar = not needed or (len(needed) > 2 and finds_all(_has_two_of(needed[:LONGEST_FEW])))
    has_all_exact = has_all_similar or finds_all(_has_all(needed))
    if not has_all_exact and query.words != needed:
        finds_all(_has_all(query.words))
    found = matches(query, hits.elements())
    shown = [(match, _read(connection, _NEWEST.filter_by(**match.best._asdict()))) for match in found[:most]]
    return Found(
        [(match, rows[0]) for match, rows in shown if rows], len(found[most:]), has_all_exact, has_all_similar
    )


def _hits(
    connection: Connection, repository_ids: Collection[int], has: ColumnElement[bool], now: float
) -> list[Hit]:
    """The newest. It goes back in steps, since PostgreSQL would find all before it took the newest."""
    found = select(*(failures.c[name] for name in Hit._fields)).order_by(failures.c.at.desc())
    found, hits = found.where(failures.c.repository_id.in_(repository_ids), has), list[Hit]()
    for end, start in pairwise((math.inf, now - 2 * DAY, now - 8 * DAY, -math.inf)):
        if room := MOST_HITS - len(hits):
            step = found.where(failures.c.at >= start, failures.c.at < end).limit(room)
            hits += map(Hit._make, connection.execute(step))
    return hits


def _has_all(words: Sequence[str]) -> ColumnElement[bool]:
    return and_(*map(_has, words[:WORDS_ASKED]))


def _has_two_of(words: Sequence[str]) -> ColumnElement[bool]:
    return or_(*(_has(word) & or_(*map(_has, words[at + 1 :])) for at, word in enumerate(words[:-1])))


def _has(word: str) -> ColumnElement[bool]:
    return failures.c.words.like("%" + re.sub("[%_]", r"/\g<0>", word) + "%", escape="/")


def _read(connection: Connection, query: Select[Any]) -> list[Occurrence]:
    return list(map(Occurrence._make, connection.execute(query)))
