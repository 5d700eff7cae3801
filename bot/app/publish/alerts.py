"""Tells each hook what is news to it.

A message is made when it is sent, from the incidents and what the hook was last told, and is recorded only
after that. So a crash or a dead hook loses nothing, and all that has piled up goes in one message.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

import structlog
from sqlalchemy.exc import DBAPIError

from bot.app.alert_hooks import Hook
from bot.app.context import Services
from bot.app.scheduler import Scheduler
from bot.insights.alerts import flakes_of_the_week, news_of, next_digest
from bot.render.alerts import Audience, Message, digest_message, news_message
from bot.store import alerts
from bot.store.alerts import HookState

# Multiples of WHYRED_DEBOUNCE_SECONDS. With its default they are 30 s, 1, 15 and 10 minutes.
GATHER, FIRST_GAP, LONGEST_GAP, HOLD = 15, 30, 450, 300
LONGEST_RETRY_SECONDS = 3600

log = structlog.get_logger()


async def begin_alerts(services: Services) -> None:
    """Before any work runs, so that a new hook knows which incidents are older than it."""
    for hook in services.hooks:
        await services.database.run(alerts.begin, hook.name, hook.scope, time.time())


def wake_hooks(services: Services, owner: str, scheduler: Scheduler) -> None:
    """After news of the owner's incidents. A short wait gathers the rest of a storm."""
    for hook in services.hooks:
        if hook.scope.partition("/")[0] == owner.lower():
            scheduler.send_alerts(hook.name, GATHER * services.settings.whyred_debounce_seconds)


async def keep_waking_hooks(services: Services) -> None:
    """For what time alone brings: a retry, an end that has lasted, the digest."""

    def plan(due: list[str], scheduler: Scheduler) -> None:
        for name in due:
            scheduler.send_alerts(name)

    while services.hooks:
        with suppress(DBAPIError):  # the queue reports that
            due = await services.database.read(alerts.due, time.time())
            if names := [hook.name for hook in services.hooks if hook.name in due]:
                await services.transaction(partial(plan, names))
        await asyncio.sleep(max(GATHER * services.settings.whyred_debounce_seconds, 0.1))


async def send_alerts(services: Services, name: str) -> None:
    database, settings, now = services.database, services.settings, time.time()
    hook = next((hook for hook in services.hooks if hook.name == name), None)
    state = await database.read(alerts.get, name)
    if hook is None or state is None or (state.failures and now < state.due_at):
        return
    # Before and after, as an incident may appear or get its details meanwhile.
    unready = await database.read(alerts.unready, hook.scope)
    state, incidents = await database.scan(alerts.with_incidents, state, hook.scope, now)
    unready |= await database.read(alerts.unready, hook.scope)
    unit = settings.whyred_debounce_seconds
    news = news_of(incidents, state.told, now, HOLD * unit, unready)
    to = Audience(hook.scope, settings.web_url, settings.pages_url, hook.names_ping)
    due_at = min([*news.look_again, next_digest(state.digest_at)])
    state = replace(state, told=news.told, looked_at=now, due_at=due_at)
    wait = (state.sent_at or 0) + min(FIRST_GAP * 2**state.streak, LONGEST_GAP) * unit - now
    if news.notices and wait > 0:
        state = replace(state, due_at=now + wait)
        await services.transaction(lambda scheduler: scheduler.send_alerts(name, wait))
    elif news.notices:
        is_close = now - (state.sent_at or 0) < 2 * LONGEST_GAP * unit
        done = replace(state, told=news.told_once_delivered, streak=min(state.streak + 1, 9) * is_close)
        state = await _deliver(services, hook, news_message(news.notices, to), state, done)
    elif now >= next_digest(state.digest_at):
        done = replace(state, digest_at=now, due_at=min([*news.look_again, next_digest(now)]))
        flakes = flakes_of_the_week(incidents, now)
        state = await _deliver(services, hook, digest_message(flakes, to), state, done) if flakes else done
    if state.failures:  # until then it is left alone, whatever the news
        retry = settings.whyred_retry_seconds * 2 ** min(state.failures, 30)
        state = replace(state, due_at=time.time() + min(retry, LONGEST_RETRY_SECONDS))
    await database.run(alerts.save, state)


async def _deliver(
    services: Services, hook: Hook, message: Message, before: HookState, done: HookState
) -> HookState:
    settings = services.settings
    if settings.whyred_dry_run:
        log.info("dry_run_alert", hook=hook.name, title=message.title, body=message.body)
        return done
    error = await asyncio.to_thread(hook.send, message, settings.whyred_timeout_seconds)
    services.metrics.alerts.labels("failed" if error else "sent").inc()
    now = time.time()
    if error is None:
        log.info("alert_sent", hook=hook.name, service=hook.service)
        return replace(done, sent_at=now, failures=0, failing_since=None, error=None)
    failures, since = before.failures + 1, before.failing_since or now
    log.error("alert_failed", hook=hook.name, service=hook.service, reason=error, failures=failures)
    return replace(before, failures=failures, failing_since=since, error=error)
