"""What an owner's other repositories have seen of a failure."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select

from bot.store.repositories import Repo
from bot.store.tables import jobs, repositories, sightings
from bot.verdict.model import Verdict

MAX_SIGHTINGS = 50


class OtherSighting(NamedTuple):
    witness: str  # the pull request's author, or the repository if it was on the default branch
    is_untouched: bool  # no change under test is known to edit the failure's file
    versions: dict[str, str]


def sightings_of(
    connection: Connection, repo: Repo, signature: str, author: str, start: float, end: float
) -> list[OtherSighting]:
    """Not a fork's, which can print anything, nor this author's, nor one that was put down to its change."""
    is_independent = (func.lower(jobs.c.author) != author.lower()) & (
        jobs.c.verdict != Verdict.NEEDS_FIX.value
    )
    found = (
        _seen(repo, [signature], start)
        .add_columns(jobs.c.author, jobs.c.versions, sightings.c.untouched)
        .where(sightings.c.at <= end, ~jobs.c.from_fork, jobs.c.pull.is_(None) | is_independent)
        .limit(MAX_SIGHTINGS)
    )
    return [
        OtherSighting(
            f"@{row.author.lower()}" if row.pull else str(row.repository_id),
            not row.pull or bool(row.untouched),
            row.versions or {},
        )
        for row in connection.execute(found)
    ]


def pulls_in_doubt(
    connection: Connection, repo: Repo, signatures: Iterable[str], start: float, limit: int
) -> set[tuple[int, int]]:
    """The repository and number of those that one more witness may clear."""
    found = _seen(repo, signatures, start).where(
        sightings.c.untouched, jobs.c.verdict == Verdict.NEEDS_LOOK.value
    )
    return {(row.repository_id, row.pull) for row in connection.execute(found.limit(limit)) if row.pull}


def _seen(repo: Repo, signatures: Iterable[str], start: float) -> Select[Any]:
    # A replay stores several owners under one installation, and a name can pass to another owner.
    others = select(repositories.c.id).where(
        repositories.c.installation == repo.installation,
        func.lower(repositories.c.full_name).startswith(f"{repo.owner.lower()}/", autoescape=True),
        repositories.c.id != repo.id,
    )
    its_job = (jobs.c.repository_id == sightings.c.repository_id) & (jobs.c.key == sightings.c.job_key)
    return (
        select(jobs.c.repository_id, jobs.c.pull)
        .select_from(sightings.join(jobs, its_job))
        .where(sightings.c.signature.in_(list(signatures)), sightings.c.at >= start)
        .where(sightings.c.repository_id.in_(others))
        .order_by(sightings.c.at.desc())
    )
