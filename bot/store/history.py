"""Evidence about a failure from the rest of its repository."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, func, select

from bot.diagnosis.model import Failure
from bot.store.jobs import Origin
from bot.store.tables import jobs, repositories, sightings
from bot.triage.model import Evidence, Sighting
from bot.triage.verdicts import FLAKY_DAYS, WIDESPREAD_HOURS

# More would not change a verdict, and a refresh must not slow down as history grows.
MAX_SIGHTINGS = 200

_DEFAULT_BRANCH = (
    select(repositories.c.default_branch)
    .where(repositories.c.id == bindparam("repository"))
    .scalar_subquery()
)
_INDEPENDENT = (
    select(jobs.c.sha, jobs.c.author, jobs.c.pull, jobs.c.from_fork, jobs.c.url, jobs.c.at, jobs.c.verdict)
    .select_from(sightings)
    .join(jobs, (jobs.c.repository_id == sightings.c.repository_id) & (jobs.c.key == sightings.c.job_key))
    .where(
        sightings.c.repository_id == bindparam("repository"),
        sightings.c.fingerprint == bindparam("fingerprint"),
        sightings.c.at >= bindparam("start"),
        jobs.c.sha != bindparam("sha"),
        func.coalesce(jobs.c.pull, 0) != bindparam("pull"),
        func.lower(jobs.c.author) != bindparam("author"),
        # A pull request stacked on this one, or queued behind it, holds its change and is no witness.
        (jobs.c.base == bindparam("base")) | (jobs.c.base == _DEFAULT_BRANCH),
    )
    .order_by(sightings.c.at.desc())
    .limit(MAX_SIGHTINGS)
)
_RECOVERIES = _INDEPENDENT.where(sightings.c.recovered)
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
        recoveries = connection.execute(_RECOVERIES, asked | {"start": at - FLAKY_DAYS * 86400})
        once_per_commit = {row.sha: Sighting(*row) for row in recoveries}
        window = {"start": at - WIDESPREAD_HOURS * 3600, "end": at + WIDESPREAD_HOURS * 3600}
        nearby = tuple(Sighting(*row) for row in connection.execute(_NEARBY, asked | window))
        found[fingerprint] = Evidence(tuple(once_per_commit.values()), nearby)
    return found
