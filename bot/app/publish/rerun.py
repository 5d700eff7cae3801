"""Re-runs: automatic ones, within their limits, and those that a writer asks for."""

import time
from collections.abc import Sequence
from dataclasses import replace

from bot.app.context import RepoContext
from bot.app.gather.assess import Assessment
from bot.app.gather.attempts import Attempt
from bot.app.gather.head import Head
from bot.app.publish.writer import Writer, writes_nothing
from bot.github.errors import Refused
from bot.render import replies
from bot.store import reruns
from bot.verdict.reruns import plan_rerun, runs_by_urgency
from bot.verdict.summary import NotRerun, Rerun

_SETTLED = ("started", "refused")


async def rerun_curable(assessment: Assessment, command: int | None = None) -> list[NotRerun]:
    """Re-runs the jobs that a re-run could cure, within the caps, and returns those that it leaves.

    `command` is the comment in which the author asked. Their request goes on until each job has had its turn.
    """
    head, summary, left = assessment.head, assessment.summary, []
    context = head.context
    stored = await context.query(reruns.of_commit, head.origin.sha)
    # "asked" is a request whose answer was never recorded. If it did arrive, the run has moved on.
    settled = {(r.run_id, r.attempt) for r in stored if r.state in _SETTLED}
    attempts = {job.latest.key: job.latest for job in head.listed.jobs}
    for run in runs_by_urgency(summary) if context.slug and assessment.again_in != 0 else ():
        asked = command or next((r.command for r in stored if r.run_id == run.id and r.by_author), None)
        if not (head.rules.config.rerun.enabled or asked):
            continue
        plan = plan_rerun(summary, run, only_excused=asked is not None)
        left += [plan.left] if plan.left else []
        if plan.jobs and (run.id, run.attempt) not in settled:
            names = tuple(judgement.case.name for judgement in plan.jobs)
            only = None if plan.whole else attempts[plan.jobs[0].case.key]
            await _within_budget(head, Rerun(run.id, run.attempt, names, "asked", asked, bool(asked)), only)
    return left


async def _within_budget(head: Head, rerun: Rerun, only: Attempt | None) -> None:
    context, sha = head.context, head.origin.sha
    if head.pull is None or (await context.api.pull(head.pull.number)).head.sha != sha:
        return
    if await writes_nothing(context) or await context.query(
        reruns.save_within_budget, sha, rerun, time.time(), context.settings.whyred_reruns_per_hour
    ):
        await request_rerun(context, sha, rerun, only)
    else:
        await _record(context, sha, replace(rerun, state="over_budget"))


async def _record(context: RepoContext, sha: str, rerun: Rerun) -> None:
    """A dry or silent run asks for nothing, and its record would keep a real one from asking."""
    if not await writes_nothing(context):
        await context.query(reruns.save, sha, rerun, time.time())


async def request_rerun(context: RepoContext, sha: str, rerun: Rerun, only: Attempt | None) -> Refused | None:
    """Asks GitHub for a re-run that is already recorded, and records the answer."""
    refusal, writer = None, Writer(context)
    try:
        await (writer.rerun_job(only.source.id) if only else writer.rerun_failed_jobs(rerun.run_id))
        rerun = replace(rerun, state="started")
    except Refused as error:
        refusal = error
        rerun = replace(rerun, state="no_permission" if error.lacks_permission else "refused")
    await _record(context, sha, rerun)
    return refusal


async def rerun_on_request(
    head: Head, chosen: Sequence[Attempt], command: int, *, whole_runs: bool
) -> list[str]:
    """Re-runs the chosen jobs. Returns a sentence for each run of which that was not possible."""
    context, sha = head.context, head.origin.sha
    done = {
        r.run_id
        for r in await context.query(reruns.of_commit, sha)
        if r.command == command and r.state == "started"
    }
    problems = [replies.rerun_elsewhere(attempt.name) for attempt in chosen if attempt.run is None][:5]
    for run in {attempt.run.id: attempt.run for attempt in chosen if attempt.run}.values():
        jobs = [attempt for attempt in chosen if attempt.run is run]
        if run.id in done:
            continue
        if not run.ended:
            problems.append(replies.rerun_too_early(run.name))
            continue
        rerun = Rerun(run.id, run.run_attempt, tuple(job.name for job in jobs), "asked", command)
        await _record(context, sha, rerun)
        if refusal := await request_rerun(context, sha, rerun, None if whole_runs else jobs[0]):
            problems.append(
                replies.RERUN_NOT_PERMITTED
                if refusal.lacks_permission
                else replies.rerun_refused(refusal.message)
            )
    return list(dict.fromkeys(problems))
