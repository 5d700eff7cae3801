"""What follows when the App is given a repository, or new permissions."""

import time
from dataclasses import replace

from bot.app.context import RepoContext
from bot.app.repo_config import read_config
from bot.app.scheduler import Scheduler
from bot.queue.work import Priority
from bot.store import pulls, repositories, visibility

RECENT_DAYS = 30
PULLS_REFRESHED = 50


async def add_repository(context: RepoContext) -> None:
    """Its configuration may already ask for the check. The webhook does not name its default branch."""
    asked_at, found = time.time(), await context.api.describe()
    repo = replace(context.repo, default_branch=found.default_branch or context.repo.default_branch)
    await context.services.database.run(repositories.remember, repo, time.time())
    if found.id == repo.id:  # its name may have passed to another
        await context.query(visibility.confirm, found.full_name, found.is_private, asked_at)
    await read_config(replace(context, repo=repo))


async def use_new_permissions(context: RepoContext) -> None:
    """Tries again what may have been refused: the configuration, results, comments and checks."""

    def plan(scheduler: Scheduler) -> None:
        connection, repo = scheduler.connection, context.repo
        if repositories.is_config_unread(connection, repo.id):
            scheduler.enqueue(repo, "read_config", "", priority=Priority.BACKGROUND)
        if repositories.has_enabled(connection, repo.id, "check"):
            scheduler.enqueue(repo, "refresh_open_pulls", "", priority=Priority.BACKGROUND)
        since = scheduler.now - RECENT_DAYS * 86400
        for number in pulls.recently_red(connection, repo.id, since, PULLS_REFRESHED):
            scheduler.refresh(repo, number, priority=Priority.BACKGROUND)

    await context.transaction(plan)
