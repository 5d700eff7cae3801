"""Judges a repository's recent failures again, under a proposed configuration."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection

from bot.app.config_files import ConfigReader
from bot.app.context import RepoContext
from bot.app.gather.fetch import JobFetcher
from bot.app.repo_config import LoadedConfig, parse, read_config
from bot.diagnosis.model import Diagnosis
from bot.github.errors import Refused
from bot.render.config_check import Trial
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.rules.layers import Layer
from bot.rules.reference import CONFIG_PATHS
from bot.store import assessments, jobs, repositories
from bot.store.repositories import ConfigFile, Repo
from bot.verdict.decide import decide
from bot.verdict.facts import Case, Facts, KnownIssue
from bot.verdict.model import Judgement, Verdict

REPLAYED = 20
REPLAYED_IN_ALL = 100  # each may cost a log's download, and anyone can propose a file
REPLAY_DAYS = 14
HEADS_READ = 200


async def try_on_own(context: RepoContext, proposed: ConfigFile) -> Trial:
    failures = await context.query(_recent_failures)
    return await _try(context, await read_config(context), await _loaded(proposed), failures)


async def try_on_each(context: RepoContext, reader: ConfigReader, repos: Sequence[Repo]) -> list[Trial]:
    """`reader` holds the proposal. The repositories share the replays."""
    trials, left = [], REPLAYED_IN_ALL
    for done, repo in enumerate(repos):
        its = await context.services.context(repo, context.work)
        failures = (await its.query(_recent_failures))[: -(-left // (len(repos) - done))]
        try:
            current = await its.query(repositories.config_file)
            current = current or await ConfigReader(reader.client).read(repo.full_name)
            proposed = await _under_the_proposal(reader, repo.full_name, current)
            trials.append(await _try(its, await _loaded(current), await _loaded(proposed), failures))
        except Refused:
            trials.append(Trial(repo.full_name, was_read=False))
        left -= len(failures)
    return trials


async def _under_the_proposal(reader: ConfigReader, repo: str, current: ConfigFile) -> ConfigFile:
    """Its own file is known already, so the calls do not grow with the number of repositories."""
    own = Layer(repo, current.path, current.data) if current.path in CONFIG_PATHS else None
    return await reader.with_parents(repo, own or await reader.fallback(repo))


async def _loaded(file: ConfigFile) -> LoadedConfig:
    return await asyncio.to_thread(parse, file.path, file.data, file.chain)


async def _try(
    context: RepoContext, current: LoadedConfig, proposed: LoadedConfig, failures: Sequence[Facts]
) -> Trial:
    name, replayed = context.api.full_name, []
    if proposed.broken:
        is_new = proposed.broken != current.broken
        return Trial(name, mistake=proposed.broken.problems[0][1]) if is_new else Trial(name, was_read=False)
    for facts in failures:
        if now := await _decide_under(context, current, facts):
            replayed.append((now, await _decide_under(context, proposed, facts)))
    return Trial(name, tuple(replayed))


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
