"""The words for the next action. All return Markdown."""

from bot.logs.clean import shown
from bot.render import phrases
from bot.render.markup import code
from bot.verdict.model import Judgement, Verdict
from bot.verdict.next_action import NextAction, Step, next_action
from bot.verdict.summary import Summary

_FIXED_WORDS = {
    Step.READ_THE_REST: "Ask a maintainer to re-run whyred's workflow in an hour, or read the logs yourself.",
    Step.APPROVE: "A maintainer must approve the workflow runs before they start.",
    Step.PUSH_AGAIN: "Push again, and ask a maintainer to approve the new run.",
    Step.MEND_CONFIG: "Ask a maintainer to mend `.github/whyred.yml` on the default branch.",
    Step.AWAIT_RERUN: "Wait for the re-run.",
    Step.AWAIT_LOG: "Wait until the logs have been read.",
    Step.AWAIT_CI: "Wait for CI to end.",
    Step.AWAIT_RUN: "Wait for the run to end, as GitHub re-runs no job before that.",
    Step.AWAIT_ANY_CI: "Wait for CI to start, if any workflow runs on this branch.",
    Step.GRANT_ACCESS: "Ask a maintainer to look at the results that could not be read.",
}


def next_line(summary: Summary) -> str | None:
    """For the comment, which says by itself that CI is green or still running."""
    action = next_action(summary)
    is_news = summary.shown or action.step in (Step.RERUN, Step.APPROVE, Step.READ_THE_REST)
    return f"**Next:** {how(action, summary)}" if is_news else None


def how(action: NextAction, summary: Summary) -> str:
    """One sentence."""
    if action.step in _FIXED_WORDS:
        return _FIXED_WORDS[action.step]
    jobs, base = phrases.jobs(action.names) or "what was cancelled", code(summary.options.base)
    match action.step:
        case Step.FIX | Step.LOOK if action.about:
            return _edit(action.step, action.about)
        case Step.REBASE:
            return f"Rebase on {base}, which has the fix, as a re-run would test the old merge commit."
        case Step.RERUN | Step.RERUN_EXCUSED | Step.REQUEUE:
            said = _rerun(action, summary, jobs)
            return f"{said[0].upper()}{said[1:]}."
        case Step.AWAIT_RECOVERY:
            return f"Wait for the outage to end, and then {_rerun(action, summary, jobs)}."
        case Step.RUN_WITH_SECRETS:
            return f"Ask a maintainer to run {jobs} with the secrets that it needs{_waive(action, summary)}."
        case Step.MEND:
            return f"Ask a maintainer to {_mend(action, base, jobs)}{_waive(action, summary)}."
        case Step.AWAIT_START:
            return f"Wait for {jobs} to start, which a merge conflict or `[skip ci]` would prevent."
    return _nothing(summary)


def _edit(step: Step, judgement: Judgement) -> str:
    job, place = code(judgement.case.name, 60), _place(judgement)
    if step is Step.FIX:
        return (
            f"Fix the failure, starting at {place}, and push."
            if place
            else f"Fix the failure of {job}, and push."
        )
    if place:
        return f"Check whether {place} causes the failure of {job}, and fix it if so."
    if judgement.verdict is Verdict.NEEDS_LOOK and judgement.override != "incomplete":
        return f"Check whether this change causes the failure of {job}, and fix it if so."
    return f"Read the log of {job}, and fix the failure if this change caused it."


def _place(judgement: Judgement) -> str | None:
    source = judgement.extras.source
    place = next(iter(judgement.extras.suspects), source if source and source.is_changed else None)
    return code(shown(place.path) + (f":{place.line}" if place.line else ""), 200) if place else None


def _rerun(action: NextAction, summary: Summary, jobs: str) -> str:
    """A clause that the author can follow."""
    options, case = summary.options, action.about.case if action.about else None
    ask = "" if options.can_write else "ask a maintainer to "
    if action.step is Step.RERUN_EXCUSED:
        return f"comment {code(f'@{options.app} rerun excused')} to re-run {jobs}"
    if case and case.in_merge_queue:
        return f"{ask}add the pull request to the merge queue again"
    if case and case.run_id is None:
        return f"{ask}re-run {jobs} in the CI system that ran it"
    was_refused = any(one.state in ("no_permission", "refused") for one in summary.reruns)
    if options.app and case and not was_refused:
        return f"{ask}re-run {jobs} by commenting {code(f'@{options.app} rerun')}"
    if case and options.can_write:
        command = f"gh run rerun {case.run_id} --failed" + f" --repo {options.repo}" * bool(options.repo)
        return f"re-run {jobs} with {code(command, 300)}"
    return f"{ask}re-run {jobs}"


def _mend(action: NextAction, base: str, jobs: str) -> str:
    about = action.about
    if about and about.issue:
        return f"see to {phrases.issue_link(about.issue)}, which fails {jobs}"
    if about and about.verdict is Verdict.BROKEN_ON_BASE:
        return f"mend {jobs} on {base}, so that you can rebase"
    return f"look at {jobs}"


def _waive(action: NextAction, summary: Summary) -> str:
    return f", or to waive it with {code(f'@{summary.options.app} waive REASON')}" * action.may_waive


def _nothing(summary: Summary) -> str:
    if not summary.shown:
        return "Nothing is left to do."
    is_known = all(j.extras.blocks_merge is False for j in summary.shown)
    return "Nothing, as no failure here blocks the merge." if is_known else "Nothing is left for you to do."
