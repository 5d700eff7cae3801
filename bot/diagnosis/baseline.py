"""What a passing log said, as hashes of its lines less their numbers and ids."""

import re
import struct
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from typing import BinaryIO

from bot.logs.blocks import JobLog
from bot.logs.clean import strip_prefixes
from bot.logs.formats import as_plain_text, job_logs

MAX_LINES = 200_000  # distinct ones; a longer log is remembered by its end

_FORMAT = b"WRB1"
_NUMBER = re.compile(rb"[0-9][0-9a-f.]*")
_ID = re.compile(rb"#[a-f#-]*#|/tmp[\w./#-]*")
_NO_FAILURES = re.compile(rb"(?:[Ff]ail(?:ures|ed)|[Ee]rrors?)[:=] ?0\b| 0 (?:fail|error)")


class Baseline:
    def __init__(self, hashes: Iterable[int]) -> None:
        self._hashes = array("I", hashes)  # sorted

    @classmethod
    def from_log(cls, log: BinaryIO) -> "Baseline":
        with as_plain_text(log) as job:
            return cls(sorted(_hashes_of([job])))

    @classmethod
    def from_file(cls, stream: BinaryIO) -> "Baseline":
        """From every job in a user's file, in any format."""
        return cls(sorted(_hashes_of(job_logs(stream))))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Baseline":
        count, spare = divmod(len(data) - len(_FORMAT), 4)
        if not data.startswith(_FORMAT) or spare or count > 2 * MAX_LINES:
            raise ValueError("these bytes are not a stored baseline")
        return cls(struct.unpack_from(f"<{count}I", data, len(_FORMAT)))

    def to_bytes(self) -> bytes:
        return _FORMAT + struct.pack(f"<{len(self._hashes)}I", *self._hashes)

    def __contains__(self, line: str) -> bool:
        wanted = zlib.crc32(_normalised(line.encode(errors="replace")).strip())
        index = bisect_left(self._hashes, wanted)
        return index < len(self._hashes) and self._hashes[index] == wanted


def _hashes_of(jobs: Iterable[JobLog]) -> dict[int, None]:
    hashes: dict[int, None] = {}
    for _, text in (block for job in jobs for block in job.read()):
        lines = _normalised(strip_prefixes(text)).split(b"\n")
        hashes.update(dict.fromkeys(map(zlib.crc32, map(bytes.strip, lines))))
        if len(hashes) > MAX_LINES * 3 // 2:
            hashes = dict.fromkeys(list(hashes)[-MAX_LINES:])
    return hashes


def _normalised(text: bytes) -> bytes:
    # "Failures: 0" must not vouch for "Failures: 3".
    return _ID.sub(b"#", _NUMBER.sub(b"#", _NO_FAILURES.sub(b"none", text)))
