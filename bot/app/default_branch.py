"""Failures on the default branch get no comment, but they are the history."""

from bot.app.attempts import JobHistory, job_histories
from bot.app.base import Base, origin_of_commit, origin_on_branch
from bot.app.checks import checks_of_other_apps
from bot.app.inbox import Inbox
from bot.app.records import Records
from bot.app.repo_config import read_config
from bot.app.services import Scope
from bot.queue.work import Priority
from bot.rules.globs import matches_any
from bot.store.jobs import Origin
from bot.store.repositories import Repo
from bot.triage.model import FAILED

READ_AT_ONCE = 60


async def record_run(scope: Scope, run_id: int) -> None:
    run = await scope.api.run(run_id)
    histories = job_histories(run, await scope.api.jobs_of_all_attempts(run_id))
    if (wait := await _record(scope, histories, origin_on_branch(run))) is not None:
        await scope.ask(lambda inbox: ask_to_record_run(inbox, scope.repo, run_id, wait))


async def record_checks(scope: Scope, sha: str) -> None:
    histories = await checks_of_other_apps(scope.api, sha, scope.settings.gh_app_id)
    for commit in await scope.api.commits(sha, None, limit=1):
        await _record(scope, histories, origin_of_commit(commit, scope.repo.default_branch))


def ask_to_record_run(inbox: Inbox, repo: Repo, run_id: int, delay: float) -> None:
    inbox.ask(repo, "record_run", run_id, priority=Priority.BACKGROUND, delay=delay, run_id=run_id)


async def _record(scope: Scope, everything: list[JobHistory], origin: Origin) -> float | None:
    """Returns the seconds until there is more to read, if there will be."""
    rules = await read_config(scope)
    records = Records(scope, rules)
    histories = [job for job in everything if not matches_any(job.latest.name, rules.config.ignore_jobs)]
    attempts = [attempt for job in histories for attempt in job.attempts]
    conclusions = FAILED | {"success"} if rules.config.scan_passing else FAILED
    wanted = [attempt for attempt in attempts if attempt.conclusion in conclusions]
    base = Base(scope, records, scope.repo.default_branch)
    read = await records.read_many(wanted, origin, READ_AT_ONCE, base.baseline_for)
    read |= await records.read_cancelled([a for a in attempts if a.conclusion == "cancelled"], origin)
    await records.learn_from_reruns(histories, read)
    await records.count_runners(everything)
    return records.next_try(read.values()) if all(attempt.key in read for attempt in wanted) else 0
