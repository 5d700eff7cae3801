"""Logs as people have them (archives, UTF-16, `gh` output, lost newlines) to one plain file per job."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, BinaryIO, cast

from bot.logs import limits
from bot.logs.blocks import JobLog
from bot.logs.encoding import encoding_of
from bot.logs.errors import NotALog, UnreadableLog
from bot.logs.gh import is_gh_output, split_jobs
from bot.logs.page import is_page_copy, with_runner_stamps

_CHUNK = 256 * 1024
HEAD_BYTES = 64 * 1024
_STAMP = rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z"
_JOINED_LINE = re.compile(rb" (?=(?:\xef\xbb\xbf)?" + _STAMP + rb")")
_GLUED_LINE = re.compile(rb"(?<=[^\n])(?=" + _STAMP + rb")")
REPORT_SUFFIXES = (".xml", ".trx")
_XML_ROOT = r"(?s)(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>\s*)*+<([\w:.-]+)"
_CONTROL = bytes([*range(7), *range(14, 27), *range(28, 32)])
_OTHER_ARCHIVES = {b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd", b"BZh91AY": "bzip2", b"7z\xbc\xaf": "7z"}


def job_logs(stream: BinaryIO) -> Iterator[JobLog]:
    """Each job in a file. A job's log is readable until the next is asked for."""
    has_logs = False
    for log in logs_and_reports(stream):
        if not log.is_report:
            has_logs = True
            yield log
    if not has_logs:
        raise NotALog("it holds a test report, but no log")


def logs_and_reports(stream: BinaryIO) -> Iterator[JobLog]:
    """Each job and test report in a file. One is readable until the next is asked for."""
    with ExitStack() as stack:
        file, cut = (stream, False) if stream.seekable() else stack.enter_context(_spool(_chunks(stream)))
        if _head(file).startswith(b"\x1f\x8b"):
            file, cut = stack.enter_context(_spool(_gunzip(file)))
        if kind := archive_kind(file):
            yield from _archived_jobs(file, kind)
        else:
            yield from _text_jobs(file, cut)


def joined_logs(parts: Iterable[IO[bytes]], name: str) -> Iterator[JobLog]:
    """Of a job whose log is in several files, or in one that cannot seek. It closes each."""
    with _spool(chunk for part in parts for chunk in _closing_chunks(part)) as (joined, cut):
        yield from _text_jobs(joined, cut, name)


def archive_kind(file: BinaryIO) -> str | None:
    head = _head(file)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    return "tar" if head[257:265] in (b"ustar\x0000", b"ustar  \0") else None


def is_test_report(head: bytes) -> bool:
    return _xml_root(head) in ("testsuites", "testsuite") or is_trx(head)


def is_trx(head: bytes) -> bool:
    return _xml_root(head) == "TestRun"


def _xml_root(head: bytes) -> str | None:
    """The first element's name. Without a declaration, a log may only happen to start with a tag."""
    if b"<" not in head[:256]:
        return None
    text = head.decode(encoding_of(head), errors="replace").lstrip()
    root = re.match(_XML_ROOT, text)
    name = root[1] if root else "unknown"
    return name if text.startswith("<?xml") or name.startswith("testsuite") or name == "TestRun" else None


@contextmanager
def as_plain_text(file: BinaryIO, name: str | None = None, truncated: bool = False) -> Iterator[JobLog]:
    """One job's log as UTF-8 with newlines. It is copied only if it has to be converted."""
    with ExitStack() as stack:
        if not (encoding := encoding_of(_head(file))).startswith("utf-8"):
            file, cut = stack.enter_context(_spool(_recode(file, encoding)))
            truncated |= cut
        if restored := _restored_newlines(file):
            file, cut = stack.enter_context(_spool(restored))
            truncated |= cut
        if is_page_copy(_head(file)):
            file, cut = stack.enter_context(_spool(with_runner_stamps(file)))
            truncated |= cut
        yield JobLog(file, name, truncated=truncated)


