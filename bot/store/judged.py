"""The verdicts of one job or one pull request, with what happened next, for the pages."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from bot.insights.outcomes import JudgedJob, Outcome
from bot.store.tables import disputes, outcomes
from bot.verdict.model import Verdict


class Said(NamedTuple):
    """Someone's `@bot wrong`."""

    login: str
    why: str
    url: str


def of_pull(connection: Connection, repository_id: int, pull: int, most: int) -> dict[str, JudgedJob]:
    """By the attempt's key, newest first."""
    its = select(outcomes).filter_by(repository_id=repository_id, pull=pull)
    at = outcomes.c.at + 0  # or SQLite would go through all of the repository's, by their time
    rows = connection.execute(its.order_by(at.desc(), outcomes.c.name).limit(most))
    return {row.key: _judged(row) for row in rows}


def of_job(connection: Connection, repository_id: int, pull: int, key: str) -> JudgedJob | None:
    its = select(outcomes).filter_by(repository_id=repository_id, pull=pull, key=key)
    return next(map(_judged, connection.execute(its).all()), None)


def disputes_of(connection: Connection, repository_id: int, key: str) -> list[Said]:
    its = select(*(disputes.c[name] for name in Said._fields)).filter_by(repository_id=repository_id, key=key)
    return list(map(Said._make, connection.execute(its.order_by(disputes.c.at))))


def _judged(row: Row[Any]) -> JudgedJob:
    return JudgedJob(
        *(row.pull, row.sha, row.name, row.url, row.at),
        *(Verdict(row.verdict), row.confidence, row.rule, row.title),
        outcome=Outcome(row.outcome or Outcome.UNKNOWN),
        outcome_url=row.outcome_url,
        correction=row.correction,
    )
