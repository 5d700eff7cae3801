"""Globs for job names, labels and test ids. Only * and ? are special, since such names hold brackets."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import re2


def matches_any(name: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern matches the whole of `name`, in any letter case."""
    text = _encoded(name)
    return any(_compiled(pattern).fullmatch(text) for pattern in patterns)


@lru_cache(maxsize=2048)
def _compiled(pattern: str) -> Any:
    wildcards = {"*": b".*", "?": b"."}
    parts = (wildcards.get(char) or re2.escape(_encoded(char)) for char in pattern)
    return re2.compile(b"(?is)" + b"".join(parts))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
