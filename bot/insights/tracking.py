"""Which tracking issues there should be. Opening and closing have different thresholds, so none flaps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from bot.diagnosis.model import Failure
from bot.insights.branch import Result
from bot.insights.causes import RED_RUNS_IF_FLAKY
from bot.insights.incidents import Incident, IncidentKind
from bot.insights.periods import PASSES_TO_SETTLE, QUIET
from bot.verdict.facts import Sighting
from bot.verdict.witnesses import not_only_forks

RED_RUNS = 2
RED_HOURS = 6  # for a job that has not run again
FLAKY_COMMITS = 3
MANY = 4
ISSUES_A_DAY = 5

Kind = Literal["broken", "flaky"]


@dataclass(frozen=True, slots=True)
class Breakage:
    """A job's latest stretch of one incident on the default branch."""

    id: str  # the job's
    incident: Incident
    job: str
    workflow: str
    failure: Failure | None
    failed: tuple[Result, ...]  # oldest first
    last_good: Result | None
    passes_since: int
    failed_again: bool = False  # on a re-run
    may_be_flaky: bool = False
    is_replaced: bool = False  # the job has since failed in another way
    follows_another: bool = False  # whose issue is still open

    @property
    def failure_id(self) -> str:
        return (self.failure.fingerprint if self.failure else None) or self.id

    @property
    def last_at(self) -> float:
        return self.failed[-1].at

    @property
    def points_at_commits(self) -> bool:
        """One failure may be a flake, and the same commit passing shows that no commit did it."""
        is_sure = len(self.failed) >= RED_RUNS or self.failed_again
        has_moved = self.last_good is not None and self.last_good.sha != self.failed[0].sha
        return is_sure and has_moved and not self.may_be_flaky

    def should_open(self, now: float) -> bool:
        # An error that reads differently each time must not get an issue for every run.
        if self.is_replaced or (self.follows_another and len(self.failed) < RED_RUNS):
            return False
        if self.may_be_flaky:
            return not self.passes_since and len(self.failed) >= RED_RUNS_IF_FLAKY
        persists = len(self.failed) >= RED_RUNS or self.failed_again or now - self.last_at > RED_HOURS * 3600
        return persists and not self.passes_since

    def is_over(self, now: float) -> bool:
        is_quiet = now - self.last_at > QUIET[IncidentKind.BROKEN_BRANCH]
        return self.passes_since >= (1 if is_quiet else PASSES_TO_SETTLE)


@dataclass(frozen=True, slots=True)
class Flake:
    id: str  # its fingerprint
    incident: Incident
    failure: Failure
    job: str
    sightings: tuple[Sighting, ...]  # in the last days, one for each commit, newest first
    runs: int  # of its job on the default branch
    failed_runs: int

    @property
    def failure_id(self) -> str:
        return self.id

    @property
    def last_at(self) -> float:
        return self.incident.last_at

    def should_open(self, now: float) -> bool:
        return len(self.sightings) >= FLAKY_COMMITS and not_only_forks(self.sightings)

    def is_over(self, now: float) -> bool:
        return self.incident.is_settled


Problem = TypeVar("Problem", Breakage, Flake)


@dataclass(frozen=True, slots=True)
class Tracked:
    key: str
    kind: Kind
    members: dict[str, str]  # each problem's id, with its failure's
    number: int | None
    is_open: bool
    digest: str
    opened_at: float
    at: float  # once it is closed, only a failure after this reopens it


def plan(
    kind: Kind, problems: Sequence[Problem], tracked: Sequence[Tracked], now: float
) -> Iterator[tuple[Tracked, list[Problem], bool]]:
    """Each issue with its problems, and whether it should be open. A new one has no digest yet."""
    ours = [issue for issue in tracked if issue.kind == kind]
    members: dict[str, list[Problem]] = {issue.key: [] for issue in ours}
    homeless = []
    in_sight = {(problem.id, problem.failure_id) for problem in problems}
    for problem in problems:
        if issue := _issue_for(problem, ours, in_sight, now):
            if issue.is_open or problem.last_at > issue.at:
                members[issue.key].append(problem)
        elif problem.should_open(now):
            homeless.append(problem)
    # The workflows of one commit end at different times, so a problem may come to light after its fellows.
    tracking = {p.incident.id: issue.key for issue in ours if issue.is_open for p in members[issue.key]}
    for problem in (one for one in homeless if one.incident.id in tracking):
        members[tracking[problem.incident.id]].append(problem)
    homeless = [problem for problem in homeless if problem.incident.id not in tracking]
    for issue in ours:
        if its := members[issue.key]:
            # Of a problem that is out of sight, nothing shows that it is over.
            is_over = issue.members.keys() <= {p.id for p in its} and all(p.is_over(now) for p in its)
            joined = issue.members | {p.id: p.failure_id for p in its if p.should_open(now)}
            # Not the time of closing: a run that has begun by then may still fail.
            at = max(p.last_at for p in its) if is_over else now
            yield replace(issue, members=joined if issue.is_open else _members(its), at=at), its, not is_over
    room = ISSUES_A_DAY - sum(now - issue.opened_at < 86400 for issue in tracked)
    for its in _grouped(homeless)[: max(room, 0)]:
        key = f"{its[0].id[:40]}-{its[0].failure_id[:8]}-{int(now)}"
        yield Tracked(key, kind, _members(its), None, True, "", now, now), its, True


def _issue_for(
    problem: Problem, issues: Sequence[Tracked], in_sight: set[tuple[str, str]], now: float
) -> Tracked | None:
    def fits(issue: Tracked) -> bool:
        its = issue.members.get(problem.id)
        # Another failure of the job takes over an issue only if history no longer has the issue's own.
        if issue.is_open and its and (its == problem.failure_id or (problem.id, its) not in in_sight):
            return True
        return problem.should_open(now) and problem.failure_id in issue.members.values()

    return next(filter(fits, sorted(issues, key=lambda issue: not issue.is_open)), None)


def _grouped(problems: list[Problem]) -> list[list[Problem]]:
    """One for each incident, unless there are many at once."""
    groups: dict[str, list[Problem]] = {}
    for problem in problems:
        groups.setdefault(problem.incident.id, []).append(problem)
    return [problems] if len(groups) >= MANY else list(groups.values())


def _members(problems: Sequence[Problem]) -> dict[str, str]:
    return {problem.id: problem.failure_id for problem in problems}
