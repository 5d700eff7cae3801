"""Runs one piece of work, and decides what an error means: try later, or end quietly."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import structlog
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from bot.app.commands.run import run_command
from bot.app.context import Services
from bot.app.maintenance import CHORES, keep_enqueueing_chores
from bot.app.publish.alerts import keep_waking_hooks, send_alerts
from bot.app.repo_config import read_config
from bot.app.tasks.check_config import check_proposed_config
from bot.app.tasks.incidents import update_incidents
from bot.app.tasks.installation import add_repository, use_new_permissions
from bot.app.tasks.locate import locate_check, locate_run
from bot.app.tasks.record_history import record_checks, record_run
from bot.app.tasks.refresh import refresh, refresh_open_pulls
from bot.app.tasks.track_issues import track_issues
from bot.app.visibility import check_visibility
from bot.github.errors import RateLimited, Refused, Suspended, Unavailable, Uninstalled
from bot.queue.work import Later, Work
from bot.store import jobs, pulls, repositories, upkeep
from bot.store.repositories import InstallationState, Repo

MAX_ATTEMPTS = 20  # about three hours
MAX_CRASHES = 3
SET_ASIDE_SECONDS = 3600
LONGEST_WAIT = 900

# Waiting work names its task and arguments, so both are part of the stored format.
TASKS: dict[str, Callable[..., Awaitable[object]]] = {
    "locate_run": locate_run,
    "locate_check": locate_check,
    "refresh": refresh,
    "record_run": record_run,
    "record_checks": record_checks,
    "command": run_command,
    "check_config": check_proposed_config,
    "read_config": read_config,
    "refresh_open_pulls": refresh_open_pulls,
    "update_incidents": update_incidents,
    "track_issues": track_issues,
    "add_repository": add_repository,
    "use_new_permissions": use_new_permissions,
    "check_visibility": check_visibility,
}

log = structlog.get_logger()


async def work_forever(services: Services) -> None:
    async with asyncio.TaskGroup() as group:
        group.create_task(
            services.queue.serve(partial(perform, services), services.settings.whyred_concurrency)
        )
        group.create_task(keep_enqueueing_chores(services))
        group.create_task(keep_waking_hooks(services))


async def perform(services: Services, work: Work) -> Later | None:
    with structlog.contextvars.bound_contextvars(delivery=work.delivery, work=work.key):
        result, later = await _attempt(services, work)
    services.metrics.tasks.labels(work.task, result).inc()
    return later


async def _attempt(services: Services, work: Work) -> tuple[str, Later | None]:
    if work.attempt >= MAX_ATTEMPTS:
        log.error("gave_up", attempts=work.attempt)
        return "gave_up", None
    backoff = services.settings.whyred_retry_seconds * 2**work.attempt
    try:
        is_set_aside, installation, repo = await services.database.read(_circumstances, work)
        if is_set_aside:
            return "set_aside", None
        if work.crashes >= MAX_CRASHES:
            await services.database.run(_set_aside, work)
            log.error("set_aside", crashes=work.crashes, task=work.task, args=work.args)
            return "set_aside", None
        if (wait := installation.paused_until - time.time()) > 0:
            return "paused", Later(work, wait)
        services.app.discard_token(work.installation, if_older_than=installation.permissions_changed_at)
        await _run(services, work, repo)
    except RateLimited as limit:
        # With no word on how long, GitHub asks for a minute, and for longer each time.
        wait = min(30 * backoff, 3600) if limit.wait is None else limit.wait
        log.warning("rate_limited", wait=wait)
        with suppress(DBAPIError):
            await services.database.run(repositories.pause, work.installation, time.time() + wait)
        return "rate_limited", Later(work.again(), wait)
    except Uninstalled:
        log.info("uninstalled")
        with suppress(DBAPIError):
            await services.transaction(lambda scheduler: scheduler.forget_installation(work.installation))
        return "ended", None
    except (Refused, Suspended) as refusal:
        if isinstance(refusal, Suspended) or refusal.status != 401:
            log.info("ended", reason=str(refusal))
            return "ended", None
        log.error("credentials_rejected", error=str(refusal), hint="run `whyred doctor`")
    except Unavailable as error:
        log.warning("github_unavailable", error=str(error))
    except Exception:
        log.exception("task_failed")
    else:
        return "done", None
    return "retried", Later(work.again(), min(backoff, LONGEST_WAIT))


def _circumstances(connection: Connection, work: Work) -> tuple[bool, InstallationState, Repo | None]:
    repo = repositories.get(connection, work.args["repository"]) if "repository" in work.args else None
    return (
        _is_set_aside(connection, work),
        repositories.installation_state(connection, work.installation),
        repo,
    )


def _is_set_aside(connection: Connection, work: Work) -> bool:
    """Any webhook may ask for the same work anew, with its count of crashes at zero."""
    return time.time() - upkeep.last_set_aside(connection, work.key) < SET_ASIDE_SECONDS


def _set_aside(connection: Connection, work: Work) -> None:
    upkeep.note_set_aside(connection, work.key, time.time())
    if work.task == "refresh":  # or the sweep would bring it back, with no news
        pulls.change(connection, work.args["repository"], work.args["number"], sweep_at=None)


async def _run(services: Services, work: Work, repo: Repo | None) -> None:
    if work.task in CHORES:
        await CHORES[work.task](services)
    elif work.task == "send_alerts":  # it belongs to no repository either
        await send_alerts(services, work.args["hook"])
    elif repo:
        args = {name: value for name, value in work.args.items() if name != "repository"}
        await TASKS[work.task](await services.context(repo, work), **args)
        if await services.database.read(jobs.any_changed, repo.id):
            await services.transaction(lambda scheduler: scheduler.update_incidents(repo))
