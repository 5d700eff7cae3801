"""The server's refresh, run once with a plain token and a database that is thrown away."""

import asyncio
import json
import logging
import os
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bot.app.context import RepoContext, Services, open_services
from bot.app.logging import configure_logging
from bot.app.retry import with_retries
from bot.app.standalone.context import context_for, plain_client
from bot.app.standalone.judge import Target, judge_target
from bot.app.tasks.locate import pulls_of_run
from bot.app.tasks.refresh import Refreshed, refresh
from bot.github.errors import Refused
from bot.github.models import Run, User
from bot.github.repository import RepositoryApi
from bot.settings import SettingsError, load_settings
from bot.store import links
from bot.verdict.summary import Summary

ROUNDS = 12


@dataclass(frozen=True, slots=True)
class Outcome:
    comments: dict[int, str | None]  # of each pull request that was refreshed
    summary: Summary | None  # of the pull request, or else of the run alone
    pull: int | None = None


async def comment_once(full_name: str, number: int | None, run_id: int | None, *, dry_run: bool) -> Outcome:
    configure_logging("text", logging.WARNING)
    if number is None and run_id is None:
        number, run_id = _from_workflow_event()
    with tempfile.TemporaryDirectory() as scratch:
        settings = load_settings(database_url=f"sqlite:///{scratch}/whyred.db")
        settings = settings.model_copy(update={"whyred_dry_run": dry_run or settings.whyred_dry_run})
        async with open_services(settings) as services:
            context = await with_retries(services, partial(_context, services, full_name))
            run = await with_retries(services, partial(context.api.run, run_id or 0)) if not number else None
            numbers = await with_retries(services, partial(_locate, context, run)) if run else [number or 0]
            refreshed = {each: await _refresh_to_the_end(context, each) for each in numbers}
            comments = {each: result.comment for each, result in refreshed.items()}
            for each, result in refreshed.items():
                if result.summary:
                    return Outcome(comments, result.summary, each)
            if run is None:
                return Outcome(comments, None)
            judged = await with_retries(
                services, partial(judge_target, Target(context, run.head_sha, run=run))
            )
            return Outcome(comments, judged.summary)


async def _context(services: Services, full_name: str) -> RepoContext:
    client = plain_client(services)
    found = await RepositoryApi(client, full_name).describe()
    try:
        login = (await client.one(User, "/user")).login
    except Refused:  # a workflow's token has no user
        login = "github-actions[bot]"
    return await context_for(services, found, login)


async def _locate(context: RepoContext, run: Run) -> list[int]:
    await context.query(links.announce_run, run.head_sha, run.id, run.changed_at)
    return await pulls_of_run(context, run)


async def _refresh_to_the_end(context: RepoContext, number: int) -> Refreshed:
    """No worker will come after us, so wait here for the logs that are late or still unread."""
    for _ in range(ROUNDS):
        result = await with_retries(context.services, partial(refresh, context, number))
        if result.again_in is None or result.again_in > 4 * context.settings.whyred_retry_seconds:
            break
        await asyncio.sleep(result.again_in)
    return result


def _from_workflow_event() -> tuple[int | None, int | None]:
    try:
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        if "workflow_run" in event:
            return None, int(event["workflow_run"]["id"])
        return int(event["pull_request"]["number"]), None
    except (KeyError, OSError, ValueError, TypeError):
        raise SettingsError("give --pr or --run, or run this in a `workflow_run` workflow") from None
