"""What CI has done on one commit, as GitHub tells it now."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.app.gather.attempts import JobHistory, check_histories, job_histories
from bot.app.gather.checks import unlisted_checks, without_jobs
from bot.github.errors import NotFound, Refused
from bot.github.models import CheckRun, Pull, Run, numbers_in
from bot.github.repository import RepositoryApi
from bot.verdict.facts import FAILED, RED

OLDER_RUNS_READ = 8
TARGET = "pull_request_target"

# These run on the default branch's tip whatever it holds, so they say nothing of a pull request from it.
_NOT_ABOUT_THE_COMMIT = frozenset(
    {"schedule", "workflow_run", "issue_comment", "issues", "repository_dispatch"}
)


@dataclass
class CommitRuns:
    runs: list[Run] = field(default_factory=list)  # those whose results count
    jobs: list[JobHistory] = field(default_factory=list)
    jobless: list[Run] = field(default_factory=list)  # runs that are red though none of their jobs is
    unreadable: set[str] = field(default_factory=set)  # kinds of result that we lack the permission to read
    first_run_at: datetime | None = None  # of the commit's runs, those that were replaced included
    single_run: bool = False  # one run was asked about, so the commit may have more

    @property
    def awaiting_approval(self) -> bool:
        return any(run.conclusion == "action_required" for run in self.runs)

    @contextmanager
    def unless_forbidden(self, what: str) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            if not (refusal.lacks_permission or isinstance(refusal, NotFound)):
                raise
            self.unreadable.add(what)

    def only(self, fits: Callable[[str], bool]) -> "CommitRuns":
        """The part whose commit fits, and that GitHub would count for a merge."""

        def counts(run: Run | None) -> bool:
            return run is None or not run.was_started_by_hand

        return replace(
            self,
            runs=[run for run in self.runs if fits(run.head_sha) and counts(run)],
            jobs=[job for job in self.jobs if fits(job.latest.source.head_sha) and counts(job.latest.run)],
            jobless=[run for run in self.jobless if fits(run.head_sha) and counts(run)],
        )

    def add(self, other: "CommitRuns") -> None:
        self.runs += other.runs
        self.jobs += other.jobs
        self.jobless += other.jobless
        self.unreadable |= other.unreadable


async def list_commit(
    api: RepositoryApi,
    sha: str,
    belongs: Callable[[Run], bool],
    own_app_id: int | None,
    look_inside: Callable[[Run], bool],
    announced: Mapping[int, float],
) -> CommitRuns:
    """The jobs of a run that passed at its first attempt are listed only if `look_inside` asks for it."""
    runs = {run.id: run for run in await api.runs_of_commit(sha)}
    # That list can lag. Webhooks and check runs show what it lacks.
    outdated = [id for id, at in announced.items() if id not in runs or runs[id].changed_at < at]
    runs |= await _runs_by_id(api, outdated)
    listed = await _list_runs(api, filter(belongs, runs.values()), look_inside)
    checks: list[CheckRun] = []
    with listed.unless_forbidden("check runs"):
        counted = Counter(job.latest.run.check_suite_id for job in listed.jobs if job.latest.run)
        checks = await unlisted_checks(api, sha, own_app_id, counted)
    missing = await _runs_by_id(api, {check.run_of_job or 0 for check in checks} - {0, *runs})
    # With `continue-on-error`, a run that passed can hold a job that failed.
    green = {run.id for run in listed.runs if run.conclusion == "success" and not look_inside(run)}
    hiding = green & {check.run_of_job for check in checks if check.conclusion in FAILED}
    if missing or hiding - {job.latest.run.id for job in listed.jobs if job.latest.run}:
        runs |= missing
        listed = await _list_runs(
            api, filter(belongs, runs.values()), lambda run: run.id in hiding or look_inside(run)
        )
    listed.first_run_at = min((run.created_at for run in runs.values() if belongs(run)), default=None)
    listed.jobs += await without_jobs(api, checks, listed.jobs, own_app_id)
    with listed.unless_forbidden("commit statuses"):
        listed.jobs += check_histories(await api.statuses(sha))
    return listed


async def _runs_by_id(api: RepositoryApi, ids: Iterable[int]) -> dict[int, Run]:
    runs = {}
    for run_id in sorted(ids):
        with suppress(NotFound):  # deleted
            runs[run_id] = await api.run(run_id)
    return runs


async def _list_runs(
    api: RepositoryApi, runs: Iterable[Run], look_inside: Callable[[Run], bool]
) -> CommitRuns:
    by_workflow: dict[object, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.created_at, run.id), reverse=True):
        by_workflow[run.workflow_id, run.event].append(run)
    listed = CommitRuns()
    for same in by_workflow.values():
        listed.add(await _list_workflow(api, same, look_inside))
    return listed


async def list_run(api: RepositoryApi, run: Run) -> CommitRuns:
    return replace(await _list_workflow(api, [run], lambda run: True), single_run=True)


async def list_filed_under_base(api: RepositoryApi, pull: Pull, workflow_id: int) -> CommitRuns:
    """Accounts differ on whether a `pull_request_target` run names the head's commit or the base's."""
    runs = await api.runs_on_branch(workflow_id, pull.head.ref, None, limit=30)
    newest = next((run for run in runs if run.event == TARGET and run.head_label == pull.head.label), None)
    if newest and (await api.merge_base(pull.base.ref, newest.head_sha)).sha == newest.head_sha:
        return await _list_workflow(api, [newest], lambda run: False)
    return CommitRuns()


def belongs_to(repository_id: int, number: int) -> Callable[[Run], bool]:
    def belongs(run: Run) -> bool:
        linked = numbers_in(repository_id, run.pull_requests)
        for_another = run.event.startswith("pull_request") and linked and number not in linked
        return run.is_ci and run.event not in _NOT_ABOUT_THE_COMMIT and not for_another

    return belongs


async def _list_workflow(
    api: RepositoryApi, runs: list[Run], look_inside: Callable[[Run], bool]
) -> CommitRuns:
    """`runs` are newest first. A newer run replaces an older one, except in what it did not get to run."""

    def is_plain_green(run: Run) -> bool:
        return run.conclusion == "success" and run.run_attempt == 1 and not look_inside(run)

    ran = [run for run in runs if run.conclusion != "skipped"]
    if all(map(is_plain_green, ran)):
        return CommitRuns((ran or runs)[:1])
    newest, jobs = ran[0], await _jobs_of(api, ran[0])
    # A re-run may have begun since the run was listed.
    is_jobless = newest.conclusion in (*RED, "stale") and all(
        job.latest.ended and not any(attempt.is_red for attempt in job.attempts) for job in jobs
    )
    listed = CommitRuns([newest], jobs, [newest] if is_jobless else [])
    is_partial = _is_partial(newest, jobs)
    worth_reading = sorted(ran[1:], key=is_plain_green)[:OLDER_RUNS_READ]
    for run in (run for run in ran[1:] if run in worth_reading):
        if is_partial or (not is_plain_green(run) and any(job.latest.is_red for job in listed.jobs)):
            older = await _jobs_of(api, run)
            listed.jobs = _with_older(listed.jobs, older, carry_over=is_partial)
            listed.runs += [run] if any(job.latest.run is run for job in listed.jobs) else []
            is_partial &= _is_partial(run, older)
    return listed


def _is_partial(run: Run, jobs: list[JobHistory]) -> bool:
    return run.conclusion == "cancelled" or any(job.latest.conclusion == "skipped" for job in jobs)


def _with_older(jobs: list[JobHistory], older: list[JobHistory], carry_over: bool) -> list[JobHistory]:
    """A skipped matrix is one job under another name, so older jobs are carried over by their absence."""
    before = {job.latest.name: job for job in older if job.latest.conclusion != "skipped"}
    merged = []
    for job in jobs:
        old = before.get(job.latest.name)
        if old and job.latest.conclusion == "skipped":
            continue
        if old and job.latest.conclusion == "cancelled" and not old.latest.ended:
            continue  # a twin that was cancelled in favour of the older run
        merged.append(
            JobHistory(job.latest, old.attempts + job.earlier) if old and job.latest.is_red else job
        )
    present = {job.latest.name for job in merged}
    return merged + [job for name, job in before.items() if name not in present and carry_over]


async def _jobs_of(api: RepositoryApi, run: Run) -> list[JobHistory]:
    try:
        return job_histories(run, await api.jobs_of_all_attempts(run.id))
    except NotFound:  # deleted since it was listed
        return []
