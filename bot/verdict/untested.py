"""What did not run because of a failure that the author need not fix. Not failed is not tested."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Literal

from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.verdict.facts import RED
from bot.verdict.housekeeping import is_chore
from bot.verdict.model import EXCUSES, NEEDS_ACTION, Judgement, Verdict

_BEFORE_ANY_STEP = ("Set up job", "Set up runner")


@dataclass(frozen=True, slots=True)
class JobResult:
    """How a job ended, as GitHub lists it."""

    name: str
    conclusion: str | None
    steps: tuple[tuple[str, str | None], ...] = ()  # (name, conclusion), in order
    key: str = ""  # as in its case
    url: str = ""
    run_id: int | None = None  # None for another CI system's check
    began_at: float = 0  # its first attempt
    ended_at: float = 0


@dataclass(frozen=True, slots=True)
class Untested:
    kind: Literal["job", "step", "rest"]  # "rest" is what a job left undone once it had begun
    job: JobResult
    part: str | None
    because: tuple[JobResult, ...]  # the failed jobs that may have kept it from running
    waived_by: str | None = None

    @property
    def name(self) -> str:
        return f"{self.job.name} / {self.part}" if self.part else self.job.name

    @property
    def at(self) -> float:
        return max(job.ended_at for job in self.because)


def find_untested(
    jobs: Sequence[JobResult], judgements: Sequence[Judgement], config: RepoConfig
) -> list[Untested]:
    """A failure that needs action stands in the way by itself, so what it held up is not listed.

    Nothing is listed of a job in `ignore_jobs`, since no result of it would count.
    """
    judged = {judgement.case.key: judgement for judgement in judgements}
    ignored = {job.key for job in jobs if matches_any(job.name, config.ignore_jobs)}
    set_aside = _set_aside(jobs, judged, ignored)
    work = (job for job in jobs if job.key not in ignored and _is_work(job.name, config))
    found = (one for job in work for one in _held_up(job, judged.get(job.key), set_aside[job.run_id]))
    return [replace(one, waived_by=_waived_by(one, judged)) for one in found]


def _set_aside(
    jobs: Sequence[JobResult], judged: dict[str, Judgement], ignored: set[str]
) -> dict[int | None, list[JobResult]]:
    """Each run's failures that need no action. None where one does, as that may be what held up the rest."""
    set_aside: dict[int | None, list[JobResult]] = defaultdict(list)
    to_fix = {key for key, one in judged.items() if one.verdict in NEEDS_ACTION and not one.case.waiver}
    runs_to_fix = {job.run_id for job in jobs if job.key in to_fix}
    for job in (job for job in jobs if job.run_id not in runs_to_fix):
        is_excused = job.key in judged and judged[job.key].verdict in (*EXCUSES, Verdict.UNSTABLE)
        if is_excused or (job.key in ignored and job.conclusion in RED):
            set_aside[job.run_id].append(job)
    return set_aside


def _held_up(job: JobResult, judgement: Judgement | None, failures: list[JobResult]) -> Iterator[Untested]:
    if judgement and judgement.verdict is Verdict.LEFT_OUT:
        if job.run_id and job.conclusion == "cancelled" and failures:
            yield Untested("rest", job, None, tuple(failures))
    elif judgement and judgement.verdict in (*EXCUSES, Verdict.UNSTABLE):
        yield from _left_undone(job, judgement)
    elif job.run_id and job.conclusion == "skipped":
        # A job that was skipped before another began did not wait for it.
        before = tuple(one for one in failures if not 0 < job.ended_at < one.began_at)
        yield from [Untested("job", job, None, before)] if before else []


def is_usually_skipped(untested: Untested, green_runs: Sequence[Sequence[JobResult]]) -> bool:
    """Whether its own conditions skip it. One green run in which it ran shows that they may not have."""
    name = untested.job.name
    if untested.kind == "job":
        skipped = [any(job.name == name and job.conclusion == "skipped" for job in run) for run in green_runs]
    else:
        passed = [
            job for run in green_runs for job in run if job.name == name and job.conclusion == "success"
        ]
        ends = [{end for step, end in job.steps if step == untested.part} for job in passed]
        skipped = [its == {"skipped"} for its in ends]
    return untested.kind != "rest" and bool(skipped) and all(skipped)


def _is_work(job: str, config: RepoConfig) -> bool:
    return not is_chore(job) or matches_any(job, config.check.expect)


def _left_undone(job: JobResult, judgement: Judgement) -> Iterator[Untested]:
    diagnosis = judgement.case.diagnosis
    from_failure = list(dropwhile(lambda step: step[1] in ("success", "skipped"), job.steps))
    skipped = [name for name, end in from_failure[1:] if end in ("skipped", None) and not is_chore(name)]
    if _was_cut_short(job, judgement, from_failure):
        yield Untested("rest", job, None, (job,))
        return
    if diagnosis.stopped_early:
        yield Untested("rest", job, diagnosis.stopped_early, (job,))
    yield from (Untested("step", job, name, (job,)) for name in dict.fromkeys(skipped))


def _was_cut_short(
    job: JobResult, judgement: Judgement, from_failure: Sequence[tuple[str, str | None]]
) -> bool:
    """It never got a runner, lost it, or ran out of time."""
    case = judgement.case
    ran_out = job.conclusion in ("cancelled", "timed_out") or case.diagnosis.hang is not None
    if not from_failure:
        return ran_out or bool(job.run_id and case.gap and not job.steps)
    step, end = from_failure[0]
    return step in _BEFORE_ANY_STEP or ((ran_out or end != "failure") and not is_chore(step))


def _waived_by(untested: Untested, judged: dict[str, Judgement]) -> str | None:
    """Whoever waived a failure accepted what it held up."""
    waivers = [judged[job.key].case.waiver if job.key in judged else None for job in untested.because]
    return waivers[0].login if waivers[0] and all(waivers) else None
