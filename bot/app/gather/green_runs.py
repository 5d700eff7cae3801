"""Runs of a job that passed off the base branch: on an earlier commit of the pull request, or on another."""

from collections.abc import Iterable
from datetime import timedelta

from bot.app.gather.attempts import Attempt, job_histories
from bot.app.gather.branch_runs import UNFILTERED_LISTED
from bot.app.gather.change import fetch_comparison
from bot.app.gather.head import Head
from bot.app.gather.memo import Memo
from bot.github.errors import Refused, Unavailable
from bot.github.models import Run
from bot.verdict.change import Change
from bot.verdict.facts import GreenRun

RUNS_LISTED = 30
RUNS_TRIED = 3
RECENT = timedelta(days=3)  # base moves on, and an older pull request says little of it


class GreenRuns:
    """Lives for one assessment. What GitHub will not say is taken as not known, which helps no author."""

    def __init__(self, head: Head, change: Change | None) -> None:
        self.pushed_since: dict[str, Change] = {}
        self._head, self._change, self._once = head, change, Memo()

    async def of_this_pull(self, attempt: Attempt) -> GreenRun | None:
        pull, run, api = self._head.pull, attempt.run, self._head.context.api
        if pull is None or run is None or run.in_merge_queue or self._change is None or pull.commits == 1:
            return None
        try:
            runs = await self._once(
                api.runs_on_branch, run.workflow_id, pull.head.ref, run.created_at, RUNS_LISTED
            )
            own = (r for r in runs if (r.head_label, r.event) == (run.head_label, run.event))
            if (green := await self._newest_pass(own, attempt)) is None:
                return None
            pushed = await fetch_comparison(self._head.context, green.sha, pull.head.sha)
        except (Refused, Unavailable):
            return None
        if pushed.has_diverged:
            return None
        # A merge of base brings in files that are not the author's.
        paths = {file.path for file in self._change.files}
        files = tuple(file for file in pushed.change.files if file.path in paths)
        self.pushed_since.setdefault(green.sha, Change(files, pushed.change.all_listed))
        return green

    async def of_another_pull(self, attempt: Attempt) -> GreenRun | None:
        """For a job that never runs on base."""
        context, run = self._head.context, attempt.run
        if run is None or run.event != "pull_request":
            return None

        def is_comparable(other: Run) -> bool:
            bases = {linked.base.ref for linked in other.pull_requests or () if linked}
            is_beside = (bases or {context.repo.default_branch}) == {self._head.base.branch}
            is_recent = other.created_at >= run.created_at - RECENT and other.event == run.event
            return (
                is_beside
                and is_recent
                and other.conclusion == "success"
                and other.head_label != run.head_label
            )

        try:
            runs = await self._once(context.api.latest_runs, run.workflow_id, UNFILTERED_LISTED)
            return await self._newest_pass(filter(is_comparable, runs), attempt)
        except (Refused, Unavailable):
            return None

    async def _newest_pass(self, runs: Iterable[Run], attempt: Attempt) -> GreenRun | None:
        context = self._head.context
        earlier = (
            r for r in runs if r.changed_at <= self._head.as_of and r.head_sha != attempt.source.head_sha
        )
        for run in sorted(earlier, key=lambda run: run.created_at, reverse=True)[:RUNS_TRIED]:
            jobs = await self._once(context.api.jobs_of_all_attempts, run.id)
            for job in job_histories(run, jobs):
                if job.latest.name == attempt.name and job.latest.conclusion == "success":
                    return GreenRun(run.head_sha, job.latest.url)
        return None
