"""Which tracking issues there should be. Opening and closing have different thresholds, so none flaps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from bot.diagnosis.model import Failure
from bot.insights.branch import Result
from bot.verdict.facts import Sighting
from bot.verdict.witnesses import FLAKY_DAYS

RED_RUNS = 2
RED_RUNS_IF_FLAKY = 4
RED_HOURS = 6  # for a job that has not run again
PASSES_TO_CLOSE = 3
QUIET_HOURS = 24  # after which fewer passes will do
FLAKY_COMMITS = 3
PASSES_TO_CLOSE_A_FLAKE = 10  # at least; more for one that is rare
MANY = 4
ISSUES_A_DAY = 5

Kind = Literal["broken", "flaky"]


@dataclass(frozen=True, slots=True)
class Breakage:
    """A job's latest stretch of one failure on the default branch."""

    id: str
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
    def began_on(self) -> str:
        return self.failed[0].sha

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
        return self.passes_since >= (1 if now - self.last_at > QUIET_HOURS * 3600 else PASSES_TO_CLOSE)


@dataclass(frozen=True, slots=True)
class Flake:
    id: str  # its fingerprint
    failure: Failure
    job: str
    sightings: tuple[Sighting, ...]  # in the last days, one for each commit, newest first
    last_at: float
    runs: int  # of its job on the default branch
    failed_runs: int
    passes_since: int

    @property
    def failure_id(self) -> str:
        return self.id

    @property
    def began_on(self) -> str:
        return self.id  # a flake is never pinned on a commit

    def should_open(self, now: float) -> bool:
        return len(self.sightings) >= FLAKY_COMMITS

    def is_over(self, now: float) -> bool:
        # At its old rate, three times its usual gap passes by luck once in twenty times.
        gap = (self.runs - self.passes_since) / max(self.failed_runs, 1)
        is_quiet = now - self.last_at > FLAKY_DAYS * 86400
        return is_quiet and self.passes_since >= max(PASSES_TO_CLOSE_A_FLAKE, 3 * gap)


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
    began = {p.began_on: issue.key for issue in ours if issue.is_open for p in members[issue.key]}
    for problem in (one for one in homeless if one.began_on in began):
        members[began[problem.began_on]].append(problem)
    homeless = [problem for problem in homeless if problem.began_on not in began]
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
    """Those that began on one commit are one matter, and so are many at once."""
    groups: dict[str, list[Problem]] = {}
    for problem in problems:
        twin = next(
            (key for key, its in groups.items() if any(p.failure_id == problem.failure_id for p in its)), None
        )
        groups.setdefault(twin or problem.began_on, []).append(problem)
    return [problems] if len(groups) >= MANY else list(groups.values())


def _members(problems: Sequence[Problem]) -> dict[str, str]:
    return {problem.id: problem.failure_id for problem in problems}
