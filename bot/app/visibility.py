"""Which repositories are public. A webhook hides one at once, and only the API shows it again."""

import time

from sqlalchemy import Connection

from bot.app.context import RepoContext, Services
from bot.app.scheduler import Scheduler
from bot.github.errors import Suspended
from bot.github.models import Repository
from bot.store import repositories, upkeep, visibility
from bot.store.repositories import Repo

# With no public pages, only a lost rename or suspension is at stake.
SWEEPS_APART_IF_NOT_PUBLIC = 12


def note_webhook(scheduler: Scheduler, repo: Repo, private: bool) -> None:
    if not visibility.note_hearsay(scheduler.connection, repo.id, private, scheduler.now):
        ask_github(scheduler, repo.installation)


def ask_github(scheduler: Scheduler, installation: int) -> None:
    # Work belongs to a repository. Always naming the same one lets the queue merge the requests.
    if known := repositories.of_installation(scheduler.connection, installation):
        scheduler.enqueue(min(known, key=lambda repo: repo.id), "check_visibility", "")


async def check_visibility(context: RepoContext) -> None:
    """For all the repositories of the installation."""
    database, installation, asked_at = context.services.database, context.repo.installation, time.time()
    try:
        covered = await context.api.client.all(Repository, "/installation/repositories", "repositories")
    except Suspended:
        await database.run(visibility.set_suspended, installation, True)
        return

    def save(connection: Connection) -> None:
        visibility.set_suspended(connection, installation, False)
        stored = {repo.id: repo for repo in repositories.of_installation(connection, installation)}
        for found in covered:
            if stored.pop(found.id, None):
                visibility.confirm(connection, found.id, found.full_name, found.is_private, asked_at)
        for lost in stored.values():  # not erased, since a list can skip an item when its pages shift
            visibility.confirm(connection, lost.id, lost.full_name, True, asked_at)

    await database.run(save)


async def keep_checking_visibility(services: Services) -> None:
    """For the webhooks that were lost, or never sent."""
    settings = services.settings
    gap = 0 if settings.web_mode == "public" else SWEEPS_APART_IF_NOT_PUBLIC * settings.whyred_sweep_seconds

    def plan(scheduler: Scheduler) -> None:
        if scheduler.now - upkeep.last_done(scheduler.connection, "visibility") >= gap:
            upkeep.note_done(scheduler.connection, "visibility", scheduler.now)
            for installation in visibility.all_installations(scheduler.connection):
                ask_github(scheduler, installation)

    if settings.web_mode != "off":
        await services.transaction(plan)
