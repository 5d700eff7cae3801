"""From a job on GitHub to its diagnosis: annotations, the log, and the classifier in a thread."""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import BinaryIO, NamedTuple

import structlog

from bot.app.gather.attempts import Attempt
from bot.app.gather.reports import fetch_reports
from bot.app.gather.scratch import scratch_file
from bot.diagnosis.baseline import Baseline
from bot.diagnosis.beyond_log.reports import with_test_report
from bot.diagnosis.model import Annotation, Diagnosis, JobFacts, Line
from bot.diagnosis.pipeline import diagnose_job
from bot.diagnosis.versions import versions_in
from bot.github.errors import Refused, Unavailable
from bot.github.models import CheckRun, Job
from bot.github.repository import RepositoryApi
from bot.logs.clean import shown
from bot.logs.redact import redact
from bot.rules.book import RuleBook
from bot.verdict.facts import Gap

KEPT_ANNOTATIONS = 60
ANNOTATION_WIDTH = 4096

_EXIT_CODE = re.compile(r"Process completed with exit code \d+\.")

FindBaseline = Callable[[], Awaitable[Baseline | None]]

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class FetchedJob:
    diagnosis: Diagnosis
    facts: JobFacts
    gap: Gap | None = None
    versions: dict[str, str] | None = None


class GreenLog(NamedTuple):
    baseline: Baseline
    versions: dict[str, str]


@dataclass(frozen=True, slots=True)
class JobFetcher:
    api: RepositoryApi
    book: RuleBook
    max_bytes: int
    test_reports: tuple[str, ...] = ()

    async def read(self, attempt: Attempt, find_baseline: FindBaseline | None = None) -> FetchedJob:
        source, facts = attempt.source, JobFacts(attempt.name, attempt.conclusion)
        if isinstance(source, CheckRun):
            text = source.output.whole_text
            file = io.BytesIO(text.encode(errors="replace")) if text.strip() else None
            fetched = await self._with_annotations(attempt, file, await self._diagnose(file, facts))
            return self._as_status(fetched, text) if attempt.is_status else fetched
        steps = tuple((redact(step.name), step.conclusion) for step in source.steps or ())
        facts = replace(facts, steps=steps, self_hosted="self-hosted" in source.labels)
        if attempt.conclusion == "cancelled":
            called_off = await self._with_annotations(attempt, None, await self._diagnose(None, facts))
            if called_off.diagnosis.cancellation and called_off.diagnosis.outcome != "failed":
                return called_off
            if not called_off.gap:
                return await self.read_log(source.id, called_off.facts, find_baseline)
        return await self.read_log(source.id, facts, find_baseline, attempt)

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
        self,
        job_id: int,
        facts: JobFacts,
        find_baseline: FindBaseline | None = None,
        attempt: Attempt | None = None,
    ) -> FetchedJob:
        """With the `attempt`, annotations are fetched if they may add something."""
        async with scratch_file() as scratch:
            file: BinaryIO | None = scratch
            try:
                facts = replace(facts, truncated=await self.api.download_log(job_id, scratch, self.max_bytes))
                gap = None
            except (Refused, Unavailable, OSError) as error:  # OSError: no room for it
                log.info("no_log", job=job_id, error=str(error))
                file, gap = None, _gap_for(error, facts)
            fetched = await self._diagnose(file, facts, gap=gap)
            if attempt and not _says_it_all(fetched):
                fetched = await self._with_annotations(attempt, file, fetched)
            unsure = fetched.diagnosis.outcome == "failed" and not fetched.diagnosis.sure and not fetched.gap
            if unsure and find_baseline and (baseline := await find_baseline()):
                fetched = await self._diagnose(file, fetched.facts, baseline)
            if attempt and (report := await fetch_reports(self.api, attempt, self.test_reports, file)):
                found = await asyncio.to_thread(with_test_report, fetched.diagnosis, report, self.book)
                fetched = replace(fetched, diagnosis=found)
            if file and fetched.diagnosis.outcome == "failed":
                fetched = replace(fetched, versions=await asyncio.to_thread(versions_in, file))
            return fetched

    async def _with_annotations(
        self, attempt: Attempt, file: BinaryIO | None, fetched: FetchedJob
    ) -> FetchedJob:
        try:
            annotations = await self._annotations(attempt)
        except Unavailable:
            return fetched if fetched.diagnosis.sure else replace(fetched, gap="unreachable")
        facts = replace(fetched.facts, annotations=annotations)
        only_exit_codes = all(_EXIT_CODE.fullmatch(annotation.message) for annotation in annotations)
        if not annotations or (only_exit_codes and fetched.diagnosis.cause):
            return replace(fetched, facts=facts)
        return await self._diagnose(file, facts, gap=fetched.gap)

    async def digest(self, job_id: int) -> GreenLog:
        async with scratch_file() as file:
            await self.api.download_log(job_id, file, self.max_bytes)
            return await asyncio.to_thread(lambda: GreenLog(Baseline.from_log(file), versions_in(file)))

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


def _says_it_all(fetched: FetchedJob) -> bool:
    """Whether the job ran to its end, and its log names a fault in the code and its place."""
    found, ends = fetched.diagnosis, {conclusion for _, conclusion in fetched.facts.steps}
    ran_through = fetched.facts.conclusion == "failure" and ends - {"success", "skipped"} == {"failure"}
    names_code = found.sure and all(f.blame == "change" and (f.test or f.path) for f in found.failures)
    return ran_through and names_code and not found.truncated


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
