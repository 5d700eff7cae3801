"""A job's results on the default branch, in order, and what they show."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from bot.verdict.facts import FAILED


class BranchJob(NamedTuple):
    workflow_id: int
    name: str  # without its shard


@dataclass(frozen=True, slots=True)
class BranchRun:
    run_id: int
    workflow_id: int
    workflow: str
    sha: str
    url: str
    conclusion: str
    at: float  # when it was created
    ended_at: float
    listed: bool = False
    # Releases before 0.3.0 did not store these.
    attempt: int | None = None
    subject: str | None = None  # of its commit's message
    author: str | None = None


class RunEnd(NamedTuple):
    """What a branch's health needs of a run."""

    workflow_id: int
    conclusion: str
    at: float
    ended_at: float


class ListedJob(NamedTuple):
    """A job's last attempt in one run, if that passed or failed."""

    job_key: str
    job: str  # its name without the shard
    passed: bool
    name: str | None = None
    failed_before: str | None = None  # the key of its last earlier attempt that failed


@dataclass(frozen=True, slots=True)
class Result:
    """One job, all its shards together, in one run."""

    sha: str
    url: str
    at: float
    failed_keys: tuple[str, ...] = ()
    is_assumed: bool = False  # the run passed and its jobs were not listed, so this one may have been skipped
    run_id: int = 0


class RedStreak(NamedTuple):
    first: Result
    after: str | None  # the commit of the result before it
    passed_at: float | None = None

    def ended_before(self, at: float) -> bool:
        return self.passed_at is not None and self.passed_at < at


@dataclass(frozen=True, slots=True)
class BranchHealth:
    runs: int
    hours_red: float
    share_red: float  # of the time since the first run that was seen
    repairs: int
    median_hours_to_repair: float | None
    is_red: bool


def red_streaks(timeline: Sequence[Result], keys: Collection[str]) -> list[RedStreak]:
    """Each stretch of these failures, oldest first. Only a pass that was seen ends a stretch."""
    streaks: list[RedStreak] = []
    for before, result in zip((None, *timeline), timeline, strict=False):
        is_red = bool(streaks) and streaks[-1].passed_at is None
        if any(key in keys for key in result.failed_keys):
            streaks += [] if is_red else [RedStreak(result, before.sha if before else None)]
        elif is_red and not (result.failed_keys or result.is_assumed):
            streaks[-1] = streaks[-1]._replace(passed_at=result.at)
    return streaks


def health_of(runs: Iterable[BranchRun | RunEnd], now: float, start: float = 0) -> BranchHealth | None:
    """It is red while the newest run of any workflow has failed, even if that was before `start`."""
    decided = sorted((r for r in runs if r.conclusion in (*FAILED, "success")), key=lambda run: run.ended_at)
    newest: dict[int, BranchRun | RunEnd] = {}
    repaired: list[tuple[float, float]] = []  # when each stretch began and ended
    red_since = None
    for run in decided:
        if run.at >= newest.get(run.workflow_id, run).at:
            newest[run.workflow_id] = run
        if any(last.conclusion in FAILED for last in newest.values()):
            red_since = red_since or run.ended_at
        elif red_since:
            repaired += [(red_since, run.ended_at)] if run.ended_at >= start else []
            red_since = None
    counted = sum(run.at >= start for run in decided)
    if not (counted or repaired or red_since):
        return None
    stretches = [*repaired, (red_since, now)] if red_since else repaired
    seconds = sum(max(ended - max(began, start), 0) for began, ended in stretches)
    hours = [(ended - began) / 3600 for began, ended in repaired]
    return BranchHealth(
        runs=counted,
        hours_red=round(seconds / 3600, 1),
        share_red=round(min(seconds / max(now - max(decided[0].ended_at, start), 1), 1), 3),
        repairs=len(repaired),
        median_hours_to_repair=round(median(hours), 1) if hours else None,
        is_red=red_since is not None,
    )
