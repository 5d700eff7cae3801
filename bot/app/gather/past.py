"""A repository's runs since some time, and the pull requests that they were for."""

import time
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from bot.app.context import RepoContext
from bot.app.gather.branch_runs import is_on_branch
from bot.app.gather.rewind import went_wrong
from bot.app.gather.runs import TARGET, belongs_to
from bot.github.client import PAGE_SIZE
from bot.github.models import Pull, Run, numbers_in, queued_pull


class Past:
    def __init__(
        self, context: RepoContext, since: float, runs: Iterable[Run], pulls: Iterable[Pull]
    ) -> None:
        self.since, self._repo = since, context.repo
        self.runs = sorted(runs, key=lambda run: (run.created_at, run.id))
        self.pulls = {pull.number: pull for pull in sorted(pulls, key=lambda pull: pull.number)}
        self._by_head = defaultdict[str | None, list[Pull]](list)  # by its label, and by its commit
        for pull in self.pulls.values():
            self._by_head[pull.head.label].append(pull)
            self._by_head[pull.head.sha].append(pull)
        self.pull_of_run = {run.id: its for run in self.runs if (its := self._pull_of(run))}

    def _pull_of(self, run: Run) -> Pull | None:
        """GitHub links no run to a pull request that is closed or a fork's, so its branch must tell."""
        if is_on_branch(run, self._repo.id, self._repo.default_branch):
            return None
        if named := run.pull_in_ref or (run.in_merge_queue and queued_pull(run.head_branch)):
            return self.pulls.get(named)
        linked = (self.pulls.get(number) for number in numbers_in(self._repo.id, run.pull_requests))
        from_branch = self._by_head.get(run.head_label if run.head_repository else run.head_sha, ())
        # A branch's name is used again, and GitHub links an old run to whichever has it now.
        for pull in (*from_branch, *filter(None, linked)):
            was_open = pull.closed_at is None or pull.closed_at >= run.created_at
            is_its_commit = run.event != TARGET or run.head_sha == pull.head.sha  # or it may be base's
            unlinked = run.model_copy(update={"pull_requests": None})
            if was_open and is_its_commit and belongs_to(self._repo.id, pull.number)(unlinked):
                return pull
        return None


async def list_past(context: RepoContext, since: float) -> Past:
    """It costs one call for each hundred runs, and one for each hundred pull requests."""
    api, repo, start = context.api, context.repo, datetime.fromtimestamp(since, UTC)
    until = datetime.fromtimestamp(time.time() + 86400, UTC)  # GitHub's clock may be ahead of ours
    runs: dict[int, Run] = {}
    while True:  # a filtered list ends after 1,000, so each page is a new question
        page = await api.runs_created(start, until)
        runs |= {run.id: run for run in page if run.is_ci}
        if len(page) < PAGE_SIZE:
            break
        # Runs of the same second are listed again, unless a whole page has that second.
        until = min(min(run.created_at for run in page), until - timedelta(seconds=1))
    pulls = []
    if any(went_wrong(run) and not is_on_branch(run, repo.id, repo.default_branch) for run in runs.values()):
        async for pull in api.recent_pulls():
            if pull.updated_at and pull.updated_at < start:
                break
            pulls.append(pull.model_copy(update={"body": (pull.body or "")[:2000]}))
    return Past(context, since, runs.values(), pulls)
