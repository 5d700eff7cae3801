"""Hints, notices, passes and tallies of zero. Their patterns are tried only on lines that may be shown."""

from functools import cache, lru_cache

from bot.diagnosis.scan.labels import wording
from bot.rules.matcher import PatternSet

KINDS = ("notice", "passed", "none_failed", "some_failed")
_MAX_CHARS = 500


def is_notice(text: str) -> bool:
    return "notice" in kinds_of(text[:_MAX_CHARS])


def is_a_pass(text: str) -> bool:
    return "passed" in kinds_of(text[:_MAX_CHARS])


def counts_no_failure(text: str) -> bool:
    return len(text) <= _MAX_CHARS and kinds_of(text) - {"notice", "passed"} == {"none_failed"}


@lru_cache(maxsize=1024)
def kinds_of(text: str) -> frozenset[str]:
    return _patterns().labels_in(text.encode(errors="replace"))


@cache
def _patterns() -> PatternSet:
    return PatternSet((kind, pattern) for kind in KINDS for pattern in wording()[kind]["match"])
