"""The verdicts on a pull request, a commit or a run. It writes nothing to GitHub."""

import asyncio
import time
from dataclasses import dataclass, replace

from bot.app.context import RepoContext
from bot.app.gather.assess import Assessment, assess
from bot.app.gather.extras import with_extras
from bot.app.gather.head import Head, list_commit_alone, list_head
from bot.app.gather.outstanding import untested
from bot.app.gather.runs import list_run
from bot.app.standalone.app_comment import AppComment, find_app_comment
from bot.github.models import Pull, Run
from bot.store import links
from bot.verdict.model import Verdict
from bot.verdict.summary import Summary

WAITS_FOR_A_LOG = 3


@dataclass(frozen=True)
class Target:
    """With a run, only that run's jobs count."""

    context: RepoContext
    sha: str
    pull: Pull | None = None
    run: Run | None = None


@dataclass(frozen=True)
class Judged:
    head: Head
    summary: Summary
    lacks_history: bool  # for a failure that is shown
    untrusted_app: str | None


async def judge_target(target: Target) -> Judged:
    recalled, untrusted_app, slug = (
        await find_app_comment(target.context, target.pull.number, target.sha)
        if target.pull
        else AppComment()
    )
    if recalled and recalled.queue_sha and target.pull:  # only a webhook tells of the merge queue
        await target.context.query(
            links.link_commit, recalled.queue_sha, target.pull.number, time.time(), in_merge_queue=True
        )
    head = await list_target(target)
    assessment = await _assess_to_the_end(head)
    summary = replace(assessment.summary, options=replace(assessment.summary.options, app=slug))
    lacks_history = any(not (recalled and recalled.has(judgement)) for judgement in summary.shown)
    if recalled:
        as_recalled = list(map(recalled.applied_to, summary.judgements))
        # What blocks the merge depends on the verdicts and the waivers.
        judgements = tuple(await with_extras(head, as_recalled, assessment.facts))
        held_up = await untested(head, judgements, assessment.records, assessment.usual)
        summary = replace(summary, judgements=judgements, untested=tuple(map(recalled.with_waiver, held_up)))
    return Judged(head, replace(summary, is_base=await _is_base(head, summary)), lacks_history, untrusted_app)


async def _is_base(head: Head, summary: Summary) -> bool:
    """GitHub is asked only where the answer matters."""
    if head.pull or not any(Verdict.BROKEN_ON_BASE in j.excuses for j in summary.judgements):
        return False
    return (await head.context.api.merge_base(head.base.branch, summary.sha)).sha == summary.sha


async def list_target(target: Target, *, with_green: bool = False) -> Head:
    context, run = target.context, target.run
    if target.pull:
        head = await list_head(context, target.pull, with_green=with_green)
    else:
        head = await list_commit_alone(context, target.sha, with_green=with_green)
    return replace(head, listed=await list_run(context.api, run)) if run else head


async def _assess_to_the_end(head: Head) -> Assessment:
    waits = 0
    while (assessment := await assess(head)).again_in is not None and waits < WAITS_FOR_A_LOG:
        waits += assessment.again_in > 0
        await asyncio.sleep(min(assessment.again_in, head.context.settings.whyred_retry_seconds))
    return assessment
