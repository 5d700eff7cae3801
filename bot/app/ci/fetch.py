"""From a job on GitHub to its diagnosis: annotations, the log, and the classifier in a thread."""

import asyncio
import io
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import BinaryIO

import structlog

from bot.app.ci.attempts import Attempt
from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Annotation, Diagnosis, JobFacts, Line
from bot.diagnosis.pipeline import diagnose_job
from bot.github.errors import Refused, Unavailable
from bot.github.models import CheckRun, Job
from bot.github.repository import RepositoryApi
from bot.logs.clean import shown
from bot.logs.redact import redact
from bot.rules.book import RuleBook
from bot.triage.model import Gap

KEPT_ANNOTATIONS = 60
ANNOTATION_WIDTH = 4096

FindBaseline = Callable[[], Awaitable[Baseline | None]]

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class FetchedJob:
    diagnosis: Diagnosis
    facts: JobFacts
    gap: Gap | None = None


@dataclass(frozen=True, slots=True)
class JobFetcher:
    api: RepositoryApi
    book: RuleBook
    max_bytes: int

    async def read(self, attempt: Attempt, find_baseline: FindBaseline | None = None) -> FetchedJob:
        try:
            annotations = await self._annotations(attempt)
        except Unavailable:
            fetched = await self._read(attempt, (), find_baseline)
            return fetched if fetched.diagnosis.sure else replace(fetched, gap="unreachable")
        return await self._read(attempt, annotations, find_baseline)

    async def _read(
        self, attempt: Attempt, annotations: tuple[Annotation, ...], find_baseline: FindBaseline | None
    ) -> FetchedJob:
        source = attempt.source
        facts = JobFacts(attempt.name, attempt.conclusion, annotations=annotations)
        if isinstance(source, CheckRun):
            text = "\n".join(filter(None, [source.output.title, source.output.summary, source.output.text]))
            file = io.BytesIO(text.encode(errors="replace")) if text.strip() else None
            fetched = await self._diagnose(file, facts)
            return self._as_status(fetched, text) if attempt.is_status else fetched
        steps = tuple((redact(step.name), step.conclusion) for step in source.steps or ())
        facts = replace(facts, steps=steps, self_hosted="self-hosted" in source.labels)
        if attempt.conclusion == "cancelled":
            called_off = await self._diagnose(None, facts)
            if called_off.diagnosis.cancellation and called_off.diagnosis.outcome != "failed":
                return called_off
        return await self.read_log(source.id, facts, find_baseline)

    def _as_status(self, fetched: FetchedJob, description: str) -> FetchedJob:
        """A description reads the same for any failure, so only the repository's rules may go by it."""
        found = fetched.diagnosis
        if found.cause and any(rule.id == found.cause.rule for rule in self.book.own):
            failures = tuple(replace(failure, fingerprint=None) for failure in found.failures)
            return replace(fetched, diagnosis=replace(found, failures=failures))
        said = (Line(0, shown(description)),) if description else ()
        return FetchedJob(
            Diagnosis(found.outcome, found.job, brief=said, excerpt=said), fetched.facts, "status"
        )

    async def read_log(
        self, job_id: int, facts: JobFacts, find_baseline: FindBaseline | None = None
    ) -> FetchedJob:
        async with _scratch_file() as file:
            try:
                facts = replace(facts, truncated=await self.api.download_log(job_id, file, self.max_bytes))
            except (Refused, Unavailable, OSError) as error:  # OSError: no room for it
                log.info("no_log", job=job_id, error=str(error))
                return await self._diagnose(None, facts, gap=_gap_for(error, facts))
            fetched = await self._diagnose(file, facts)
            unsure = fetched.diagnosis.outcome == "failed" and not fetched.diagnosis.sure and not fetched.gap
            if unsure and find_baseline and (baseline := await find_baseline()):
                return await self._diagnose(file, facts, baseline)
            return fetched

    async def digest(self, job_id: int) -> Baseline:
        async with _scratch_file() as file:
            await self.api.download_log(job_id, file, self.max_bytes)
            file.seek(0)
            return await asyncio.to_thread(Baseline.from_log, file)

    async def _diagnose(
        self, file: BinaryIO | None, facts: JobFacts, baseline: Baseline | None = None, gap: Gap | None = None
    ) -> FetchedJob:
        try:
            if file:
                file.seek(0)
            return FetchedJob(
                await asyncio.to_thread(diagnose_job, file, self.book, facts, baseline), facts, gap
            )
        except Exception:
            # Our own fault must cost one job its answer, and never turn into an excuse.
            log.exception("diagnosis_failed", job=facts.name)
            return FetchedJob(Diagnosis("unknown", facts.name), facts, "crashed")

    async def _annotations(self, attempt: Attempt) -> tuple[Annotation, ...]:
        source = attempt.source
        if not attempt.is_red or (isinstance(source, CheckRun) and not source.output.annotations_count):
            return ()
        try:
            found = await self.api.annotations(_check_run_id(source))
        except Refused:
            return ()
        found.sort(key=lambda annotation: annotation.annotation_level != "failure")
        return tuple(
            Annotation(
                a.annotation_level or "notice",
                _kept(a.message),
                _kept(a.title) or None,
                a.path and _kept(a.path),
                a.start_line,
            )
            for a in found[:KEPT_ANNOTATIONS]
        )


@asynccontextmanager
async def _scratch_file() -> AsyncIterator[BinaryIO]:
    """An unnamed file: memory stays flat, a second pass needs no download, and a crash leaves nothing."""
    file = await asyncio.to_thread(tempfile.TemporaryFile)
    try:
        yield file
    finally:
        await asyncio.to_thread(file.close)  # freeing a large file would hold up webhooks


def _gap_for(error: Exception, facts: JobFacts) -> Gap:
    if not isinstance(error, Refused):
        return "unreachable"
    if error.status == 410:
        return "expired"
    if error.status == 404 and facts.conclusion != "cancelled":  # a cancelled job may never have had one
        return "not_yet"
    return "forbidden" if error.lacks_permission else "missing"


def _check_run_id(source: Job | CheckRun) -> int:
    last = (source.check_run_url or "").rpartition("/")[2] if isinstance(source, Job) else ""
    return int(last) if last.isdecimal() else source.id


def _kept(text: str | None) -> str:
    return redact(text or "")[:ANNOTATION_WIDTH].encode(errors="replace").decode()
