"""Retries for a command, which has no queue to come back through."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.app.context import Services
from bot.github.errors import RateLimited, Unavailable

T = TypeVar("T")

TRIES = 4
LONGEST_WAIT = 120


async def with_retries(services: Services, call: Callable[[], Awaitable[T]]) -> T:
    for attempt in range(TRIES - 1):
        wait = services.settings.whyred_retry_seconds * 2**attempt
        try:
            return await call()
        except RateLimited as limit:
            wait = 30 * wait if limit.wait is None else limit.wait
            if wait > LONGEST_WAIT:
                raise
        except Unavailable:
            pass
        await asyncio.sleep(wait)
    return await call()
