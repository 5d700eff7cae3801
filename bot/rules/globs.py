"""Globs for job names, labels and test ids. Only * and ? are special, since such names hold brackets."""

import re
from collections.abc import Iterable
from functools import lru_cache

_START = "\n"  # stands before each glob; a configuration's texts are single lines


def matches_any(name: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern matches the whole of `name`, in any letter case."""
    return _globs(tuple(patterns)).match(name)


class _Globs:
    """Tries all globs at once, with one bit for each of their characters (the shift-and algorithm).

    A bit is set while its glob matches the name so far. So any list costs four operations for each character
    of the name, where a regular expression for each glob could take seconds.
    """

    def __init__(self, patterns: tuple[str, ...]) -> None:
        marked = re.sub(r"\*+", "*", "".join(_START + _folded(pattern) for pattern in patterns))
        self._text = marked.replace("*", "")
        self._starts = _places(_START, self._text)
        self._ends = (self._starts | 1 << len(self._text)) >> 1
        self._before_star = _places("*", re.sub(r"(?s).\*", "*", marked))
        self._any = _places("?", self._text)
        self._accepting = {_START: self._any}

    def match(self, name: str) -> bool:
        state = self._starts
        for char in _folded(name):
            state = (state << 1 & self._accepts(char)) | (state & self._before_star)
            if not state:
                return False
        return bool(state & self._ends)

    def _accepts(self, char: str) -> int:
        if char not in self._accepting:
            if char not in self._text:
                return self._any
            self._accepting[char] = self._any | _places(char, self._text)
        return self._accepting[char]


_globs = lru_cache(maxsize=256)(_Globs)


def _places(char: str, text: str) -> int:
    """A number whose bit N is set if `text[N]` is `char`."""
    return int("0" + "1".join("0" * len(part) for part in text[::-1].split(char)), 2)


def _folded(text: str) -> str:
    return text.lower().replace("ς", "σ")
