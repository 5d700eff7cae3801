"""The history behind `whyred report`."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta

from sqlalchemy import Connection, func, select

from bot.insights.branch import BranchHealth, RunEnd, health_of
from bot.insights.failures import LOST, FailureClass
from bot.insights.report import Correction, Day, JobRate, Report, period_start
from bot.insights.runners import failing_among
from bot.store import branch, incidents, marks, sums
from bot.store.repositories import Repo
from bot.store.scorecard import scorecard
from bot.store.tables import branch_jobs, branch_runs, repositories


def known_repositories(connection: Connection) -> list[str]:
    return sorted(set(connection.scalars(select(repositories.c.full_name))), key=str.lower)


def report_on(connection: Connection, repo: Repo, now: float, days: int) -> Report:
    return _report(connection, repo.full_name, {repo.id: ""}, now, days)


def report_on_all(connection: Connection, owner: str, repos: Sequence[Repo], now: float, days: int) -> Report:
    return _report(connection, owner, {repo.id: repo.full_name for repo in repos}, now, days)


def branch_health(
    connection: Connection, ids: Collection[int], start: float, now: float
) -> dict[int, BranchHealth | None]:
    # The branch may have turned red before the period.
    runs = branch.runs_after(connection, branch.green_before(connection, ids, start), RunEnd._fields)
    return {id: health_of(map(RunEnd._make, runs[id]), now, start) for id in ids}


def _report(connection: Connection, name: str, labels: Mapping[int, str], now: float, days: int) -> Report:
    start, today = period_start(now, days), sums.date_of(now)
    trend = {today - timedelta(back): dict.fromkeys(FailureClass, 0) for back in reversed(range(days))}
    seconds, judged = dict.fromkeys(FailureClass, 0.0), Counter[FailureClass]()
    for one in sums.failed_jobs(connection, labels, start):
        trend[min(one.day, today)][one.kind] += one.jobs  # GitHub's clock may be ahead of ours
        seconds[one.kind] += one.seconds
        judged[one.kind] += one.judged
    causes = sums.recurring(connection, labels, start)
    runs = sums.runs_by_runners(connection, labels, start)
    branches = {labels[id]: health for id, health in branch_health(connection, labels, start, now).items()}
    rates = (rate for id, label in labels.items() for rate in _job_rates(connection, id, label, start))
    corrections = sum((marks.corrections_since(connection, id, start) for id in labels), Counter[str]())
    return Report(
        repository=name,
        first_day=min(trend),
        last_day=today,
        incidents=incidents.since(connection, labels, start, now),
        failed_jobs={kind: sum(day[kind] for day in trend.values()) for kind in FailureClass},
        minutes={kind: sums.minutes(seconds[kind]) for kind in FailureClass},
        minutes_lost=sums.minutes(sum(seconds[kind] for kind in LOST)),
        trend=[Day(*day) for day in trend.items()],
        flaky_tests=sums.flaky_tests(connection, labels, start),
        recurring_causes=[cause for cause in causes if cause.title],
        unknown_failures=[cause for cause in causes if not cause.title],
        rerun_cures=sums.cures(connection, labels, start),
        runners=failing_among(runs),
        runs_counted=sum(times for _, times in runs),
        default_branch=branches.get(""),
        job_failure_rates=sorted(rates, key=lambda rate: (-rate.failed / rate.runs, rate.job)),
        known_issues=sums.known_issues(connection, labels, start),
        corrections=[Correction(*counted) for counted in corrections.most_common()],
        judged_jobs=judged.total(),
        judged_jobs_lost=sum(judged[kind] for kind in LOST),
        scorecard=scorecard(connection, labels, start),
        default_branches={label: health for label, health in branches.items() if label and health},
    )


def _job_rates(connection: Connection, repository_id: int, label: str, start: float) -> Iterator[JobRate]:
    """A green run whose jobs were not listed counts as a pass of each."""
    runs, listed = branch_runs.c, branch_jobs.c
    is_assumed = (runs.conclusion == "success") & ~runs.listed
    by_workflow = select(runs.workflow_id, func.max(runs.workflow), func.count().filter(is_assumed))
    by_workflow = by_workflow.where(runs.repository_id == repository_id, runs.at >= start)
    workflows = {id: (name, n) for id, name, n in connection.execute(by_workflow.group_by(runs.workflow_id))}
    counted = func.count(listed.run_id.distinct())
    by_job = select(listed.workflow_id, listed.job, counted, counted.filter(~listed.passed))
    by_job = by_job.where(listed.repository_id == repository_id, listed.at >= start)
    for id, job, seen, failed in connection.execute(by_job.group_by(listed.workflow_id, listed.job)):
        if failed and id in workflows:
            workflow, assumed = workflows[id]
            yield JobRate(f"{label}: {workflow}" if label else workflow, job, seen + assumed, failed)
