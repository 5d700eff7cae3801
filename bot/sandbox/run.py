"""What happens to a workflow run and its jobs."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from io import BytesIO
from pathlib import Path
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile

from bot.sandbox import changes, events
from bot.sandbox.backend import Backend
from bot.sandbox.records import Artifact, Job, RunState
from bot.sandbox.state import Annotation, Step, as_annotations
from bot.sandbox.webhooks import Webhook


class Run(RunState):
    github: Backend

    async def start(self, jobs: Iterable[str]) -> Self:
        self.repo.runs[self.id] = self
        self.repo.runs_by_sha[self.commit.sha].append(self)
        self.repo.runs_by_branch[self.branch].append(self)
        webhooks = [events.about_run(self, "requested")]
        for name in jobs:
            webhooks += changes.queue_job(self, name, self.created_at)
            webhooks += self._begin(self.unfinished[name], self.created_at)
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
        continue_on_error: bool = False,
    ) -> Job:
        """Finish the unfinished job of this name, or else a new one.

        It ends `seconds` after it began, which may be in the future unless the run is dated back.
        """
        if self.status == "completed":
            raise ValueError(f"{self} has ended: re-run it before finishing {name!r}")
        now = max(self.github.clock.tick() - self.ago, self.started_at)
        webhooks = [] if name in self.unfinished else changes.queue_job(self, name, now)
        job = self.unfinished.pop(name)
        if job.status == "queued" and conclusion != "skipped":
            webhooks += self._begin(job, now)
        job.log = log.encode() if isinstance(log, str) else log
        job.annotations, job.steps = as_annotations(annotations), list(steps)
        job.runner = runner or job.runner
        job.labels, job.needs = list(labels) or job.labels, list(needs) or job.needs
        job.status, job.conclusion, job.continue_on_error = "completed", conclusion, continue_on_error
        job.completed_at = now if seconds is None else job.started_at + timedelta(seconds=seconds)
        self.updated_at = max(self.updated_at, job.completed_at)
        await self.github.webhooks.send(*webhooks, *events.about_job(job))
        return job

    def upload(self, name: str, files: Mapping[str, str | bytes], *, by: Job | None = None) -> Artifact:
        """An artifact, made now or in the last second of a job that has ended."""
        with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for path, data in files.items():
                archive.writestr(path, data)
        created = (by and by.completed_at) or self.github.clock.tick() - self.ago
        artifact = Artifact(self.github.next_id(), self, name, content.getvalue(), created)
        self.repo.artifacts[artifact.id] = artifact
        return artifact

    async def finish(self, conclusion: str | None = None) -> None:
        """End the attempt. Unfinished jobs pass, or are cancelled with the run."""
        for name in list(self.unfinished):
            await self.finish_job(name, "cancelled" if conclusion == "cancelled" else "success")
        ends = {job.conclusion for job in self.jobs if not job.continue_on_error}
        worst = (
            "failure"
            if ends & {"failure", "timed_out"}
            else "cancelled"
            if "cancelled" in ends
            else "success"
        )
        self.status, self.conclusion = "completed", conclusion or worst
        self.touch()
        await self.github.webhooks.send(events.about_run(self, "completed"))

    async def expire_approval(self) -> None:
        """Nobody approved a fork's run in 30 days."""
        self.created_at -= timedelta(days=30)
        await self.finish("failure")

    def rename_job(self, name: str, new_name: str) -> None:
        """A re-run's job can start under another name, as a cancelled reusable workflow's does."""
        job = self.unfinished[new_name] = self.unfinished.pop(name)
        job.name = new_name

    async def rerun_failed(self) -> None:
        await self.github.webhooks.send(*changes.new_attempt(self, self.failed_jobs()))

    async def rerun(self, *names: str) -> None:
        """Re-run the named jobs, or all of them."""
        await self.github.webhooks.send(
            *changes.new_attempt(self, [self.job(name) for name in names] or self.jobs)
        )

    def _begin(self, job: Job, now: datetime) -> list[Webhook | None]:
        job.status, job.started_at, job.runner = "in_progress", now, f"GitHub Actions {job.id}"
        was_waiting, self.status = self.status != "in_progress", "in_progress"
        return [events.about_run(self, "in_progress") if was_waiting else None, *events.about_job(job)]
