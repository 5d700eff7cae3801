"""The same job on the base branch, fetched on demand, so that it works on the day of installation."""

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from bot.app.context import RepoContext
from bot.app.gather.attempts import Attempt, job_histories
from bot.app.gather.branch_runs import BRANCH_EVENTS, COMMITS_TRIED, is_on_branch, list_branch
from bot.app.gather.cache import LOG_TRIES, DiagnosisCache, did_fail
from bot.app.gather.checks import checks_of_other_apps
from bot.app.gather.fetch import GreenLog
from bot.app.gather.memo import Memo
from bot.diagnosis.baseline import Baseline
from bot.github.errors import NotFound, Refused, Unavailable
from bot.github.models import Commit, Run
from bot.store import jobs
from bot.store.jobs import JobRecord, Origin
from bot.verdict.facts import BaseResult
from bot.verdict.shards import shards_among

SHARDS_READ = 10
BASELINES_PER_REFRESH = 8


@dataclass(frozen=True, slots=True)
class OnBase:
    """The shards of one job on one commit of the base branch."""

    origin: Origin
    shards: list[Attempt]
    is_awaited: bool = False  # the job is running there, or its run has yet to reach it
    may_lack_newer: bool = False  # GitHub's lists may have left out a nearer commit

    @property
    def passed(self) -> bool:
        return bool(self.shards) and all(shard.conclusion == "success" for shard in self.shards)


