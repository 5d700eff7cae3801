"""A run and its jobs as they stood at an earlier time. No I/O."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.github.models import Job, Run
from bot.verdict.facts import FAILED, RED


def went_wrong(run: Run) -> bool:
    """Whether any of its attempts may have had a red job."""
    return run.conclusion in RED or run.run_attempt > 1


def attempt_ends(jobs: Sequence[Job]) -> dict[int, float]:
    """When each attempt that has ended did so."""
    ends: dict[int, float] = {}
    for job in jobs:
        ends[job.run_attempt] = max(ends.get(job.run_attempt, 0), _seconds(job.completed_at))
    running = {job.run_attempt for job in jobs if job.status != "completed"}
    return {attempt: at for attempt, at in sorted(ends.items()) if at and attempt not in running}


def jobs_at(jobs: Sequence[Job], now: float) -> list[Job]:
    attempt = _attempt_at(jobs, now)
    unfinished = {"status": "in_progress", "conclusion": None, "completed_at": None, "steps": None}
    return [
        job if _seconds(job.completed_at) <= now else Job(**job.model_dump() | unfinished)
        for job in jobs
        if job.run_attempt <= attempt and _seconds(job.started_at) <= now
    ]


def run_at(run: Run, jobs: Sequence[Job], now: float) -> Run:
    """For a run that changed after `now`. Without its jobs, it is taken to have been running."""
    attempt = _attempt_at(jobs, now)
    ended_at = attempt_ends(jobs).get(attempt)
    if ended_at is None or ended_at > now:
        status, conclusion, ended_at = "in_progress", None, now
    elif attempt == run.run_attempt:
        status, conclusion = run.status or "", run.conclusion
    else:
        ends = {job.conclusion for job in jobs if job.run_attempt == attempt}
        status = "completed"
        conclusion = "failure" if ends & FAILED else "cancelled" if "cancelled" in ends else "success"
    then = {"status": status, "conclusion": conclusion, "updated_at": datetime.fromtimestamp(ended_at, UTC)}
    return run.model_copy(update=then | {"run_attempt": attempt})


def _attempt_at(jobs: Sequence[Job], now: float) -> int:
    """A partial re-run copies the other jobs with their old times, so those do not date it."""
    seen, attempt = set(), 1
    for job in sorted(jobs, key=lambda job: job.run_attempt):
        if (job.name, job.started_at) not in seen and 0 < _seconds(job.started_at) <= now:
            attempt = job.run_attempt
        seen.add((job.name, job.started_at))
    return attempt


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0
