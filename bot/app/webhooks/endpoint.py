"""`POST /webhook`: verify, store, and only then answer."""

import time

import structlog
from aiohttp import web
from gidgethub import BadRequest, ValidationFailure, sansio
from pydantic import ValidationError
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from bot.app.context import Services
from bot.app.scheduler import Plan, Scheduler
from bot.app.visibility import note_webhook
from bot.app.webhooks import access
from bot.app.webhooks.handlers import ROUTES
from bot.app.webhooks.payloads import RepositoryEvent
from bot.github.models import Model
from bot.store import deliveries

MAX_BODY_BYTES = 25 * 1024 * 1024  # GitHub sends nothing larger
MAX_DELIVERY_ID = 100

log = structlog.get_logger()


class Rejected(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


async def receive_webhook(services: Services, request: web.Request) -> web.Response:
    delivery = request.headers.get("x-github-delivery", "")[:MAX_DELIVERY_ID]
    try:
        result = await _receive(services, request, delivery)
    except Rejected as rejection:
        log.warning("webhook_rejected", delivery=delivery, status=rejection.status, reason=str(rejection))
        services.metrics.webhooks.labels("rejected").inc()
        return web.Response(status=rejection.status, text=f"{rejection}\n")
    except DBAPIError as error:
        log.error("webhook_not_stored", delivery=delivery, error=str(error.orig))
        services.metrics.webhooks.labels("not_stored").inc()
        return web.Response(status=503, text="the event could not be stored\n")
    services.metrics.webhooks.labels(result).inc()
    return web.Response(status=202, text=f"{result}\n")


async def _receive(services: Services, request: web.Request, delivery: str) -> str:
    raw = await _verified(services, request)
    action = raw.data.get("action")
    route = ROUTES.get((raw.event, action if isinstance(action, str) else None))
    if route is None:
        return "ignored"
    model, handle = route
    try:
        event = model.model_validate(raw.data)
    except ValidationError as error:
        first = error.errors()[0]
        raise Rejected(
            400, f"unexpected payload: {'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from None
    if isinstance(event, RepositoryEvent) and not services.settings.allows(event.repository.owner):
        return "ignored"
    plan = await handle(event, services)
    if plan is None and isinstance(event, RepositoryEvent):
        plan = await access.turned_private(event, services)
    if plan is None:
        return "ignored"
    if not await services.database.run(_store, services, delivery, event, plan):
        return "repeated"
    log.info("webhook_stored", delivery=delivery, kind=raw.event, action=action)
    return "stored"


async def _verified(services: Services, request: web.Request) -> sansio.Event:
    secret = services.settings.gh_secret
    # gidgethub alone would take SHA-1, and with no secret, anything.
    signature = request.headers.get("x-hub-signature-256", "")
    if not (secret and signature.isascii() and signature.startswith("sha256=")):
        raise Rejected(401, "the X-Hub-Signature-256 header is missing or wrong")
    too_large = Rejected(413, "the body is larger than 25 MB")
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise too_large
    try:
        event = sansio.Event.from_http(
            request.headers, await request.read(), secret=secret.get_secret_value()
        )
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except ValidationFailure:
        raise Rejected(401, "the X-Hub-Signature-256 header is missing or wrong") from None
    except KeyError:
        raise Rejected(400, "the X-GitHub-Event or X-GitHub-Delivery header is missing") from None
    except (BadRequest, RecursionError, LookupError):
        raise Rejected(400, "the body must be JSON, or a form with JSON in `payload`") from None
    if not isinstance(event.data, dict):
        raise Rejected(400, "the body must be a JSON object")
    return event


def _store(connection: Connection, services: Services, delivery: str, event: Model, plan: Plan) -> bool:
    now = time.time()
    if delivery and not deliveries.receive(connection, delivery, now):
        return False
    scheduler = Scheduler(connection, services.queue, services.settings, now, delivery, asked_at=now)
    if isinstance(event, RepositoryEvent):
        scheduler.remember(event.repo)
        note_webhook(scheduler, event.repo, event.repository.is_private)
    plan(scheduler)
    return True
