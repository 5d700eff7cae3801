"""Which pull request a red run or check belongs to. GitHub's events do not say."""

import time
from collections.abc import Sequence
from contextlib import suppress

import re2

from bot.app.base import is_on_branch
from bot.app.default_branch import ask_to_record_run
from bot.app.inbox import Inbox
from bot.app.repo_config import read_config
from bot.app.services import Scope
from bot.app.survey import TARGET
from bot.github.errors import NotFound
from bot.github.models import Run, numbers_in, queued_pull
from bot.queue.work import Priority
from bot.store import links, pulls

OPEN_PULLS_SEARCHED = 1000


async def locate_run(scope: Scope, run_id: int, ended: bool = False) -> None:
    known = await scope.query(links.pulls_of_red_run, run_id)
    run = None if known else await scope.api.run(run_id)
    numbers = await pulls_of_run(scope, run) if run else known

    def plan(inbox: Inbox) -> None:
        repo, connection = scope.repo, inbox.connection
        inbox.refresh_all(repo, numbers, at_once=ended)
        if run and is_on_branch(run, repo.id, repo.default_branch):
            ask_to_record_run(inbox, repo, run_id, 0 if ended else 5 * scope.settings.whyred_debounce_seconds)
        elif run and not numbers:
            links.link_commit(connection, repo.id, run.head_sha, links.NO_PULL, inbox.now)
        elif run:
            workflow = run.workflow_id if run.event == TARGET else None
            for number in sorted(numbers):
                links.link_red_run(connection, repo.id, run_id, number, workflow, inbox.now)
                # A newer run may hide this one from the refresh, and then its end must ask again.
                pulls.change(connection, repo.id, number, red=True)

    await scope.ask(plan)


async def locate_check(scope: Scope, sha: str, branch: str | None, numbers: Sequence[int]) -> None:
    on_default = branch == scope.repo.default_branch
    numbers = await _queued(scope, sha, branch, time.time()) or numbers
    if not numbers and not on_default:
        numbers = list((await scope.query(links.interest_in, sha)).failed_jobs) or await _with_head(
            scope, sha
        )

    def plan(inbox: Inbox) -> None:
        inbox.refresh_all(scope.repo, numbers)
        if not numbers:
            links.link_commit(inbox.connection, scope.repo.id, sha, links.NO_PULL, inbox.now)
        if on_default:
            inbox.ask(scope.repo, "record_checks", sha, priority=Priority.BACKGROUND, sha=sha)

    await scope.ask(plan)


async def pulls_of_run(scope: Scope, run: Run) -> list[int]:
    if run.in_merge_queue:
        return await _queued(scope, run.head_sha, run.head_branch, run.created_at.timestamp())
    if numbers := numbers_in(scope.repo.id, run.pull_requests):
        return list(numbers)
    if is_on_branch(run, scope.repo.id, scope.repo.default_branch):
        return []
    if run.head_branch and run.event in ("push", "workflow_dispatch") and run.is_from(scope.repo.id):
        for pattern in (await read_config(scope)).config.pull_request_refs:
            if (found := re2.fullmatch(pattern, run.head_branch)) and (found.group(1) or "").isdecimal():
                with suppress(NotFound):
                    return [(await scope.api.pull(int(found.group(1)))).number]
    if run.head_repository and run.head_branch:
        from_branch = await scope.api.open_pulls_from(run.head_repository.owner, run.head_branch)
        return [pull.number for pull in from_branch if pull.head.sha == run.head_sha or run.event == TARGET]
    return await _with_head(scope, run.head_sha)


async def _queued(scope: Scope, sha: str, branch: str | None, at: float) -> list[int]:
    if (number := queued_pull(branch)) is None:
        return []
    await scope.query(links.link_commit, sha, number, at, in_merge_queue=True)
    return [number]


async def _with_head(scope: Scope, sha: str) -> list[int]:
    async for pull in scope.api.recent_open_pulls(OPEN_PULLS_SEARCHED):
        if pull.head.sha == sha:
            return [pull.number]
    return []
