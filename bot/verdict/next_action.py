"""The one thing to do next, and who can do it. Nothing else advises on re-running, rebasing or asking."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal

from bot.verdict import check
from bot.verdict.model import NEEDS_ACTION, Judgement, Level, Verdict
from bot.verdict.reruns import plan_rerun
from bot.verdict.summary import RunState, Summary

Do = Literal["edit", "rerun", "rebase", "approve", "ask", "wait", "nothing"]
Who = Literal["author", "maintainer", "nobody"]


class Step(Enum):
    """Most urgent first. A push starts CI afresh, so an edit or a rebase goes before any re-run."""

    FIX = auto()
    LOOK = auto()
    READ_THE_REST = auto()
    REBASE = auto()
    APPROVE = auto()
    PUSH_AGAIN = auto()
    MEND_CONFIG = auto()
    REQUEUE = auto()
    RERUN_EXCUSED = auto()
    RERUN = auto()
    AWAIT_RERUN = auto()
    AWAIT_RUN = auto()
    AWAIT_LOG = auto()
    AWAIT_CI = auto()
    RUN_WITH_SECRETS = auto()
    MEND = auto()
    AWAIT_RECOVERY = auto()
    AWAIT_START = auto()
    GRANT_ACCESS = auto()
    AWAIT_ANY_CI = auto()
    NOTHING = auto()


_AUTHORS: dict[Step, Do] = {
    Step.FIX: "edit",
    Step.LOOK: "edit",
    Step.REBASE: "rebase",
    Step.PUSH_AGAIN: "rerun",
    Step.RERUN_EXCUSED: "rerun",
}
_WRITERS = (Step.RERUN, Step.REQUEUE)
_MAINTAINERS = (Step.READ_THE_REST, Step.MEND, Step.MEND_CONFIG, Step.RUN_WITH_SECRETS, Step.GRANT_ACCESS)
_KNOWN_TO_MAINTAINERS = (Verdict.BROKEN_ON_BASE, Verdict.KNOWN_ISSUE, Verdict.UNSTABLE)


@dataclass(frozen=True, slots=True)
class NextAction:
    step: Step
    about: Judgement | None = None
    names: tuple[str, ...] = ()  # of the jobs that it is for
    do: Do = "nothing"
    who: Who = "nobody"  # whose move it is; with `ask`, the author asks them
    may_waive: bool = False  # a waiver would lift it too


def next_action(summary: Summary) -> NextAction:
    """For the pull request's author."""
    in_the_way = sorted((j for j in summary.judgements if _is_in_the_way(j, summary)), key=summary.urgency)
    offered = _open_to_rerun_excused(summary)
    steps = [NextAction(_step_for(j, summary, offered), j, (j.case.name,)) for j in in_the_way]
    steps += _for_the_commit(summary)
    first = min(steps, key=lambda one: one.step.value)
    names = tuple(dict.fromkeys(name for one in steps if one.step is first.step for name in one.names))
    do, who = _whose(first.step, summary)
    return replace(first, names=names, do=do, who=who, may_waive=_may_waive(first, summary))


def _whose(step: Step, summary: Summary) -> tuple[Do, Who]:
    if step in _AUTHORS:
        return _AUTHORS[step], "author"
    if step in _WRITERS and summary.options.can_write:
        return "rerun", "author"
    if step in (*_WRITERS, *_MAINTAINERS):
        return "ask", "maintainer"
    if step is Step.APPROVE:
        return "approve", "maintainer"
    return "nothing" if step is Step.NOTHING else "wait", "nobody"


def _is_in_the_way(judgement: Judgement, summary: Summary) -> bool:
    """Where no check is required, a red job still counts, unless it is old news and has no cure yet."""
    case, blocks = judgement.case, judgement.extras.blocks_merge
    if judgement.verdict is Verdict.LEFT_OUT:
        return False
    if summary.blocks_merge(judgement) or summary.holds_up_tests(judgement):
        return True
    if case.waiver or case.key in summary.allowed_to_fail:
        return False
    if judgement.verdict in NEEDS_ACTION or _is_still_broken(judgement, summary):
        return True
    if blocks is False:
        return False
    is_known = judgement.verdict in _KNOWN_TO_MAINTAINERS and not _is_fixed_on_base(judgement)
    return not is_known or case.in_merge_queue or _fails_the_check(judgement, summary)


def _step_for(judgement: Judgement, summary: Summary, offered: set[str]) -> Step:
    case, failure = judgement.case, judgement.failure
    if judgement.verdict is Verdict.NEEDS_FIX or _is_still_broken(judgement, summary):
        return Step.FIX
    if case.gap in ("not_yet", "unreachable"):
        return Step.AWAIT_LOG
    if _is_fixed_on_base(judgement):  # a re-run would test the old merge commit
        return Step.REQUEUE if case.in_merge_queue else Step.REBASE
    if failure and failure.needs_secret and case.gets_no_secrets:
        return Step.RUN_WITH_SECRETS
    if judgement.may_rerun or judgement.verdict is Verdict.UNSTABLE:
        return Step.RERUN_EXCUSED if case.key in offered else _rerun(judgement, summary)
    if _is_outage(judgement):
        return Step.AWAIT_RECOVERY
    return Step.LOOK if judgement.verdict in NEEDS_ACTION else Step.MEND


