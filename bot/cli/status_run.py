"""Runs `whyred status`: shows its progress, waits for CI, and prints the answer."""

import asyncio
import itertools
import logging
from collections.abc import Callable
from functools import partial

from rich.console import Console

from bot.app.logging import configure_logging
from bot.cli.errors import INTERRUPTED, PROBLEMS_FOUND, refuse
from bot.cli.lookup.answer import Answer, answer, what_to_do
from bot.cli.lookup.cache import open_cached
from bot.cli.lookup.follow import follow
from bot.cli.lookup.question import NotLocated, Question, parse_question
from bot.cli.progress import show_progress
from bot.github.errors import GitHubError
from bot.logs.clean import printable
from bot.render.markup import clean
from bot.render.status_terminal import status_text
from bot.settings import SettingsError


def show_status(
    target: str | None, repo: str | None, *, as_json: bool, wait_seconds: float, exit_status: bool
) -> None:
    configure_logging("text", logging.WARNING)
    try:
        with show_progress() as say:
            found = asyncio.run(_follow(parse_question(target, repo), say, wait_seconds))
    except SettingsError as error:
        refuse(printable(str(error)))
    except (GitHubError, NotLocated) as error:
        refuse(printable(what_to_do(error)))
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    if as_json:
        print(found.status.as_json())
    else:
        Console(soft_wrap=True).print(status_text(found.summary, found.status))
    if exit_status and not found.summary.is_clear:
        raise SystemExit(PROBLEMS_FOUND)


async def _follow(question: Question, say: Callable[[str], None], seconds: float) -> Answer:
    logs = itertools.count(1)

    def on_read(job: str) -> None:
        say(f"Reading log {next(logs)}: {clean(job, 100)}")

    async def on_wait(line: str) -> None:
        say(line)

    async with open_cached(question.settings) as services:
        return await follow(partial(answer, services, question, on_read), question.settings, seconds, on_wait)
