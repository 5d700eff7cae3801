"""The server's refresh, run once with a plain token and a database that is thrown away."""

import asyncio
import json
import logging
import os
import tempfile
import time
from functools import partial
from pathlib import Path

from bot.app.context import RepoContext, Services, open_services
from bot.app.logging import configure_logging
from bot.app.retry import patiently
from bot.app.tasks.locate import pulls_of_run
from bot.app.tasks.refresh import refresh
from bot.github.client import Client, PlainToken
from bot.github.errors import Refused
from bot.github.models import User
from bot.github.repository import RepositoryApi
from bot.settings import SettingsError, load_settings
from bot.store import links, repositories
from bot.store.repositories import Repo

ROUNDS = 12


async def comment_once(
    full_name: str, number: int | None, run_id: int | None, *, dry_run: bool
) -> dict[int, str | None]:
    """Each pull request that was refreshed, with its comment."""
    configure_logging("text", logging.WARNING)
    if number is None and run_id is None:
        number, run_id = _from_workflow_event()
    with tempfile.TemporaryDirectory() as scratch:
        settings = load_settings(database_url=f"sqlite:///{scratch}/whyred.db")
        settings = settings.model_copy(update={"whyred_dry_run": dry_run or settings.whyred_dry_run})
        async with open_services(settings) as services:
            context = await patiently(services, partial(_context, services, full_name))
            numbers = (
                [number] if number else await patiently(services, partial(_locate, context, run_id or 0))
            )
            return {each: await _refresh_to_the_end(context, each) for each in numbers}


async def _context(services: Services, full_name: str) -> RepoContext:
    token = services.settings.gh_token
    if token is None:
        raise SettingsError("GH_TOKEN or GITHUB_TOKEN must be set")
    client = Client(services.session, services.settings.gh_api_url, PlainToken(token.get_secret_value()))
    found = await RepositoryApi(client, full_name).describe()
    try:
        login = (await client.one(User, "/user")).login
    except Refused:  # a workflow's token has no user
        login = "github-actions[bot]"
    repo = Repo(found.id, 0, found.full_name, found.default_branch or "main")
    await services.database.run(repositories.remember, repo, time.time())
    return RepoContext(services, repo, RepositoryApi(client, repo.full_name), login)


async def _locate(context: RepoContext, run_id: int) -> list[int]:
    run = await context.api.run(run_id)
    await context.query(links.announce_run, run.head_sha, run.id, run.changed_at)
    return await pulls_of_run(context, run)


async def _refresh_to_the_end(context: RepoContext, number: int) -> str | None:
    """No worker will come after us, so wait here for the logs that are late or still unread."""
    for _ in range(ROUNDS):
        result = await patiently(context.services, partial(refresh, context, number))
        if result.again_in is None or result.again_in > 4 * context.settings.whyred_retry_seconds:
            break
        await asyncio.sleep(result.again_in)
    return result.comment


def _from_workflow_event() -> tuple[int | None, int | None]:
    try:
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        if "workflow_run" in event:
            return None, int(event["workflow_run"]["id"])
        return int(event["pull_request"]["number"]), None
    except (KeyError, OSError, ValueError, TypeError):
        raise SettingsError("give --pr or --run, or run this in a `workflow_run` workflow") from None
