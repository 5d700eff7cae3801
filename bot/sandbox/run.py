"""A workflow run, its attempts and their jobs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from bot.sandbox.shapes import actions
from bot.sandbox.state import ACTIONS_SLUG, Annotation, CheckRun, Commit, Step, as_annotations
from bot.sandbox.webhooks import Webhook

if TYPE_CHECKING:
    from bot.sandbox.repository import Repository

_FAILED = ("failure", "timed_out", "cancelled")


@dataclass(eq=False, kw_only=True)
class Job(CheckRun):
    """As on GitHub, a job is also a check run, with the same id."""

    run: Run
    attempt: int
    created_at: datetime
    runner: str | None = None
    labels: list[str] = field(default_factory=lambda: ["ubuntu-latest"])
    needs: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    log: bytes | Path | None = field(default=None, repr=False)

    @property
    def html_url(self) -> str:
        return f"{self.run.html_url}/job/{self.id}"


class Run:
    def __init__(
        self,
        repo: Repository,
        workflow: str,
        event: str,
        branch: str,
        commit: Commit,
        head_repo: Repository,
        ago: timedelta,
    ) -> None:
        self.github = repo.github
        self.repo = repo
        self.id = self.github.next_id()
        self.suite_id = self.github.next_id()
        self.number = len(repo.runs) + 1
        self.workflow = repo.workflow(workflow)
        self.event = event
        self.branch = branch
        self.commit = commit
        self.head_repo = head_repo
        # Everything that happens to the run is dated back by this much.
        self.ago = ago
        self.indexed = not repo.index_lags
        self.status = "queued"
        self.conclusion: str | None = None
        self.created_at = self.started_at = self.updated_at = self.github.clock.tick() - ago
        self.attempts: list[list[Job]] = [[]]
        self._unfinished: dict[str, Job] = {}

    def __repr__(self) -> str:
        return f"<Run {self.id} of {self.workflow.name}, attempt {self.attempt}>"

    @property
    def attempt(self) -> int:
        return len(self.attempts)

    @property
    def jobs(self) -> list[Job]:
        """The jobs of the newest attempt."""
        return self.attempts[-1]

    @property
    def html_url(self) -> str:
        return f"{self.repo.html_url}/actions/runs/{self.id}"

    def job(self, name: str) -> Job:
        return {job.name: job for job in self.jobs}[name]

    async def start(self, jobs: Iterable[str]) -> Run:
        self.repo.runs[self.id] = self
        self.repo.runs_by_sha[self.commit.sha].append(self)
        self.repo.runs_by_branch[self.branch].append(self)
        webhooks = [self._event("requested")]
        for name in jobs:
            webhooks += self._queue(name, self.created_at)
            webhooks += self._begin(self._unfinished[name], self.created_at)
        await self.github.webhooks.send(*webhooks)
        return self

    async def finish_job(
        self,
        name: str,
        conclusion: str,
        *,
        log: str | bytes | Path | None = None,
        annotations: Iterable[Annotation | str] = (),
        steps: Iterable[Step] = (),
        runner: str | None = None,
        labels: Iterable[str] = (),
        needs: Iterable[str] = (),
        seconds: float | None = None,
    ) -> Job:
        """Finish the unfinished job of this name, or else a new one.

        It ends `seconds` after it began, which may be in the future unless the run is dated back.
        """
        if self.status == "completed":
            raise ValueError(f"{self} has ended: re-run it before finishing {name!r}")
        now = max(self.github.clock.tick() - self.ago, self.started_at)
        webhooks = [] if name in self._unfinished else self._queue(name, now)
        job = self._unfinished.pop(name)
        if job.status == "queued" and conclusion != "skipped":
            webhooks += self._begin(job, now)
        job.log = log.encode() if isinstance(log, str) else log
        job.annotations, job.steps = as_annotations(annotations), list(steps)
        job.runner = runner or job.runner
        job.labels, job.needs = list(labels) or job.labels, list(needs) or job.needs
        job.status, job.conclusion = "completed", conclusion
        job.completed_at = now if seconds is None else job.started_at + timedelta(seconds=seconds)
        self.updated_at = max(self.updated_at, job.completed_at)
        await self.github.webhooks.send(*webhooks, *self._completed_events(job))
        return job

    async def finish(self, conclusion: str | None = None) -> None:
        """End the attempt. Unfinished jobs pass, or are cancelled with the run."""
        for name in list(self._unfinished):
            await self.finish_job(name, "cancelled" if conclusion == "cancelled" else "success")
        ends = {job.conclusion for job in self.jobs}
        worst = (
            "failure"
            if ends & {"failure", "timed_out"}
            else "cancelled"
            if "cancelled" in ends
            else "success"
        )
        self.status, self.conclusion = "completed", conclusion or worst
        self._touch()
        await self.github.webhooks.send(self._event("completed"))

    async def expire_approval(self) -> None:
        """Nobody approved a fork's run in 30 days."""
        self.created_at -= timedelta(days=30)
        await self.finish("failure")

    def rename_job(self, name: str, new_name: str) -> None:
        """A re-run's job can start under another name, as a cancelled reusable workflow's does."""
        job = self._unfinished[new_name] = self._unfinished.pop(name)
        job.name = new_name

    async def rerun_failed(self) -> None:
        await self.github.webhooks.send(*self.new_attempt(self.failed_jobs()))

    async def rerun(self, *names: str) -> None:
        """Re-run the named jobs, or all of them."""
        await self.github.webhooks.send(*self.new_attempt([self.job(name) for name in names] or self.jobs))

    # The rest serves the actions above and the API's routes, and sends nothing.

    def failed_jobs(self) -> list[Job]:
        return [job for job in self.jobs if job.conclusion in _FAILED]

    def new_attempt(self, chosen: Iterable[Job]) -> list[Webhook | None]:
        """Queue the chosen jobs and those that need them, and copy the others under new ids."""
        if self.status != "completed":
            raise ValueError(f"{self} is still running: finish it before a re-run")
        previous, again = self.jobs, {job.name for job in chosen}
        while dependents := {job.name for job in previous if again.intersection(job.needs)} - again:
            again |= dependents
        self.attempts.append([])
        self.status, self.conclusion = "queued", None
        self.started_at = self._touch()
        # GitHub sends no `requested` for a re-run.
        webhooks: list[Webhook | None] = []
        for job in previous:
            if job.name in again:
                webhooks += self._queue(job.name, self.started_at)
                queued = self._unfinished[job.name]
                queued.labels, queued.needs = job.labels, job.needs
            else:
                copy = replace(
                    job, id=self.github.next_id(), attempt=self.attempt, created_at=self.started_at
                )
                self._add(copy)
                webhooks += self._completed_events(copy)
        return webhooks

    def _touch(self) -> datetime:
        self.updated_at = max(self.github.clock.tick() - self.ago, self.updated_at + timedelta(seconds=1))
        return self.updated_at

    def _add(self, job: Job) -> None:
        job.details_url = job.html_url
        self.jobs.append(job)
        self.repo.add_check(job)

    def _queue(self, name: str, now: datetime) -> list[Webhook | None]:
        job = self._unfinished[name] = Job(
            id=self.github.next_id(),
            name=name,
            head_sha=self.commit.sha,
            app=self.github.app_named(ACTIONS_SLUG),
            suite_id=self.suite_id,
            run=self,
            attempt=self.attempt,
            created_at=now,
            started_at=now,
        )
        self._add(job)
        return [self.repo.check_event("created", job), self._job_event(job)]

    def _begin(self, job: Job, now: datetime) -> list[Webhook | None]:
        job.status, job.started_at, job.runner = "in_progress", now, f"GitHub Actions {job.id}"
        if self.status == "in_progress":
            return [self._job_event(job)]
        self.status = "in_progress"
        return [self._event("in_progress"), self._job_event(job)]

    def _event(self, action: str) -> Webhook | None:
        payload = {
            "action": action,
            "workflow_run": actions.run(self),
            "workflow": actions.workflow(self.repo, self.workflow),
        }
        return self.repo.event("workflow_run", payload, self.commit.author)

    def _job_event(self, job: Job) -> Webhook | None:
        payload = {"action": job.status, "workflow_job": actions.job(job)}
        return self.repo.event("workflow_job", payload, self.commit.author)

    def _completed_events(self, job: Job) -> list[Webhook | None]:
        return [self.repo.check_event("completed", job), self._job_event(job)]
