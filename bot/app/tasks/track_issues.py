"""Opens, edits and closes the tracking issues of one repository."""

import time

from sqlalchemy import Connection

from bot.app.context import RepoContext
from bot.app.publish.issue import write_issue
from bot.app.repo_config import read_config
from bot.github.errors import Refused
from bot.insights.tracking import Breakage, Flake, plan
from bot.render.tracking import Suspects, breakage_text, flake_text
from bot.rules.globs import matches_any
from bot.store import problems, tracking

COMMITS_NAMED = 10


async def track_issues(context: RepoContext) -> None:
    config, now = (await read_config(context)).config, time.time()
    if not config.issues.enabled:
        return
    broken, flaky = await context.scan(_problems, context.repo.default_branch, now)
    broken = [problem for problem in broken if not matches_any(problem.job, config.unstable_jobs)]
    for issue, breakages, is_open in plan("broken", broken, await context.query(tracking.every), now):
        first = min(breakages, key=lambda breakage: breakage.failed[0].at)
        text = breakage_text(breakages, context.repo.default_branch, await _suspects(context, first), is_open)
        await write_issue(context, issue, text, is_open, config.issues.labels)
    for issue, flakes, is_open in plan("flaky", flaky, await context.query(tracking.every), now):
        await write_issue(
            context,
            issue,
            flake_text(flakes, context.repo.default_branch, is_open),
            is_open,
            config.issues.labels,
        )


def _problems(
    connection: Connection, repository_id: int, branch: str, now: float
) -> tuple[list[Breakage], list[Flake]]:
    issues = tracking.every(connection, repository_id, is_open=True)
    broken = [member for issue in issues if issue.kind == "broken" for member in issue.members.items()]
    flaky = [fingerprint for issue in issues if issue.kind == "flaky" for fingerprint in issue.members]
    return (
        list(problems.breakages(connection, repository_id, branch, broken, now)),
        list(problems.flakes(connection, repository_id, branch, flaky, now)),
    )


async def _suspects(context: RepoContext, breakage: Breakage) -> Suspects | None:
    if not (breakage.points_at_commits and breakage.last_good):
        return None
    good, bad = breakage.last_good.sha, breakage.began_on

    async def fetch() -> Suspects | None:
        try:
            commits, count = await context.api.commits_between(good, bad, COMMITS_NAMED)
            merged = [pull for sha in commits for pull in await context.api.pulls_of_commit(sha)]
        except Refused:  # as after a forced push
            return None
        return Suspects(
            count, len(commits), tuple(dict.fromkeys(p.number for p in merged if p.state == "closed"))
        )

    return await context.cached(("suspects", good, bad), fetch, lambda _: 0)
