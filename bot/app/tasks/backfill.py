"""Reads a repository's recent re-runs and default-branch failures, newest first. It posts nothing."""

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from urllib.parse import quote

import structlog

from bot.app.context import RepoContext, Services
from bot.app.gather.attempts import job_histories
from bot.app.gather.branch_runs import is_on_branch
from bot.app.repo_config import read_config
from bot.app.retry import with_retries
from bot.app.scheduler import Scheduler
from bot.app.tasks.record_history import as_branch_run, record_branch_run, record_jobs
from bot.github.client import PAGE_SIZE
from bot.github.errors import GitHubError, NotFound, RateLimited, Unavailable
from bot.github.models import Identified, Run
from bot.queue.work import Priority
from bot.store import backfills, branch, pulls, repositories
from bot.store.backfills import Backfill
from bot.store.jobs import Origin
from bot.store.repositories import Repo
from bot.verdict.facts import RED

RUNS_A_STEP = 10
WAIT_AFTER_REFUSAL = 6 * 3600
PULLS_TOLD = 50

log = structlog.get_logger()


class QuotaShareUsed(Exception):
    def __init__(self, until: float) -> None:
        self.until = until


async def backfill_next(services: Services) -> None:
    """One step for one repository. It is a single chore, so it never holds more than one worker."""
    database = services.database
    if (state := await database.run(backfills.next_due, time.time())) is None:
        return
    repo = await database.run(repositories.get, state.repository_id)
    assert repo  # deleting it deletes its backfill
    try:
        paused = (await database.run(repositories.installation_state, repo.installation)).paused_until
        if paused > time.time():
            raise QuotaShareUsed(paused)
        state = await step(services, repo, state)
    except (QuotaShareUsed, GitHubError) as error:
        state = await postpone(services, repo, error)
    log.info(
        "backfill",
        repository=repo.full_name,
        days=round(state.days_read, 1),
        runs=state.runs,
        done=not state.due_at,
    )
    await services.transaction(lambda scheduler: _plan_next(scheduler, repo, state))


async def find_installed(services: Services, full_name: str) -> Repo | None:
    try:
        found = await services.app.client.one(Identified, f"/repos/{quote(full_name)}/installation")
    except NotFound:
        return None
    described = await (await services.context(Repo(0, found.id, full_name, ""), None)).api.describe()
    if not services.settings.allows(described.owner):
        return None
    repo = Repo(described.id, found.id, described.full_name, described.default_branch or "main")
    await services.database.run(repositories.remember, repo, time.time())
    return repo


async def backfill_now(services: Services, repo: Repo) -> AsyncIterator[Backfill]:
    """Goes on where the last one stopped, or begins anew. It yields after each step."""
    state = await services.database.run(backfills.unfinished, repo.id) or backfills.new(repo.id, time.time())
    await services.database.run(backfills.save, state)
    try:
        while state.due_at is not None:
            yield (state := await with_retries(services, partial(step, services, repo, state)))
    except QuotaShareUsed as error:
        yield await postpone(services, repo, error)


async def step(services: Services, repo: Repo, state: Backfill) -> Backfill:
    """Reads up to one page of runs, and saves its place after each run that it reads."""
    context = await services.context(repo, None, _leave_half_the_quota)
    since, until = (datetime.fromtimestamp(moment, UTC) for moment in (state.since, state.reached))
    page = sorted(await context.api.runs_created(since, until), key=lambda run: run.created_at, reverse=True)
    began, reached = state.runs, state.since if len(page) < PAGE_SIZE else page[-1].created_at.timestamp()
    for run in page:
        created = run.created_at.timestamp()
        if state.runs - began >= RUNS_A_STEP and created < state.reached:
            reached = created
            break
        with suppress(NotFound):  # deleted since it was listed
            if await _learn_from(context, run):
                state = replace(state, reached=created, runs=state.runs + 1)
                await services.database.run(backfills.save, state)
    # Runs of the same second are listed again, unless a whole page has that second.
    reached = min(reached, until.timestamp() - 1)
    state = replace(state, reached=reached, due_at=time.time() if reached > state.since else None)
    await services.database.run(backfills.save, state)
    return state


async def postpone(services: Services, repo: Repo, error: Exception) -> Backfill:
    if isinstance(error, QuotaShareUsed):
        until = error.until
    elif isinstance(error, RateLimited):
        until = time.time() + (error.wait or 60)
        await services.database.run(repositories.pause, repo.installation, until)
    else:
        until = time.time() + (
            services.settings.whyred_retry_seconds if isinstance(error, Unavailable) else WAIT_AFTER_REFUSAL
        )
    state = await services.database.run(backfills.unfinished, repo.id) or backfills.new(repo.id, time.time())
    await services.database.run(backfills.save, state := replace(state, due_at=until))
    return state


async def _learn_from(context: RepoContext, run: Run) -> bool:
    """False if the run had nothing to read."""
    on_default = is_on_branch(run, context.repo.id, context.repo.default_branch)
    if not (run.ended and run.is_ci):
        return False
    if on_default:
        await context.query(branch.save_run, as_branch_run(run))
    if run.run_attempt == 1 and not (on_default and run.conclusion in RED):
        return False
    rules = await read_config(context)
    if on_default:
        await record_branch_run(context, rules, run, at_once=1)
    else:
        histories = job_histories(run, await context.api.jobs_of_all_attempts(run.id))
        rerun = [job for job in histories if job.earlier]
        await record_jobs(context, rules, rerun, await _origin(context, run), at_once=1)
    return True


async def _origin(context: RepoContext, run: Run) -> Origin:
    """GitHub forgets which pull request a run was for once that is closed. The run's actor then stands in."""
    from_fork = not run.is_from(context.repo.id)
    if run.head_repository and run.head_branch and not run.in_merge_queue:
        for pull in await context.api.open_pulls_from(run.head_repository.owner, run.head_branch):
            return Origin(run.head_sha, pull.number, pull.author, from_fork, pull.base.ref)
    return Origin(
        run.head_sha, None, run.actor.login if run.actor else "", from_fork, context.repo.default_branch
    )


def _leave_half_the_quota(headers: Mapping[str, str]) -> None:
    with suppress(KeyError, ValueError):  # Enterprise Server may have no limit
        if int(headers["x-ratelimit-remaining"]) <= int(headers["x-ratelimit-limit"]) // 2 + 1:
            raise QuotaShareUsed(float(headers["x-ratelimit-reset"]) + 1)


def _plan_next(scheduler: Scheduler, repo: Repo, state: Backfill) -> None:
    if backfills.next_due(scheduler.connection, scheduler.now):  # one that has to wait is left to the timer
        scheduler.chore("backfill")
    if state.due_at is None and state.runs:  # comments that were written meanwhile lacked this history
        for number in pulls.recently_red(scheduler.connection, repo.id, scheduler.now - 86400, PULLS_TOLD):
            scheduler.refresh(repo, number, priority=Priority.BACKGROUND)
