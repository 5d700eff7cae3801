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
from bot.diagnosis.model import Diagnosis
from bot.github.errors import Refused
from bot.render.config_check import mistakes_output, replay_output
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.rules.loader import Problem, check_config
from bot.store import assessments, jobs
from bot.verdict.decide import decide
from bot.verdict.facts import Case, Facts, KnownIssue
from bot.verdict.model import Judgement, Verdict

CHECK_NAME = "whyred configuration"
REPLAYED = 20
REPLAY_DAYS = 14
HEADS_READ = 200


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
    for facts in await context.query(_recent_failures):
        if now := await _decide_under(context, current, facts):
            replayed.append((now, await _decide_under(context, proposed, facts)))
    return "success", replay_output(replayed)


async def _decide_under(context: RepoContext, rules: LoadedConfig, facts: Facts) -> Judgement | None:
    """`facts` are about one job. Its log may read otherwise under other rules."""
    (case,) = facts.cases
    if matches_any(case.name, rules.config.ignore_jobs):
        return None
    record = (await context.query(jobs.get, [case.key])).get(case.key)
    if record and record.rules_digest != rules.digest and record.job_id:
        fetcher = JobFetcher(context.api, rules.book, context.settings.max_log_bytes)
        async with context.services.log_slots.take(context.repo.installation):
            fetched = await fetcher.read_log(record.job_id, record.facts)
        if not fetched.gap:
            case = _read_again(case, fetched.diagnosis, rules.config)
    return decide(replace(facts, cases=(case,)), rules.config)[0]


def _read_again(case: Case, diagnosis: Diagnosis, config: RepoConfig) -> Case:
    """What is known of a failure goes with it to its new fingerprint. A rule's issue is taken to be open."""
    by_rule = {rule.id: KnownIssue(rule.issue) for rule in config.rules if rule.issue}
    history, issues = {}, {}
    for place, failure in enumerate(diagnosis.failures):
        before = next(filter(failure.is_same_as, case.diagnosis.failures), failure)
        history[failure.fingerprint or ""] = case.history_of(before)
        marked = case.issue_of(before) if before.rule == failure.rule else None
        if issue := by_rule.get(failure.rule or "") or marked:
            issues[place] = issue
    return replace(case, diagnosis=diagnosis, history=history, issues=issues)


def _recent_failures(connection: Connection, repository_id: int) -> list[Facts]:
    """The stored facts about one job for each different failure."""
    different: dict[object, Facts] = {}
    for stored in islice(
        assessments.since(connection, repository_id, time.time() - REPLAY_DAYS * 86400), HEADS_READ
    ):
        for case, said in zip(stored.facts.cases, stored.verdicts, strict=True):
            if case.diagnosis.outcome == "failed" and said.verdict is not Verdict.LEFT_OUT:
                failures = (failure.fingerprint or failure.text for failure in case.diagnosis.failures)
                different.setdefault((case.name, *failures), replace(stored.facts, cases=(case,)))
        if len(different) >= REPLAYED:
            break
    return list(different.values())[:REPLAYED]
