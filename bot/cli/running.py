"""Runs a command's coroutine: its known errors become one clear line, and signals stop it cleanly."""

import asyncio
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


async def _until_signal(main: Coroutine[Any, Any, None]) -> None:
    task = asyncio.ensure_future(main)
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError, RuntimeError):  # Windows, or not the main thread
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task
