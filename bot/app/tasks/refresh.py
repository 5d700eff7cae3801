"""The main task: rebuild a pull request's comment from GitHub's current state."""

import asyncio
import time
from dataclasses import dataclass, replace

from bot.app.ci.assess import Assessment, assess
from bot.app.ci.head import Head, fetch_pull, list_head
from bot.app.context import RepoContext
from bot.app.publish.comment import find_summary, write_summary
from bot.app.publish.rerun import rerun_automatically
from bot.app.scheduler import Scheduler
from bot.github.errors import Refused, Suspended
from bot.github.models import Pull
from bot.queue.work import Priority
from bot.render.comment import paused_comment, summary_comment
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.store import links, pulls, reruns
from bot.triage.model import Verdict

TOLD_OF_AN_OUTAGE = 10


@dataclass(frozen=True, slots=True)
class Refreshed:
    comment: str | None = None  # as it stands now
    pending: bool = False  # news is still expected, and its webhook may be lost
    again_in: float | None = None  # seconds until there is more to read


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
    if pull.state != "open" or pull.base.repo.archived:
        await context.query(links.wait_for_base, number, pull.base.ref, (), time.time())
        return Refreshed()
    head = await list_head(context, pull)
    try:
        return await (_pause(head) if _is_muted(pull, head.rules.config) else _publish(await assess(head)))
    except Refused:
        if pull.locked:
            return Refreshed()
        raise


async def _pause(head: Head) -> Refreshed:
    if (comment := await find_summary(head.context, head.pull.number)) is None:
        return Refreshed()
    await write_summary(head.context, head.pull.number, comment, paused_comment())
    return Refreshed(paused_comment())


async def _publish(assessment: Assessment) -> Refreshed:
    head, body = assessment.head, None
    context, number = head.context, head.pull.number
    await rerun_automatically(assessment)
    summary = replace(
        assessment.summary, reruns=tuple(await context.query(reruns.of_commit, head.origin.sha))
    )
    comment = await find_summary(context, number)
    if comment or summary.deserves_a_comment:
        body = await asyncio.to_thread(summary_comment, summary, context.slug)
        await write_summary(context, number, comment, body)
    await context.transaction(lambda scheduler: _share_news(scheduler, assessment))
    provisional = any(j.case.base and j.case.base.provisional for j in summary.judgements)
    pending = summary.running or provisional or (comment is not None and not summary.has_results)
    return Refreshed(body, pending, assessment.again_in)


def _is_muted(pull: Pull, config: RepoConfig) -> bool:
    labelled = any(matches_any(label.name, config.ignore_labels) for label in pull.labels)
    return labelled or (pull.draft and config.skip_drafts)


def _share_news(scheduler: Scheduler, assessment: Assessment) -> None:
    """Two verdicts depend on events elsewhere: the base's repair, and an outage that others met first."""
    repo, pull = assessment.head.context.repo, assessment.head.pull
    bases = [j.case.base for j in assessment.summary.judgements if Verdict.BROKEN_ON_BASE in j.excuses]
    broken = {base.failed_job for base in bases if base and base.failed_job and not base.fixed_in}
    links.wait_for_base(scheduler.connection, repo.id, pull.number, pull.base.ref, broken, scheduler.now)
    blamed = {
        seen.pull
        for judgement in assessment.changed
        if judgement.verdict is Verdict.WIDESPREAD
        for evidence in judgement.case.evidence.values()
        for seen in evidence.nearby
        if seen.pull and seen.verdict in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK)
    }
    for number in sorted(blamed)[-TOLD_OF_AN_OUTAGE:]:
        scheduler.refresh(repo, number, priority=Priority.BACKGROUND)


def _plan_next(
    scheduler: Scheduler, context: RepoContext, number: int, started: float, result: Refreshed
) -> None:
    if result.again_in is not None:
        scheduler.refresh(context.repo, number, delay=result.again_in)
    elif watched := pulls.get(scheduler.connection, context.repo.id, number):
        # The longer a pull request has been left pending, the less often it is looked at.
        idle = scheduler.now - watched.asked_at
        sweep_at = scheduler.now + max(scheduler.settings.whyred_sweep_seconds, idle / 4)
        keep_on = result.pending and idle < pulls.SWEEP_SECONDS
        if watched.asked_at <= started:
            pulls.change(
                scheduler.connection, context.repo.id, number, sweep_at=sweep_at if keep_on else None
            )
