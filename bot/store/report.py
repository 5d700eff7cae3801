"""The history behind `whyred report`."""

from sqlalchemy import Connection, select

from bot.store import jobs
from bot.store.repositories import Repo
from bot.store.tables import repositories, runner_counts
from bot.triage.report import PastJob, Report, build_report, period_start


def known_repositories(connection: Connection) -> list[str]:
    return sorted(set(connection.scalars(select(repositories.c.full_name))), key=str.lower)


def report_on(connection: Connection, repo: Repo, now: float, days: int) -> Report:
    start = period_start(now, days)
    counted = select(runner_counts.c.counts).where(
        runner_counts.c.repository_id == repo.id, runner_counts.c.at >= start
    )
    runs = connection.scalars(counted).all()
    past = (
        PastJob(r.url, r.origin.sha, r.conclusion, r.at, r.seconds, r.diagnosis, r.verdict, r.rerun_passed)
        for r in jobs.since(connection, repo.id, start)
    )
    return build_report(repo.full_name, past, runs, now, days)
