"""The history behind `whyred report`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from bot.insights.report import JobRate, Past, PastJob, Report, build_report, period_start
from bot.store import branch, jobs, marks, outcomes
from bot.store.repositories import Repo
from bot.store.tables import repositories


def known_repositories(connection: Connection) -> list[str]:
    return sorted(set(connection.scalars(select(repositories.c.full_name))), key=str.lower)


def report_on(connection: Connection, repo: Repo, now: float, days: int) -> Report:
    return build_report(repo.full_name, _past(connection, repo, period_start(now, days), ""), now, days)


def report_on_all(connection: Connection, owner: str, repos: Sequence[Repo], now: float, days: int) -> Report:
    each = {
        repo.full_name: _past(connection, repo, period_start(now, days), repo.full_name) for repo in repos
    }
    past = Past(
        jobs=(job for one in each.values() for job in one.jobs),
        runner_counts=[counts for one in each.values() for counts in one.runner_counts],
        job_rates=[
            replace(rate, workflow=f"{name}: {rate.workflow}")
            for name, one in each.items()
            for rate in one.job_rates
        ],
        corrections=sum((Counter(one.corrections) for one in each.values()), Counter()),
        judged=[job for one in each.values() for job in one.judged],
        disputes=[dispute for one in each.values() for dispute in one.disputes],
        branches={name: one.branch_runs for name, one in each.items()},
    )
    return build_report(owner, past, now, days)


def _past(connection: Connection, repo: Repo, start: float, label: str) -> Past:
    runs = branch.runs_since(connection, repo.id, 0)  # the branch may have turned red before the period
    workflows = {run.workflow_id: run.workflow for run in runs}
    rates = []
    for job in branch.failing_jobs(connection, repo.id, start):
        if results := branch.timeline(connection, repo.id, job, start):
            failed = sum(bool(result.failed_keys) for result in results)
            rates.append(JobRate(workflows[job.workflow_id], job.name, len(results), failed))
    judged = outcomes.since(connection, repo.id, start, label)
    past = (
        PastJob(
            *(r.url, r.origin.sha, r.conclusion, r.at, r.seconds, r.diagnosis),
            *(r.verdict, r.rerun_passed, r.issue, judged.get(r.key), label),
        )
        for r in jobs.since(connection, repo.id, start)
    )
    return Past(
        past,
        jobs.runner_counts_since(connection, repo.id, start),
        runs,
        rates,
        marks.corrections_since(connection, repo.id, start),
        list(judged.values()),
        outcomes.disputes_since(connection, repo.id, start, label),
    )
