"""Which jobs to re-run. GitHub takes one job of a run or all that failed, then none until the run ends."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.verdict.model import Judgement, Verdict
from bot.verdict.summary import NotRerun


@dataclass(frozen=True, slots=True)
class RerunPlan:
    jobs: tuple[Judgement, ...] = ()
    whole: bool = False  # every failed job of the run
    left: NotRerun | None = None


def plan_rerun(
    judged: Sequence[Judgement], attempts_left: int, *, hides_jobs: bool, only_curable: bool
) -> RerunPlan:
    """`judged` are the run's red jobs. With `hides_jobs` it has others, which must not be re-run."""
    curable = tuple(
        j for j in judged if j.may_rerun and (not only_curable or j.verdict is not Verdict.NEEDS_LOOK)
    )
    names = tuple(j.case.name for j in curable)
    if not curable:
        return RerunPlan()
    if any(j.case.diagnosis.cancellation in ("person", "superseded") for j in judged):
        return RerunPlan(left=NotRerun(names, "stopped"))
    if attempts_left < 1:
        return RerunPlan(left=NotRerun(names, "max_attempts"))
    others = [j for j in judged if j not in curable and j.verdict is not Verdict.LEFT_OUT]
    is_barred = hides_jobs or any(
        j.override == "never_flaky" or Verdict.KNOWN_ISSUE in j.excuses for j in others
    )
    # Where the attempts do not reach for one each, the others' minutes are the price of re-running them all.
    is_worth_it = not only_curable and len(curable) > attempts_left
    if not is_barred and (not others or is_worth_it):
        return RerunPlan((*curable, *others), whole=True)
    return RerunPlan(curable[:1], left=NotRerun(names[1:], "one_at_a_time") if names[1:] else None)
