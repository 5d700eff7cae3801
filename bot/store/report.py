"""The history behind `whyred report`."""

from sqlalchemy import Connection, select

from bot.insights.report import JobRate, Past, PastJob, Report, build_report, period_start
from bot.store import branch, jobs, marks
from bot.store.repositories import Repo
from bot.store.tables import repositories


def known_repositories(connection: Connection) -> list[str]:
    return sorted(set(connection.scalars(select(repositories.c.full_name))), key=str.lower)


def report_on(connection: Connection, repo: Repo, now: float, days: int) -> Report:
    start = period_start(now, days)
    runs = branch.runs_since(connection, repo.id, start)
    workflows = {run.workflow_id: run.workflow for run in runs}
    rates = []
    for job in branch.failing_jobs(connection, repo.id, start):
        if results := branch.timeline(connection, repo.id, job, start):
            failed = sum(bool(result.failed_keys) for result in results)
            rates.append(JobRate(workflows[job.workflow_id], job.name, len(results), failed))
    counts = jobs.runner_counts_since(connection, repo.id, start)
    past = (
        PastJob(
            r.url,
            r.origin.sha,
            r.conclusion,
            r.at,
            r.seconds,
            r.diagnosis,
            r.verdict,
            r.rerun_passed,
            r.issue,
        )
        for r in jobs.since(connection, repo.id, start)
    )
    corrections = marks.corrections_since(connection, repo.id, start)
    return build_report(repo.full_name, Past(past, counts, runs, rates, corrections), now, days)
