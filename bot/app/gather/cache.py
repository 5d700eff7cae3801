"""Each job is read once and stored. It is read again when the rules change, or while its log is missing."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TypeVar

from bot.app.context import LOGS_AT_ONCE, RepoContext
from bot.app.gather.attempts import Attempt, JobHistory
from bot.app.gather.fetch import FetchedJob, GreenLog, JobFetcher
from bot.app.repo_config import LoadedConfig
from bot.diagnosis.baseline import Baseline
from bot.rules.globs import matches_any
from bot.store import jobs
from bot.store.jobs import JobRecord, Origin
from bot.verdict.facts import FAILED
from bot.verdict.jobs import was_stopped

T = TypeVar("T")

# With the default waits: two minutes for a log that is not there, an hour for an outage.
LOG_TRIES = {"not_yet": 7, "unreachable": 20}
TRIES_WHEN_EXPLAINED = 3  # a lost runner often leaves no log
CANCELLED_READ = 10
NEWS_SECONDS = 86400  # an older job that a webhook leads to, as on base, is history

Records = Mapping[str, JobRecord]  # by the attempt's key
BaselineFor = Callable[[Attempt], Awaitable[Baseline | None]]


class DiagnosisCache:
    def __init__(self, context: RepoContext, rules: LoadedConfig, at_once: int = LOGS_AT_ONCE) -> None:
        self._at_once = at_once
        self._context = context
        self._digest = rules.digest
        self.stopped_short = False  # a log was left unread, to spare the quota
        self._unstable = rules.config.unstable_jobs
        self.fetcher = JobFetcher(
            context.api, rules.book, context.settings.max_log_bytes, rules.config.test_reports
        )

    async def read(
        self, attempt: Attempt, origin: Origin, baseline_for: BaselineFor | None = None
    ) -> JobRecord:
        context = self._context
        async with context.services.lock("job", context.repo.id, attempt.key):
            before = (await context.query(jobs.get, [attempt.key])).get(attempt.key)
            if before and self._is_current(before):
                return before
            async with context.services.log_slots.take(context.repo.installation):
                if context.on_read:
                    context.on_read(attempt.name)
                fetch = partial(self.fetcher.read, attempt, baseline_for and partial(baseline_for, attempt))
                key = ("job", attempt.key, self._digest)
                fetched = await context.saved(
                    key, FetchedJob, fetch, lambda job: job.gap in (None, "expired")
                )
            record = JobRecord(
                key=attempt.key,
                job_id=attempt.source.id if attempt.run else None,
                name=attempt.name,
                url=attempt.url,
                conclusion=attempt.conclusion or "",
                origin=replace(origin, base=None) if attempt.run and attempt.run.in_merge_queue else origin,
                at=attempt.at,
                seconds=attempt.seconds,
                diagnosis=fetched.diagnosis,
                facts=fetched.facts,
                rules_digest=self._digest,
                gap=fetched.gap,
                read_at=time.time(),
                versions=fetched.versions,
                runner=attempt.own_runner,
                workflow_id=attempt.run.workflow_id if attempt.run else None,
                workflow_path=attempt.run.path.partition("@")[0]
                if attempt.run and attempt.run.path
                else None,
                is_live=context.work is not None and time.time() - attempt.at < NEWS_SECONDS,
                is_unstable=matches_any(attempt.name, self._unstable),
            )
            if before:
                record = _merged(before, record)
            await context.query(jobs.save, record)
            return record

    async def read_green(self, job_id: int) -> GreenLog:
        async def fetch() -> tuple[str, dict[str, str]]:
            found = await self.fetcher.digest(job_id)
            return found.baseline.to_bytes().hex(), found.versions

        key = ("green log", job_id, self._digest)
        hashes, versions = await self._context.saved(key, tuple[str, dict[str, str]], fetch)
        return GreenLog(Baseline.from_bytes(bytes.fromhex(hashes)), versions)

    async def read_many(
        self, attempts: Sequence[Attempt], origin: Origin, limit: int, baseline_for: BaselineFor | None = None
    ) -> dict[str, JobRecord]:
        """What is stored, and at most `limit` more. The rest are missing from the result."""
        stored = await self._context.query(jobs.get, [attempt.key for attempt in attempts])
        due = [a for a in attempts if a.key not in stored or not self._is_current(stored[a.key])]

        async def read(attempt: Attempt) -> JobRecord | None:
            self.stopped_short |= not self._context.may_read_log()
            return None if self.stopped_short else await self.read(attempt, origin, baseline_for)

        fresh = await in_parallel([partial(read, attempt) for attempt in due[:limit]], self._at_once)
        for attempt in due:
            if attempt.key in stored and stored[attempt.key].rules_digest != self._digest:
                del stored[attempt.key]
        return stored | {record.key: record for record in fresh if record}

    async def read_cancelled(self, attempts: Sequence[Attempt], origin: Origin) -> dict[str, JobRecord]:
        """A time-out is a cancelled job too, so a few are read each time: those that ran longest."""
        ordered = sorted(attempts, key=lambda attempt: (-attempt.seconds, attempt.key))
        return await self.read_many(ordered, origin, CANCELLED_READ)

    async def learn_from_reruns(self, histories: Iterable[JobHistory], records: Records) -> None:
        """Notes whether the next attempt of each failed job passed. A new run may test another merge."""
        for history in histories:
            for failed, following in pairwise(decided_attempts(history, records)):
                record, passed = records.get(failed.key), following.conclusion == "success"
                if record and failed.is_red and failed.run is following.run and record.rerun_passed != passed:
                    await self._context.query(
                        jobs.note_rerun, failed.key, passed, following.own_runner, following.at
                    )

    async def count_runners(self, histories: Iterable[JobHistory]) -> None:
        by_run: dict[int, list[Attempt]] = {}
        for attempt in (attempt for history in histories for attempt in history.attempts):
            if attempt.run and attempt.run.ended:
                by_run.setdefault(attempt.run.id, []).append(attempt)
        for run_id, attempts in by_run.items():
            ran = Counter(a.runner for a in attempts if a.conclusion in (*FAILED, "success"))
            failed = Counter(a.runner for a in attempts if a.conclusion in FAILED)
            counts = {runner: (total, failed[runner]) for runner, total in ran.items() if runner}
            await self._context.query(jobs.count_runners, run_id, counts, max(a.at for a in attempts))

    def next_try(self, records: Iterable[JobRecord]) -> float | None:
        """Seconds until a missing log should be asked for again."""
        waits = [self._retry_at(record) - time.time() for record in records if record.gap in LOG_TRIES]
        return max(min(waits), self._context.settings.whyred_retry_seconds) if waits else None

    def _is_current(self, record: JobRecord) -> bool:
        if record.gap in (*LOG_TRIES, "forbidden") and time.time() >= self._retry_at(record):
            return False
        return record.rules_digest == self._digest

    def _retry_at(self, record: JobRecord) -> float:
        return record.read_at + self._context.settings.whyred_retry_seconds * 2.0 ** min(record.tries - 1, 7)


def did_fail(attempt: Attempt, records: Records) -> bool:
    """GitHub calls a job cancelled when it timed out or found no runner."""
    record = records.get(attempt.key) if attempt.conclusion == "cancelled" else None
    return attempt.conclusion in FAILED or (record is not None and record.diagnosis.outcome == "failed")


def failed_before(history: JobHistory, records: Records) -> list[Attempt]:
    return [attempt for attempt in history.earlier if did_fail(attempt, records)]


def decided_attempts(history: JobHistory, records: Records) -> list[Attempt]:
    """Those that passed or failed, oldest first."""
    return [a for a in history.attempts if a.conclusion == "success" or did_fail(a, records)]


def standing(job: JobHistory, records: Records) -> JobHistory:
    """An attempt that was cancelled does not undo the failure before it."""
    decided = decided_attempts(job, records)
    return JobHistory(decided[-1], tuple(decided[:-1])) if decided and decided[-1].is_red else job


async def in_parallel(calls: Sequence[Callable[[], Awaitable[T]]], at_once: int = LOGS_AT_ONCE) -> list[T]:
    """A few at a time. After an error none is started, those under way finish, and the error is raised."""
    slots = asyncio.Semaphore(at_once)
    results: dict[int, T] = {}
    errors: list[Exception] = []

    async def run(index: int) -> None:
        async with slots:
            try:
                if not errors:
                    results[index] = await calls[index]()
            except Exception as error:
                errors.append(error)

    await asyncio.gather(*map(run, range(len(calls))))
    if errors:
        raise errors[0]
    return [results[index] for index in range(len(calls))]


def _merged(before: JobRecord, record: JobRecord) -> JobRecord:
    if record.gap in ("not_yet", "missing", "expired") and not before.gap:
        # The log has gone since it was read. What the old rules made of it is better than nothing.
        return replace(before, rules_digest=record.rules_digest)
    tries = before.tries + 1 if before.gap else 1
    gap = record.gap
    explained = gap == "not_yet" and was_stopped(record.diagnosis)
    if gap in LOG_TRIES and tries >= (TRIES_WHEN_EXPLAINED if explained else LOG_TRIES[gap]):
        gap = "missing"
    return replace(
        record,
        tries=tries,
        gap=gap,
        verdict=before.verdict,
        rerun_passed=before.rerun_passed,
        issue=before.issue,
        is_live=before.is_live,
    )
