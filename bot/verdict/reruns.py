"""Which jobs to re-run. GitHub takes one job of a run or all that failed, then none until the run ends."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.verdict.model import Judgement, Verdict
from bot.verdict.summary import NotRerun, RunState, Summary


@dataclass(frozen=True, slots=True)
class RerunPlan:
    jobs: tuple[Judgement, ...] = ()
    whole: bool = False  # every failed job of the run
    left: NotRerun | None = None


def plan_rerun(summary: Summary, run: RunState, *, only_excused: bool) -> RerunPlan:
    """Cures as many of the run's jobs as its attempts allow, and first those that the merge needs."""
    judged = [j for j in summary.judgements if j.case.key in run.red]
    wanted = (j for j in judged if j.may_rerun and not (only_excused and j.verdict is Verdict.NEEDS_LOOK))
    curable = tuple(sorted(wanted, key=summary.urgency))
    if not curable:
        return RerunPlan()
    attempts_left = summary.options.rerun.max_attempts - run.attempt
    if left := _ruled_out(run, judged, _names(curable), attempts_left):
        return RerunPlan(left=left)
    others = [j for j in judged if j not in curable and j.verdict is not Verdict.LEFT_OUT]
    # Where the attempts do not reach for one each, the others' minutes are the price of re-running them all.
    if _may_rerun_whole(run, judged, others) and (not others or len(curable) > attempts_left):
        return RerunPlan((*curable, *others), whole=True)
    rest = NotRerun(_names(curable[1:]), "one_at_a_time") if curable[1:] else None
    return RerunPlan(curable[:1], left=rest)


def runs_by_urgency(summary: Summary) -> list[RunState]:
    """The hourly budget may not reach for all of them."""

    def urgency(run: RunState) -> int:
        curable = (j for j in summary.judgements if j.case.key in run.red and j.may_rerun)
        return min(map(summary.urgency, curable), default=0)

    return sorted(summary.runs, key=urgency)


def _ruled_out(
    run: RunState, judged: Sequence[Judgement], names: tuple[str, ...], attempts_left: int
) -> NotRerun | None:
    if any(j.case.diagnosis.cancellation in ("person", "superseded") for j in judged):
        return NotRerun(names, "stopped")
    if attempts_left < 1:
        return NotRerun(names, "max_attempts")
    if run.in_merge_queue:
        return NotRerun(names, "in_queue")
    return None if run.ended else NotRerun(names, "running")


def _may_rerun_whole(run: RunState, judged: Sequence[Judgement], others: Sequence[Judgement]) -> bool:
    has_unjudged = len(judged) < len(run.red)
    return not (has_unjudged or run.has_never_flaky or any(Verdict.KNOWN_ISSUE in j.excuses for j in others))


def _names(judgements: Sequence[Judgement]) -> tuple[str, ...]:
    return tuple(judgement.case.name for judgement in judgements)
