"""Asks again until CI has ended or the time is up."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.cli.lookup.answer import Answer
from bot.render.phrases import count
from bot.render.status import Status
from bot.settings import Settings

LONGEST_POLL = 30
WAIT_FOR_CI_TO_START = 30


async def follow(
    ask: Callable[[], Awaitable[Answer]],
    settings: Settings,
    seconds: float,
    on_wait: Callable[[str], Awaitable[None]],
) -> Answer:
    """It does not wait for a maintainer's approval, which may take days."""
    began, pause = time.monotonic(), settings.whyred_retry_seconds
    while True:
        found = await ask()
        status, waited = found.status, time.monotonic() - began
        may_start = status.state == "none" and waited < min(
            WAIT_FOR_CI_TO_START, settings.whyred_no_ci_seconds
        )
        if not (seconds and (found.summary.running or may_start)):
            return found
        if waited >= seconds:
            note = f"The wait ran out after {count(round(seconds), 'second')}."
            return replace(found, status=replace(status, notes=[*status.notes, note]))
        await on_wait(_progress(status))
        await asyncio.sleep(min(pause, seconds - waited))
        pause = min(pause * 1.5, LONGEST_POLL)


def _progress(status: Status) -> str:
    ended = f"{status.progress}, " if status.progress else ""
    return f"Waiting for CI on {status.sha[:7]}: {ended}{count(len(status.jobs), 'failed job')} so far"
