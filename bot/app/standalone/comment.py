"""The server's refresh, run once with a plain token and a database that is thrown away."""

import asyncio
import json
import logging
import os
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bot.app.context import RepoContext, Services, open_services
from bot.app.logging import configure_logging
from bot.app.publish.comment import Posted, digest_of, own_comments, write_summary
from bot.app.quota import QuotaShareUsed
from bot.app.repo_config import read_config
from bot.app.retry import with_retries
from bot.app.standalone.context import context_for, plain_client
from bot.app.standalone.judge import Target, judge_target
from bot.app.standalone.kept import Keeper, Place
from bot.app.standalone.reserve import FOR_LOGS, FOR_VERDICTS, RESERVE, Reserve
from bot.app.standalone.tokens import login_of, token_notes
from bot.app.tasks.locate import pulls_of_run
from bot.app.tasks.refresh import Refreshed, refresh
from bot.github.errors import RateLimited, Refused
from bot.github.models import Run
from bot.github.repository import RepositoryApi
from bot.render.comment import MARKER, paused_comment, summary_comment
from bot.render.phrases import commit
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
    why_stopped: str | None = None  # if it did not read everything


async def comment_once(
    settings: Settings,
    full_name: str,
    number: int | None,
    run_id: int | None,
    *,
    dry_run: bool,
    keep: Place | None = None,
) -> Outcome:
    configure_logging("text", logging.WARNING)
    if number is None and run_id is None:
        number, run_id = _from_workflow_event()
    with tempfile.TemporaryDirectory() as scratch:
        url, dry_run = f"sqlite:///{scratch}/whyred.db", dry_run or settings.whyred_dry_run
        settings = settings.model_copy(update={"database_url": url, "whyred_dry_run": dry_run})
        async with open_services(settings) as services:
            reserve = Reserve()
            try:
                outcome = await _comment(services, reserve, full_name, number, run_id, keep)
            except (QuotaShareUsed, RateLimited):
                if reserve.has_more_than(RESERVE):  # another limit than the hour's
                    raise
                outcome = Outcome({}, _nothing_read(""), number)
            stopped_short = outcome.summary and outcome.summary.stopped_short
            return replace(outcome, why_stopped=reserve.note) if stopped_short else outcome


async def _comment(
    services: Services,
    reserve: Reserve,
    full_name: str,
    number: int | None,
    run_id: int | None,
    keep: Place | None,
) -> Outcome:
    context = await with_retries(services, partial(_context, services, reserve, full_name))
    run = await with_retries(services, partial(context.api.run, run_id or 0)) if not number else None
    numbers = await with_retries(services, partial(_locate, context, run)) if run else [number or 0]
    keeper = Keeper(context, keep, run.head_sha) if keep and run else None
    try:
        with reserve.down_to(FOR_VERDICTS):
            if keeper:
                await keeper.restore()
            return await _judge(replace(context, knows_flakes=keeper is not None), run, numbers)
    except QuotaShareUsed:
        comments = {each: await with_retries(services, partial(_withdraw, context, each)) for each in numbers}
        return Outcome(comments, _nothing_read(run.head_sha if run else ""), next(iter(numbers), None))
    finally:
        if keeper:
            await keeper.save()


async def _judge(context: RepoContext, run: Run | None, numbers: list[int]) -> Outcome:
    services = context.services
    refreshed = {each: await _refresh_to_the_end(context, each) for each in numbers}
    comments = {each: result.comment for each, result in refreshed.items()}
    summaries = ((each, result.summary) for each, result in refreshed.items() if result.summary)
    pull, summary = next(summaries, (None, None))
    if run and not summary:
        target = Target(context, run.head_sha, run=run)
        summary = (await with_retries(services, partial(judge_target, target))).summary
    config = (await with_retries(services, partial(read_config, context))).config
    notes = (*_ignored_keys(config), *(token_notes(services.settings, summary) if summary else ()))
    return Outcome(comments, summary, pull, notes)


async def _withdraw(context: RepoContext, number: int) -> str | None:
    """No excuse and no green may stand over results that were not read. A call to fix the head may."""
    own = await own_comments(context, number, MARKER)
    if not own or (body := own[0].body or "") == paused_comment():
        return None
    pull = await context.api.pull(number)
    if pull.state != "open" or (body.startswith(f"{MARKER}\n### ❌") and commit(pull.head.sha) in body):
        return body
    posted, body = Posted(own[0].id, digest_of(body)), summary_comment(_nothing_read(pull.head.sha), None)
    try:
        await write_summary(context, pull, posted, body)
    except Refused:
        if not pull.locked:
            raise
    return body


def _nothing_read(sha: str) -> Summary:
    return Summary(sha, stopped_short=True)


def _ignored_keys(config: RepoConfig) -> list[str]:
    asked_for = {
        "rerun": config.rerun.enabled or config.rerun.by_authors,
        "check": config.check.enabled,
        "issues": config.issues.enabled,
    }
    keys = ", ".join(f"`{key}`" for key, is_on in asked_for.items() if is_on)
    return [f"Ignored in the configuration, as only the App can act on it: {keys}."] if keys else []


async def _context(services: Services, reserve: Reserve, full_name: str) -> RepoContext:
    client = plain_client(services, reserve.watch, reserve.check)
    found = await RepositoryApi(client, full_name).describe()
    context = await context_for(services, found, await login_of(client, services.settings))
    api = RepositoryApi(client, found.full_name)
    return replace(context, api=api, may_read_log=partial(reserve.has_more_than, FOR_LOGS))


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
