"""Splits the output of `gh run view --log`, whose lines start `job<TAB>step<TAB>`, into jobs."""

import re
from collections.abc import Iterator
from itertools import groupby
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from bot.logs import limits
from bot.logs.blocks import JobLog
from bot.logs.clean import BOM

_COLUMNS = rb"([^\t\n]{1,300})\t([^\t\n]{1,1000})\t"
_STAMPED_LINE = re.compile(rb"^" + _COLUMNS + rb"(?:\xef\xbb\xbf)?\d{4}-\d\d-\d\dT\d\d:", re.MULTILINE)
_CHUNK = 256 * 1024


def is_gh_output(head: bytes) -> bool:
    first = _STAMPED_LINE.search(head)
    return (
        first is not None and head.count(b"\n", 0, first.start()) < 5 and not re.match(rb"\d{4}-", first[1])
    )


def split_jobs(whole: JobLog) -> Iterator[JobLog]:
    line = 1
    for job, runs in groupby(_runs(whole), key=lambda run: run[0]):
        with SpooledTemporaryFile(max_size=4 * _CHUNK) as copy:
            log = JobLog(cast(BinaryIO, copy), job.decode(errors="replace"), first_line=line)
            for _, step, text in runs:
                name = "" if step == b"UNKNOWN STEP" else step.decode(errors="replace")
                if len(log.step_names) < limits.MAX_STEPS and log.step_name_at(line) != (name or None):
                    log.step_names.append((line, name))
                copy.write(text)
                line += text.count(b"\n")
            log.truncated = whole.truncated
            yield log


def _runs(whole: JobLog) -> Iterator[tuple[bytes, bytes, bytes]]:
    """(job, step, text without those columns) for each stretch of lines from one step."""
    file = whole.file
    file.seek(len(BOM) if file.read(len(BOM)) == BOM else 0)
    job = step = b""
    while chunk := file.read(_CHUNK):
        chunk += file.readline(_CHUNK)
        start = 0
        while start < len(chunk):
            found = _STAMPED_LINE.match(chunk, start) if job else _STAMPED_LINE.search(chunk)
            if found:
                job, step = found[1], found[2]
            columns = job + b"\t" + step + b"\t"
            end = _end_of_run(chunk, start, columns)
            yield job, step, (b"\n" + chunk[start:end]).replace(b"\n" + columns, b"\n")[1:]
            start = end
        if file.tell() >= limits.MAX_LOG_BYTES:
            whole.truncated |= bool(file.read(1))
            return


def _end_of_run(chunk: bytes, start: int, columns: bytes) -> int:
    other = re.compile(rb"\n(?!" + re.escape(columns) + rb")").search(chunk, start)
    return other.end() if other else len(chunk)
