"""A repository's patterns, compiled one at a time under a memory cap."""

from functools import lru_cache
from typing import Any

import re2

from bot.rules.problems import quoted

MAX_PROGRAM_SIZE = 5_000
_MAX_MEMORY = 1 << 20


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> Any:
    """Raises ValueError, with a message for the pattern's author."""
    options = re2.Options()
    options.log_errors = False
    options.max_mem = _MAX_MEMORY
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(f"{quoted(pattern)} is not a valid RE2 pattern: {_reason(error)}") from None
    if compiled.programsize > MAX_PROGRAM_SIZE:
        raise ValueError(f"{quoted(pattern)} is too complex; use smaller repeat counts")
    return compiled


def _reason(error: Exception) -> str:
    detail = error.args[0]
    reason = quoted(detail.decode(errors="replace") if isinstance(detail, bytes) else detail)[1:-1]
    if any(operator in reason for operator in ("(?=", "(?!", "(?<")):
        return f"{reason} (RE2 has no look-around; use unless or unless_match)"
    if reason.startswith("invalid escape") and reason[-1].isdigit():
        return f"{reason} (RE2 has no back-references)"
    return reason
