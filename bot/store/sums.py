"""Sums over the table of failures. `labels` has each repository's name, or "" to leave it unnamed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, cast, func, select

from bot.insights.failures import FailureClass
from bot.insights.incidents import DAY
from bot.insights.report import RECURRING_COMMITS, Cure, FlakyTest, IssueHits, Recurring
from bot.store.tables import failures

_F = failures.c
_COMMITS, _JOBS = func.count(_F.sha.distinct()).label("commits"), func.count().label("jobs")
_DAY = cast(_F.at, BigInteger) // DAY


class DaySum(NamedTuple):
    day: date
    kind: FailureClass
    jobs: int
    judged: int
    seconds: float


def failed_jobs(connection: Connection, ids: Collection[int], start: float) -> list[DaySum]:
    day = _DAY.label("day")
    sums = select(day, _F.job_class, _JOBS, func.count(_F.verdict), func.sum(_F.seconds))
    sums = sums.where(_since(ids, start), _F.place == 0, _F.job_class.is_not(None)).group_by(
        day, _F.job_class
    )
    return [
        DaySum(date_of(day * DAY), FailureClass(kind), *rest) for day, kind, *rest in connection.execute(sums)
    ]


def flaky_tests(connection: Connection, labels: Mapping[int, str], start: float) -> list[FlakyTest]:
    """The flakiest first."""
    by_test = (_F.repository_id, _F.test)
    sums = select(*by_test, _COMMITS, _JOBS, func.count().filter(_F.failed_job).label("reruns"))
    found = _with_newest(connection, sums.where(_F.recovered, _F.test.is_not(None)), labels, start, *by_test)
    others = select(*by_test, _JOBS).where(_since(labels, start), _F.test.is_not(None), ~_F.recovered)
    failed = {(id, test): jobs for id, test, jobs in connection.execute(others.group_by(*by_test))}
    tests = (
        FlakyTest(
            *(row.test, row.commits, row.reruns, row.jobs - row.reruns),
            *(
                failed.get((row.repository_id, row.test), 0),
                date_of(row.at),
                row.url,
                labels[row.repository_id],
            ),
        )
        for row in found
    )
    return sorted(tests, key=lambda t: (-t.commits, -t.passed_on_rerun - t.passed_on_retry, t.test))


def flakes_by_day(connection: Connection, repository_id: int, start: float) -> dict[str, Counter[int]]:
    """For each test, how often it failed and then passed, by days since the epoch."""
    day, found = _DAY.label("day"), defaultdict[str, Counter[int]](Counter)
    sums = select(_F.test, day, _JOBS).where(
        _since([repository_id], start), _F.recovered, _F.test.is_not(None)
    )
    for test, its_day, jobs in connection.execute(sums.group_by(_F.test, day)):
        found[test][its_day] = jobs
    return found


def recurring(connection: Connection, ids: Collection[int], start: float) -> list[Recurring]:
    sums = select(_F.recurs_as, _COMMITS, _JOBS, func.sum(_F.seconds).label("seconds"))
    sums = sums.add_columns(func.count(_F.incident).label("in_incidents"))
    sums = sums.where(_F.recurs_as.is_not(None)).having(_COMMITS >= RECURRING_COMMITS)
    causes = (
        Recurring(
            row.newest_test
            if row.newest_test and not (row.rule and row.blame == "infra")
            else row.title or row.rule,
            *(row.rule, row.text, row.commits, row.jobs, minutes(row.seconds), date_of(row.at), row.url),
            jobs_in_incidents=row.in_incidents,
        )
        for row in _with_newest(connection, sums, ids, start, _F.recurs_as)
    )
    return sorted(causes, key=lambda cause: (-cause.commits, -cause.jobs, cause.text))


def cures(connection: Connection, ids: Collection[int], start: float) -> list[Cure]:
    sums = select(_F.rule, _JOBS, func.count().filter(_F.rerun_passed).label("passed"))
    sums = sums.where(_F.recurs_as.is_not(None), _F.rule.is_not(None), _F.rerun_passed.is_not(None))
    found = _with_newest(connection, sums, ids, start, _F.rule)
    every = (Cure(row.rule, row.title, row.blame, row.jobs, row.passed) for row in found)
    return sorted(every, key=lambda cure: (-cure.reruns, cure.rule))


def known_issues(connection: Connection, labels: Mapping[int, str], start: float) -> list[IssueHits]:
    by_issue = (_F.repository_id, _F.issue)
    sums = select(*by_issue, _COMMITS, _JOBS).where(_F.issue.is_not(None), _F.place == 0)
    hits = (
        IssueHits(row.issue, row.commits, row.jobs, date_of(row.at), row.url, labels[row.repository_id])
        for row in _with_newest(connection, sums, labels, start, *by_issue)
    )
    return sorted(hits, key=lambda hit: (-hit.jobs, hit.issue))


def date_of(moment: float) -> date:
    return datetime.fromtimestamp(moment, UTC).date()


def minutes(seconds: float) -> float:
    return round(seconds / 60, 1)


def _with_newest(
    connection: Connection,
    sums: "Select[*tuple[Any, ...]]",
    ids: Collection[int],
    start: float,
    *by: ColumnElement[Any],
) -> list[Any]:
    """Each group's sums, with the texts of its newest failure."""
    groups = sums.add_columns(func.max(_F.at).label("at")).where(_since(ids, start)).group_by(*by).subquery()
    texts = (_F.url, _F.text, _F.title, _F.blame, _F.test.label("newest_test"))
    found = select(groups, *texts, *[_F.rule] * ("rule" not in groups.c))
    is_newest = [_F.at == groups.c.at, *(column == groups.c[column.name] for column in by)]
    found = found.where(_F.repository_id.in_(ids), *is_newest)
    if sums.whereclause is not None:
        found = found.where(sums.whereclause)
    return list({row[: len(by)]: row for row in connection.execute(found)}.values())


def _since(ids: Collection[int], start: float) -> ColumnElement[bool]:
    return _F.repository_id.in_(ids) & (_F.at >= start)
