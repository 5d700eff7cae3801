"""What CI has done on one commit, as GitHub tells it now."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.app.attempts import JobHistory, check_histories, job_histories
from bot.github.errors import NotFound, Refused
from bot.github.models import Run, numbers_in
from bot.github.repository import RepositoryApi

# These run on the default branch's tip whatever it holds, so they say nothing of a pull request from it.
_NOT_ABOUT_THE_COMMIT = frozenset(
    {"schedule", "workflow_run", "issue_comment", "issues", "repository_dispatch"}
)


@dataclass
class Survey:
    runs: list[Run] = field(default_factory=list)  # the newest of each workflow
    jobs: list[JobHistory] = field(default_factory=list)
    jobless: list[Run] = field(default_factory=list)  # runs that are red though none of their jobs is

    @property
    def running(self) -> bool:
        return any(not run.ended for run in self.runs) or any(not job.latest.ended for job in self.jobs)

    @property
    def awaiting_approval(self) -> bool:
        conclusions = {run.conclusion for run in self.runs} | {job.latest.conclusion for job in self.jobs}
        return "action_required" in conclusions

    def add(self, other: "Survey") -> None:
        self.runs += other.runs
        self.jobs += other.jobs
        self.jobless += other.jobless


async def survey_commit(
    api: RepositoryApi, sha: str, belongs: Callable[[Run], bool], own_app_id: int | None, *, with_green: bool
) -> Survey:
    """Unless `with_green`, the jobs of a run that passed at its first attempt are not listed."""
    by_workflow: dict[object, list[Run]] = defaultdict(list)
    for run in sorted(await api.runs_of_commit(sha), key=lambda run: (run.created_at, run.id), reverse=True):
        if belongs(run):
            by_workflow[run.workflow_id, run.event].append(run)
    survey = Survey()
    for runs in by_workflow.values():
        survey.add(await _survey_workflow(api, runs, with_green))
    try:
        survey.jobs += check_histories(await api.checks_of_other_apps(sha, own_app_id), own_app_id)
    except Refused as refusal:
        if not (refusal.lacks_permission or isinstance(refusal, NotFound)):
            raise
    return survey


def belongs_to(repository_id: int, number: int) -> Callable[[Run], bool]:
    def belongs(run: Run) -> bool:
        linked = numbers_in(repository_id, run.pull_requests)
        for_another = run.event.startswith("pull_request") and linked and number not in linked
        return run.event not in _NOT_ABOUT_THE_COMMIT and not for_another

    return belongs


async def _survey_workflow(api: RepositoryApi, runs: list[Run], with_green: bool) -> Survey:
    """`runs` are newest first. A newer run replaces an older one, except for the jobs that it skipped."""
    newest = next((run for run in runs if run.conclusion != "skipped"), runs[0])
    older = [run for run in runs[runs.index(newest) + 1 :] if run.conclusion != "skipped"]
    all_green = all(run.conclusion == "success" for run in [newest, *older]) and newest.run_attempt == 1
    if newest.conclusion == "skipped" or (all_green and not with_green):
        return Survey([newest])
    jobs = await _jobs_of(api, newest)
    for run in older[:3]:
        if skipped := {job.latest.name for job in jobs if job.latest.conclusion == "skipped"}:
            found = [job for job in await _jobs_of(api, run) if job.latest.name in skipped]
            replaced = {job.latest.name for job in found}
            jobs = [job for job in jobs if job.latest.name not in replaced] + found
    red_itself = newest.ended and newest.conclusion in (
        "failure",
        "startup_failure",
        "timed_out",
        "cancelled",
        "stale",
    )
    return Survey(
        [newest], jobs, [newest] if red_itself and not any(job.latest.is_red for job in jobs) else []
    )


async def _jobs_of(api: RepositoryApi, run: Run) -> list[JobHistory]:
    try:
        return job_histories(run, await api.jobs_of_all_attempts(run.id))
    except NotFound:  # deleted since it was listed
        return []
