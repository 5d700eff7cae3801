"""The same job on the base branch, fetched on demand, so that it works on the day of installation."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import ParamSpec, TypeVar, cast

from bot.app.context import RepoContext
from bot.app.gather.attempts import Attempt, job_histories
from bot.app.gather.cache import LOG_TRIES, DiagnosisCache, did_fail
from bot.app.gather.checks import checks_of_other_apps
from bot.app.gather.fetch import GreenLog
from bot.diagnosis.baseline import Baseline
from bot.github.client import PAGE_SIZE
from bot.github.errors import NotFound, Refused, Unavailable
from bot.github.models import Commit, Run
from bot.store import jobs
from bot.store.jobs import Origin
from bot.verdict.model import BaseResult
from bot.verdict.shards import without_shard

P = ParamSpec("P")
T = TypeVar("T")

RUNS_LISTED = 30
COMMITS_TRIED = 5
SHARDS_READ = 10
BASELINES_PER_REFRESH = 8

_BRANCH_EVENTS = ("push", "schedule", "workflow_dispatch", "dynamic")


@dataclass(frozen=True, slots=True)
class OnBase:
    """The shards of one job on one commit of the base branch."""

    origin: Origin
    shards: list[Attempt]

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
        self._answers: dict[object, object] = {}
        self._baselines_left = BASELINES_PER_REFRESH

    async def compare(self, attempt: Attempt) -> BaseResult:
        try:
            return await self._compare(attempt)
        except (Refused, Unavailable) as error:
            why = "GitHub would not list its runs"
            return BaseResult(
                self.branch, "unknown", why_unknown=why, provisional=isinstance(error, Unavailable)
            )

    async def baseline_for(self, attempt: Attempt) -> Baseline | None:
        green = await self._last_green(attempt, needs_versions=False)
        return green.baseline if green else None

    async def versions_for(self, attempt: Attempt) -> dict[str, str]:
        green = await self._last_green(attempt, needs_versions=True)
        return green.versions if green else {}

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
        provisional = False
        async for found in self._results(attempt, await self.base_time(attempt)):
            provisional |= any(not shard.ended for shard in found.shards)
            failed = await self._failed(found, attempt)
            if found.passed or failed:
                shard = min(failed or found.shards, key=lambda shard: shard.name != attempt.name)
                result = BaseResult(
                    self.branch,
                    "passed",
                    found.origin.sha,
                    shard.url,
                    shard.at,
                    shard.seconds,
                    provisional=provisional,
                )
                return await self._with_failures(result, failed, found.origin, attempt) if failed else result
        why = "the job is still running there" if provisional else "the job has no recent result there"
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
        fingerprints = {
            f.fingerprint for record in records for f in record.diagnosis.failures if f.fingerprint
        }
        result = replace(
            result,
            state="failed",
            failed_job=failed[0].name,
            step_passed=all(shard.passed_steps_failed_by(attempt) for shard in failed),
            fingerprints=frozenset(fingerprints),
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
        if run.event not in _BRANCH_EVENTS or self._is_on_branch(run):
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
                    yield OnBase(origin, _shards_of(attempt.name, checks))
            return
        runs = await self._runs(attempt.run.workflow_id, until)
        called = attempt.run.reusable_workflows
        if not runs and " / " in attempt.name:  # another workflow may call the same one on the branch
            runs = [
                run for run in await self._runs(None, until) if not called or called & run.reusable_workflows
            ]
        for run in [run for run in runs if run.head_sha != own][:COMMITS_TRIED]:
            jobs, name = await self._once(self._jobs, run), attempt.name
            if called and run.workflow_id != attempt.run.workflow_id:
                name = _under_other_caller(name, jobs)
            yield OnBase(origin_on_branch(run), _shards_of(name, jobs))

    async def _runs(self, workflow: int | None, until: datetime | None) -> list[Run]:
        most = RUNS_LISTED if workflow else PAGE_SIZE
        listed = await self._once(self._context.api.runs_on_branch, workflow, self.branch, until, most)
        runs = [
            run for run in listed if self._is_on_branch(run) and (until is None or run.created_at <= until)
        ]
        return sorted(runs, key=lambda run: (run.created_at, run.id), reverse=True)

    async def _jobs(self, run: Run) -> list[Attempt]:
        fetch, key = (
            partial(self._context.api.jobs_of_all_attempts, run.id),
            (run.id, run.run_attempt, run.updated_at),
        )
        listed = await (
            self._context.cached(key, fetch, lambda jobs: 4000 * len(jobs)) if run.ended else fetch()
        )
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
                found = await self._cache.fetcher.digest(job_id)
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

    async def _once(self, ask: Callable[P, Awaitable[T]], /, *args: P.args, **kwargs: P.kwargs) -> T:
        question = (ask.__name__, repr(args), repr(kwargs))
        async with self._context.services.lock(id(self), question):
            if question not in self._answers:
                try:
                    self._answers[question] = await ask(*args, **kwargs)
                except (Refused, Unavailable) as error:
                    self._answers[question] = error
        if isinstance(answer := self._answers[question], Exception):
            raise answer
        return cast(T, answer)


def _shards_of(name: str, jobs: list[Attempt]) -> list[Attempt]:
    return [a for a in jobs if without_shard(a.name) == without_shard(name) and a.conclusion != "skipped"]


def _under_other_caller(name: str, jobs: list[Attempt]) -> str:
    """A reusable workflow's job is named `caller / job`. With several callers, only the same one will do."""
    inner = name.partition(" / ")[2]
    parts = (job.name.partition(" / ") for job in jobs)
    callers = {caller for caller, _, its_own in parts if without_shard(its_own) == without_shard(inner)}
    return f"{callers.pop()} / {inner}" if len(callers) == 1 else name


def is_on_branch(run: Run, repository_id: int, branch: str) -> bool:
    # A fork's branch may have the same name.
    return run.head_branch == branch and run.event in _BRANCH_EVENTS and run.is_from(repository_id)


def origin_on_branch(run: Run) -> Origin:
    return Origin(run.head_sha, None, run.actor.login if run.actor else "", False, run.head_branch)


def origin_of_commit(commit: Commit, branch: str) -> Origin:
    return Origin(commit.sha, None, commit.author.login if commit.author else "", False, branch)
