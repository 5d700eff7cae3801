"""Finds the job that a tool is asked about, and holds the last few logs."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from cachetools import LRUCache

from bot.app.commands.jobs import find_jobs, job_names
from bot.app.context import Services
from bot.app.gather.attempts import Attempt, job_histories
from bot.app.gather.head import Head
from bot.app.standalone.judge import Target, list_target
from bot.cli.lookup.question import NotLocated, Question, parse_question
from bot.cli.lookup.resolve import resolve
from bot.cli.lookup.urls import is_url
from bot.github.errors import NotFound
from bot.github.models import CheckRun
from bot.logs.blocks import JobLog
from bot.logs.formats import as_plain_text
from bot.render.phrases import some_of

LOGS_HELD = 3


class NoLog(NotLocated):
    pass


def question_about(job: str, target: str | int | None, repo: str | None, folder: str | None) -> Question:
    where = Path(folder).expanduser() if folder else None
    if where and not where.is_dir():
        raise NotLocated(f"{folder!r} is not a folder")
    return parse_question(job if is_url(job) else str(target or ""), repo, where)


async def find_job(services: Services, question: Question, job: str) -> tuple[Target, Head, Attempt]:
    target = await resolve(services, question)
    head = await list_target(target, with_green=True)
    return target, head, await _by_id(target, head, question, job) or _by_name(head, job)


async def _by_id(target: Target, head: Head, question: Question, job: str) -> Attempt | None:
    address = question.address
    wanted = address.job or address.check or (int(job) if job.isdecimal() else None)
    attempts = (attempt for history in head.listed.jobs for attempt in history.attempts)
    found = next((attempt for attempt in attempts if wanted and attempt.source.id == wanted), None)
    if not found and address.job and target.run:  # a re-run's copy has taken its place
        return job_histories(target.run, [await head.context.api.job(address.job)])[0].latest
    return found


def _by_name(head: Head, job: str) -> Attempt:
    histories = head.listed.jobs
    fitting = find_jobs(histories, job) if job and not is_url(job) else histories
    red = [history for history in fitting if history.latest.is_red] or fitting
    if len(red) != 1:
        names = some_of([repr(name) for name in job_names(red or histories)], 30) or "none has run"
        raise NotLocated(f"name one job, or give its URL. The choices: {names}")
    return red[0].latest


@dataclass
class Logs:
    """A file that leaves the cache is deleted as soon as nothing reads it."""

    _files: LRUCache[str, tuple[BinaryIO, bool]] = field(default_factory=lambda: LRUCache(LOGS_HELD))

    @asynccontextmanager
    async def open(self, head: Head, attempt: Attempt) -> AsyncIterator[JobLog]:
        if not attempt.ended:
            raise NotLocated(f"{attempt.name!r} has not ended, and GitHub serves a log only after that")
        if attempt.url not in self._files:
            self._files[attempt.url] = await _download(head, attempt)
        file, is_cut = self._files[attempt.url]
        with as_plain_text(file, attempt.name, is_cut) as log:
            yield log


async def _download(head: Head, attempt: Attempt) -> tuple[BinaryIO, bool]:
    if isinstance(source := attempt.source, CheckRun):
        return BytesIO(source.output.whole_text.encode(errors="replace")), False
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        return file, await head.context.api.download_log(source.id, file, head.context.settings.max_log_bytes)
    except NotFound:
        file.close()
        raise NoLog(
            f"GitHub has no log for {attempt.name!r}: it has expired, or the job never started"
        ) from None
