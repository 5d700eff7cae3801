"""Matches many patterns in one linear pass, with RE2."""

from collections.abc import Iterable
from typing import Any

import re2

from bot.rules.model import Rule

NOTHING: frozenset[str] = frozenset()
REPOSITORY_MEMORY = 8 * 1024**2


class PatternError(ValueError):
    """A pattern is not valid RE2, or the set does not fit its memory."""


class PatternSet:
    """Labelled patterns. `^` and `$` match at each line, and no match crosses a line."""

    def __init__(self, patterns: Iterable[tuple[str, str]], memory: int = REPOSITORY_MEMORY) -> None:
        self._labels: list[str] = []
        self._set = re2.Set.SearchSet(_options(memory))
        try:
            for label, pattern in patterns:
                self._set.Add(("(?m)" + pattern).encode(errors="replace"))
                self._labels.append(label)
            self._set.Compile()
        except re2.error as error:
            raise PatternError(str(error)) from error

    def labels_in(self, text: bytes) -> frozenset[str]:
        found = self._set.Match(text)
        return frozenset(map(self._labels.__getitem__, found)) if found else NOTHING

    def labels_in_each(self, texts: list[bytes]) -> list[frozenset[str]]:
        return list(map(self.labels_in, texts))


def veto_label(rule: Rule) -> str:
    return "!" + rule.id


def labelled_patterns(rules: Iterable[Rule]) -> list[tuple[str, str]]:
    """Each rule's patterns under its id, and its vetoes under its `veto_label`."""
    labelled = []
    for rule in rules:
        labelled += [(rule.id, pattern) for pattern in patterns_of(rule)]
        vetoes = (*map(re2.escape, rule.unless), *rule.unless_match)
        labelled += [(veto_label(rule), pattern) for pattern in vetoes]
    return labelled


def patterns_of(rule: Rule) -> tuple[str, ...]:
    return (*map(re2.escape, rule.contains), *rule.match)


def match_offset(rule: Rule, line: str) -> int:
    """Where in a line the rule matches, for showing the right part of a long one."""
    text = line.encode(errors="replace")
    for pattern in patterns_of(rule):
        if found := re2.search(pattern.encode(errors="replace"), text, _options(REPOSITORY_MEMORY // 8)):
            return len(text[: found.start()].decode(errors="replace"))
    return 0


def _options(memory: int) -> Any:
    options = re2.Options()
    options.max_mem, options.log_errors = memory, False
    options.never_nl = options.never_capture = True
    return options
