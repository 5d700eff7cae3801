"""`whyred backfill`: reads a repository's recent runs into the server's database, now."""

import logging
from datetime import UTC, datetime
from typing import Annotated

import typer

from bot.cli.errors import refuse
from bot.cli.names import repository_name


def backfill(
    repository: Annotated[str, typer.Argument(metavar="OWNER/REPO", help="The repository, or its URL.")],
) -> None:
    """Judge a repository's last two weeks, and learn its flakes. The server may be running meanwhile."""
    from bot.app.logging import configure_logging
    from bot.cli.running import run_command

    configure_logging("text", logging.WARNING)
    run_command(_backfill(repository_name(repository)))


async def _backfill(full_name: str) -> None:
    from bot.app.context import open_services
    from bot.app.tasks.backfill import backfill_now, find_installed
    from bot.render.phrases import count
    from bot.settings import load_settings
    from bot.store.schema import open_beside_server
    from bot.verdict.witnesses import FLAKY_DAYS

    async with open_services(load_settings(), open_beside_server) as services:
        repo = await find_installed(services, full_name)
        if repo is None:
            refuse(f"the App is not installed on {full_name}, or `WHYRED_ALLOWED_OWNERS` leaves it out")
        async for state in backfill_now(services, repo):
            said = f"{repo.full_name}: read {state.days_read:.1f} of {FLAKY_DAYS} days"
            print(f"{said}, and learned from {count(state.runs, 'run')}", flush=True)
    if state.due_at is not None:
        when = f"{datetime.fromtimestamp(state.due_at, UTC):%H:%M} UTC"
        print(f"Half the API quota is left for comments. After {when}, the server or this command goes on.")
