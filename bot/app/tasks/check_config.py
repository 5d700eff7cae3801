"""The check run on a pull request that changes the configuration.

The proposed file is only ever tried out here. Nothing made with it is stored or reaches a comment.
"""

import asyncio
import time
from dataclasses import replace
from itertools import islice
from typing import Any

from sqlalchemy import Connection

from bot.app.context import RepoContext
from bot.app.gather.fetch import JobFetcher
from bot.app.gather.head import fetch_pull
from bot.app.publish.check_run import own_checks
from bot.app.publish.writer import Writer
from bot.app.repo_config import CONFIG_PATHS, LoadedConfig, parse, read_config
from bot.github.errors import Refused
from bot.render.config_check import mistakes_output, replay_output
from bot.rules.globs import matches_any
from bot.rules.loader import Problem, check_config
from bot.store import history, jobs
from bot.store.jobs import JobRecord
from bot.verdict.model import Case, Judgement, Verdict
from bot.verdict.verdicts import judge

CHECK_NAME = "whyred configuration"
REPLAYED = 20
REPLAY_DAYS = 14


async def check_proposed_config(context: RepoContext, number: int) -> None:
    changed = [f.filename async for f in context.api.changed_files(number) if f.status != "removed"]
    path = next((path for path in CONFIG_PATHS if path in changed), None)
    if path is None:
        return
    sha = (await fetch_pull(context, number)).head.sha
    if await own_checks(context, sha, CHECK_NAME):
        return
    conclusion, output = await _review(context, path, sha)
    fields = {"name": CHECK_NAME, "head_sha": sha, "conclusion": conclusion, "output": output}
    await Writer(context).create_check_run(fields | {"status": "completed"})


async def _review(context: RepoContext, path: str, sha: str) -> tuple[str, dict[str, Any]]:
    try:
        data = await context.api.file(path, sha)
    except Refused as refusal:
        if refusal.lacks_permission:
            raise
        return "failure", mistakes_output(path, [Problem(1, refusal.message)])
    if data is None:
        return "failure", mistakes_output(path, [Problem(1, "this is not a regular file")])
    async with context.services.lock("proposed configuration"):  # anyone can propose one, so one at a time
        if problems := await asyncio.to_thread(check_config, data):
            return "failure", mistakes_output(path, problems)
        proposed = await asyncio.to_thread(parse, path, data)
    current, replayed = await read_config(context), []
    for record in await context.query(_recent_failures):
        if now := await _judge_under(context, current, record):
            replayed.append((now, await _judge_under(context, proposed, record)))
    return "success", replay_output(replayed)


async def _judge_under(context: RepoContext, rules: LoadedConfig, record: JobRecord) -> Judgement | None:
    if matches_any(record.name, rules.config.ignore_jobs):
        return None
    if record.rules_digest != rules.digest and record.job_id:
        fetcher = JobFetcher(context.api, rules.book, context.settings.max_log_bytes)
        async with context.services.log_slots.take(context.repo.installation):
            fetched = await fetcher.read_log(record.job_id, record.facts)
        if not fetched.gap:
            record = replace(record, diagnosis=fetched.diagnosis)
    evidence = await context.query(history.evidence, record.origin, record.diagnosis.failures, record.at)
    case = Case(
        record.name,
        record.url,
        record.conclusion,
        record.diagnosis,
        record.at,
        gap=record.gap,
        evidence=evidence,
    )
    return judge(case, rules.config)


def _recent_failures(connection: Connection, repository_id: int) -> list[JobRecord]:
    """One job for each different failure, leaving out those whose verdict did not come from the rules."""
    different: dict[object, JobRecord] = {}
    for record in islice(jobs.since(connection, repository_id, time.time() - REPLAY_DAYS * 86400), 1000):
        if record.diagnosis.outcome == "failed" and record.verdict not in (
            Verdict.BROKEN_ON_BASE,
            Verdict.LEFT_OUT,
        ):
            different.setdefault(
                (record.name, *(f.fingerprint or f.text for f in record.diagnosis.failures)), record
            )
    return list(different.values())[:REPLAYED]
