"""Sums over the table of failures. `labels` has each repository's name, or "" to leave it unnamed."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Select, Text, cast, func, select, true

from bot.insights.failures import FailureClass
from bot.insights.incidents import DAY
from bot.insights.report import RECURRING_COMMITS, Cure, FlakyTest, IssueHits, Recurring
from bot.insights.runners import RunnerCounts
from bot.store.tables import failures, runner_counts

TIMES_AT_ONCE = 500

_F, _ALL = failures.c, true()
_COMMITS, _JOBS = func.count(_F.sha.distinct()).label("commits"), func.count().label("jobs")


class DaySum(NamedTuple):
    day: date
    kind: FailureClass
    jobs: int
    judged: int
    seconds: float


def failed_jobs(connection: Connection, ids: Collection[int], start: float) -> list[DaySum]:
    """For each repository. They are grouped as in the index `failures_by_day`, which is all that is read."""
    sums = select(_F.day, _F.job_class, _JOBS, func.count(_F.verdict), func.sum(_F.seconds))
    sums = sums.where(_F.repository_id.in_(ids), _F.day >= int(start // DAY), _F.place == 0)
    rows = connection.execute(sums.group_by(_F.repository_id, _F.day, _F.job_class))
    return [DaySum(date_of(day * DAY), FailureClass(kind), *rest) for day, kind, *rest in rows if kind]


def flaky_tests(connection: Connection, labels: Mapping[int, str], start: float) -> list[FlakyTest]:
    """The flakiest first."""
    recovered = func.count().filter(_F.recovered)
    sums = select(
        *(_F.repository_id, _F.test, _JOBS, recovered.label("flakes")),
        func.count(_F.sha.distinct()).filter(_F.recovered).label("commits"),
        func.count().filter(_F.recovered, _F.failed_job).label("reruns"),
    )
    sums = sums.where(_F.test.is_not(None)).having(recovered > 0)
    found = [
        FlakyTest(
            *(row.test, row.commits, row.reruns, row.flakes - row.reruns, row.jobs - row.flakes),
            *(date_of(row.at), newest.url, labels[row.repository_id]),
        )
        for row, newest in _with_newest(
            connection, sums, labels, start, _F.repository_id, _F.test, of=_F.recovered
        )
    ]
    return sorted(found, key=lambda t: (-t.commits, -t.passed_on_rerun - t.passed_on_retry, t.test))


def flakes_by_day(connection: Connection, repository_id: int, start: float) -> dict[str, Counter[int]]:
    """For each test, how often it failed and then passed, by days since the epoch."""
    found = defaultdict[str, Counter[int]](Counter)
    sums = select(_F.test, _F.day, _JOBS).where(_since([repository_id], start), _F.recovered)
    for test, day, jobs in connection.execute(sums.where(_F.test.is_not(None)).group_by(_F.test, _F.day)):
        found[test][day] = jobs
    return found


def recurring(connection: Connection, ids: Collection[int], start: float) -> list[Recurring]:
    sums = select(_F.recurs_as, _COMMITS, _JOBS, func.sum(_F.seconds).label("seconds"))
    sums = sums.add_columns(func.count(_F.incident).label("in_incidents"))
    sums = sums.where(_F.recurs_as.is_not(None)).having(_COMMITS >= RECURRING_COMMITS)
    causes = []
    for row, newest in _with_newest(connection, sums, ids, start, _F.recurs_as):
        is_general = newest.rule and newest.blame == "infra"
        title = (None if is_general else newest.test) or newest.title or newest.rule
        figures = (row.commits, row.jobs, minutes(row.seconds), date_of(row.at))
        causes.append(Recurring(title, newest.rule, newest.text, *figures, newest.url, row.in_incidents))
    return sorted(causes, key=lambda cause: (-cause.commits, -cause.jobs, cause.text))


def cures(connection: Connection, ids: Collection[int], start: float) -> list[Cure]:
    sums = select(_F.rule, _JOBS, func.count().filter(_F.rerun_passed).label("passed"))
    sums = sums.where(_F.rerun_passed.is_not(None), _F.recurs_as.is_not(None), _F.rule.is_not(None))
    found = _with_newest(connection, sums, ids, start, _F.rule)
    every = (Cure(row.rule, newest.title, newest.blame, row.jobs, row.passed) for row, newest in found)
    return sorted(every, key=lambda cure: (-cure.reruns, cure.rule))


def known_issues(connection: Connection, labels: Mapping[int, str], start: float) -> list[IssueHits]:
    by_issue = (_F.repository_id, _F.issue)
    sums = select(*by_issue, _COMMITS, _JOBS).where(_F.issue.is_not(None), _F.place == 0)
    hits = (
        IssueHits(row.issue, row.commits, row.jobs, date_of(row.at), newest.url, labels[row.repository_id])
        for row, newest in _with_newest(connection, sums, labels, start, *by_issue)
    )
    return sorted(hits, key=lambda hit: (-hit.jobs, hit.issue))


def runs_by_runners(
    connection: Connection, ids: Collection[int], start: float
) -> list[tuple[RunnerCounts, int]]:
    """Each way in which a run's jobs fell to runners, with how many runs had it."""
    counts = cast(runner_counts.c.counts, Text)
    alike = select(counts, _JOBS).where(runner_counts.c.repository_id.in_(ids), runner_counts.c.at >= start)
    return [(json.loads(text), runs) for text, runs in connection.execute(alike.group_by(counts))]


def date_of(moment: float) -> date:
    return datetime.fromtimestamp(moment, UTC).date()


def minutes(seconds: float) -> float:
    return round(seconds / 60, 1)


def _with_newest(
    connection: Connection,
    sums: "Select[*tuple[Any, ...]]",
    ids: Collection[int],
    start: float,
    *by: Column[Any],
    of: ColumnElement[bool] = _ALL,
) -> list[tuple[Any, Any]]:
    """Each group's sums, which begin with `by`, and the newest `of` its failures."""
    grouped = sums.add_columns(func.max(_F.at).filter(of).label("at")).where(_since(ids, start)).group_by(*by)
    groups, newest = connection.execute(grouped).all(), dict[object, Any]()
    texts = (_F[name] for name in ("url", "text", "title", "rule", "blame", "test") if name != by[-1].name)
    its = select(*by, _F.at, *texts).where(_F.repository_id.in_(ids), of)
    its = its if sums.whereclause is None else its.where(sums.whereclause)
    for first in range(0, len(groups), TIMES_AT_ONCE):
        times = {group.at for group in groups[first : first + TIMES_AT_ONCE]}
        newest |= {row[: len(by) + 1]: row for row in connection.execute(its.where(_F.at.in_(times)))}
    # On PostgreSQL a row may have changed between the two reads.
    return [(group, newest[key]) for group in groups if (key := (*group[: len(by)], group.at)) in newest]


def _since(ids: Collection[int], start: float) -> ColumnElement[bool]:
    return _F.repository_id.in_(ids) & (_F.at >= start)
