"""The main task: rebuild a pull request's comment from GitHub's current state."""

import asyncio
import time
from dataclasses import dataclass, replace

from bot.app.context import RepoContext
from bot.app.gather.assess import Assessment, assess
from bot.app.gather.head import fetch_pull, list_head
from bot.app.gather.other_repositories import tell_other_repositories
from bot.app.gather.outcomes import record_outcomes
from bot.app.gather.save import prepare_to_save, state_of
from bot.app.publish.check_run import publish_checks
from bot.app.publish.comment import find_summary, write_summary
from bot.app.publish.rerun import rerun_curable
from bot.app.scheduler import Scheduler
from bot.github.errors import Refused, Suspended
from bot.github.models import Pull
from bot.queue.work import Priority
from bot.render.comment import paused_comment, summary_comment
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.store import links, outcomes, pull_states, pulls, repositories, reruns
from bot.verdict.model import Judgement, Verdict
from bot.verdict.summary import NotRerun, Summary

TOLD_OF_AN_OUTAGE = 10
PULLS_GIVEN_THE_CHECK = 100


@dataclass(frozen=True, slots=True)
class Refreshed:
    comment: str | None = None  # as it stands now
    pending: bool = False  # news is still expected, and its webhook may be lost
    again_in: float | None = None  # seconds until there is more to read
    check_due: float | None = None  # when a pending check stops waiting for CI to start
    summary: Summary | None = None


async def refresh(context: RepoContext, number: int) -> Refreshed:
    started = time.time()
    try:
        result = await _refresh(context, number)
    except (Refused, Suspended):
        await context.transaction(
            lambda scheduler: _plan_next(scheduler, context, number, started, Refreshed())
        )
        raise
    await context.transaction(lambda scheduler: _plan_next(scheduler, context, number, started, result))
    return result


async def _refresh(context: RepoContext, number: int) -> Refreshed:
    pull = await fetch_pull(context, number)
    await context.query(pull_states.note, state_of(pull))
    if pull.state != "open" or pull.base.repo.archived:
        await context.query(links.wait_for_base, number, pull.base.ref, (), time.time())
        if await context.query(outcomes.pending, number):
            await record_outcomes(await list_head(context, pull))
        return Refreshed()
    head = await list_head(context, pull)
    is_muted = _is_muted(pull, head.rules.config)
    has_check = context.slug is not None and await context.query(repositories.has_enabled, "check")
    if is_muted and not has_check:
        await context.query(pull_states.note_result, number, pull.head.sha, is_red=False)
        return await _pause(context, pull)
    assessment = await assess(head)
    await _save(assessment, pull)
    left = [] if is_muted else await rerun_curable(assessment)
    # No label turns the check off, since people without write permission can set some.
    check_due = await publish_checks(assessment) if has_check else None
    try:
        result = await (_pause(context, pull) if is_muted else _comment(assessment, pull, left))
    except Refused:
        if not pull.locked:
            raise
        result = Refreshed()
    await record_outcomes(head)
    pending = result.pending or check_due is not None
    return replace(result, pending=pending, again_in=assessment.again_in, check_due=check_due)


async def refresh_open_pulls(context: RepoContext) -> None:
    """Gives the check to the pull requests that were open when it was turned on."""
    numbers = sorted([pull.number async for pull in context.api.recent_open_pulls(PULLS_GIVEN_THE_CHECK)])

    def plan(scheduler: Scheduler) -> None:
        for number in numbers:
            pulls.change(scheduler.connection, context.repo.id, number, red=True)
            scheduler.refresh(context.repo, number, priority=Priority.BACKGROUND)

    await context.transaction(plan)


async def _pause(context: RepoContext, pull: Pull) -> Refreshed:
    if (comment := await find_summary(context, pull)) is None:
        return Refreshed()
    await write_summary(context, pull, comment, paused_comment())
    return Refreshed(paused_comment())


async def _comment(assessment: Assessment, pull: Pull, left: list[NotRerun]) -> Refreshed:
    context, body = assessment.head.context, None
    asked_for = await context.query(reruns.of_commit, pull.head.sha)
    summary = replace(assessment.summary, reruns=tuple(asked_for), not_rerun=tuple(left))
    comment = await find_summary(context, pull)
    if comment or summary.deserves_a_comment:
        body = await asyncio.to_thread(summary_comment, summary, context.slug)
        await write_summary(context, pull, comment, body)
    provisional = any(j.case.is_provisional for j in summary.judgements)
    pending = summary.running or provisional or (comment is not None and not summary.has_results)
    return Refreshed(body, pending, summary=summary)


def _is_muted(pull: Pull, config: RepoConfig) -> bool:
    labelled = any(matches_any(label.name, config.ignore_labels) for label in pull.labels)
    return labelled or (pull.draft and config.skip_drafts)


async def _save(assessment: Assessment, pull: Pull) -> None:
    """With the work that it gives rise to. This task stays stored until it has published it."""
    context = assessment.head.context
    store = await prepare_to_save(assessment, pull.number, assessment.summary.judgements)

    def save(scheduler: Scheduler) -> list[Judgement]:
        changed = store(scheduler.connection)
        _share_news(scheduler, assessment, changed, pull)
        return changed

    for judgement in await context.transaction(save):
        context.services.metrics.verdicts.labels(judgement.verdict.value).inc()


def _share_news(scheduler: Scheduler, assessment: Assessment, changed: list[Judgement], pull: Pull) -> None:
    """Some verdicts depend on events elsewhere: the base's repair, an issue's end, an outage that spreads."""
    repo = assessment.head.context.repo
    bases = [j.case.base for j in assessment.summary.judgements if Verdict.BROKEN_ON_BASE in j.excuses]
    broken = {base.failed_job for base in bases if base and base.failed_job and not base.fixed_in}
    broken |= {f"#{issue.number}" for j in assessment.summary.judgements for issue in j.case.issues.values()}
    links.wait_for_base(scheduler.connection, repo.id, pull.number, pull.trunk, broken, scheduler.now)
    blamed = {
        seen.pull
        for judgement in changed
        if judgement.verdict is Verdict.WIDESPREAD
        for history in judgement.case.history.values()
        for seen in history.nearby
        if seen.pull and seen.verdict in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK)
    }
    for number in sorted(blamed)[-TOLD_OF_AN_OUTAGE:]:
        scheduler.refresh(repo, number, priority=Priority.BACKGROUND)
    tell_other_repositories(scheduler, repo, (one for j in changed for one in j.case.diagnosis.failures))


def _plan_next(
    scheduler: Scheduler, context: RepoContext, number: int, started: float, result: Refreshed
) -> None:
    if result.again_in is not None:
        scheduler.refresh(context.repo, number, delay=result.again_in)
    elif watched := pulls.get(scheduler.connection, context.repo.id, number):
        # The longer a pull request has been left pending, the less often it is looked at.
        idle = scheduler.now - watched.asked_at
        sweep_at = scheduler.now + max(scheduler.settings.whyred_sweep_seconds, idle / 4)
        if result.check_due and result.check_due > scheduler.now:
            sweep_at = min(sweep_at, result.check_due)
        keep_on = result.pending and idle < pulls.SWEEP_SECONDS
        if watched.asked_at <= started:
            pulls.change(
                scheduler.connection, context.repo.id, number, sweep_at=sweep_at if keep_on else None
            )
