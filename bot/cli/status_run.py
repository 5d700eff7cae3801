"""Runs `whyred status`: shows its progress, waits for CI, and prints the answer."""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from bot.app.logging import configure_logging
from bot.cli.errors import PROBLEMS_FOUND, refuse
from bot.cli.lookup.answer import Answer, answer, what_to_do
from bot.cli.lookup.cache import open_cached
from bot.cli.lookup.question import NotLocated, Question, parse_question
from bot.github.errors import GitHubError
from bot.logs.clean import printable
from bot.render.markup import clean
from bot.render.phrases import count
from bot.render.status_terminal import status_text
from bot.settings import SettingsError

LONGEST_POLL = 30
WAIT_FOR_CI_TO_START = 30
INTERRUPTED = 130


def show_status(
    target: str | None, repo: str | None, *, as_json: bool, wait: bool, exit_status: bool
) -> None:
    configure_logging("text", logging.WARNING)
    try:
        with _progress() as say:
            found = asyncio.run(_follow(parse_question(target, repo), say, wait))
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


async def _follow(question: Question, say: Callable[[str], None], wait: bool) -> Answer:
    began, logs, pause = time.monotonic(), itertools.count(1), question.settings.whyred_retry_seconds
    async with open_cached(question.settings) as services:
        while True:
            found = await answer(
                services, question, lambda job: say(f"Reading log {next(logs)}: {clean(job, 100)}")
            )
            may_start = found.status.state == "none" and time.monotonic() - began < min(
                WAIT_FOR_CI_TO_START, question.settings.whyred_no_ci_seconds
            )
            if not (wait and (found.summary.running or may_start)):
                return found
            failed = count(len(found.status.jobs), "failed job")
            say(f"Waiting for CI on {found.status.sha[:7]}, with {failed} so far")
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, LONGEST_POLL)


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """On standard error: one moving line in a terminal, and elsewhere each new line."""
    console, last = Console(stderr=True, soft_wrap=True), ""

    def print_if_new(line: str) -> None:
        nonlocal last
        if line != last:
            console.print(Text(last := line))

    if console.is_terminal:
        with console.status("Asking GitHub") as spinner:
            yield lambda line: spinner.update(Text(line))
    else:
        yield print_if_new
