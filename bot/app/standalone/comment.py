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
from bot.app.repo_config import read_config
from bot.app.retry import with_retries
from bot.app.standalone.context import context_for, plain_client
from bot.app.standalone.judge import Target, judge_target
from bot.app.standalone.tokens import login_of, token_notes
from bot.app.tasks.locate import pulls_of_run
from bot.app.tasks.refresh import Refreshed, refresh
from bot.github.models import Run
from bot.github.repository import RepositoryApi
from bot.rules.config import RepoConfig
from bot.settings import Settings, SettingsError
from bot.store import links
from bot.verdict.summary import Summary

ROUNDS = 12


@dataclass(frozen=True, slots=True)
class Outcome:
    comments: dict[int, str | None]  # of each pull request that was refreshed
    summary: Summary | None  # of the pull request, or else of the run alone
    pull: int | None = None
    notes: tuple[str, ...] = ()  # for whoever set up the workflow


async def comment_once(
    settings: Settings, full_name: str, number: int | None, run_id: int | None, *, dry_run: bool
) -> Outcome:
    configure_logging("text", logging.WARNING)
    if number is None and run_id is None:
        number, run_id = _from_workflow_event()
    with tempfile.TemporaryDirectory() as scratch:
        url, dry_run = f"sqlite:///{scratch}/whyred.db", dry_run or settings.whyred_dry_run
        settings = settings.model_copy(update={"database_url": url, "whyred_dry_run": dry_run})
        async with open_services(settings) as services:
            context = await with_retries(services, partial(_context, services, full_name))
            run = await with_retries(services, partial(context.api.run, run_id or 0)) if not number else None
            numbers = await with_retries(services, partial(_locate, context, run)) if run else [number or 0]
            refreshed = {each: await _refresh_to_the_end(context, each) for each in numbers}
            comments = {each: result.comment for each, result in refreshed.items()}
            summaries = ((each, result.summary) for each, result in refreshed.items() if result.summary)
            pull, summary = next(summaries, (None, None))
            if run and not summary:
                target = Target(context, run.head_sha, run=run)
                summary = (await with_retries(services, partial(judge_target, target))).summary
            config = (await with_retries(services, partial(read_config, context))).config
            notes = (*_ignored_keys(config), *(token_notes(settings, summary) if summary else ()))
            return Outcome(comments, summary, pull, notes)


def _ignored_keys(config: RepoConfig) -> list[str]:
    asked_for = {
        "rerun": config.rerun.enabled or config.rerun.by_authors,
        "check": config.check.enabled,
        "issues": config.issues.enabled,
    }
    keys = ", ".join(f"`{key}`" for key, is_on in asked_for.items() if is_on)
    return [f"Ignored in the configuration, as only the App can act on it: {keys}."] if keys else []


async def _context(services: Services, full_name: str) -> RepoContext:
    client = plain_client(services)
    found = await RepositoryApi(client, full_name).describe()
    return await context_for(services, found, await login_of(client))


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
