"""What changed between a job's last good run on the default branch and its first bad one."""

import asyncio
from contextlib import suppress

from bot.app.context import RepoContext
from bot.app.gather.attempts import job_histories
from bot.app.gather.base_branch import BaseBranch
from bot.app.gather.change import fetch_comparison, fetch_merged_change
from bot.diagnosis.model import MovedVersion
from bot.diagnosis.versions import moved_between
from bot.github.errors import Refused, Unavailable
from bot.insights.branch import Result
from bot.insights.tracking import Breakage
from bot.render.tracking import Between
from bot.store import jobs
from bot.store.jobs import JobRecord
from bot.verdict.facts import Case
from bot.verdict.shards import without_shard
from bot.verdict.suspects import rank_changes

COMMITS_NAMED = 10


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


async def _first_record(context: RepoContext, breakage: Breakage) -> JobRecord | None:
    records = (await context.query(jobs.get, breakage.failed[0].failed_keys)).values()
    failure = breakage.failure
    with_it = (one for one in records if failure and any(map(failure.is_same_as, one.diagnosis.failures)))
    return next(with_it, next(iter(records), None))


async def _merged(
    context: RepoContext, breakage: Breakage, good: Result, record: JobRecord | None
) -> Between:
    commits, count = await context.api.commits_between(good.sha, breakage.began_on, COMMITS_NAMED)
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
