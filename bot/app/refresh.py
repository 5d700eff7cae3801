"""The main task: rebuild a pull request's comment from GitHub's current state."""

import asyncio
import time
from dataclasses import dataclass

from bot.app.assessment import Assessment
from bot.app.inbox import Inbox
from bot.app.repo_config import read_config
from bot.app.rerun import rerun_automatically
from bot.app.services import Scope
from bot.app.sticky import find_summary, write_summary
from bot.github.errors import NotFound, Refused, Suspended
from bot.github.models import Pull
from bot.queue.work import Priority
from bot.render.comment import paused_comment, summary_comment
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.store import links, pulls
from bot.triage.model import Verdict

TOLD_OF_AN_OUTAGE = 10


@dataclass(frozen=True, slots=True)
class Refreshed:
    comment: str | None = None  # as it stands now
    pending: bool = False  # news is still expected, and its webhook may be lost
    again_in: float | None = None  # seconds until there is more to read


async def refresh(scope: Scope, number: int) -> Refreshed:
    started = time.time()
    try:
        result = await _refresh(scope, number)
    except (Refused, Suspended):
        await scope.ask(lambda inbox: _plan_next(inbox, scope, number, started, Refreshed()))
        raise
    await scope.ask(lambda inbox: _plan_next(inbox, scope, number, started, result))
    return result


async def fetch_pull(scope: Scope, number: int) -> Pull:
    pull = await scope.api.pull(number)
    if pull.base.repo.id != scope.repo.id:
        raise NotFound(404, "another repository has taken this one's name")
    return pull


async def _refresh(scope: Scope, number: int) -> Refreshed:
    pull = await fetch_pull(scope, number)
    if pull.state != "open" or pull.base.repo.archived:
        await scope.query(links.wait_for_base, number, pull.base.ref, (), time.time())
        return Refreshed()
    rules = await read_config(scope)
    assessment = Assessment(scope, pull, rules)
    await assessment.look()
    muted = _is_muted(pull, rules.config)
    if not muted:
        await assessment.judge()
        await rerun_automatically(assessment)
    summary = await assessment.summary()

    comment = await find_summary(scope, number)
    body = None
    if muted:
        body = paused_comment() if comment else None
    elif comment or summary.deserves_a_comment:
        body = await asyncio.to_thread(summary_comment, summary, scope.slug)
    if body:
        try:
            await write_summary(scope, number, comment, body)
        except Refused:
            if pull.locked:
                return Refreshed()
            raise

    await scope.ask(lambda inbox: _share_news(inbox, assessment))
    provisional = any(j.case.base and j.case.base.provisional for j in summary.judgements)
    pending = summary.running or provisional or (comment is not None and not summary.has_results)
    again_in = 0 if assessment.has_more_to_read else assessment.store.next_try(assessment.records.values())
    return Refreshed(body, pending and not muted, again_in)


def _is_muted(pull: Pull, config: RepoConfig) -> bool:
    labelled = any(matches_any(label.name, config.ignore_labels) for label in pull.labels)
    return labelled or (pull.draft and config.skip_drafts)


def _share_news(inbox: Inbox, assessment: Assessment) -> None:
    """Two verdicts depend on events elsewhere: the base's repair, and an outage that others met first."""
    repo = assessment.scope.repo
    bases = [j.case.base for j in assessment.judgements if Verdict.BROKEN_ON_BASE in j.excuses]
    broken = {base.failed_job for base in bases if base and base.failed_job and not base.fixed_in}
    links.wait_for_base(
        inbox.connection, repo.id, assessment.pull.number, assessment.pull.base.ref, broken, inbox.now
    )
    blamed = {
        seen.pull
        for judgement in assessment.changed
        if judgement.verdict is Verdict.WIDESPREAD
        for evidence in judgement.case.evidence.values()
        for seen in evidence.nearby
        if seen.pull and seen.verdict in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK)
    }
    for number in sorted(blamed)[-TOLD_OF_AN_OUTAGE:]:
        inbox.refresh(repo, number, priority=Priority.BACKGROUND)


def _plan_next(inbox: Inbox, scope: Scope, number: int, started: float, result: Refreshed) -> None:
    if result.again_in is not None:
        inbox.refresh(scope.repo, number, delay=result.again_in)
    elif watched := pulls.get(inbox.connection, scope.repo.id, number):
        # The longer a pull request has been left pending, the less often it is looked at.
        idle = inbox.now - watched.asked_at
        sweep_at = inbox.now + max(inbox.settings.whyred_sweep_seconds, idle / 4)
        keep_on = result.pending and idle < pulls.SWEEP_SECONDS
        if watched.asked_at <= started:
            pulls.change(inbox.connection, scope.repo.id, number, sweep_at=sweep_at if keep_on else None)
