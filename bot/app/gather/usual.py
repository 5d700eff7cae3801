"""What a repository's CI does when all is well, read from its latest runs."""

from collections import defaultdict
from contextlib import suppress

from bot.app.context import RepoContext
from bot.app.gather.attempts import JobHistory, job_histories
from bot.app.gather.checks import checks_of_other_apps
from bot.app.gather.memo import Memo
from bot.github.client import PAGE_SIZE
from bot.github.errors import Refused
from bot.github.models import Job, Run
from bot.verdict.start import UsualCi, Workflow
from bot.verdict.untested import JobResult

GREEN_RUNS_COMPARED = 5
BASE_COMMITS_READ = 2


class UsualRuns:
    """Lives for one assessment, and lists nothing twice."""

    def __init__(self, context: RepoContext, branch: str) -> None:
        self._context, self._branch, self._once = context, branch, Memo()

    async def green_like(self, run: Run) -> list[list[JobResult]]:
        """The jobs of the workflow's latest green runs: for the same event, or else on the base branch."""
        green = [one for one in await self._latest(run.workflow_id) if one.conclusion == "success"]
        alike = [one for one in green if (one.event, one.in_merge_queue) == (run.event, run.in_merge_queue)]
        on_base = [one for one in green if self._is_on_base(one)]
        chosen = [one for one in alike if one not in on_base] or on_base
        return [await self._jobs(one) for one in chosen[:GREEN_RUNS_COMPARED] if one.id != run.id]

    async def ci_beside(self, sha: str, *, in_merge_queue: bool, with_checks: bool) -> UsualCi:
        """`with_checks` asks for other CI systems' too, where no workflow runs on pull requests."""
        by_commit: dict[str, list[Run]] = defaultdict(list)
        for run in await self._latest(None):
            if run.head_sha != sha and run.in_merge_queue == in_merge_queue and run.is_for_a_change:
                by_commit[run.head_sha].append(run)
        peers = [
            {as_workflow(run) for run in runs if not self._is_on_base(run)}
            for runs in by_commit.values()
            if in_merge_queue or any(run.event != "push" for run in runs)
        ]
        if in_merge_queue:
            return UsualCi(peers)
        pushed = {as_workflow(run) for runs in by_commit.values() for run in runs if run.event == "push"}
        return UsualCi(peers, pushed, await self._checks_on_base() if with_checks else ())

    def _is_on_base(self, run: Run) -> bool:
        return run.event == "push" and run.head_branch == self._branch

    async def _latest(self, workflow_id: int | None) -> list[Run]:
        try:
            return await self._once(self._context.api.latest_runs, workflow_id, PAGE_SIZE)
        except Refused:  # a workflow that was deleted, or that another repository requires
            return []

    async def _jobs(self, run: Run) -> list[JobResult]:
        try:
            listed = await self._once(self._context.api.jobs_of_all_attempts, run.id)
        except Refused:
            return []
        return [as_result(job) for job in job_histories(run, listed)]

    async def _checks_on_base(self) -> set[str]:
        api, names = self._context.api, set[str]()
        with suppress(Refused):
            for commit in await api.commits(self._branch, None, BASE_COMMITS_READ):
                checks = await checks_of_other_apps(api, commit.sha, self._context.settings.gh_app_id)
                names |= {check.latest.name for check in checks}
                names |= {status.name for status in await api.statuses(commit.sha)}
        return names


def as_workflow(run: Run) -> Workflow:
    return Workflow(run.workflow_id, run.title, run.event)


def as_result(job: JobHistory) -> JobResult:
    latest, source = job.latest, job.latest.source
    steps = source.steps or () if isinstance(source, Job) else ()
    return JobResult(
        name=latest.name,
        conclusion=latest.conclusion,
        steps=tuple((step.name, step.conclusion) for step in steps),
        key=latest.key,
        url=latest.url,
        run_id=latest.run.id if latest.run else None,
        began_at=job.attempts[0].started_at,
        ended_at=latest.at,
    )
