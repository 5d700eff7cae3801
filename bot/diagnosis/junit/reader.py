"""Reads a test report, or all those in an artifact."""

from io import SEEK_END
from typing import IO, BinaryIO

from bot.diagnosis.junit.model import JUnitReport, UnreadableReport, joined
from bot.diagnosis.junit.stream import MAX_BYTES, Spent, Stream
from bot.diagnosis.junit.suites import Suites
from bot.diagnosis.junit.trx import TestRun
from bot.logs.archives import members_of
from bot.logs.clean import shown
from bot.logs.errors import UnreadableLog
from bot.logs.formats import HEAD_BYTES, REPORT_SUFFIXES, archive_kind, is_test_report, is_trx

__all__ = ["MAX_BYTES", "read_artifact", "read_report"]

MAX_FILES = 5_000
MAX_EXPANDED_BYTES = 4 * 1024**3  # with the files that are not read, such as videos


def read_artifact(file: BinaryIO) -> JUnitReport:
    """All the reports of a seekable zip, or one bare report. Raises `UnreadableReport`."""
    if file.seek(0, SEEK_END) > MAX_BYTES:
        raise UnreadableReport(f"it is larger than {MAX_BYTES // 1024**2} MB")
    if (kind := archive_kind(file)) is None:
        return read_report(file)
    spent = Spent()
    try:
        with members_of(file, kind, MAX_FILES, MAX_EXPANDED_BYTES) as members:
            paths = sorted(path for path in members if path.lower().endswith(REPORT_SUFFIXES))
            return joined(_read_member(members[path].open(), spent) for path in paths)
    except (UnreadableLog, OSError, ValueError) as error:
        raise UnreadableReport(shown(str(error))) from error


def read_report(file: IO[bytes]) -> JUnitReport:
    """One XML file. Raises `UnreadableReport`."""
    return _read(file.read(HEAD_BYTES), file, Spent())


def _read_member(file: IO[bytes], spent: Spent) -> JUnitReport:
    with file:
        head = file.read(HEAD_BYTES)
        return _read(head, file, spent) if is_test_report(head) else JUnitReport()


def _read(head: bytes, rest: IO[bytes], spent: Spent) -> JUnitReport:
    return Stream(TestRun(spent) if is_trx(head) else Suites(spent), spent).read(head, rest)
