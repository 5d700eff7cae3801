"""The passing log that `whyred explain --baseline` compares with."""

from collections.abc import Iterable, Iterator

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis, MovedVersion
from bot.diagnosis.versions import moved_between, versions_of
from bot.logs.blocks import JobLog


class PassingLog:
    def __init__(self, jobs: Iterable[JobLog]) -> None:
        self._versions: dict[str | None, dict[str, str]] = {}
        self.baseline = Baseline.from_jobs(self._noting_versions(jobs))

    def _noting_versions(self, jobs: Iterable[JobLog]) -> Iterator[JobLog]:
        for job in jobs:
            self._versions[job.name] = versions_of(job)
            yield job

    def moved_in(self, log: JobLog, diagnosis: Diagnosis) -> tuple[MovedVersion, ...]:
        return self.moved(diagnosis, versions_of(log))

    def moved(self, diagnosis: Diagnosis, versions: dict[str, str]) -> tuple[MovedVersion, ...]:
        """Two jobs of a matrix differ by design, so where both logs have names, they must be the same."""
        before = self._versions.get(diagnosis.job) or self._versions.get(None, {})
        if diagnosis.job is None and len(self._versions) == 1:
            (before,) = self._versions.values()
        lines = [*diagnosis.excerpt, *(line for failure in diagnosis.failures for line in failure.context)]
        return moved_between(before, versions, "\n".join(line.text for line in lines))
