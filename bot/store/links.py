"""Which commits, runs and base jobs concern which pull request: how an event finds whom to tell."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, select

from bot.store.database import find, put
from bot.store.tables import announced_runs, base_waits, commits, pulls, red_runs, repositories

NO_PULL = 0


@dataclass(frozen=True, slots=True)
class Interest:
    """Who cares that something started or passed."""

    scan_passing: bool
    failed_jobs: dict[int, list[str]]  # for each red pull request that holds the commit
    waiting_for_base: list[int]

    def pulls_where_failed(self, job: str) -> list[int]:
        return [number for number, names in self.failed_jobs.items() if job in names]


def interest_in(
    connection: Connection, repository_id: int, sha: str, branch: str | None = None, job: str | None = None
) -> Interest:
    rows = connection.execute(
        _INTEREST, {"repository": repository_id, "sha": sha, "branch": branch, "job": job}
    ).all()
    return Interest(
        any(row.scan_passing for row in rows),
        {row.number: row.failed_jobs for row in rows if row.red},
        sorted({row.waiting for row in rows if row.waiting}),
    )


def red_pulls_from(connection: Connection, repository_id: int, head_label: str) -> list[int]:
    """Finds a pull request even when we missed the push of its newest commit."""
    red = find(connection, pulls.c.number, repository_id=repository_id, head_label=head_label, red=True)
    return list(red.scalars())


def link_commit(
    connection: Connection,
    repository_id: int,
    sha: str,
    number: int,
    at: float,
    *,
    in_merge_queue: bool = False,
    branch: str | None = None,
) -> None:
    key = {"repository_id": repository_id, "sha": sha, "pull": number}
    put(
        connection,
        commits,
        key | ({"branch": branch} if branch else {}),
        at=at,
        in_merge_queue=in_merge_queue,
    )


def mark_red(connection: Connection, repository_id: int, sha: str, now: float) -> None:
    link_commit(connection, repository_id, sha, NO_PULL, now)


def has_been_red(connection: Connection, repository_id: int, sha: str) -> bool:
    marked = select(commits.c.pull).filter_by(repository_id=repository_id, sha=sha, pull=NO_PULL)
    return bool(connection.execute(marked).first() or interest_in(connection, repository_id, sha).failed_jobs)


def pulls_at(connection: Connection, repository_id: int, sha: str, branch: str | None = None) -> list[int]:
    """Those whose head has been this commit. With `branch`, only those that are known to come from it."""
    linked = find(connection, commits, repository_id=repository_id, sha=sha)
    return [row.pull for row in linked if row.pull != NO_PULL and (not branch or row.branch == branch)]


def announce_run(connection: Connection, repository_id: int, sha: str, run_id: int, at: float) -> None:
    if at > runs_announced(connection, repository_id, sha).get(run_id, 0):
        put(
            connection,
            announced_runs,
            {"repository_id": repository_id, "sha": sha, "run_id": run_id, "at": at},
        )


def runs_announced(connection: Connection, repository_id: int, sha: str) -> dict[int, float]:
    found = find(connection, announced_runs, repository_id=repository_id, sha=sha)
    return {row.run_id: row.at for row in found}


def newest_queue_commit(connection: Connection, repository_id: int, number: int) -> str | None:
    queued = select(commits.c.sha).filter_by(repository_id=repository_id, pull=number, in_merge_queue=True)
    sha: str | None = connection.scalar(queued.order_by(commits.c.at.desc()).limit(1))
    return sha


def link_red_run(
    connection: Connection,
    repository_id: int,
    run_id: int,
    number: int,
    target_workflow: int | None,
    now: float,
) -> None:
    key = {"repository_id": repository_id, "run_id": run_id, "pull": number}
    put(connection, red_runs, key, target_workflow=target_workflow, at=now)


def pulls_of_red_run(connection: Connection, repository_id: int, run_id: int) -> list[int]:
    return list(
        connection.scalars(select(red_runs.c.pull).filter_by(repository_id=repository_id, run_id=run_id))
    )


def red_runs_of(connection: Connection, repository_id: int, number: int) -> dict[int, int | None]:
    """Each run, with its workflow if the event was `pull_request_target`."""
    found = find(connection, red_runs, repository_id=repository_id, pull=number)
    return {row.run_id: row.target_workflow for row in found}


def wait_for_base(
    connection: Connection, repository_id: int, number: int, branch: str, jobs: Iterable[str], now: float
) -> None:
    ours = {"repository_id": repository_id, "pull": number}
    connection.execute(delete(base_waits).filter_by(**ours))
    for job in sorted(jobs):
        put(connection, base_waits, ours | {"job": job, "branch": branch, "at": now})


def waiting_for(connection: Connection, repository_id: int, job: str) -> list[int]:
    return list(connection.scalars(select(base_waits.c.pull).filter_by(repository_id=repository_id, job=job)))


def linked_at(connection: Connection, repository_id: int, sha: str, number: int) -> float | None:
    at: float | None = connection.scalar(
        select(commits.c.at).filter_by(repository_id=repository_id, sha=sha, pull=number)
    )
    return at


# One query, built once, because every green job asks it.
_INTEREST = (
    select(
        repositories.c.scan_passing,
        pulls.c.number,
        pulls.c.red,
        pulls.c.failed_jobs,
        base_waits.c.pull.label("waiting"),
    )
    .select_from(repositories)
    .outerjoin(commits, (commits.c.repository_id == repositories.c.id) & (commits.c.sha == bindparam("sha")))
    .outerjoin(pulls, (pulls.c.repository_id == commits.c.repository_id) & (pulls.c.number == commits.c.pull))
    .outerjoin(
        base_waits,
        (base_waits.c.repository_id == repositories.c.id)
        & (base_waits.c.branch == bindparam("branch"))
        & (base_waits.c.job == bindparam("job")),
    )
    .where(repositories.c.id == bindparam("repository"))
)