def _rerun(judgement: Judgement, summary: Summary) -> Step:
    if judgement.case.in_merge_queue:
        return Step.REQUEUE
    run = next((run for run in summary.runs if judgement.case.key in run.red), None)
    if run is None:
        return Step.RERUN
    if _states(run, summary) & {"asked", "started"}:
        return Step.AWAIT_RERUN
    return Step.RERUN if run.ended else Step.AWAIT_RUN


def _open_to_rerun_excused(summary: Summary) -> set[str]:
    """The keys of the excused jobs that the author's command would re-run now."""
    options = summary.options
    if not (options.app and (options.can_write or options.rerun.by_authors)):
        return set()
    plans = (plan_rerun(summary, run, only_excused=True) for run in summary.runs if not _states(run, summary))
    return {j.case.key for plan in plans for j in plan.jobs if j.verdict not in NEEDS_ACTION}


def _states(run: RunState, summary: Summary) -> set[str]:
    """What became of the App's request to re-run this attempt, if it made one."""
    return {one.state for one in summary.reruns if (one.run_id, one.attempt) == (run.id, run.attempt)}


def _for_the_commit(summary: Summary) -> Iterator[NextAction]:
    """What no single failure accounts for."""
    has_check = summary.options.has_check
    result = check.conclude(summary, summary.options.check, has_waited=True)
    expected = result.names if has_check and result.obstacle == "expected" else ()
    unfinished = _unfinished(summary)
    rows = (
        (summary.stopped_short, Step.READ_THE_REST, ()),
        (summary.awaiting_approval, Step.APPROVE, ()),
        (summary.approval_expired, Step.PUSH_AGAIN, ()),
        (has_check and summary.broken_config, Step.MEND_CONFIG, ()),
        ((unfinished or summary.abandoned) and not summary.running, Step.RERUN, unfinished),
        (summary.unread, Step.AWAIT_LOG, ()),
        (summary.running, Step.AWAIT_CI, ()),
        (summary.not_started or expected, Step.AWAIT_START, summary.not_started or expected),
        (summary.unreadable, Step.GRANT_ACCESS, ()),
        (not summary.has_results and not summary.shown, Step.AWAIT_ANY_CI, ()),
        (True, Step.NOTHING, ()),
    )
    return (NextAction(step, None, names) for holds, step, names in rows if holds)


def _unfinished(summary: Summary) -> tuple[str, ...]:
    """Jobs that were cancelled or held up, and not by a failure that is shown."""
    failed = {j.case.run_id for j in summary.shown}
    left_out = [j.case for j in summary.counted if j.verdict is Verdict.LEFT_OUT and not j.case.waiver]
    names = [case.name for case in left_out if case.conclusion == "cancelled" and case.run_id not in failed]
    names += [one.job.name for one in summary.blocking_untested if one.job.run_id not in failed]
    return tuple(names)


def _is_still_broken(judgement: Judgement, summary: Summary) -> bool:
    return summary.is_base and Verdict.BROKEN_ON_BASE in judgement.excuses


def _is_fixed_on_base(judgement: Judgement) -> bool:
    base = judgement.case.base
    was_broken = judgement.verdict is Verdict.BROKEN_ON_BASE or Verdict.BROKEN_ON_BASE in judgement.excuses
    is_closed = any(issue.state == "fixed_on_base" for issue in judgement.case.issues.values())
    return is_closed or bool(was_broken and base and base.fixed_in)


def _is_outage(judgement: Judgement) -> bool:
    """It ends by itself, but a re-run now would meet it again."""
    judged = judgement.decisive
    if judged is None or not (judged.failure.transient and judged.failure.blame == "infra"):
        return False
    if judgement.verdict is Verdict.NEEDS_LOOK:
        is_far = judged.reach.level >= Level.POSSIBLE and judged.failure.phase is not None
        return is_far and judged.repeated and not judgement.override
    return judgement.verdict is not Verdict.KNOWN_ISSUE and not judgement.may_rerun


def _fails_the_check(judgement: Judgement, summary: Summary) -> bool:
    return summary.options.has_check and not check.is_accepted(judgement, summary.options.check)


def _may_waive(action: NextAction, summary: Summary) -> bool:
    """A waiver changes the `whyred` check, and no other."""
    about = action.about
    if about is None or about.case.waiver or not summary.options.has_check:
        return False
    return not about.extras.is_required and (
        _fails_the_check(about, summary) or summary.holds_up_tests(about)
    )
