"""Failures on the default branch get no comment, but they are the history."""

from contextlib import suppress

from bot.app.context import LOGS_AT_ONCE, RepoContext
from bot.app.gather.attempts import JobHistory, job_histories
from bot.app.gather.base_branch import BaseBranch, origin_of_commit, origin_on_branch
from bot.app.gather.between import note_moved_versions
from bot.app.gather.cache import DiagnosisCache, Records, did_fail, failed_before
from bot.app.gather.checks import checks_of_other_apps
from bot.app.gather.other_repositories import tell_other_repositories
from bot.app.repo_config import LoadedConfig, read_config
from bot.app.scheduler import Scheduler
from bot.github.errors import NotFound
from bot.github.models import Run
from bot.insights.branch import BranchRun, ListedJob
from bot.queue.work import Priority
from bot.rules.globs import matches_any
from bot.store import branch
from bot.store.jobs import Origin
from bot.store.repositories import Repo
from bot.verdict.facts import FAILED
from bot.verdict.shards import without_shard

READ_AT_ONCE = 60


async def record_run(context: RepoContext, run_id: int) -> None:
    rules = await read_config(context)
    records, wait = await record_branch_run(context, rules, await context.api.run(run_id))
    failures = [failure for record in records.values() for failure in record.diagnosis.failures]

    def plan(scheduler: Scheduler) -> None:
        if wait is not None:
            enqueue_record_run(scheduler, context.repo, run_id, wait)
        tell_other_repositories(scheduler, context.repo, failures)
        scheduler.update_incidents(context.repo)

    await context.transaction(plan)


async def record_checks(context: RepoContext, sha: str) -> None:
    histories = await checks_of_other_apps(context.api, sha, context.settings.gh_app_id)
    for commit in await context.api.commits(sha, None, limit=1):
        origin = origin_of_commit(commit, context.repo.default_branch)
        await record_jobs(context, await read_config(context), histories, origin)


def enqueue_record_run(scheduler: Scheduler, repo: Repo, run_id: int, delay: float) -> None:
    scheduler.enqueue(repo, "record_run", run_id, priority=Priority.BACKGROUND, delay=delay, run_id=run_id)


async def record_branch_run(
    context: RepoContext, rules: LoadedConfig, run: Run, at_once: int = LOGS_AT_ONCE
) -> tuple[Records, float | None]:
    """Returns what it read, and the seconds until there is more to read, if there will be."""
    histories = job_histories(run, await context.api.jobs_of_all_attempts(run.id))
    records, wait = await record_jobs(context, rules, histories, origin_on_branch(run), at_once)
    if run.ended:
        results = _results(rules, histories, records)
        await context.query(branch.save_jobs, as_branch_run(run), results)
        if not all(job.passed for job in results):
            await _list_following(context, rules, run)
            await note_moved_versions(context, rules, run, records.values())
    return records, wait


async def record_jobs(
    context: RepoContext,
    rules: LoadedConfig,
    jobs: list[JobHistory],
    origin: Origin,
    at_once: int = LOGS_AT_ONCE,
) -> tuple[Records, float | None]:
    cache = DiagnosisCache(context, rules, at_once)
    histories = [job for job in jobs if not matches_any(job.latest.name, rules.config.ignore_jobs)]
    attempts = [attempt for job in histories for attempt in job.attempts]
    conclusions = FAILED | {"success"} if rules.config.scan_passing else FAILED
    wanted = [attempt for attempt in attempts if attempt.conclusion in conclusions]
    base = BaseBranch(context, cache, context.repo.default_branch)
    read = await cache.read_many(wanted, origin, READ_AT_ONCE, base.baseline_for)
    read |= await cache.read_cancelled([a for a in attempts if a.conclusion == "cancelled"], origin)
    await cache.learn_from_reruns(histories, read)
    await cache.count_runners(jobs)
    return read, cache.next_try(read.values()) if all(attempt.key in read for attempt in wanted) else 0


def as_branch_run(run: Run) -> BranchRun:
    created, conclusion = run.created_at.timestamp(), run.conclusion or ""
    commit = run.head_commit
    return BranchRun(
        *(
            run.id,
            run.workflow_id,
            run.title,
            run.head_sha,
            run.html_url,
            conclusion,
            created,
            run.changed_at,
        ),
        attempt=run.run_attempt,
        subject=commit.message if commit else None,
        author=commit.author.name if commit and commit.author else None,
    )


async def _list_following(context: RepoContext, rules: LoadedConfig, red: Run) -> None:
    """Green runs that were heard of before this red one: a run can pass by skipping the job."""
    later = await context.query(branch.runs_since, red.created_at.timestamp(), workflow_id=red.workflow_id)
    for green in [run for run in later if run.conclusion == "success"][: branch.PASSES_WATCHED]:
        with suppress(NotFound):  # it was deleted, or a backfill has yet to get to it
            if not green.listed and (run := await context.api.run(green.run_id)).ended:
                histories = job_histories(run, await context.api.jobs_of_all_attempts(run.id))
                await context.query(branch.save_jobs, green, _results(rules, histories, {}))


def _results(rules: LoadedConfig, histories: list[JobHistory], records: Records) -> list[ListedJob]:
    listed = []
    for history in histories:
        last, passed = history.latest, history.latest.conclusion == "success"
        if (passed or did_fail(last, records)) and not matches_any(last.name, rules.config.ignore_jobs):
            before = next((attempt.key for attempt in reversed(failed_before(history, records))), None)
            listed.append(ListedJob(last.key, without_shard(last.name), passed, last.name, before))
    return listed
