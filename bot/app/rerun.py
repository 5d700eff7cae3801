"""Re-runs: automatic ones, within their limits, and those that a writer asks for."""

import time
from collections.abc import Sequence
from dataclasses import replace

import structlog

from bot.app.assessment import Assessment
from bot.app.attempts import Attempt
from bot.app.services import Scope
from bot.github.errors import Refused
from bot.render import replies
from bot.rules.globs import matches_any
from bot.store import reruns
from bot.triage.model import Verdict
from bot.triage.summary import Rerun

_SETTLED = ("started", "refused")

log = structlog.get_logger()


async def rerun_automatically(assessment: Assessment) -> None:
    scope, config, sha = assessment.scope, assessment.rules.config, assessment.origin.sha
    if not config.rerun.enabled or scope.slug is None or assessment.has_more_to_read:
        return
    # "asked" is a request whose answer was never recorded. If it did arrive, the run has moved on.
    settled = {(r.run_id, r.attempt) for r in await scope.query(reruns.of_commit, sha) if r.state in _SETTLED}
    attempts = {job.latest.key: job.latest for job in assessment.survey.jobs}
    for run in assessment.survey.runs:
        if not run.ended or run.in_merge_queue or run.run_attempt >= config.rerun.max_attempts:
            continue
        judged = [j for j in assessment.judgements if j.case.run_id == run.id]
        curable = [attempts[j.case.key] for j in judged if j.may_rerun and j.case.key in attempts]
        stopped = any(j.case.diagnosis.cancellation in ("person", "superseded") for j in judged)
        if stopped or not curable or (run.id, run.run_attempt) in settled:
            continue
        red = [a for a in attempts.values() if a.run is run and a.is_red]
        harmless = [j for j in judged if j.may_rerun or j.verdict is Verdict.LEFT_OUT]
        whole = len(harmless) == len(red) and not any(matches_any(a.name, config.never_flaky) for a in red)
        # GitHub re-runs either every failed job or one, and refuses a second request until the run ends.
        chosen = curable if whole else curable[:1]
        if (await scope.api.pull(assessment.pull.number)).head.sha != sha:
            return
        rerun = Rerun(run.id, run.run_attempt, tuple(attempt.name for attempt in chosen), "asked")
        budget = scope.settings.whyred_reruns_per_hour
        if await scope.query(reruns.save_within_budget, sha, rerun, time.time(), budget):
            await request_rerun(scope, sha, rerun, None if whole else chosen[0])
        else:
            await scope.query(reruns.save, sha, replace(rerun, state="over_budget"), time.time())


async def request_rerun(scope: Scope, sha: str, rerun: Rerun, only: Attempt | None) -> Refused | None:
    """Asks GitHub for a re-run that is already recorded, and records the answer."""
    refusal = None
    try:
        if scope.settings.whyred_dry_run:
            log.info("dry_run_rerun", run=rerun.run_id, jobs=rerun.jobs)
        else:
            await (scope.api.rerun_job(only.source.id) if only else scope.api.rerun_failed_jobs(rerun.run_id))
        rerun = replace(rerun, state="started")
    except Refused as error:
        refusal = error
        rerun = replace(rerun, state="no_permission" if error.lacks_permission else "refused")
    await scope.query(reruns.save, sha, rerun, time.time())
    return refusal


async def rerun_on_request(
    assessment: Assessment, chosen: Sequence[Attempt], command: int, *, whole_runs: bool
) -> list[str]:
    """Re-runs the chosen jobs. Returns a sentence for each run of which that was not possible."""
    scope, sha = assessment.scope, assessment.origin.sha
    done = {
        r.run_id
        for r in await scope.query(reruns.of_commit, sha)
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
        await scope.query(reruns.save, sha, rerun, time.time())
        if refusal := await request_rerun(scope, sha, rerun, None if whole_runs else jobs[0]):
            problems.append(
                replies.RERUN_NOT_PERMITTED
                if refusal.lacks_permission
                else replies.rerun_refused(refusal.message)
            )
    return list(dict.fromkeys(problems))
