"""Who owns a file, by a CODEOWNERS file as GitHub reads it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

import re2
from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

from bot.logs.encoding import encoding_of

CODE_OWNERS_PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # the first that exists
MOST_OWNERS = 20
LONGEST_PATTERN = 1000

_PATTERN = re.compile(r"(?:\\.|\S)+")
_OWNER = re.compile(r"@[\w.-]{1,100}(?:/[\w.-]{1,100})?|[\w.+'-]{1,100}@[\w.-]{1,100}")


class CodeOwners:
    def __init__(self, data: bytes) -> None:
        text = data.decode(encoding_of(data), errors="replace")
        self._lines = list(_lines(text))[::-1]
        self._compiled = cache(_compiled)
        self._of = cache(self._find)

    def of(self, paths: Iterable[str]) -> list[str]:
        owners = {owner.lower(): owner for path in paths for owner in self._of(path)}
        return list(owners.values())[:MOST_OWNERS]

    def _find(self, path: str) -> list[str]:
        """The last line that matches, even if it names nobody."""
        path = path.encode(errors="replace").decode().replace("\\", "/").removeprefix("./")
        for pattern, needs, owners in self._lines:
            if needs in path and (compiled := self._compiled(pattern)) and compiled.search(path):
                return owners
        return []


def _lines(text: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each pattern, some text that all its paths have, and its owners. GitHub skips a line with a mistake."""
    for line in map(str.strip, text.splitlines()):
        if not (found := _PATTERN.match(line)) or line[0] in "#!" or len(found[0]) > LONGEST_PATTERN:
            continue
        owners = line[found.end() :].partition("#")[0].split()
        if all(map(_OWNER.fullmatch, owners)):
            yield found[0], max(re.split(r"[*?\\/]", found[0]), key=len), owners


def _compiled(pattern: str) -> re.Pattern[str] | None:
    """As in .gitignore, but brackets are plain characters. RE2 takes linear time, whatever the stars."""
    options = re2.Options()
    options.log_errors = False
    with suppress(ValueError, re2.error):
        expression, _ = GitIgnoreBasicPattern.pattern_to_regex(re.sub(r"\\?([\[\]])", r"\\\1", pattern))
        compiled: re.Pattern[str] | None = re2.compile(expression, options) if expression else None
        return compiled
    return None
