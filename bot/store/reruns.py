"""Re-runs that whyred asked for. Each is recorded first, so a crash cannot beat the budget."""

from sqlalchemy import Connection, func, select

from bot.store.database import put
from bot.store.tables import repositories, reruns
from bot.verdict.summary import Rerun


def of_commit(connection: Connection, repository_id: int, sha: str) -> list[Rerun]:
    found = select(reruns).where(reruns.c.repository_id == repository_id, reruns.c.sha == sha)
    return [
        Rerun(row.run_id, row.attempt, tuple(row.jobs), row.state, row.command, bool(row.by_author))
        for row in connection.execute(found.order_by(reruns.c.run_id, reruns.c.attempt))
    ]


def save(connection: Connection, repository_id: int, sha: str, rerun: Rerun, now: float) -> None:
    key = {"repository_id": repository_id, "run_id": rerun.run_id, "attempt": rerun.attempt}
    values = {"sha": sha, "jobs": rerun.jobs, "state": rerun.state, "command": rerun.command, "at": now}
    put(connection, reruns, key | values | {"by_author": rerun.by_author})


def save_within_budget(
    connection: Connection, repository_id: int, sha: str, rerun: Rerun, now: float, per_hour: int
) -> bool:
    # The lock makes the refreshes of different pull requests count in turn.
    repository = select(repositories.c.id).where(repositories.c.id == repository_id)
    connection.execute(repository.with_for_update(key_share=True))
    spent = select(func.count()).where(
        reruns.c.repository_id == repository_id,
        reruns.c.at > now - 3600,
        reruns.c.command.is_(None) | reruns.c.by_author,
        reruns.c.state.in_(("asked", "started")),
        ~((reruns.c.run_id == rerun.run_id) & (reruns.c.attempt == rerun.attempt)),
    )
    if connection.execute(spent).scalar_one() >= per_hour:
        return False
    save(connection, repository_id, sha, rerun, now)
    return True
