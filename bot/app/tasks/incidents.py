"""Brings an owner's incidents up to date after news in one of their repositories."""

import time

import structlog

from bot.app.context import RepoContext, Services
from bot.app.gather.between import find_merged
from bot.app.gather.code_owners import find_owners
from bot.app.publish.alerts import wake_hooks
from bot.app.scheduler import Scheduler
from bot.github.errors import Unavailable
from bot.queue.work import Work
from bot.store import grouping, incidents, repositories
from bot.store.repositories import Repo

log = structlog.get_logger()


async def update_incidents(context: RepoContext) -> None:
    services, repo = context.services, context.repo
    await group_failures(services, repo)
    await add_all_details(services, repo, context.work)

    def plan(scheduler: Scheduler) -> None:
        if repositories.has_enabled(scheduler.connection, repo.id, "issues"):
            scheduler.track_issues(repo)
        wake_hooks(services, repo.owner, scheduler)

    await context.transaction(plan)


async def group_failures(services: Services, repo: Repo) -> None:
    """It asks GitHub nothing."""
    await services.database.run(grouping.look_for_ends, repo, time.time())
    while await services.database.run(grouping.step, repo, time.time()):
        pass


async def add_all_details(services: Services, repo: Repo, work: Work | None) -> None:
    for other in await services.database.run(incidents.lacking_details, repo):
        await add_details(await services.context(other, work))


async def add_details(context: RepoContext) -> None:
    """An incident is told of without them if GitHub is down. The next update asks again."""
    try:
        await find_owners(context)
        await find_merged(context)
    except Unavailable as error:
        log.warning("github_unavailable", error=str(error))
