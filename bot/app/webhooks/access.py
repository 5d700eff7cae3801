"""The webhooks that change who may see what."""

from bot.app.context import Services
from bot.app.scheduler import Plan, Scheduler
from bot.app.visibility import ask_github
from bot.app.webhooks import payloads
from bot.store import sessions, visibility


async def repository_changed(event: payloads.RepositoryEvent, services: Services) -> Plan | None:
    return _only_note_the_repository


async def turned_private(event: payloads.RepositoryEvent, services: Services) -> Plan | None:
    """Any webhook may bring this news, since an older App is not subscribed to `repository`."""
    is_news = (
        event.repository.is_private
        and services.settings.web_mode == "public"
        and await services.database.read(visibility.is_public, event.repo.id)
    )
    return _only_note_the_repository if is_news else None


async def repository_deleted(event: payloads.RepositoryEvent, services: Services) -> Plan | None:
    return lambda scheduler: scheduler.forget_repositories(event.installation.id, [event.repo.id])


async def suspended(event: payloads.InstallationEvent, services: Services) -> Plan | None:
    def plan(scheduler: Scheduler) -> None:
        visibility.set_suspended(scheduler.connection, event.installation.id, True)
        ask_github(scheduler, event.installation.id)  # it may have been lifted since

    return plan


async def unsuspended(event: payloads.InstallationEvent, services: Services) -> Plan | None:
    return lambda scheduler: ask_github(scheduler, event.installation.id)


async def revoked(event: payloads.RevocationEvent, services: Services) -> Plan | None:
    return lambda scheduler: sessions.end_all_of(scheduler.connection, event.sender.id)


def _only_note_the_repository(scheduler: Scheduler) -> None:
    """Its name and visibility are stored with every plan."""
