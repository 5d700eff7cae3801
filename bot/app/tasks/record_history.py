"""Failures on the default branch get no comment, but they are the history."""

from bot.app.ci.attempts import JobHistory, job_histories
from bot.app.ci.base_branch import BaseBranch, origin_of_commit, origin_on_branch
from bot.app.ci.cache import DiagnosisCache
from bot.app.ci.checks import checks_of_other_apps
from bot.app.context import RepoContext
from bot.app.repo_config import read_config
from bot.app.scheduler import Scheduler
from bot.queue.work import Priority
from bot.rules.globs import matches_any
from bot.store.jobs import Origin
from bot.store.repositories import Repo
from bot.triage.model import FAILED

READ_AT_ONCE = 60


async def record_run(context: RepoContext, run_id: int) -> None:
    run = await context.api.run(run_id)
    histories = job_histories(run, await context.api.jobs_of_all_attempts(run_id))
    if (wait := await _record(context, histories, origin_on_branch(run))) is not None:
        await context.transaction(lambda scheduler: enqueue_record_run(scheduler, context.repo, run_id, wait))


async def record_checks(context: RepoContext, sha: str) -> None:
    histories = await checks_of_other_apps(context.api, sha, context.settings.gh_app_id)
    for commit in await context.api.commits(sha, None, limit=1):
        await _record(context, histories, origin_of_commit(commit, context.repo.default_branch))


def enqueue_record_run(scheduler: Scheduler, repo: Repo, run_id: int, delay: float) -> None:
    scheduler.enqueue(repo, "record_run", run_id, priority=Priority.BACKGROUND, delay=delay, run_id=run_id)


async def _record(context: RepoContext, everything: list[JobHistory], origin: Origin) -> float | None:
    """Returns the seconds until there is more to read, if there will be."""
    rules = await read_config(context)
    cache = DiagnosisCache(context, rules)
    histories = [job for job in everything if not matches_any(job.latest.name, rules.config.ignore_jobs)]
    attempts = [attempt for job in histories for attempt in job.attempts]
    conclusions = FAILED | {"success"} if rules.config.scan_passing else FAILED
    wanted = [attempt for attempt in attempts if attempt.conclusion in conclusions]
    base = BaseBranch(context, cache, context.repo.default_branch)
    read = await cache.read_many(wanted, origin, READ_AT_ONCE, base.baseline_for)
    read |= await cache.read_cancelled([a for a in attempts if a.conclusion == "cancelled"], origin)
    await cache.learn_from_reruns(histories, read)
    await cache.count_runners(everything)
    return cache.next_try(read.values()) if all(attempt.key in read for attempt in wanted) else 0
