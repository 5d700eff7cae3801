"""A commit's check runs that are no jobs: other CI systems', and test reporters'."""

from collections.abc import Mapping, Sequence

from bot.app.gather.attempts import JobHistory, check_histories
from bot.github.errors import NotFound
from bot.github.models import CheckRun, CheckSuite
from bot.github.repository import RepositoryApi


async def checks_of_other_apps(api: RepositoryApi, sha: str, own_app_id: int | None) -> list[JobHistory]:
    checks = await unlisted_checks(api, sha, own_app_id, None)
    return check_histories(c for c in checks if c.is_third_party(own_app_id) and not c.is_by_actions)


async def unlisted_checks(
    api: RepositoryApi, sha: str, own_app_id: int | None, jobs_by_suite: Mapping[int | None, int] | None
) -> list[CheckRun]:
    """Goes by the suites, to save paging through a check run for each job.

    Those of Actions are fetched when a suite holds more than the jobs that `jobs_by_suite` counts.
    """
    try:
        suites = await api.check_suites(sha)
    except NotFound:
        return await api.check_runs(sha)

    def holds_more(suite: CheckSuite) -> bool:
        count = suite.latest_check_runs_count
        if suite.app and suite.app.is_actions:
            return jobs_by_suite is not None and (count is None or count > jobs_by_suite.get(suite.id, 0))
        return count != 0

    apps = {
        suite.app.id for suite in suites if suite.app and suite.app.id != own_app_id and holds_more(suite)
    }
    return [check for app in sorted(apps) for check in await api.check_runs(sha, app_id=app)]


async def without_jobs(
    api: RepositoryApi, checks: Sequence[CheckRun], jobs: Sequence[JobHistory], own_app_id: int | None
) -> list[JobHistory]:
    listed = {attempt.source.id for job in jobs for attempt in job.attempts}
    kept = []
    for history in check_histories(c for c in checks if c.is_third_party(own_app_id)):
        check = history.latest.source
        if isinstance(check, CheckRun) and check.is_by_actions:
            matters = check.id not in listed and (history.latest.is_red or not history.latest.ended)
            if not matters or await _is_a_job(api, check):
                continue
        kept.append(history)
    return kept


async def _is_a_job(api: RepositoryApi, check: CheckRun) -> bool:
    """Its links say that it is none, but their form is not documented."""
    try:
        await api.job(check.id)
    except NotFound:
        return False
    return True
