"""What changed between a job's last good run on the default branch and its first bad one."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple
from itertools import pairwise

from bot.app.context import RepoContext
from bot.app.gather.attempts import job_histories
from bot.app.gather.base_branch import BaseBranch
from bot.app.gather.cache import DiagnosisCache
from bot.app.gather.change import fetch_comparison, fetch_merged_change
from bot.app.repo_config import LoadedConfig
from bot.diagnosis.model import MovedVersion
from bot.diagnosis.versions import moved_between
from bot.github.errors import Refused, Unavailable
from bot.github.models import Run
from bot.insights.branch import BranchJob, Result
from bot.insights.failures import release_of
from bot.insights.incidents import Culprit
from bot.insights.tracking import Breakage
from bot.render.tracking import Between
from bot.store import branch, incidents, jobs, problems
from bot.store.jobs import JobRecord
from bot.verdict.facts import Case
from bot.verdict.shards import without_shard
from bot.verdict.suspects import rank_changes
from bot.verdict.witnesses import FLAKY_DAYS

COMMITS_NAMED = 10
JOBS_COMPARED = 3  # for one run
BREAKAGES_AT_ONCE = 5


async def between_runs(context: RepoContext, base: BaseBranch, breakage: Breakage) -> Between:
    good, bad = breakage.last_good, breakage.failed[0]
    if good is None:
        return Between()

    async def fetch() -> Between:
        record = await _first_record(context, breakage)
        found = Between()
        with suppress(Refused):  # as after a forced push
            if breakage.points_at_commits:
                found = await _merged(context, breakage, good, record)
        if record and record.versions and not breakage.may_be_flaky:
            with suppress(Refused, Unavailable, OSError):  # the issue matters more than this lead
                found = found._replace(moved=await _moved(context, base, good, record))
        return found

    key = ("between", breakage.failure_id, good.run_id, bad.run_id, breakage.points_at_commits)
    return await context.cached((*key, breakage.may_be_flaky), fetch, lambda _: 10_000)


async def find_merged(context: RepoContext) -> None:
    """Names the pull requests that may have broken the default branch, once for each open incident."""
    if not (wanted := await context.query(incidents.without_merged)):
        return
    breakages, name = await context.scan(problems.breakages, (), time.time()), context.repo.full_name
    for id in wanted[:BREAKAGES_AT_ONCE]:
        its = (one for one in breakages if one.incident.id == id)
        first, found = min(its, key=lambda one: one.failed[0].at, default=None), Between()
        with suppress(Refused):
            if first and first.last_good:
                found = await _merged(context, first, first.last_good, await _first_record(context, first))
        numbers = dict.fromkeys([*(number for number, _ in found.suspects), *found.pulls])
        site = f"{context.settings.web_url}/{name}"
        merged = [Culprit("pull", f"{name}#{number}", f"{site}/pull/{number}") for number in numbers]
        await context.query(incidents.note_merged, id, merged)


async def note_moved_versions(
    context: RepoContext, rules: LoadedConfig, run: Run, records: Iterable[JobRecord]
) -> None:
    """For jobs that this run turned red, where a release may be the cause. Each costs a few calls."""
    base, room = (
        BaseBranch(context, DiagnosisCache(context, rules), context.repo.default_branch),
        JOBS_COMPARED,
    )
    for record in (one for one in records if one.versions and one.diagnosis.failures):
        job = BranchJob(run.workflow_id, without_shard(record.name))
        results = await context.scan(branch.timeline, job, record.at - FLAKY_DAYS * 86400)
        good = next(
            (a for a, b in pairwise(results) if record.key in b.failed_keys and not a.failed_keys), None
        )
        # As if all had moved, to ask whether any could explain it.
        installed = [MovedVersion(key.partition(":")[2], "", "") for key in record.versions or ()]
        if not (good and room and (good.sha == run.head_sha or release_of(record.diagnosis, installed))):
            continue
        room -= 1
        with suppress(Refused, Unavailable, OSError):  # it is then a broken branch
            moved = await _moved(context, base, good, record)
            if good.sha == run.head_sha or release_of(record.diagnosis, moved):
                await context.query(jobs.change, [record.key], moved=list(map(astuple, moved)))


async def _first_record(context: RepoContext, breakage: Breakage) -> JobRecord | None:
    records = (await context.query(jobs.get, breakage.failed[0].failed_keys)).values()
    failure = breakage.failure
    with_it = (one for one in records if failure and any(map(failure.is_same_as, one.diagnosis.failures)))
    return next(with_it, next(iter(records), None))


async def _merged(
    context: RepoContext, breakage: Breakage, good: Result, record: JobRecord | None
) -> Between:
    commits, count = await context.api.commits_between(good.sha, breakage.failed[0].sha, COMMITS_NAMED)
    listed = [pull for sha in commits for pull in await context.api.pulls_of_commit(sha)]
    pulls = {pull.number: pull for pull in listed if pull.state == "closed"}
    found = Between(count, len(commits), tuple(pulls))
    if record is None or breakage.failure is None:
        return found
    # Lines move with later commits, so the failure is taken as the first bad run printed it.
    failure = next(filter(breakage.failure.is_same_as, record.diagnosis.failures), breakage.failure)
    run_id = breakage.failed[0].run_id
    case = Case(record.name, record.url, record.conclusion, record.diagnosis, record.at, run_id=run_id)
    changes = {number: await fetch_merged_change(context, number) for number in list(pulls)[:COMMITS_NAMED]}
    return found._replace(suspects=tuple(await asyncio.to_thread(rank_changes, failure, case, changes)))


async def _moved(
    context: RepoContext, base: BaseBranch, good: Result, record: JobRecord
) -> tuple[MovedVersion, ...]:
    run = await context.api.run(good.run_id)
    attempts = [job.latest for job in job_histories(run, await context.api.jobs_of_all_attempts(run.id))]
    name = without_shard(record.name)
    green = [one for one in attempts if one.conclusion == "success" and without_shard(one.name) == name]
    if not green:
        return ()
    before = await base.versions_of(min(green, key=lambda one: one.name != record.name))
    said = "\n".join(failure.with_context for failure in record.diagnosis.failures)
    moved = moved_between(before, record.versions or {}, said)
    if not moved or good.sha == record.origin.sha:
        return moved
    change = (await fetch_comparison(context, good.sha, record.origin.sha)).change
    return tuple(one for one in moved if not change.asks_for(one.name))
