"""What the rest of a repository has seen of a failure."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Select, bindparam, func, select

from bot.diagnosis.model import Failure, StepError
from bot.insights.branch import RedStreak, red_streaks
from bot.store import branch
from bot.store.branch import BranchFailure
from bot.store.jobs import Origin
from bot.store.tables import jobs, repositories, sightings
from bot.verdict.facts import History, Sighting
from bot.verdict.model import Verdict
from bot.verdict.witnesses import FLAKY_DAYS, FLAKY_STREAKS, WIDESPREAD_HOURS, one_per_author

# More would not change a verdict, and a refresh must not slow down as history grows.
MAX_SIGHTINGS = 200
STEPS_COMPARED = 3

_STEP_ERRORS = TypeAdapter(tuple[StepError, ...])
_DEFAULT_BRANCH = (
    select(repositories.c.default_branch)
    .where(repositories.c.id == bindparam("repository"))
    .scalar_subquery()
)
_ITS_JOB = (jobs.c.repository_id == sightings.c.repository_id) & (jobs.c.key == sightings.c.job_key)
_ELSEWHERE = (
    select(
        *(
            jobs.c[name]
            for name in (
                "sha",
                "author",
                "pull",
                "from_fork",
                "url",
                "at",
                "verdict",
                "runner",
                "rerun_runner",
            )
        )
    )
    .select_from(sightings)
    .join(jobs, _ITS_JOB)
    .where(
        sightings.c.repository_id == bindparam("repository"),
        sightings.c.fingerprint.in_(bindparam("fingerprints", expanding=True)),
        sightings.c.at.between(bindparam("start"), bindparam("end")),
        jobs.c.sha != bindparam("sha"),
        func.coalesce(jobs.c.pull, 0) != bindparam("pull"),
        # A pull request stacked on this one, or queued behind it, holds its change and is no witness.
        (jobs.c.base == bindparam("base")) | (jobs.c.base == _DEFAULT_BRANCH),
    )
    .order_by(sightings.c.at.desc())
    .limit(MAX_SIGHTINGS)
)
_INDEPENDENT = _ELSEWHERE.where(func.lower(jobs.c.author) != bindparam("author"))
_NOT_FROM_BASE = jobs.c.verdict.is_distinct_from(Verdict.BROKEN_ON_BASE.value)
_RECOVERED = sightings.c.recovered & (
    func.coalesce(sightings.c.recovered_at, sightings.c.at) <= bindparam("end")
)
_LAST_RECOVERY = _ELSEWHERE.where(_RECOVERED, ~jobs.c.from_fork, _NOT_FROM_BASE).limit(1)
_RECOVERIES = _INDEPENDENT.where(_RECOVERED)
_UNRELATED = _INDEPENDENT.where(sightings.c.untouched, jobs.c.verdict != Verdict.BROKEN_ON_BASE.value)
_NEARBY = _INDEPENDENT.where(sightings.c.failed_job)
# A fork can print whatever it likes, so its step vouches for no error.
_STEPS = (
    _ELSEWHERE.with_only_columns(jobs.c.diagnosis["step_errors"])
    .where(sightings.c.failed_job, ~jobs.c.from_fork)
    .limit(STEPS_COMPARED)
)


def of_failures(
    connection: Connection,
    repository_id: int,
    origin: Origin,
    failures: Iterable[Failure],
    at: float,
    as_of: float = math.inf,
) -> dict[str, History]:
    """By fingerprint, for failures that happened `at` a time, from what was known `as_of` another."""
    return {
        failure.fingerprint: _history(connection, repository_id, origin, failure, at, as_of)
        for failure in failures
        if failure.fingerprint
    }


def _history(
    connection: Connection, repository_id: int, origin: Origin, failure: Failure, at: float, as_of: float
) -> History:
    start = at - FLAKY_DAYS * 86400
    asked = {
        "repository": repository_id,
        "fingerprints": failure.fingerprints,
        "sha": origin.sha,
        "base": origin.base,
        "pull": origin.pull or -1,
        "author": origin.author.lower(),
        "start": start,
        "end": as_of,
    }

    def seen(query: Select[Any], **window: float) -> list[Sighting]:
        return [Sighting(**row._mapping) for row in connection.execute(query, asked | window)]

    if not (steps := list(connection.scalars(_STEPS, asked))) and not seen(_ELSEWHERE.limit(1)):
        return History()
    on_default = [
        failed
        for fingerprint in failure.fingerprints
        for failed in branch.failures_with(connection, repository_id, fingerprint, start)
        if failed.at <= as_of
    ]
    last = next(iter(seen(_LAST_RECOVERY)), None) if on_default else None
    can_matter = last or len(on_default) >= FLAKY_STREAKS  # a timeline is slow to read
    streaks = _streaks(connection, repository_id, on_default, start) if can_matter else []
    hours = WIDESPREAD_HOURS * 3600
    return History(
        recoveries=tuple({one.sha: one for one in seen(_RECOVERIES)}.values()),
        nearby=tuple(seen(_NEARBY, start=at - hours, end=min(at + hours, as_of))),
        unrelated=tuple(one_per_author(seen(_UNRELATED))),
        streaks=tuple(
            Sighting(s.first.sha, "", None, False, s.first.url, s.first.at, after=s.after) for s in streaks
        ),
        recovery_after_streak=last
        if last and any(streak.ended_before(last.at) for streak in streaks)
        else None,
        broke_default_at=max((failed.at for failed in on_default), default=None),
        steps=tuple(_STEP_ERRORS.validate_python(errors) for errors in steps if errors is not None),
    )


def _streaks(
    connection: Connection, repository_id: int, failed: list[BranchFailure], start: float
) -> list[RedStreak]:
    """Of the job that has had the most, newest first."""
    keys = {one.key for one in failed}
    jobs = [job for job, _ in Counter(one.job for one in failed).most_common(3)]
    streaks = [red_streaks(branch.timeline(connection, repository_id, job, start), keys) for job in jobs]
    return max(streaks, key=len, default=[])[::-1]