class BaseBranch:
    """Lives for one task, and asks GitHub for nothing twice."""

    def __init__(
        self, context: RepoContext, cache: DiagnosisCache, branch: str, *, may_hold_it: bool = False
    ) -> None:
        """With `may_hold_it`, the job's commit may be on the branch, and is then not its own base."""
        self._leaves_out_own_commit = may_hold_it
        self._context = context
        self._cache = cache
        self.branch = branch
        self._once = Memo()
        self._baselines_left = BASELINES_PER_REFRESH

    async def compare(self, attempt: Attempt) -> BaseResult:
        try:
            return await self._compare(attempt)
        except (Refused, Unavailable) as error:
            return self._unknown("GitHub would not list its runs", provisional=isinstance(error, Unavailable))

    async def baseline_for(self, attempt: Attempt) -> Baseline | None:
        green = await self._last_green(attempt, needs_versions=False)
        return green.baseline if green else None

    async def versions_for(self, attempt: Attempt) -> dict[str, str]:
        green = await self._last_green(attempt, needs_versions=True)
        return green.versions if green else {}

    async def versions_of(self, green: Attempt) -> dict[str, str]:
        found = await self._digest(green, needs_versions=True)
        return found.versions if found else {}

    async def _last_green(self, attempt: Attempt, needs_versions: bool) -> GreenLog | None:
        try:
            async for found in self._results(attempt, await self.base_time(attempt)):
                green = [shard for shard in found.shards if shard.conclusion == "success" and shard.run]
                if green:
                    return await self._digest(
                        min(green, key=lambda shard: shard.name != attempt.name), needs_versions
                    )
        except (Refused, Unavailable, OSError):
            pass  # the verdict is then reached without it
        return None

    async def _compare(self, attempt: Attempt) -> BaseResult:
        nearer: list[OnBase] = []  # commits on which the job has no result
        async for found in self._results(attempt, await self.base_time(attempt)):
            if found.may_lack_newer:
                return self._unknown("GitHub's list of its runs may be out of date")
            failed = await self._failed(found, attempt)
            if not (found.passed or failed):
                nearer.append(found)
                continue
            shard = min(failed or found.shards, key=lambda shard: shard.name != attempt.name)
            provisional = any(commit.is_awaited for commit in (*nearer, found))
            result = BaseResult(
                self.branch,
                "passed",
                found.origin.sha,
                shard.url,
                shard.at,
                shard.seconds,
                provisional=provisional,
            )
            if not failed:
                return result
            others = [commit for commit in nearer if commit.origin.sha != found.origin.sha]
            doubt = await self._if_fixed_by(others, attempt)
            return doubt or await self._with_failures(result, failed, found.origin, attempt)
        if any(commit.is_awaited for commit in nearer):
            return self._unknown("the job is still running there", provisional=True)
        return self._unknown("the job has no recent result there")

    async def _if_fixed_by(self, nearer: list[OnBase], attempt: Attempt) -> BaseResult | None:
        """An older failure says nothing if a commit that this job held may have fixed it."""
        running = "the job failed there earlier, and is still running on a newer commit"
        if any(commit.is_awaited for commit in nearer):
            return self._unknown(running, provisional=True)
        if not any(commit.shards for commit in nearer):
            return None
        # It was cancelled there, most often for a later commit, whose result then has to stand in.
        is_awaited = False
        async for newest in self._results(attempt, None):
            if newest.passed:
                return self._unknown("the job was cancelled there, and has passed since")
            if await self._failed(newest, attempt):
                break
            if newest.origin.sha == nearer[0].origin.sha:
                return self._unknown(running, provisional=True) if is_awaited else None
            is_awaited |= newest.is_awaited
        return None

    def _unknown(self, why: str, *, provisional: bool = False) -> BaseResult:
        return BaseResult(self.branch, "unknown", why_unknown=why, provisional=provisional)

    async def _failed(self, found: OnBase, attempt: Attempt) -> list[Attempt]:
        """The job's namesake first. Of the cancelled shards the longest is read, in case it timed out."""
        cancelled = [shard for shard in found.shards if shard.conclusion == "cancelled"]
        longest = sorted(cancelled, key=lambda shard: -shard.seconds)[:1]
        records = {shard.key: await self._cache.read(shard, found.origin) for shard in longest}
        failed = [shard for shard in found.shards if did_fail(shard, records)]
        return sorted(failed, key=lambda shard: shard.name != attempt.name)[:SHARDS_READ]

    async def _with_failures(
        self, result: BaseResult, failed: list[Attempt], origin: Origin, attempt: Attempt
    ) -> BaseResult:
        records = [await self._cache.read(shard, origin, self.baseline_for) for shard in failed]
        found = [record.diagnosis for record in records]
        result = replace(
            result,
            state="failed",
            failed_job=failed[0].name,
            step_passed=all(shard.passed_steps_failed_by(attempt) for shard in failed),
            failures=tuple(failure for one in found for failure in one.failures),
            step_errors=tuple(error for one in found for error in one.step_errors),
            ran_through=all(map(_ran_through, records)) and failed[0].failed_steps == attempt.failed_steps,
            provisional=result.provisional or any(record.gap in LOG_TRIES for record in records),
        )
        async for newest in self._results(attempt, None):
            if newest.passed or await self._failed(newest, attempt):
                is_later = newest.origin.sha != origin.sha
                return replace(result, fixed_in=newest.origin.sha) if newest.passed and is_later else result
        return result

    async def base_time(self, attempt: Attempt) -> datetime:
        """Base is the branch's tip at this time."""
        run = attempt.run
        if run is None:
            return datetime.fromtimestamp(attempt.started_at or attempt.at, UTC)
        if run.event not in BRANCH_EVENTS or self._is_on_branch(run):
            return run.created_at  # it tested a merge with the tip
        api = self._context.api
        forked_at = await self._once(api.merge_base, self.branch, run.head_sha)
        its_runs = await self._once(api.runs_of_commit, forked_at.sha)
        pushed = [r.created_at for r in its_runs if r.event == "push" and self._is_on_branch(r)]
        committer = forked_at.commit.committer
        if (moment := max(pushed, default=committer.date if committer else None)) is None:
            raise NotFound(404, "the merge base has no date")
        return moment

    async def _results(self, attempt: Attempt, until: datetime | None) -> AsyncIterator[OnBase]:
        """Newest first."""
        own = attempt.source.head_sha if self._leaves_out_own_commit else None
        if attempt.run is None:
            async for origin, checks in self._checks(until):
                if origin.sha != own:
                    shards = _shards_of(attempt.name, checks)
                    yield OnBase(origin, shards, _is_running(shards))
            return
        list_runs = partial(list_branch, self._context, self._once, self.branch, until=until)
        listed = await list_runs(attempt.run.workflow_id)
        runs, called = listed.runs, attempt.run.reusable_workflows
        if not runs and " / " in attempt.name:  # another workflow may call the same one on the branch
            listed = await list_runs(None)
            runs = [run for run in listed.runs if not called or called & run.reusable_workflows]
        for run in [run for run in runs if run.head_sha != own][:COMMITS_TRIED]:
            jobs, name = await self._once(self._jobs, run), attempt.name
            if called and run.workflow_id != attempt.run.workflow_id:
                name = _under_other_caller(name, jobs)
            shards = _shards_of(name, jobs)
            # A job that needs another is not listed until that has ended.
            may_come = not (run.ended or shards or any(job.name == name for job in jobs))
            yield OnBase(
                origin_on_branch(run), shards, may_come or _is_running(shards), listed.may_lack_newer
            )

    async def _jobs(self, run: Run) -> list[Attempt]:
        listed = await self._context.api.jobs_of_all_attempts(run.id)
        return [history.latest for history in job_histories(run, listed)]

    async def _checks(self, until: datetime | None) -> AsyncIterator[tuple[Origin, list[Attempt]]]:
        api, own_id = self._context.api, self._context.settings.gh_app_id
        for commit in await self._once(api.commits, self.branch, until, COMMITS_TRIED):
            histories = await self._once(checks_of_other_apps, api, commit.sha, own_id)
            yield origin_of_commit(commit, self.branch), [history.latest for history in histories]

    async def _digest(self, green: Attempt, needs_versions: bool) -> GreenLog | None:
        context, job_id = self._context, green.source.id
        name = f"{green.run and green.run.workflow_id}:{self.branch}:{green.name}"
        async with context.services.lock("baseline", context.repo.id, name):
            stored = await context.query(jobs.baseline, name, job_id)
            if stored and not (needs_versions and stored[1] is None):
                return GreenLog(Baseline.from_bytes(stored[0]), stored[1] or {})
            if self._baselines_left == 0:
                return None
            self._baselines_left -= 1
            try:
                found = await self._cache.read_green(job_id)
            except NotFound as refusal:
                if refusal.status != 410:
                    raise
                # It has expired, and is stored as empty so that no refresh asks again.
                found = GreenLog(Baseline.from_jobs(()), {})
            await context.query(
                jobs.save_baseline, name, job_id, found.baseline.to_bytes(), found.versions, time.time()
            )
            return found

    def _is_on_branch(self, run: Run) -> bool:
        return is_on_branch(run, self._context.repo.id, self.branch)


