"""What happens without a webhook: missed deliveries, pull requests left pending, pruning and the like."""

import asyncio
import time
from contextlib import suppress
from functools import partial

import structlog
from sqlalchemy.exc import DBAPIError

from bot.app.context import Services
from bot.app.scheduler import Scheduler
from bot.app.tasks.backfill import backfill_next
from bot.app.visibility import keep_checking_visibility
from bot.app.webhooks.handlers import ROUTES
from bot.github.errors import Refused
from bot.github.models import Delivery
from bot.queue.work import Priority
from bot.store import deliveries, erasure, grouping, pulls, repositories, upkeep

SWEPT_AT_ONCE = 500
REDELIVERY_WINDOW = 3 * 86400
# GitHub lists a delivery some time after it failed.
REDELIVERY_OVERLAP = 600
PRUNE_SECONDS = 3600

log = structlog.get_logger()


async def keep_enqueueing_chores(services: Services) -> None:
    """Every worker asks; the queue merges the requests."""
    while True:
        for name in CHORES:  # one transaction for all could deadlock with the recovery from a crash
            with suppress(DBAPIError):  # the queue reports that
                await services.transaction(partial(Scheduler.chore, name=name))
        await asyncio.sleep(services.settings.whyred_sweep_seconds)


async def sweep(services: Services) -> None:
    def plan(scheduler: Scheduler) -> None:
        for watched in pulls.due_for_sweep(scheduler.connection, scheduler.now, SWEPT_AT_ONCE):
            repo, number = repositories.get(scheduler.connection, watched.repository_id), watched.number
            abandoned = scheduler.now - watched.asked_at > pulls.SWEEP_SECONDS
            again = None if abandoned else scheduler.now + scheduler.settings.whyred_sweep_seconds
            pulls.change(scheduler.connection, watched.repository_id, number, sweep_at=again)
            if repo:
                scheduler.enqueue(repo, "refresh", number, priority=Priority.BACKGROUND, number=number)

    await services.transaction(plan)


async def redeliver(services: Services) -> None:
    """GitHub does not retry a failed delivery unless it is asked to."""
    database, client, started = services.database, services.app.client, time.time()
    checked = await database.run(upkeep.last_done, "redeliver")
    since = max(checked - REDELIVERY_OVERLAP, started - REDELIVERY_WINDOW)
    failed: dict[str, Delivery] = {}
    async for delivery in client.each(Delivery, "/app/hook/deliveries", status="failure"):
        if delivery.delivered_at.timestamp() < since:
            break
        if _matters(delivery) and not 200 <= delivery.status_code < 300:
            failed.setdefault(delivery.guid, delivery)
    # Oldest first, except that Actions' own check runs, which we ignore, cannot be told from others here.
    for delivery in sorted(failed.values(), key=lambda d: (d.event == "check_run", d.delivered_at)):
        if await database.run(deliveries.should_ask_again, delivery.guid, delivery.id):
            with suppress(Refused):
                await client.post(f"/app/hook/deliveries/{delivery.id}/attempts", data=b"")
            await database.run(deliveries.note_asked_again, delivery.guid, delivery.id, time.time())
            log.info("redelivery_requested", guid=delivery.guid)
            await asyncio.sleep(services.settings.whyred_write_gap_seconds / 2)
    await database.run(upkeep.note_done, "redeliver", started)


def _matters(delivery: Delivery) -> bool:
    """That a run or check began is old news by now."""
    began = delivery.action in ("requested", "in_progress", "created") and delivery.event.endswith("_run")
    return (delivery.event, delivery.action) in ROUTES and not began


async def prune(services: Services) -> None:
    database, now = services.database, time.time()
    while await database.run(erasure.erase_some):
        pass
    if now - await database.run(upkeep.last_done, "prune") >= PRUNE_SECONDS:
        while await database.run(upkeep.prune_some, now, services.settings.whyred_retention_days):
            pass
        await database.run(upkeep.note_done, "prune", now)


async def watch_incidents(services: Services) -> None:
    """Finds history that no task told of, as after an upgrade. And time alone can settle an incident."""
    due = await services.database.scan(grouping.with_work)

    def plan(scheduler: Scheduler) -> None:
        connection, repos = scheduler.connection, due
        if (
            scheduler.now - upkeep.last_done(connection, "watch")
            >= 12 * scheduler.settings.whyred_sweep_seconds
        ):
            upkeep.note_done(connection, "watch", scheduler.now)
            repos = [
                *due,
                *grouping.with_unsettled(connection),
                *repositories.with_tracking_issues(connection),
            ]
        for repo in sorted(set(repos), key=lambda repo: repo.id):
            scheduler.update_incidents(repo)

    await services.transaction(plan)


CHORES = {
    "sweep": sweep,
    "redeliver": redeliver,
    "prune": prune,
    "watch": watch_incidents,
    "backfill": backfill_next,
    "visibility": keep_checking_visibility,
}
