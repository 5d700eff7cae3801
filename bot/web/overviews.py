"""Reads what an owner's and a repository's pages show."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from bot.insights.branch import BranchHealth
from bot.insights.grid import grid_of
from bot.insights.incidents import Incident, Part, end_of, incidents_of
from bot.insights.overview import WEEK, Fortnight, by_cost, by_owner, minutes_lost
from bot.insights.runners import failing_runners
from bot.render.scorecard import by_verdict, wrong_verdicts
from bot.store import assessments, grid, incidents, jobs, occurrences, pull_states, sums
from bot.store.assessments import StoredVerdict
from bot.store.report import branch_health
from bot.store.repositories import Repo
from bot.store.scorecard import scorecard
from bot.verdict.model import Verdict
from bot.web.scope import Scope, Values

PERIODS = (WEEK, 30, 90)
ROWS_IN_A_LIST = 100
COMMITS_IN_THE_GRID = 30
COMMITS_IN_A_STRIP = 12
STRIPS = 30
RED_PULLS = 30
# A pull request that nobody has touched for longer is not waiting for CI.
RED_PULL_DAYS = 14
RUNS_FOR_RUNNERS = 2000
WRONG_VERDICTS = 10


class Branch(NamedTuple):
    repo: Repo
    health: BranchHealth | None
    red_pulls: int


def owner(connection: Connection, scope: Scope) -> Values:
    start = scope.start(WEEK)
    red_pulls = pull_states.red(connection, list(scope.names), scope.start(RED_PULL_DAYS))
    health = branch_health(connection, scope.names, start, scope.now)
    branches = [Branch(repo, health[repo.id], len(red_pulls[repo.id])) for repo in scope.repos]
    branches.sort(key=lambda one: (not (one.health and one.health.is_red), one.health is None))
    card = scorecard(connection, scope.names, start, WRONG_VERDICTS)
    found, lost = _incidents(connection, scope, scope.names)
    broken = [one for one in found if one.is_urgent]
    red = [one.repo for one in branches if one.health and one.health.is_red]
    return {
        "incidents": found,
        "broken": broken,
        "lost": lost,
        "shares": by_owner(found),
        "branches": branches,
        "red": red,
        "strips": grid.commits(connection, [one.repo.id for one in branches[:STRIPS]], COMMITS_IN_A_STRIP),
        "right": sum(score.right for score in card.by_verdict.values()),
        "wrong": sum(score.wrong for score in card.by_verdict.values()),
        "scorecard": by_verdict(card),
        "wrong_verdicts": wrong_verdicts(card),
    }


def incident_list(
    connection: Connection, scope: Scope, days: int, page: int, only: Mapping[str, str]
) -> Values:
    ids = [id for id, name in scope.names.items() if name.lower() == only.get("repository", name).lower()]
    found = incidents.since(connection, ids, scope.start(days), scope.now)
    found = by_cost(_with_ends_elsewhere(connection, scope, ids, found))
    if "owned_by" in only:
        found = [one for one in found if only["owned_by"] in (one.owners or ("nobody",))]
    if only.get("state") == "open":
        found = [one for one in found if one.is_open]
    return {
        "incidents": found[(page - 1) * ROWS_IN_A_LIST : page * ROWS_IN_A_LIST],
        "total": len(found),
        "has_more": len(found) > page * ROWS_IN_A_LIST,
        "page": page,
        "days": days,
        "periods": PERIODS,
        "only": only,
    }


def repository(connection: Connection, scope: Scope, page: int, fold: bool) -> Values:
    id, start = scope.repo.id, scope.start(WEEK)
    found, lost = _incidents(connection, scope, [id])
    return {
        "incidents": found,
        "broken": [one for one in found if one.is_urgent],
        "lost": lost,
        "health": branch_health(connection, [id], start, scope.now)[id],
        **_grid(connection, id, page, fold),
        **_red_pulls(connection, scope),
        "flaky": _flaky_tests(connection, scope),
        **_runners(connection, id, start),
    }


def _incidents(
    connection: Connection, scope: Scope, ids: Collection[int]
) -> tuple[list[Incident], Fortnight]:
    start = scope.start(WEEK)
    parts = incidents.recent_parts(connection, ids, start)
    found = _with_ends_elsewhere(connection, scope, ids, incidents_of(parts, scope.names, scope.now, start))
    return by_cost(found), minutes_lost(parts, scope.now)


def _with_ends_elsewhere(
    connection: Connection, scope: Scope, ids: Collection[int], found: list[Incident]
) -> list[Incident]:
    """In a repository that has not run since, only the others show that an outage is over."""
    urgent = [one.id for one in found if one.is_urgent] if len(ids) < len(scope.repos) else []
    parts = defaultdict[str, list[Part]](list)
    for part in incidents.parts_of(connection, scope.names, urgent):
        parts[part.id].append(part)
    return [replace(one, ended=end_of(parts[one.id])) if one.id in parts else one for one in found]


def _grid(connection: Connection, id: int, page: int, fold: bool) -> Values:
    read = grid.commits(connection, [id], COMMITS_IN_THE_GRID + 1, (page - 1) * COMMITS_IN_THE_GRID)[id]
    commits = read[:COMMITS_IN_THE_GRID]
    checks = grid.failed_checks(connection, id, commits)
    shown = grid_of(commits, grid.jobs_of(connection, id, commits), checks, fold=fold)
    causes = occurrences.causes(connection, id, shown.failed_keys)
    return {"grid": shown, "causes": causes, "page": page, "has_more": read != commits, "fold": fold}


def _red_pulls(connection: Connection, scope: Scope) -> Values:
    id = scope.repo.id
    red = pull_states.red(connection, [id], scope.start(RED_PULL_DAYS))[id]
    verdicts = {
        pull.number: _alike(assessments.verdicts(connection, id, pull.number, pull.head_sha))
        for pull in red[:RED_PULLS]
    }
    return {"red_pulls": red, "verdicts": verdicts}


def _alike(verdicts: Iterable[StoredVerdict]) -> list[tuple[StoredVerdict, int]]:
    """One for each failure and verdict, with its number of jobs, in the comment's order."""
    groups: dict[object, list[StoredVerdict]] = {}
    for one in sorted(verdicts, key=lambda one: (list(Verdict).index(one.verdict), one.name)):
        if one.verdict is not Verdict.LEFT_OUT:
            groups.setdefault((one.verdict, one.confidence, one.title), []).append(one)
    return [(same[0], len(same)) for same in groups.values()]


def _flaky_tests(connection: Connection, scope: Scope) -> list[tuple[str, Fortnight]]:
    by_test = sums.flakes_by_day(connection, scope.repo.id, scope.start(2 * WEEK))
    tests = ((test, Fortnight.of(by_day, scope.now)) for test, by_day in by_test.items())
    return sorted(tests, key=lambda one: (-one[1].week, -one[1].week_before, one[0]))


def _runners(connection: Connection, id: int, start: float) -> Values:
    runs = jobs.runner_counts_since(connection, id, start, RUNS_FOR_RUNNERS)
    ran, failed = Counter[str](), Counter[str]()
    for run in runs:
        for name, (its_jobs, its_failed) in run.items():
            ran[name] += its_jobs
            failed[name] += its_failed
    bad = {runner.name: runner for runner in failing_runners(runs)}
    names = sorted(ran, key=lambda name: (name not in bad, -failed[name], name))
    return {"runners": [(name, ran[name], failed[name], bad.get(name)) for name in names], "runs": len(runs)}
