"""The HTTP routes, and a running process: its listener, its worker, or both."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from bot.app.alert_hooks import load_hooks
from bot.app.context import Services, open_services
from bot.app.publish.alerts import begin_alerts
from bot.app.webhooks.endpoint import MAX_BODY_BYTES, receive_webhook
from bot.app.worker import work_forever
from bot.github.oauth import OAuthClient
from bot.insights.incidents import IncidentKind
from bot.settings import Settings, SettingsError
from bot.store import alerts, gauges
from bot.web.app import add_pages
from bot.web.site import Site

WORKER_START_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Process:
    services: Services
    port: int | None


@asynccontextmanager
async def run_process(
    settings: Settings, *, webhooks: bool = True, worker: bool = True
) -> AsyncIterator[Process]:
    if missing := [name for name in settings.missing_credentials if webhooks or name != "GH_SECRET"]:
        raise SettingsError(f"{' and '.join(missing)} must be set")
    settings.private_key()
    if webhooks:
        settings.check_pages()
    hooks = await asyncio.to_thread(load_hooks, settings)
    port = settings.port if webhooks else settings.whyred_worker_port
    async with AsyncExitStack() as stack:
        services = await stack.enter_async_context(open_services(settings))
        services.hooks = hooks
        await begin_alerts(services)
        if port is not None:
            port = await stack.enter_async_context(
                listen(_application(services, webhooks, worker), settings.host, port)
            )
        if worker:
            await stack.enter_async_context(_working(services))
        yield Process(services, port)


@asynccontextmanager
async def listen(
    application: web.Application, host: str, port: int, set_by: str = "HOST and PORT"
) -> AsyncIterator[int]:
    # No access log: GitHub's redirects, at setup and at sign-in, carry a secret in their URL.
    logging.getLogger("aiohttp.server").addFilter(_without_the_request)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=5, auto_decompress=False)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise SettingsError(f"cannot listen on {host}:{port} ({set_by}): {error.strerror}") from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


def _without_the_request(record: logging.LogRecord) -> bool:
    """The error for a malformed request quotes it, with its cookie or its code."""
    if record.exc_info and isinstance(error := record.exc_info[1], HttpProcessingError):
        record.msg, record.args, record.exc_info = f"malformed request: {type(error).__name__}", (), None
    return True


@asynccontextmanager
async def _working(services: Services) -> AsyncIterator[None]:
    # In a task group, so that a worker that dies takes the process with it and the host restarts both.
    async with asyncio.TaskGroup() as group:
        task = group.create_task(work_forever(services))
        try:
            yield
        finally:
            task.cancel()


def _application(services: Services, webhooks: bool, worker: bool) -> web.Application:
    application = web.Application(client_max_size=MAX_BODY_BYTES)
    application.router.add_get("/healthz", partial(_health, services, worker))
    application.router.add_get("/metrics", partial(_metrics, services))
    if webhooks:
        application.router.add_post("/webhook", partial(receive_webhook, services))
        if services.settings.web_mode != "off":
            add_pages(application, _site(services))
    return application


def _site(services: Services) -> Site:
    settings = services.settings
    return Site(services.database, settings, OAuthClient.of(settings, services.session))


async def _health(services: Services, has_worker: bool, request: web.Request) -> web.Response:
    try:
        await services.database.run(lambda connection: connection.scalar(text("SELECT 1")))
        if has_worker:
            await asyncio.wait_for(services.queue.is_serving.wait(), WORKER_START_SECONDS)
    except DBAPIError:
        return web.json_response({"status": "the database is unreachable"}, status=503)
    except TimeoutError:
        return web.json_response({"status": "the worker cannot take work"}, status=503)
    return web.json_response({"status": "ok"})


async def _metrics(services: Services, request: web.Request) -> web.Response:
    metrics = services.metrics
    with suppress(DBAPIError):  # the rest is most wanted just then
        backlog = await services.database.run(services.queue.backlog)
        metrics.queue_depth.set(backlog.depth)
        metrics.queue_age.set(backlog.oldest_seconds)
        opened = await services.database.scan(gauges.open_incidents)
        for kind in IncidentKind:
            metrics.open_incidents.labels(kind).set(opened[kind])
        metrics.red_branches.set(await services.database.scan(gauges.red_branches))
        failing = await services.database.read(alerts.failing)
        metrics.failing_hooks.set(sum(hook.name in failing for hook in services.hooks))
    return web.Response(body=generate_latest(metrics.registry), headers={"content-type": CONTENT_TYPE_LATEST})
