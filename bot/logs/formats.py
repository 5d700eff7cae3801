"""Logs as people have them (zip, gzip, UTF-16, `gh` output, lost newlines) to one plain file per job."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, cast

from bot.logs import limits
from bot.logs.blocks import JobLog
from bot.logs.encoding import encoding_of
from bot.logs.gh import is_gh_output, split_jobs

_CHUNK = 256 * 1024
_HEAD = 64 * 1024
_STAMP = rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z"
_JOINED_LINE = re.compile(rb" (?=(?:\xef\xbb\xbf)?" + _STAMP + rb")")
_GLUED_LINE = re.compile(rb"(?<=[^\n])(?=" + _STAMP + rb")")
_CONTROL = bytes([*range(7), *range(14, 27), *range(28, 32)])
_OTHER_ARCHIVES = {b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd", b"BZh91AY": "bzip2", b"7z\xbc\xaf": "7z"}


class UnreadableLog(ValueError):
    """The input is not a log; the message says what it is instead."""


def job_logs(stream: BinaryIO) -> Iterator[JobLog]:
    """Each job in a file. A job's log is readable until the next is asked for."""
    with ExitStack() as stack:
        file, cut = (stream, False) if stream.seekable() else stack.enter_context(_spool(_chunks(stream)))
        if _head(file).startswith(b"\x1f\x8b"):
            file, cut = stack.enter_context(_spool(_gunzip(file)))
        if _head(file).startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from _zipped_jobs(file)
        else:
            yield from _text_jobs(file, cut)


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
        yield JobLog(file, name, truncated=truncated)


def _text_jobs(file: BinaryIO, truncated: bool) -> Iterator[JobLog]:
    with as_plain_text(file, truncated=truncated) as log:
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
    if len(head) < _HEAD and not head.removeprefix(codecs.BOM_UTF8).strip():
        raise UnreadableLog("it is empty")
    for magic, kind in _OTHER_ARCHIVES.items():
        if head.startswith(magic):
            raise UnreadableLog(f"it is compressed with {kind}; unpack it first (gzip and zip are read)")
    sample = head[:4096]
    if len(sample.translate(None, _CONTROL)) < len(sample) * 0.95:
        raise UnreadableLog("it is binary, not a text log")


def _zipped_jobs(file: BinaryIO) -> Iterator[JobLog]:
    import zipfile  # slow to import and seldom needed

    try:
        with zipfile.ZipFile(file) as archive:
            entries = [entry for entry in archive.infolist() if entry.file_size]
            if len(entries) > limits.MAX_ZIP_ENTRIES:
                raise UnreadableLog(f"the zip has more than {limits.MAX_ZIP_ENTRIES} files")
            if sum(entry.file_size for entry in entries) > limits.MAX_ZIP_BYTES:
                raise UnreadableLog(f"the zip expands to more than {limits.MAX_ZIP_BYTES // 1024**3} GB")
            jobs = _jobs_in_zip([entry.filename for entry in entries])
            if not jobs:
                raise UnreadableLog("the zip holds no .txt or .log file")
            for name, paths in jobs.items():
                chunks = (chunk for path in paths for chunk in _chunks(archive.open(path)))
                with _spool(chunks) as (joined, cut), as_plain_text(joined, name, cut) as log:
                    yield log
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise UnreadableLog(f"the zip cannot be read: {error}") from error


def _jobs_in_zip(paths: list[str]) -> dict[str, list[str]]:
    """GitHub's archive has `N_job.txt` for a whole job, `job/N_step.txt` for its steps, or both."""
    whole: dict[str, list[str]] = {}
    by_step: dict[str, list[str]] = {}
    numbered = []
    for path in paths:
        folder, _, base = path.rpartition("/")
        parts = re.fullmatch(r"(?:(-?\d{1,9})_)?(.+)\.(?:txt|log)", base, re.IGNORECASE)
        if parts and base != "system.txt" and not path.startswith("__MACOSX/"):
            numbered.append((int(parts[1] or 0), path, folder, parts[2], bool(parts[1])))
    top = min((path.count("/") for _, path, *_ in numbered), default=0)
    step_folders = {folder for _, _, folder, name, _ in numbered if name == "Set up job"}
    for _, path, folder, name, has_number in sorted(numbered):
        if folder and has_number and (folder in step_folders or path.count("/") > top or top == 1):
            by_step.setdefault(folder.rpartition("/")[2], []).append(path)
        else:
            whole[path if name in whole else name] = [path]
    return whole | {name: steps for name, steps in by_step.items() if name not in whole}


def _head(file: BinaryIO) -> bytes:
    file.seek(0)
    head = file.read(_HEAD)
    file.seek(0)
    return head


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    while chunk := stream.read(_CHUNK):
        yield chunk


@contextmanager
def _spool(chunks: Iterable[bytes]) -> Iterator[tuple[BinaryIO, bool]]:
    """A temporary copy, and whether it was cut short."""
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
