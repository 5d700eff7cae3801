"""A repository's incidents as its tracking issues tell of them: job by job, and flake by flake."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from sqlalchemy import Connection, select

from bot.diagnosis.model import Failure
from bot.insights.branch import BranchJob, Result
from bot.insights.causes import CAME_AND_WENT, Occurrence, grouped
from bot.insights.incidents import DAY, Incident, IncidentKind
from bot.insights.tracking import FLAKY_COMMITS, Breakage, Flake
from bot.store import branch, failures, incidents, jobs, tables
from bot.verdict.facts import Sighting
from bot.verdict.witnesses import FLAKY_DAYS

LOOK_BACK_DAYS = 60

_ROWS = tables.failures.c


def breakages(
    connection: Connection, repository_id: int, tracked: Collection[tuple[str, str]], now: float
) -> list[Breakage]:
    """Of incidents that have not settled, and those that are `tracked`, by their job's id and fingerprint."""
    start = now - LOOK_BACK_DAYS * DAY
    known = {one.id: one for one in incidents.since(connection, [repository_id], start, now)}
    on_branch = (_ROWS.repository_id == repository_id, _ROWS.at >= start, _ROWS.branch_run.is_not(None))
    rows = failures.occurrences(connection, *on_branch, _ROWS.incident.is_not(None))
    found: dict[tuple[str, str], Breakage] = {}
    for job, of_job in grouped(sorted(rows, key=lambda row: row.order), lambda row: row.job).items():
        wanted = {fingerprint for id, fingerprint in tracked if id == _id_of(job)}
        for id, its in grouped(of_job, lambda row: row.incident or "").items():
            if (incident := known.get(id)) is None:
                continue
            is_tracked = any(row.fingerprint in wanted for row in its)
            is_current = not incident.is_settled and incident.kind is not IncidentKind.FLAKE
            is_wanted = is_tracked or is_current or (wanted and its[-1].branch_run == of_job[-1].branch_run)
            if is_wanted and (one := _breakage(connection, incident, its, wanted, start)):
                one = replace(one, follows_another=bool(wanted) and not is_tracked)
                key = one.id, one.failure_id
                found[key] = max(one, found.get(key, one), key=lambda breakage: breakage.last_at)
    return list(found.values())


def flakes(
    connection: Connection, repository_id: int, tracked: Collection[str], now: float
) -> Iterator[Flake]:
    """The flakes that recur, and those that are `tracked`, by their fingerprint."""
    start, ours = now - LOOK_BACK_DAYS * DAY, _ROWS.repository_id == repository_id
    with_an_issue = select(_ROWS.incident).where(ours, _ROWS.fingerprint.in_(tracked)).distinct()
    ids = set(connection.scalars(with_an_issue)) if tracked else set()
    for incident in sorted(incidents.since(connection, [repository_id], 0, now), key=lambda one: -one.jobs):
        may_recur = incident.is_open and incident.jobs >= FLAKY_COMMITS
        if incident.kind is IncidentKind.FLAKE and (may_recur or incident.id in ids):
            rows = failures.occurrences(connection, _ROWS.incident == incident.id, ours)
            if (failure := _failure(connection, rows, tracked)) and failure.fingerprint:
                yield _flake(connection, incident, rows, failure, start, now)


def _breakage(
    connection: Connection, incident: Incident, rows: Sequence[Occurrence], wanted: set[str], start: float
) -> Breakage | None:
    """The job's last stretch of the incident."""
    last, runs = rows[-1], {row.branch_run for row in rows}
    newest_first = branch.timeline(connection, last.repository_id, last.job, start)[::-1]
    since = list(takewhile(lambda result: result.run_id not in runs, newest_first))
    red = list(takewhile(lambda result: result.failed_keys, newest_first[len(since) :]))
    record = jobs.get(connection, last.repository_id, [last.job_key]).get(last.job_key)
    if not (red and record):
        return None
    failure = _failure(connection, rows, wanted)
    (run, *_) = branch.runs_since(connection, last.repository_id, start, workflow_id=last.workflow_id)[::-1]
    is_by_chance = incident.kind not in (IncidentKind.BROKEN_BRANCH, IncidentKind.DEPENDENCY)
    return Breakage(
        id=_id_of(last.job),
        incident=incident,
        job=last.job.name,
        workflow=run.workflow,
        failure=failure,
        failed=tuple(result for result in reversed(red) if result.run_id in runs),
        last_good=next(iter(newest_first[len(since) + len(red) :]), None),
        passes_since=sum(not (result.failed_keys or result.is_assumed) for result in _until_red(since)),
        failed_again=jobs.failed_on_rerun(connection, last.repository_id, record),
        may_be_flaky=is_by_chance or last.blame == "infra",
        is_replaced=any(result.failed_keys for result in since),
    )


def _flake(
    connection: Connection,
    incident: Incident,
    rows: Sequence[Occurrence],
    failure: Failure,
    start: float,
    now: float,
) -> Flake:
    last = rows[-1]
    shown = (row for row in rows if row.recovered or row.broke_on == CAME_AND_WENT)
    seen = list({row.sha: row for row in shown if row.at >= now - FLAKY_DAYS * DAY}.values())
    results = [
        result
        for workflow in branch.workflows_with(connection, last.repository_id, last.job.name)
        for result in branch.timeline(
            connection, last.repository_id, BranchJob(workflow, last.job.name), start
        )
    ]
    shas = {row.sha for row in rows if row.pull is None}
    return Flake(
        id=failure.fingerprint or "",
        incident=incident,
        failure=failure,
        job=last.job.name,
        sightings=tuple(Sighting(r.sha, "", r.pull, r.from_fork, r.url, r.at) for r in reversed(seen)),
        runs=len(results),
        failed_runs=sum(result.sha in shas for result in results),
    )


def _failure(connection: Connection, rows: Sequence[Occurrence], wanted: Collection[str]) -> Failure | None:
    """The one that an issue is known by, or else the commonest, as it was last printed."""
    counts = Counter(row.fingerprint for row in rows if row.fingerprint)
    fingerprint = max(counts, key=lambda one: (one in wanted, counts[one]), default=None)
    row = max(
        (row for row in rows if row.fingerprint == fingerprint), key=lambda row: (not row.from_fork, row.at)
    )
    record = jobs.get(connection, row.repository_id, [row.job_key]).get(row.job_key)
    printed = (*record.diagnosis.failures, *record.diagnosis.recovered) if record else ()
    return next((failure for failure in printed if failure.fingerprint == fingerprint), None)


def _until_red(newest_first: Sequence[Result]) -> Iterator[Result]:
    return takewhile(lambda result: not result.failed_keys, newest_first)


def _id_of(job: BranchJob) -> str:
    return hashlib.sha256(ascii(tuple(job)).encode()).hexdigest()[:16]
