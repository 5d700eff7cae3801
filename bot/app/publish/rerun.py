"""Re-runs: automatic ones, within their limits, and those that a writer asks for."""

import time
from collections.abc import Sequence
from dataclasses import replace

from bot.app.ci.assess import Assessment
from bot.app.ci.attempts import Attempt
from bot.app.ci.head import Head
from bot.app.context import RepoContext
from bot.app.publish.writer import Writer
from bot.github.errors import Refused
from bot.render import replies
from bot.rules.globs import matches_any
from bot.store import reruns
from bot.triage.model import Verdict
from bot.triage.summary import Rerun

_SETTLED = ("started", "refused")


async def rerun_automatically(assessment: Assessment) -> None:
    head = assessment.head
    context, config, sha = head.context, head.rules.config, head.origin.sha
    if not config.rerun.enabled or context.slug is None or assessment.again_in == 0:
        return
    # "asked" is a request whose answer was never recorded. If it did arrive, the run has moved on.
    settled = {
        (r.run_id, r.attempt) for r in await context.query(reruns.of_commit, sha) if r.state in _SETTLED
    }
    attempts = {job.latest.key: job.latest for job in head.listed.jobs}
    for run in head.listed.runs:
        if not run.ended or run.in_merge_queue or run.run_attempt >= config.rerun.max_attempts:
            continue
        judged = [j for j in assessment.summary.judgements if j.case.run_id == run.id]
        curable = [attempts[j.case.key] for j in judged if j.may_rerun and j.case.key in attempts]
        stopped = any(j.case.diagnosis.cancellation in ("person", "superseded") for j in judged)
        if stopped or not curable or (run.id, run.run_attempt) in settled:
            continue
        red = [a for a in attempts.values() if a.run is run and a.is_red]
        harmless = [j for j in judged if j.may_rerun or j.verdict is Verdict.LEFT_OUT]
        whole = len(harmless) == len(red) and not any(matches_any(a.name, config.never_flaky) for a in red)
        # GitHub re-runs either every failed job or one, and refuses a second request until the run ends.
        chosen = curable if whole else curable[:1]
        if (await context.api.pull(head.pull.number)).head.sha != sha:
            return
        rerun = Rerun(run.id, run.run_attempt, tuple(attempt.name for attempt in chosen), "asked")
        budget = context.settings.whyred_reruns_per_hour
        if await context.query(reruns.save_within_budget, sha, rerun, time.time(), budget):
            await request_rerun(context, sha, rerun, None if whole else chosen[0])
        else:
            await context.query(reruns.save, sha, replace(rerun, state="over_budget"), time.time())


async def request_rerun(context: RepoContext, sha: str, rerun: Rerun, only: Attempt | None) -> Refused | None:
    """Asks GitHub for a re-run that is already recorded, and records the answer."""
    refusal, writer = None, Writer(context)
    try:
        await (writer.rerun_job(only.source.id) if only else writer.rerun_failed_jobs(rerun.run_id))
        rerun = replace(rerun, state="started")
    except Refused as error:
        refusal = error
        rerun = replace(rerun, state="no_permission" if error.lacks_permission else "refused")
    await context.query(reruns.save, sha, rerun, time.time())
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
        await context.query(reruns.save, sha, rerun, time.time())
        if refusal := await request_rerun(context, sha, rerun, None if whole_runs else jobs[0]):
            problems.append(
                replies.RERUN_NOT_PERMITTED
                if refusal.lacks_permission
                else replies.rerun_refused(refusal.message)
            )
    return list(dict.fromkeys(problems))
