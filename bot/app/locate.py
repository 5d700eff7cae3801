"""Which pull request a red run or check belongs to. GitHub's events do not say."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress

import re2

from bot.app.base import is_on_branch
from bot.app.default_branch import ask_to_record
from bot.app.repo_config import read_config
from bot.app.services import Scope
from bot.github.errors import NotFound
from bot.github.models import Run, numbers_in
from bot.store import pulls

OPEN_PULLS_SEARCHED = 1000

_MERGE_QUEUE = re.compile(r"(?:refs/heads/)?gh-readonly-queue/.+/pr-(\d{1,10})-[0-9a-f]+")


async def locate_run(scope: Scope, run_id: int, ended: bool = False) -> None:
    known = scope.services.pulls_of_runs
    if (numbers := known.get((scope.repo.id, run_id))) is None:
        run = await scope.api.run(run_id)
        numbers = await pulls_of_run(scope, run)
        if is_on_branch(run, scope.repo.id, scope.repo.default_branch):
            delay = 0 if ended else 5 * scope.settings.whyred_debounce_seconds
            await ask_to_record(scope, run_id, delay)
        elif numbers:
            known[scope.repo.id, run_id] = numbers
        else:
            await scope.query(pulls.link_commit, run.head_sha, pulls.NO_PULL, time.time())
    await scope.ask(lambda inbox: inbox.refresh_all(scope.repo, numbers, at_once=ended))


async def locate_check(scope: Scope, sha: str, branch: str | None, numbers: Sequence[int]) -> None:
    numbers = await _queued(scope, sha, branch, time.time()) or numbers
    if not numbers and branch != scope.repo.default_branch:
        numbers = list((await scope.query(pulls.interest_in, sha)).failed_jobs) or await _with_head(
            scope, sha
        )
    if not numbers:
        await scope.query(pulls.link_commit, sha, pulls.NO_PULL, time.time())
    await scope.ask(lambda inbox: inbox.refresh_all(scope.repo, numbers))


async def pulls_of_run(scope: Scope, run: Run) -> list[int]:
    if run.event == "merge_group":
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
        return [pull.number for pull in from_branch if pull.head.sha == run.head_sha]
    return await _with_head(scope, run.head_sha)


async def _queued(scope: Scope, sha: str, branch: str | None, at: float) -> list[int]:
    found = _MERGE_QUEUE.fullmatch(branch or "")
    if found is None:
        return []
    await scope.query(pulls.link_commit, sha, int(found[1]), at, in_merge_queue=True)
    return [int(found[1])]


async def _with_head(scope: Scope, sha: str) -> list[int]:
    async for pull in scope.api.recent_open_pulls(OPEN_PULLS_SEARCHED):
        if pull.head.sha == sha:
            return [pull.number]
    return []
