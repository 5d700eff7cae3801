"""A repository's patterns, compiled one at a time under caps on memory and time."""

from functools import lru_cache
from time import thread_time
from typing import NamedTuple

import re2

from bot.rules.problems import quoted

MAX_PROGRAM_SIZE = 5_000
MAX_CHECK_SECONDS = 0.8  # of CPU
_MAX_MEMORY = 1 << 20


class TooSlow(Exception):
    """Carries the text at which the time ran out. It is no ValueError, so it ends a validation at once."""


class Deadline:
    """The last guard, for what no count foresees. It is asked between steps, and each step is short."""

    def __init__(self, started: float) -> None:
        # Half is always left for the patterns, however long a slow machine took to parse a large file.
        self._end = max(started + MAX_CHECK_SECONDS, thread_time() + MAX_CHECK_SECONDS / 2)

    def check(self, text: str) -> None:
        if thread_time() > self._end:
            raise TooSlow(text)


class Program(NamedTuple):
    size: int  # in RE2's instructions
    groups: int
    mistake: str | None = None  # in words for the pattern's author


@lru_cache(maxsize=1024)
def program_of(pattern: str) -> Program:
    options = re2.Options()
    options.max_mem, options.log_errors = _MAX_MEMORY, False
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        return Program(0, 0, f"{quoted(pattern)} is not a valid RE2 pattern: {_reason(error)}")
    if compiled.programsize > MAX_PROGRAM_SIZE:
        return Program(0, 0, f"{quoted(pattern)} is too complex; use smaller repeat counts")
    return Program(compiled.programsize, compiled.groups)


def _reason(error: Exception) -> str:
    detail = error.args[0]
    reason = quoted(detail.decode(errors="replace") if isinstance(detail, bytes) else detail)[1:-1]
    if any(operator in reason for operator in ("(?=", "(?!", "(?<")):
        return f"{reason} (RE2 has no look-around; use unless or unless_match)"
    if reason.startswith("invalid escape") and reason[-1].isdigit():
        return f"{reason} (RE2 has no back-references)"
    return reason
