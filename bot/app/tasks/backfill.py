"""Walks the last two weeks of a repository that is new to the server, a step at a time. It posts nothing."""

import time
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from urllib.parse import quote

import structlog

from bot.app.context import Services
from bot.app.gather.past import list_past
from bot.app.gather.past_api import PastApi
from bot.app.gather.rewind import went_wrong
from bot.app.quota import QuotaShareUsed, leave
from bot.app.repo_config import read_config
from bot.app.retry import with_retries
from bot.app.scheduler import Scheduler
from bot.app.tasks.incidents import add_all_details, group_failures
from bot.app.tasks.walk import Walk
from bot.github.errors import GitHubError, NotFound, RateLimited, Unavailable
from bot.github.models import Identified, Run
from bot.queue.work import Priority
from bot.store import backfills, pulls, repositories
from bot.store.backfills import Backfill
from bot.store.repositories import Repo

RUNS_A_STEP = 25
LEFT_FOR_COMMENTS = 0.5  # of the quota
WAIT_AFTER_REFUSAL = 6 * 3600
PULLS_TOLD = 50

log = structlog.get_logger()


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
        state = await step(services, repo, state, is_server=True)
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
        await group_failures(services, repo)
        await add_all_details(services, repo, None)
    except QuotaShareUsed as error:
        yield await postpone(services, repo, error)


async def step(services: Services, repo: Repo, state: Backfill, *, is_server: bool = False) -> Backfill:
    """Saves its place after each run that it reads. It stays due, so its list serves the next step too."""
    context = await services.context(repo, None, partial(leave, LEFT_FOR_COMMENTS))
    if (api := services.backfills.get((repo, state.since))) is None:
        api = PastApi(context, await list_past(context, state.since))
        services.backfills = {(repo, state.since): api}

    def leaves(run: Run) -> bool:
        created = run.created_at.timestamp()
        is_news = is_server and created >= int(state.began) and run.run_attempt == 1 and went_wrong(run)
        return is_news or created > state.reached  # news has its webhook

    walk, began = Walk(context, api, partial(read_config, context), 1, leaves=leaves), state.runs
    async for progress in walk.after(state.walked or 0):
        if progress.runs:
            state = replace(state, walked=progress.walked, runs=state.runs + progress.runs)
            await services.database.run(backfills.save, state)
        if state.runs - began >= RUNS_A_STEP:
            return state
    services.backfills = {}
    await services.database.run(backfills.save, state := replace(state, due_at=None))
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


def _plan_next(scheduler: Scheduler, repo: Repo, state: Backfill) -> None:
    if backfills.next_due(scheduler.connection, scheduler.now):  # one that has to wait is left to the timer
        scheduler.chore("backfill")
    if state.due_at is None and state.runs:
        scheduler.update_incidents(repo)
        # Comments that were written meanwhile lacked this history.
        for number in pulls.recently_red(scheduler.connection, repo.id, scheduler.now - 86400, PULLS_TOLD):
            scheduler.refresh(repo, number, priority=Priority.BACKGROUND)