def _text_jobs(file: BinaryIO, truncated: bool, name: str | None = None) -> Iterator[JobLog]:
    if is_test_report(_head(file)):
        yield JobLog(file, name, is_report=True)
        return
    if _xml_root(_head(file)):
        raise NotALog("it is XML, but not a JUnit or TRX report")
    with as_plain_text(file, name, truncated) as log:
        head = _head(log.file)
        _refuse_unless_text(head)
        if not is_gh_output(head):
            yield log
            return
        for count, job in enumerate(split_jobs(log)):
            if count == limits.MAX_JOBS_PER_FILE:
                raise UnreadableLog(f"it holds more than {limits.MAX_JOBS_PER_FILE} jobs")
            yield job


def _refuse_unless_text(head: bytes) -> None:
    if len(head) < HEAD_BYTES and not head.removeprefix(codecs.BOM_UTF8).strip():
        raise NotALog("it is empty")
    for magic, kind in _OTHER_ARCHIVES.items():
        if head.startswith(magic):
            raise UnreadableLog(f"it is compressed with {kind}; unpack it first (gzip, zip and tar are read)")
    sample = head[:4096]
    if len(sample.translate(None, _CONTROL)) < len(sample) * 0.95:
        raise NotALog("it is binary, not a text log")


def _archived_jobs(file: BinaryIO, kind: str) -> Iterator[JobLog]:
    from bot.logs.archives import jobs_among, members_of

    with members_of(file, kind, limits.MAX_ZIP_ENTRIES, limits.MAX_ZIP_BYTES) as members:
        reports = {path: [path] for path in sorted(members) if path.lower().endswith(REPORT_SUFFIXES)}
        is_empty = True
        for name, paths in (jobs_among(members, may_lack_steps=kind == "zip") | reports).items():
            with suppress(NotALog):
                for log in joined_logs((members[path].open() for path in paths), name):
                    if log.is_report or name not in reports:
                        is_empty = False
                        yield log
        if is_empty:
            raise NotALog(f"the {kind} holds no .txt or .log file, and no test report")


def _head(file: BinaryIO) -> bytes:
    file.seek(0)
    head = file.read(HEAD_BYTES)
    file.seek(0)
    return head


def _closing_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    with stream:
        yield from _chunks(stream)


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    while chunk := stream.read(_CHUNK):
        yield chunk


@contextmanager
def _spool(chunks: Iterable[bytes]) -> Iterator[tuple[BinaryIO, bool]]:
    """A temporary copy, and whether it was cut short."""
    from tempfile import SpooledTemporaryFile  # slow to import, and a plain log needs no copy

    with SpooledTemporaryFile(max_size=4 * _CHUNK) as copy:
        cut = False
        try:
            for chunk in chunks:
                room = limits.MAX_LOG_BYTES - copy.tell()
                copy.write(chunk[:room])
                if cut := len(chunk) > room:
                    break
        except EOFError:  # a download that stopped early
            cut = True
        yield cast(BinaryIO, copy), cut


def _gunzip(file: BinaryIO) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as unpacked:
            while chunk := unpacked.read1(_CHUNK):
                yield chunk
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableLog(f"the gzip data is damaged: {error}") from error


def _recode(file: BinaryIO, encoding: str) -> Iterator[bytes]:
    return (text.encode() for text in codecs.iterdecode(_chunks(file), encoding, errors="replace"))


def _restored_newlines(file: BinaryIO) -> Iterator[bytes] | None:
    head = _head(file).rstrip()
    if b"\n" in head:
        return None
    if head.count(b"\r") > 1 and not any(b"\n" in chunk.rstrip() for chunk in _chunks(file)):
        file.seek(0)
        return (chunk.replace(b"\r", b"\n") for chunk in _chunks(file))
    file.seek(0)
    for boundary in (_JOINED_LINE, _GLUED_LINE):
        if len(boundary.findall(head)) > 1:
            return _split_at(boundary, file)
    return None


def _split_at(boundary: re.Pattern[bytes], file: BinaryIO) -> Iterator[bytes]:
    held = b""  # a timestamp may straddle two chunks
    for chunk in _chunks(file):
        text = boundary.sub(b"\n", held + chunk)
        yield text[:-40]
        held = text[-40:]
    yield held
