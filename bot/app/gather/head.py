"""A pull request's head commit: the jobs that count for it, before any log is read."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from bot.app.context import RepoContext
from bot.app.gather.attempts import JobHistory
from bot.app.gather.base_branch import BaseBranch
from bot.app.gather.cache import DiagnosisCache
from bot.app.gather.runs import TARGET, CommitRuns, belongs_to, list_commit, list_filed_under_base
from bot.app.repo_config import LoadedConfig, read_config
from bot.github.errors import NotFound
from bot.github.models import Pull, Run
from bot.rules.globs import matches_any
from bot.store import links, pulls
from bot.store.jobs import Origin


@dataclass(frozen=True)
class Head:
    context: RepoContext
    pull: Pull | None  # None for a commit that is looked at alone
    origin: Origin
    rules: LoadedConfig
    listed: CommitRuns
    cache: DiagnosisCache
    base: BaseBranch
    queue_sha: str | None = None  # of its newest turn in the merge queue, whose jobs count too
    as_of: float = math.inf  # history after this time is not read

    @property
    def web_url(self) -> str:
        named = self.pull.base.repo.html_url if self.pull else ""
        return named or f"{self.context.settings.web_url}/{self.context.api.full_name}"

    def commit_of(self, sha: str) -> str:
        """A `pull_request_target` run may name the base's commit, but counts for the head."""
        return sha if sha == self.queue_sha else self.origin.sha

    @property
    def jobs(self) -> list[JobHistory]:
        return [job for job in self.listed.jobs if not self.ignores(job.latest.name)]

    @property
    def jobless(self) -> list[Run]:
        return [run for run in self.listed.jobless if not self.ignores(run.title)]

    def ignores(self, name: str) -> bool:
        return matches_any(name, self.rules.config.ignore_jobs)


async def fetch_pull(context: RepoContext, number: int) -> Pull:
    pull = await context.api.pull(number)
    if pull.base.repo.id != context.repo.id:
        raise NotFound(404, "another repository has taken this one's name")
    return pull


async def list_head(context: RepoContext, pull: Pull, *, with_green: bool = False) -> Head:
    """Lists the jobs, and notes which news of them will matter."""
    rules = await read_config(context)
    watched = await context.query(pulls.note_head, pull.number, pull.head.sha, pull.head.label or "")
    await context.query(links.link_commit, pull.head.sha, pull.number, time.time())
    config = rules.config
    with_green |= config.scan_passing or (config.check.enabled and bool(config.check.expect))
    listed, queue_sha = await _list(context, pull, with_green)
    origin = Origin(pull.head.sha, pull.number, pull.author, pull.from_fork, pull.base.ref)
    cache = DiagnosisCache(context, rules)
    head = Head(
        context, pull, origin, rules, listed, cache, BaseBranch(context, cache, pull.trunk), queue_sha
    )
    failed = [attempt.name for job in head.jobs for attempt in job.attempts if attempt.is_red]
    failed += [run.title for run in listed.jobless]
    await context.query(pulls.note_failed_jobs, watched, failed + _last_that_count(head))
    return head


def _last_that_count(head: Head) -> list[str]:
    """Where an ignored job may keep a run from ending, the end of its other jobs is the news."""
    pending = [job.latest for job in head.listed.jobs if job.latest.run and not job.latest.ended]
    held = {attempt.run.id for attempt in pending if attempt.run and head.ignores(attempt.name)}
    counted = [attempt.name for attempt in pending if attempt.run and attempt.run.id in held]
    return counted if head.rules.config.check.enabled else []


async def list_commit_alone(context: RepoContext, sha: str, *, with_green: bool = False) -> Head:
    """A commit with no pull request, compared with the default branch. Every run of it counts."""
    rules, branch = await read_config(context), context.repo.default_branch
    listed = await list_commit(context.api, sha, lambda run: run.is_ci, None, lambda run: with_green, {})
    cache = DiagnosisCache(context, rules)
    base = BaseBranch(context, cache, branch, may_hold_it=True)
    return Head(context, None, Origin(sha, None, "", False, branch), rules, listed, cache, base)


async def _list(context: RepoContext, pull: Pull, with_green: bool) -> tuple[CommitRuns, str | None]:
    """The head commit, runs filed under the base, and the newest turn in the merge queue."""
    red_runs = await context.query(links.red_runs_of, pull.number)

    def look_inside(run: Run) -> bool:
        return with_green or run.id in red_runs

    async def of_commit(sha: str, belongs: Callable[[Run], bool]) -> CommitRuns:
        announced = await context.query(links.runs_announced, sha)
        return await list_commit(
            context.api, sha, belongs, context.settings.gh_app_id, look_inside, announced
        )

    listed = await of_commit(pull.head.sha, belongs_to(context.repo.id, pull.number))
    pushed = listed.first_run_at
    on_head = {run.workflow_id for run in listed.runs if run.event == TARGET}
    for workflow in sorted(set(filter(None, red_runs.values())) - on_head):
        listed.add(await list_filed_under_base(context.api, pull, workflow))
    if queued := await context.query(links.newest_queue_commit, pull.number):
        queue = await of_commit(queued, lambda run: run.in_merge_queue)
        if pushed is None or all(run.created_at >= pushed for run in queue.runs):
            listed.add(queue)
            return listed, queued
    return listed, None