def _shards_of(name: str, jobs: list[Attempt]) -> list[Attempt]:
    names = shards_among(name, (job.name for job in jobs))
    return [job for job in jobs if job.name in names and job.conclusion != "skipped"]


def _is_running(shards: list[Attempt]) -> bool:
    return any(not shard.ended for shard in shards)


def _under_other_caller(name: str, jobs: list[Attempt]) -> str:
    """A reusable workflow's job is named `caller / job`. With several callers, only the same one will do."""
    inner = name.partition(" / ")[2]
    parts = [job.name.partition(" / ") for job in jobs]
    same = shards_among(inner, (its_own for _, _, its_own in parts))
    callers = {caller for caller, _, its_own in parts if its_own in same}
    return f"{callers.pop()} / {inner}" if len(callers) == 1 else name


def origin_on_branch(run: Run) -> Origin:
    return Origin(run.head_sha, None, run.actor.login if run.actor else "", False, run.head_branch)


def origin_of_commit(commit: Commit, branch: str) -> Origin:
    return Origin(commit.sha, None, commit.author.login if commit.author else "", False, branch)


def _ran_through(record: JobRecord) -> bool:
    """Whether its step ran the code to its end, so that what it does not show did not fail."""
    found = record.diagnosis
    is_partial = record.gap or found.truncated or found.more_failures or found.stopped_early
    return bool(found.failures) and not is_partial and all(failure.in_code for failure in found.failures)
