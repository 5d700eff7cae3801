"""A log that was copied from GitHub's page with timestamps shown, rewritten as the runner's own."""

import re
from collections.abc import Iterator
from typing import BinaryIO

_MONTHS = b"JanFebMarAprMayJunJulAugSepOctNovDec"
_STAMP = rb"[A-Z][a-z]{2}, (\d\d) ([A-Z][a-z]{2}) (20\d\d) (\d\d:\d\d:\d\d) GMT"
# Some browsers put the timestamp on a line of its own, above its text.
_STAMPED = rb"(?m)^(?:\xef\xbb\xbf)?" + _STAMP + rb"(?:[ \t]?\r?\n(?!" + _STAMP + rb"|\Z)|[ \t])?"
_CHUNK = 256 * 1024


def is_page_copy(head: bytes) -> bool:
    """A job's own output may hold such dates too, but not on a third of its lines."""
    return b" GMT" in head and 3 * len(re.findall(_STAMPED, head)) >= len(re.findall(rb"\S.*", head))


def with_runner_stamps(file: BinaryIO) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK):
        chunk += file.readline(_CHUNK)
        if chunk.rstrip().endswith(b"GMT"):
            chunk += file.readline(_CHUNK)
        yield re.sub(_STAMPED, _as_runners, chunk)


def _as_runners(stamp: re.Match[bytes]) -> bytes:
    day, month, year, time = stamp.groups()[:4]
    return b"%s-%02d-%sT%s.0000000Z " % (year, _MONTHS.find(month) // 3 + 1, day, time)
