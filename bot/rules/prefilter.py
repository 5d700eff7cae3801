"""A faster `PatternSet` for the shipped patterns, with the same answers.

RE2 builds its automaton as it reads, and varied text makes that the main cost. Two rewrites keep the
automaton small. Alternatives are added one by one, so that RE2 shares their prefixes. And one with a
wide repeat, such as `.*`, is tried only on text that holds its most literal part.
"""

import re
from collections.abc import Iterable, Iterator

from bot.rules.matcher import PatternSet

_LOOK_CLOSER = "~look-closer"
_TOKEN = re.compile(r"(\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|.)((?:[*+?]|\{[\d,]+\})\??)?", re.DOTALL)
_WIDE = re.compile(r"(?:\.|\\[Sw]|\[.*\])[*+]\??")
_LITERAL = re.compile(r"\\\W|[^.^$\\]")
_IGNORE_CASE = "(?i)"
_UNSAFE_TO_SPLIT = re.compile(r"\(\?[a-zU-]+\)|\\Q|\\[pPx]")


class PrefilteredSet:
    def __init__(self, patterns: Iterable[tuple[str, str]], memory: int) -> None:
        first, second = [], []
        for label, pattern in patterns:
            for whole, hint in _alternatives(pattern):
                first.append((_LOOK_CLOSER, hint) if hint else (label, whole))
                if hint:
                    second.append((label, whole))
        self._first = PatternSet(first, memory // 2)
        self._second = PatternSet(second, memory // 2)

    def labels_in(self, text: bytes) -> frozenset[str]:
        labels = self._first.labels_in(text)
        if _LOOK_CLOSER in labels:
            return labels - {_LOOK_CLOSER} | self._second.labels_in(text)
        return labels


def _alternatives(pattern: str) -> Iterator[tuple[str, str | None]]:
    """Each top-level alternative, with a part that any match of it must hold if it has a wide repeat."""
    flags = _IGNORE_CASE if pattern.startswith(_IGNORE_CASE) else ""
    body = pattern.removeprefix(flags)
    if _UNSAFE_TO_SPLIT.search(body):
        yield pattern, None
        return
    atoms: list[str] = []
    for atom in (*_atoms(body), "|"):
        if atom != "|":
            atoms.append(atom)
            continue
        hint = _most_literal_part(atoms)
        yield flags + "".join(atoms), hint and flags + hint
        atoms = []


def _atoms(pattern: str) -> Iterator[str]:
    """Characters, classes and whole groups, each with its repeat."""
    depth = start = 0
    for token in _TOKEN.finditer(pattern):
        depth += (token[1] == "(") - (token[1] == ")")
        if depth == 0:
            yield pattern[start : token.end()]
            start = token.end()


def _most_literal_part(atoms: list[str]) -> str | None:
    parts: list[list[str]] = [[]]
    for atom in atoms:
        if len(atom) > 1 and _WIDE.fullmatch(atom):
            parts.append([])
        else:
            parts[-1].append(atom)
    if len(parts) == 1:
        return None
    best = max(parts, key=_literal_length)
    return "".join(best) or None


def _literal_length(atoms: list[str]) -> int:
    groups = [atom[3:-1].split("|") for atom in atoms if atom.startswith("(?:") and atom.endswith(")")]
    return sum(1 for atom in atoms if _LITERAL.fullmatch(atom)) + sum(
        min(map(len, group)) for group in groups
    )
