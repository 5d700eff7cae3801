"""Which pull request a red run or check belongs to. GitHub is asked where its events do not say."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import re2

from bot.app.context import RepoContext
from bot.app.gather.branch_runs import is_on_branch
from bot.app.gather.runs import TARGET
from bot.app.repo_config import read_config
from bot.app.scheduler import Scheduler
from bot.app.tasks.record_history import enqueue_record_run
from bot.github.client import PAGE_SIZE
from bot.github.errors import NotFound
from bot.github.models import Job, Run, numbers_in, queued_pull
from bot.queue.work import Priority
from bot.store import links, pulls
from bot.store.repositories import Repo

OPEN_PULLS_SEARCHED = 1000


def tell_of_job(scheduler: Scheduler, repo: Repo, job: Job) -> bool:
    """Refreshes a job's pull request with no call, if a webhook has told of its commit on that branch."""
    connection, sha, branch = scheduler.connection, job.head_sha, job.head_branch
    if not (branch and job.created_at) or branch == repo.default_branch:  # such a run may be history too
        return False
    if not (numbers := links.pulls_at(connection, repo.id, sha, branch)):
        return False
    links.announce_run(connection, repo.id, sha, job.run_id, job.created_at.timestamp())
    for number in _tell(scheduler, repo, sha, numbers):
        links.link_red_run(connection, repo.id, job.run_id, number, None, scheduler.now)
    return True


async def locate_run(
    context: RepoContext, run_id: int, ended: bool = False, as_told: Mapping[str, Any] | None = None
) -> None:
    """`as_told` is the run in its webhook. That may be old, so it only says whom to refresh."""
    # At its end a run is looked up afresh, in case a second pull request was opened unheard.
    if not ended and (known := await context.query(links.pulls_of_red_run, run_id)):
        await context.transaction(lambda scheduler: scheduler.refresh_all(context.repo, known))
        return
    run, repo = Run.model_validate(as_told) if as_told else await context.api.run(run_id), context.repo
    if not run.is_ci:
        return
    numbers = await pulls_of_run(context, run)

    def plan(scheduler: Scheduler) -> None:
        links.announce_run(scheduler.connection, repo.id, run.head_sha, run.id, run.changed_at)
        if is_on_branch(run, repo.id, repo.default_branch):
            enqueue_record_run(
                scheduler, repo, run_id, 0 if ended else 5 * context.settings.whyred_debounce_seconds
            )
        workflow = run.workflow_id if run.event == TARGET else None
        for number in _tell(scheduler, repo, run.head_sha, numbers, at_once=ended):
            links.link_red_run(scheduler.connection, repo.id, run_id, number, workflow, scheduler.now)

    await context.transaction(plan)


async def locate_check(context: RepoContext, sha: str, branch: str | None, numbers: Sequence[int]) -> None:
    on_default = branch == context.repo.default_branch
    numbers = await _queued(context, sha, branch, time.time()) or numbers
    if not numbers and not on_default:
        numbers = await context.query(links.pulls_at, sha) or await _with_head(context, sha)

    def plan(scheduler: Scheduler) -> None:
        _tell(scheduler, context.repo, sha, numbers)
        if on_default:
            scheduler.enqueue(context.repo, "record_checks", sha, priority=Priority.BACKGROUND, sha=sha)

    await context.transaction(plan)


def _tell(
    scheduler: Scheduler, repo: Repo, sha: str, found: Sequence[int], *, at_once: bool = False
) -> list[int]:
    """Refreshes every pull request on the commit. One that is opened later finds the commit marked."""
    connection = scheduler.connection
    links.mark_red(connection, repo.id, sha, scheduler.now)
    numbers = sorted({*found, *links.pulls_at(connection, repo.id, sha)}) if found else []
    scheduler.refresh_all(repo, numbers, at_once=at_once)
    for number in numbers:
        # A newer run may hide this one from the refresh, and then its end must ask again.
        pulls.change(connection, repo.id, number, red=True)
    return numbers


async def pulls_of_run(context: RepoContext, run: Run) -> list[int]:
    if run.in_merge_queue:
        return await _queued(context, run.head_sha, run.head_branch, run.created_at.timestamp())
    if run.pull_in_ref:
        return [run.pull_in_ref]
    if numbers := numbers_in(context.repo.id, run.pull_requests):
        return list(numbers)
    if is_on_branch(run, context.repo.id, context.repo.default_branch):
        return []
    if run.head_branch and run.event in ("push", "workflow_dispatch") and run.is_from(context.repo.id):
        for pattern in (await read_config(context)).config.pull_request_refs:
            if (found := re2.fullmatch(pattern, run.head_branch)) and (found.group(1) or "").isdecimal():
                with suppress(NotFound):
                    return [(await context.api.pull(int(found.group(1)))).number]
    if run.head_repository and run.head_branch:
        from_branch = await context.api.open_pulls_from(run.head_repository.owner, run.head_branch)
        return [pull.number for pull in from_branch if pull.head.sha == run.head_sha or run.event == TARGET]
    return await _with_head(context, run.head_sha)


async def _queued(context: RepoContext, sha: str, branch: str | None, at: float) -> list[int]:
    if (number := queued_pull(branch)) is None:
        return []
    await context.query(links.link_commit, sha, number, at, in_merge_queue=True)
    return [number]


async def _with_head(context: RepoContext, sha: str) -> list[int]:
    """Stops at the end of the first page that has one."""
    found, seen = [], 0
    async for pull in context.api.recent_open_pulls(OPEN_PULLS_SEARCHED):
        found += [pull.number] if pull.head.sha == sha else []
        seen += 1
        if found and seen % PAGE_SIZE == 0:
            break
    return found
