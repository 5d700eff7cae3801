"""Signs and sends webhooks, and loses, delays or repeats them on request."""

import asyncio
import hmac
import json
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode, urlsplit

import aiohttp

from bot.sandbox.records import Site


@dataclass(eq=False)
class Webhook:
    event: str
    action: str | None
    installation_id: int | None
    repository_id: int | None
    # Compressed, because a benchmark keeps tens of thousands.
    packed: bytes = field(repr=False)
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def payload(self) -> Any:
        return json.loads(zlib.decompress(self.packed))


@dataclass
class Delivery:
    id: int
    webhook: Webhook
    redelivery: bool
    delivered_at: datetime
    seconds: float
    # 0 when there was no answer.
    status: int

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")


class Webhooks:
    def __init__(self, github: Site) -> None:
        self.form_encoded = False
        self.timeout = 10.0
        self.deliveries: list[Delivery] = []
        self.held: list[Webhook] = []
        self._github = github
        self._holding = False
        self._dropped_events: tuple[str, ...] | None = None
        self._background: set[asyncio.Task[Any]] = set()
        self._session: aiohttp.ClientSession | None = None

    def hold(self) -> None:
        """Keep webhooks in `held`, a list that may be reordered or edited, until `release`."""
        self._holding = True

    async def release(self, *, reverse: bool = False, at_once: bool = False) -> None:
        held, self.held, self._holding = self.held[:: -1 if reverse else 1], [], False
        if at_once:
            await asyncio.gather(*map(self.send, held))
        else:
            await self.send(*held)

    @contextmanager
    def dropped(self, *events: str) -> Iterator[None]:
        """Inside the block these events, or all, are never sent and leave no record."""
        before, self._dropped_events = self._dropped_events, events
        try:
            yield
        finally:
            self._dropped_events = before

    def last(self, event: str, action: str | None = None) -> Webhook:
        for delivery in reversed(self.deliveries):
            if delivery.webhook.event == event and action in (None, delivery.webhook.action):
                return delivery.webhook
        raise LookupError(f"no {event} webhook with action {action} was sent")

    async def repeat(self, webhook: Webhook) -> Delivery:
        """Deliver it again, with the same GUID."""
        return await self._deliver(webhook, redelivery=True)

    async def settle(self) -> None:
        """Wait for the webhooks that API calls caused."""
        while self._background:
            await asyncio.wait(self._background)

    def encode(self, webhook: Webhook) -> tuple[dict[str, str], bytes]:
        """The signed headers and the body of a delivery."""
        body = zlib.decompress(webhook.packed)
        if self.form_encoded:
            body = urlencode({"payload": body}).encode()
        secret = self._github.secret.encode()
        headers = {
            "Content-Type": "application/x-www-form-urlencoded" if self.form_encoded else "application/json",
            "User-Agent": "GitHub-Hookshot/sandbox",
            "X-GitHub-Delivery": webhook.guid,
            "X-GitHub-Event": webhook.event,
            "X-GitHub-Hook-Installation-Target-ID": str(self._github.app.id),
            "X-GitHub-Hook-Installation-Target-Type": "integration",
            "X-Hub-Signature": "sha1=" + hmac.new(secret, body, "sha1").hexdigest(),
            "X-Hub-Signature-256": "sha256=" + hmac.new(secret, body, "sha256").hexdigest(),
        }
        return headers, body

    async def send(self, *webhooks: Webhook | None) -> None:
        for webhook in self._not_dropped(webhooks):
            if self._holding:
                self.held.append(webhook)
            elif self._github.webhook_url:
                await self._deliver(webhook, redelivery=False)

    def send_later(self, *webhooks: Webhook | None) -> None:
        self._track(asyncio.create_task(self.send(*self._not_dropped(webhooks))))

    def repeat_later(self, webhook: Webhook) -> None:
        self._track(asyncio.create_task(self.repeat(webhook)))

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await self.settle()
        if self._session:
            await self._session.close()

    def _not_dropped(self, webhooks: Iterable[Webhook | None]) -> list[Webhook]:
        dropped = self._dropped_events
        return [each for each in webhooks if each and dropped != () and each.event not in (dropped or ())]

    def _track(self, task: asyncio.Task[Any]) -> None:
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    async def _deliver(self, webhook: Webhook, *, redelivery: bool) -> Delivery:
        began = datetime.now(UTC)
        status = await self._post(webhook)
        seconds = (datetime.now(UTC) - began).total_seconds()
        self.deliveries.append(
            Delivery(len(self.deliveries) + 1, webhook, redelivery, began, seconds, status)
        )
        return self.deliveries[-1]

    async def _post(self, webhook: Webhook) -> int:
        url = self._github.webhook_url
        # A manifest may name a public address, and nothing leaves this machine.
        if not url or not is_loopback(url):
            return 0
        # Like GitHub, open a connection for each delivery.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(force_close=True)
        )
        headers, body = self.encode(webhook)
        try:
            async with (
                asyncio.timeout(self.timeout),
                self._session.post(url, data=body, headers=headers, allow_redirects=False) as response,
            ):
                return response.status
        except (aiohttp.ClientError, TimeoutError):
            return 0
