"""Opens, edits and closes the tracking issues of one repository's incidents."""

import time

from sqlalchemy import Connection

from bot.app.context import RepoContext
from bot.app.gather.base_branch import BaseBranch
from bot.app.gather.between import between_runs
from bot.app.gather.cache import DiagnosisCache
from bot.app.publish.issue import write_issue
from bot.app.repo_config import read_config
from bot.app.tasks.incidents import group_failures
from bot.insights.tracking import Breakage, Flake, plan
from bot.render.tracking import Site, breakage_text, flake_text
from bot.rules.globs import matches_any
from bot.store import problems, tracking


async def track_issues(context: RepoContext) -> None:
    rules, now = await read_config(context), time.time()
    config, repo = rules.config, context.repo
    if not config.issues.enabled:
        return
    await group_failures(context.services, repo)
    broken, flaky = await context.scan(_problems, now)
    broken = [problem for problem in broken if not matches_any(problem.job, config.unstable_jobs)]
    base = BaseBranch(context, DiagnosisCache(context, rules), repo.default_branch)
    site = Site(repo.owner, repo.default_branch, context.settings.pages_url)
    for issue, breakages, is_open in plan("broken", broken, await context.query(tracking.every), now):
        first = min(breakages, key=lambda breakage: breakage.failed[0].at)
        text = breakage_text(breakages, site, await between_runs(context, base, first), is_open)
        await write_issue(context, issue, text, is_open, config.issues.labels)
    for issue, flakes, is_open in plan("flaky", flaky, await context.query(tracking.every), now):
        await write_issue(context, issue, flake_text(flakes, site, is_open), is_open, config.issues.labels)


def _problems(connection: Connection, repository_id: int, now: float) -> tuple[list[Breakage], list[Flake]]:
    issues = tracking.every(connection, repository_id, is_open=True)
    broken = [member for issue in issues if issue.kind == "broken" for member in issue.members.items()]
    flaky = [fingerprint for issue in issues if issue.kind == "flaky" for fingerprint in issue.members]
    return (
        problems.breakages(connection, repository_id, broken, now),
        list(problems.flakes(connection, repository_id, flaky, now)),
    )
