"""A faster `PatternSet` for the shipped patterns, with the same answers.

RE2 builds its automaton as it reads, and varied text makes that the main cost. Two rewrites keep the
automaton small. Alternatives are added one by one, each led by a literal where it can be, so that RE2
shares their prefixes. And one with a wide repeat, such as `.*`, is tried only on text that holds a hint: its
most literal part. So is a long phrase, whose start is its hint, as compiling them all whole is slow.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from bot.rules.matcher import PatternSet

_CLASS = r"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]"
_CLASS_OF_WORDS = rf"(?=\[\^|\[[^\]]*(?:\\[Sw]|a-z)){_CLASS}"
_TOKEN = re.compile(rf"(?P<wide>(?:\.|\\[Sw]|{_CLASS_OF_WORDS})[*+]\??)|(?P<bar>\|)|\\.|{_CLASS}|[()]")
_RUNS_FAR = re.compile(r"(?<!\\)\.[*+]|\[\^")
_GROUP = re.compile(r"\(\?:((?:\\.|[^()\\])*)\)(\?)?")
_ONE_CHARACTER = re.compile(rf"(?:{_CLASS}|\\?.)[?+*]?")
_LONG_START = re.compile(r"\^?(?:[^\\\[(){.?*+^$]|\\\W){16}(?![?*+{])")
_IGNORE_CASE = "(?i)"
_UNSAFE_TO_SPLIT = re.compile(r"\(\?[a-zU-]+\)|\\Q|\\[pPx]")


class PrefilteredSet:
    def __init__(self, patterns: Iterable[tuple[str, str]], memory: int) -> None:
        self._hinted: dict[str, tuple[str, str]] = {}
        direct = []
        for label, pattern in patterns:
            for whole, hint in _alternatives(pattern):
                direct.append((f"?{label} {whole}", hint) if hint else (label, whole))
                if hint:
                    self._hinted[direct[-1][0]] = (label, whole)
        self._direct = PatternSet(direct, memory)
        self._hints = frozenset(self._hinted)

    def labels_in_each(self, texts: list[bytes]) -> list[frozenset[str]]:
        found, is_final = self._direct.labels_in_each(texts), self._hints.isdisjoint
        pairs = zip(found, texts, strict=True)
        return [labels if is_final(labels) else self._confirmed(labels, text) for labels, text in pairs]

    def _confirmed(self, labels: frozenset[str], text: bytes) -> frozenset[str]:
        confirmed = set(labels - self._hints)
        for label, pattern in map(self._hinted.__getitem__, labels & self._hints):
            if label not in confirmed:
                confirmed |= _alone((label, pattern)).labels_in(text)
        return frozenset(confirmed)


@cache
def _alone(pattern: tuple[str, str]) -> PatternSet:
    return PatternSet([pattern], 1024**2)


def _alternatives(pattern: str) -> Iterator[tuple[str, str | None]]:
    """Each top-level alternative, with its hint if it has one."""
    flags = _IGNORE_CASE if pattern.startswith(_IGNORE_CASE) else ""
    body = pattern.removeprefix(flags)
    if _UNSAFE_TO_SPLIT.search(body):
        yield pattern, None
        return
    for alternative in _split(body, "bar"):
        hint = _hint(alternative)
        for one in _spelt_out(hint):
            yield (flags + one, None) if hint == alternative else (flags + alternative, flags + one)


def _hint(alternative: str) -> str:
    """A part that every match holds, or the whole if that is cheap to look for."""
    if start := _LONG_START.match(alternative):
        return start[0]
    first, *others = _split(alternative, "wide")
    if not others:
        return first.removeprefix(r"\b")
    is_short_lived = first.startswith("^") and _rarity(first) > 2 and not _RUNS_FAR.search(alternative)
    return alternative if is_short_lived else max(first, *others, key=_rarity).removeprefix(r"\b")


def _spelt_out(pattern: str) -> list[str]:
    """Patterns that start with no choice, and together are found in the same texts."""
    if pattern.startswith("(?:"):
        choice, rest = _first_group(pattern)
        if rest.startswith("?") and rest[1:2] not in ("", "?"):
            return _spelt_out(rest[1:])
        if not rest.startswith(("?", "*", "+", "{")):
            return [one for start in _split(choice, "bar") for one in _spelt_out(start + rest)]
    return [pattern.replace("+", "", 1) if pattern.startswith("\\d+ ") else pattern]


def _first_group(pattern: str) -> tuple[str, str]:
    """What it holds, and what follows it."""
    depth = 0
    for token in _TOKEN.finditer(pattern):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0:
            break
    return pattern[len("(?:") : token.start()], pattern[token.end() :]


def _rarity(part: str) -> int:
    """About how long its shortest match is."""
    shorter = _GROUP.sub(lambda group: "" if group[2] else min(group[1].split("|"), key=len), part)
    return len(_ONE_CHARACTER.findall(part)) if shorter == part else _rarity(shorter)


def _split(pattern: str, at: str) -> list[str]:
    """The parts between the tokens of one kind that stand outside all groups."""
    parts, depth, start = [], 0, 0
    may_hold_one = "|" in pattern if at == "bar" else "*" in pattern or "+" in pattern
    for token in _TOKEN.finditer(pattern) if may_hold_one else ():
        depth += (token[0] == "(") - (token[0] == ")")
        if token.lastgroup == at and depth == 0:
            parts.append(pattern[start : token.start()])
            start = token.end()
    return [*parts, pattern[start:]]
