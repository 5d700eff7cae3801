"""The breakages and flakes that tracking issues are about, from the stored history."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from sqlalchemy import Connection

from bot.diagnosis.model import Failure
from bot.insights.branch import BranchJob, Result
from bot.insights.tracking import FLAKY_COMMITS, Breakage, Flake
from bot.store import branch, history, jobs
from bot.store.jobs import JobRecord, Origin
from bot.verdict.facts import History
from bot.verdict.shards import without_shard
from bot.verdict.witnesses import FLAKY_DAYS, FLAKY_STREAKS, has_flaked, not_only_forks

LOOK_BACK_DAYS = 60
RUNS_COMPARED = 50


def breakages(
    connection: Connection,
    repository_id: int,
    default_branch: str,
    tracked: Collection[tuple[str, str]],
    now: float,
) -> Iterator[Breakage]:
    """Each job's latest, and its earlier ones that are `tracked`, by their id and fingerprint."""
    start = now - LOOK_BACK_DAYS * 86400
    workflows = {run.workflow_id: run.workflow for run in branch.runs_since(connection, repository_id, start)}

    def ending_at(
        place: int, job: BranchJob, newest_first: list[Result], wanted: set[str]
    ) -> Breakage | None:
        failed = list(takewhile(lambda result: result.failed_keys, newest_first[place:]))
        # The oldest matter as much as the newest: they say when it began.
        keys = [
            key
            for result in (*failed[:RUNS_COMPARED], *failed[-RUNS_COMPARED:])
            for key in result.failed_keys
        ]
        records = jobs.get(connection, repository_id, keys)
        read = [records[key] for key in keys if key in records]
        if not read or read[0].diagnosis.gate:
            return None
        failures = [f for r in read if r.key in failed[0].failed_keys for f in r.diagnosis.failures]
        candidates = [f for f in failures if not set(f.fingerprints).isdisjoint(wanted)] or read[
            0
        ].diagnosis.failures
        failure, with_it = _lasting_failure(candidates, failed, records)
        past = _history_of(connection, repository_id, default_branch, failure, now)
        return Breakage(
            id=_id_of(job),
            job=job.name,
            workflow=workflows[job.workflow_id],
            failure=failure,
            failed=tuple(reversed(with_it)),
            last_good=next(iter(newest_first[place + len(failed) :]), None),
            passes_since=sum(
                not (result.failed_keys or result.is_assumed) for result in newest_first[:place]
            ),
            failed_again=jobs.failed_on_rerun(connection, repository_id, read[0]),
            may_be_flaky=failure is not None and (failure.blame == "infra" or has_flaked(past)),
        )

    for job in branch.failing_jobs(connection, repository_id, start):
        newest_first = branch.timeline(connection, repository_id, job, start)[::-1]
        red = [(place, result) for place, result in enumerate(newest_first) if result.failed_keys]
        its = {fingerprint for member, fingerprint in tracked if member == _id_of(job)}
        if not red or (latest := ending_at(red[0][0], job, newest_first, its)) is None:
            continue
        others = its - {latest.failure_id, *(latest.failure.fingerprints if latest.failure else ())}
        yield replace(latest, follows_another=bool(its) and others == its)
        for fingerprint in sorted(others):
            keys = {one.key for one in branch.failures_with(connection, repository_id, fingerprint, start)}
            last = next((place for place, result in red if not keys.isdisjoint(result.failed_keys)), None)
            if last is not None and (earlier := ending_at(last, job, newest_first, {fingerprint})):
                yield replace(earlier, is_replaced=last != red[0][0])


def _id_of(job: BranchJob) -> str:
    return hashlib.sha256(ascii(tuple(job)).encode()).hexdigest()[:16]


def flakes(
    connection: Connection, repository_id: int, default_branch: str, tracked: Collection[str], now: float
) -> Iterator[Flake]:
    common = history.flaky_fingerprints(connection, repository_id, now - FLAKY_DAYS * 86400, FLAKY_COMMITS)
    start = now - LOOK_BACK_DAYS * 86400
    results_of = cache(lambda name: _results_of(connection, repository_id, name, start))
    for fingerprint in dict.fromkeys([*tracked, *common]):
        key = history.last_job_with(connection, repository_id, fingerprint) or ""
        if (record := jobs.get(connection, repository_id, [key]).get(key)) is None:
            continue
        failures = (*record.diagnosis.failures, *record.diagnosis.recovered)
        failure = next(failure for failure in failures if failure.fingerprint == fingerprint)
        past = _history_of(connection, repository_id, default_branch, failure, now)
        seen = past.recoveries if not_only_forks(past.recoveries) else ()
        seen = max(seen, past.streaks if len(past.streaks) >= FLAKY_STREAKS else (), key=len)
        if failure.blame == "infra":
            continue
        name = without_shard(record.name)
        results = results_of(name)
        keys = {one.key for one in branch.failures_with(connection, repository_id, fingerprint, start)}
        shas = {sighting.sha for sighting in seen}
        yield Flake(
            id=fingerprint,
            failure=failure,
            job=name,
            sightings=seen,
            last_at=record.at,
            runs=len(results),
            failed_runs=sum(
                result.sha in shas or not keys.isdisjoint(result.failed_keys) for result in results
            ),
            passes_since=sum(result.at > record.at and not result.failed_keys for result in results),
        )


def _lasting_failure(
    failures: Sequence[Failure], failed: list[Result], records: dict[str, JobRecord]
) -> tuple[Failure | None, list[Result]]:
    """The failure that has lasted longest, and the runs that had it. A run that was not read may have."""

    def runs_with(failure: Failure) -> list[Result]:
        def has_it(result: Result) -> bool:
            read = [records[key] for key in result.failed_keys if key in records]
            return not read or any(
                f.fingerprint == failure.fingerprint or f.is_same_as(failure)
                for r in read
                for f in r.diagnosis.failures
            )

        return list(takewhile(has_it, failed))

    failure = max(failures, key=lambda failure: len(runs_with(failure)), default=None)
    return failure, runs_with(failure) or failed[:1] if failure else failed


def _results_of(connection: Connection, repository_id: int, name: str, start: float) -> list[Result]:
    workflows = branch.workflows_with(connection, repository_id, name)
    return [
        r
        for each in workflows
        for r in branch.timeline(connection, repository_id, BranchJob(each, name), start)
    ]


def _history_of(
    connection: Connection, repository_id: int, default_branch: str, failure: Failure | None, now: float
) -> History:
    nobody = Origin("", None, "(nobody)", False, default_branch)
    found = history.of_failures(connection, repository_id, nobody, [failure] if failure else [], now)
    return next(iter(found.values()), History())
