"""Runs a command's coroutine: its known errors become one clear line, and signals stop it cleanly."""

import asyncio
import gc
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from bot.cli.errors import refuse
from bot.github.errors import GitHubError
from bot.settings import SettingsError
from bot.store.database import DatabaseError


def run_command(main: Coroutine[Any, Any, None]) -> None:
    try:
        # psycopg refuses the loop that Windows has by default.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_until_signal(main))
    except (SettingsError, DatabaseError, GitHubError) as error:
        refuse(str(error))


def collect_less_garbage() -> None:
    """For a server that has started."""
    gc.freeze()  # a full collection of what start-up made would hold up an answer for 0.1 s
    gc.set_threshold(50_000)  # a page's rows are many objects, and make no cycles


async def _until_signal(main: Coroutine[Any, Any, None]) -> None:
    task = asyncio.ensure_future(main)
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError, RuntimeError):  # Windows, or not the main thread
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task
