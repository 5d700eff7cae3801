"""A job's JUnit reports. GitHub does not say which job or attempt made an artifact, so that is worked out."""

import asyncio
import re
from collections.abc import Sequence
from typing import BinaryIO

import structlog

from bot.app.gather.attempts import Attempt
from bot.app.gather.scratch import scratch_file
from bot.diagnosis.junit.model import JUnitReport, UnreadableReport, joined
from bot.github.errors import Refused, Unavailable
from bot.github.models import Artifact, Job
from bot.github.repository import RepositoryApi
from bot.logs.formats import as_plain_text
from bot.rules.globs import matches_any

MAX_ARTIFACTS = 5  # for one job

_UPLOADED = re.compile(rb"Artifact ID (?:is )?(\d{1,18})")
_WORD = re.compile(r"\d+(?:\.\d+)*|[a-z]+")
_SAYS_NOTHING = {"test", "tests", "result", "results", "report", "reports", "junit", "xml", "ci", "build"}

log = structlog.get_logger()


async def fetch_reports(
    api: RepositoryApi, attempt: Attempt, globs: Sequence[str], job_log: BinaryIO | None
) -> JUnitReport | None:
    """None if there are none, or if one is missing, huge or broken."""
    from bot.diagnosis.junit.reader import MAX_BYTES, read_artifact  # junitparser is slow to import

    if not (isinstance(job := attempt.source, Job) and globs):
        return None
    reports = []
    try:
        named = [a for a in await api.artifacts(job.run_id) if matches_any(a.name, globs) and not a.expired]
        uploaded = await asyncio.to_thread(_uploads_in, job_log) if job_log and named else set()
        for artifact in [a for a in named if is_made_by(a, job, attempt.run_jobs, uploaded)][:MAX_ARTIFACTS]:
            async with scratch_file() as file:
                if artifact.size_in_bytes > MAX_BYTES or await api.download_artifact(
                    artifact.id, file, MAX_BYTES
                ):
                    raise UnreadableReport(f"it is larger than {MAX_BYTES // 1024**2} MB")
                reports.append(await asyncio.to_thread(read_artifact, file))
    except (Refused, Unavailable, UnreadableReport, OSError) as error:
        log.info("no_report", job=job.id, error=str(error))
        return None
    return joined(reports) if reports else None


def is_made_by(artifact: Artifact, job: Job, run_jobs: Sequence[Job], uploaded: set[int]) -> bool:
    """It was made while the job ran, and the log says so, or no other job ran then, or its name fits best."""

    def was_running(one: Job) -> bool:
        made, ran = artifact.created_at, one.status != "queued" and one.conclusion != "skipped"
        return bool(ran and made and one.started_at and one.started_at <= made <= (one.completed_at or made))

    def fit(one: Job) -> int:
        return len(
            set(_WORD.findall(one.name.lower())) & set(_WORD.findall(artifact.name.lower())) - _SAYS_NOTHING
        )

    if not was_running(job):
        return False
    if uploaded:
        return artifact.id in uploaded
    # A re-run lists the jobs that it kept again, under new ids.
    others = [one for one in run_jobs if (one.name, one.started_at) != (job.name, job.started_at)]
    return all(fit(other) < fit(job) for other in others if was_running(other))


def _uploads_in(job_log: BinaryIO) -> set[int]:
    with as_plain_text(job_log) as text:
        return {int(found) for _, block in text.read() for found in _UPLOADED.findall(block)[:100]}
