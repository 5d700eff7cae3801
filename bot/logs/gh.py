"""Splits the output of `gh run view --log`, whose lines start `job<TAB>step<TAB>`, into jobs."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import BinaryIO, cast

from bot.logs import limits
from bot.logs.blocks import JobLog
from bot.logs.clean import BOM

_START = rb"((?P<job>[^\t\n]{1,300})\t(?P<step>[^\t\n]{1,1000})\t)(?:\xef\xbb\xbf)?\d{4}-\d\d-\d\dT\d\d:"
_STAMPED_LINE = re.compile(rb"(?m)^" + _START)
_RUN = re.compile(_START + rb".*+\n?(?:\1.*+\n?)*+")  # such a line, and those after it with the same columns
_CHUNK = 256 * 1024


def is_gh_output(head: bytes) -> bool:
    first = next(filter(None, map(_STAMPED_LINE.match, head.split(b"\n", 5)[:5])), None)
    return first is not None and not re.match(rb"\d{4}-", first["job"])


def split_jobs(whole: JobLog) -> Iterator[JobLog]:
    from tempfile import SpooledTemporaryFile  # slow to import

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
            found = _RUN.match(chunk, start)
            if named := found or (not job and _STAMPED_LINE.search(chunk)):
                job, step = named["job"], named["step"]
            end = found.end() if found else chunk.find(b"\n", start) + 1 or len(chunk)
            columns = b"%s\t%s\t" % (job, step)
            yield job, step, chunk[start:end].replace(b"\n" + columns, b"\n").removeprefix(columns)
            start = end
        if file.tell() >= limits.MAX_LOG_BYTES:
            whole.truncated |= bool(file.read(1))
            return
