"""Evidence about a failure from the rest of its repository."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, func, select

from bot.diagnosis.model import Failure
from bot.insights.branch import RedStreak, red_streaks
from bot.store import branch
from bot.store.branch import BranchFailure
from bot.store.jobs import Origin
from bot.store.tables import jobs, repositories, sightings
from bot.verdict.model import Evidence, Sighting, Verdict
from bot.verdict.rulings import FLAKY_DAYS, FLAKY_STREAKS, WIDESPREAD_HOURS, one_per_author

# More would not change a verdict, and a refresh must not slow down as history grows.
MAX_SIGHTINGS = 200

_DEFAULT_BRANCH = (
    select(repositories.c.default_branch)
    .where(repositories.c.id == bindparam("repository"))
    .scalar_subquery()
)
_ITS_JOB = (jobs.c.repository_id == sightings.c.repository_id) & (jobs.c.key == sightings.c.job_key)
_ELSEWHERE = (
    select(jobs.c.sha, jobs.c.author, jobs.c.pull, jobs.c.from_fork, jobs.c.url, jobs.c.at, jobs.c.verdict)
    .select_from(sightings)
    .join(jobs, _ITS_JOB)
    .where(
        sightings.c.repository_id == bindparam("repository"),
        sightings.c.fingerprint == bindparam("fingerprint"),
        sightings.c.at >= bindparam("start"),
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
_LAST_RECOVERY = _ELSEWHERE.where(sightings.c.recovered, ~jobs.c.from_fork, _NOT_FROM_BASE).limit(1)
_RECOVERIES = _INDEPENDENT.where(sightings.c.recovered)
_BYSTANDERS = _INDEPENDENT.where(sightings.c.untouched, jobs.c.verdict != Verdict.BROKEN_ON_BASE.value)
_NEARBY = _INDEPENDENT.where(sightings.c.failed_job, sightings.c.at <= bindparam("end"))


def evidence(
    connection: Connection, repository_id: int, origin: Origin, failures: Iterable[Failure], at: float
) -> dict[str, Evidence]:
    found = {}
    for fingerprint in {failure.fingerprint for failure in failures if failure.fingerprint}:
        asked = {
            "repository": repository_id,
            "fingerprint": fingerprint,
            "sha": origin.sha,
            "base": origin.base,
            "pull": origin.pull or -1,
            "author": origin.author.lower(),
        }
        start = at - FLAKY_DAYS * 86400
        once_per_commit = {
            row.sha: Sighting(*row) for row in connection.execute(_RECOVERIES, asked | {"start": start})
        }
        bystanders = [Sighting(*row) for row in connection.execute(_BYSTANDERS, asked | {"start": start})]
        window = {"start": at - WIDESPREAD_HOURS * 3600, "end": at + WIDESPREAD_HOURS * 3600}
        on_default = branch.failures_with(connection, repository_id, fingerprint, start)
        last = connection.execute(_LAST_RECOVERY, asked | {"start": start}).first() if on_default else None
        can_matter = last or len(on_default) >= FLAKY_STREAKS  # a timeline is slow to read
        streaks = _streaks(connection, repository_id, on_default, start) if can_matter else []
        is_after_streak = last and any(streak.ended_before(last.at) for streak in streaks)
        found[fingerprint] = Evidence(
            recoveries=tuple(once_per_commit.values()),
            nearby=tuple(Sighting(*row) for row in connection.execute(_NEARBY, asked | window)),
            bystanders=tuple(one_per_author(bystanders)),
            streaks=tuple(Sighting(s.first.sha, "", None, False, s.first.url, s.first.at) for s in streaks),
            recovery_after_streak=Sighting(*last) if last and is_after_streak else None,
            broke_default_at=max((failed.at for failed in on_default), default=None),
        )
    return found


def _streaks(
    connection: Connection, repository_id: int, failed: list[BranchFailure], start: float
) -> list[RedStreak]:
    """Of the job that has had the most, newest first."""
    keys = {one.key for one in failed}
    jobs = [job for job, _ in Counter(one.job for one in failed).most_common(3)]
    streaks = [red_streaks(branch.timeline(connection, repository_id, job, start), keys) for job in jobs]
    return max(streaks, key=len, default=[])[::-1]


def flaky_fingerprints(connection: Connection, repository_id: int, start: float, at_least: int) -> list[str]:
    """Those that were seen on so many commits, the commonest first. Only they can be recurring flakes."""
    commits = func.count(jobs.c.sha.distinct())
    seen = select(sightings.c.fingerprint).select_from(sightings.join(jobs, _ITS_JOB))
    seen = seen.where(sightings.c.repository_id == repository_id, sightings.c.at >= start)
    common = seen.group_by(sightings.c.fingerprint).having(commits >= at_least)
    return list(
        connection.scalars(common.order_by(commits.desc(), sightings.c.fingerprint).limit(MAX_SIGHTINGS))
    )


def last_job_with(connection: Connection, repository_id: int, fingerprint: str) -> str | None:
    seen = select(sightings.c.job_key).filter_by(repository_id=repository_id, fingerprint=fingerprint)
    key: str | None = connection.scalar(seen.order_by(sightings.c.at.desc()).limit(1))
    return key
