"""A diff's edits by file, name and function, so that looking one up does not depend on the diff's size."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from posixpath import basename, dirname, normpath, splitext
from typing import NamedTuple

from bot.paths import read_shipped_yaml
from bot.verdict.change import THIRD_PARTY, Change, ChangedFile, spelt
from bot.verdict.inputs import inputs, kind_of_file

WORD = re.compile(r"[A-Za-z_]\w+(?:-\w+)*")
MOST_FILES = 3  # what more files than this have in common points at none of them

_HUNK = re.compile(r"@@ -\S+ \+(\d+)(,0)?\S* @@(.*)")
_STEP_KEY = re.compile(r"^[\s-]*(?:(?:run|uses|name): *)?")
_LONGEST_LINE = 500
_ROWS_BEFORE, _ROWS_SHOWN = 2, 5


@cache
def suspect_pattern(name: str) -> re.Pattern[str]:
    return re.compile(read_shipped_yaml("suspects.yml")[name])


def is_aside(path: str) -> bool:
    return kind_of_file(path) in ("prose", "docs") or bool(suspect_pattern("aside").search(path))


def is_lock(path: str) -> bool:
    return bool(suspect_pattern("lock_file").search(path))


class Row(NamedTuple):
    line: int  # in the head's file; of a removed row, the line that took its place
    sign: str
    text: str
    hunk: int
    function: str  # the nearest definition above it that the patch shows


class Patch:
    """One file's edits."""

    def __init__(self, file: ChangedFile) -> None:
        self.file, self.path, self.kind = file, file.path, kind_of_file(file.path)
        self.is_prose = self.kind in ("prose", "docs")
        self.is_aside = is_aside(file.path)
        self.is_lock = is_lock(file.path)
        self.is_test = bool(suspect_pattern("test_file").search(file.path))

    @cached_property
    def rows(self) -> list[Row]:
        rows, line, hunk, function = [], 1, 0, ""
        for text in self.file.patch.split("\n") if self.file.patch else ():
            text = text[:_LONGEST_LINE].rstrip("\r")
            if header := _HUNK.match(text):
                line, hunk, function = int(header[1]) + bool(header[2]), hunk + 1, _defined_by(header[3])
            elif not text.startswith("\\"):
                function = (self.kind == "code" and _defined_by(text[1:])) or function
                rows.append(Row(line, text[:1] or " ", text[1:], hunk, function))
                line += text[:1] != "-"
        return rows

    @cached_property
    def edits(self) -> list[Row]:
        """Less blank lines and comments. Added rows come first, as they are what the head has."""
        rows = (row for row in self.rows if row.sign != " " and not suspect_pattern("idle").match(row.text))
        return sorted(rows, key=lambda row: row.sign != "+")

    @cached_property
    def by_line(self) -> dict[int, Row]:
        return {row.line: row for row in self.rows if row.sign != "-"}

    def added(self, line: int | None) -> Row | None:
        row = self.by_line.get(line or 0)
        return row if row and row.sign == "+" else None

    def nearest(self, line: int) -> Row | None:
        return min(self.edits, key=lambda row: abs(row.line - line), default=None)

    def only_edit(self) -> Row | None:
        """Where the file is edited, if that is one place."""
        lines = [row.line for row in self.edits]
        return self.edits[0] if lines and max(lines) - min(lines) < 2 * _ROWS_SHOWN else None

    def line_of(self, row: Row) -> int | None:
        """No line takes the place of those removed from the end of a file."""
        if self.file.status == "removed":
            return None
        return row.line if row.line in self.by_line else max(row.line - 1, 1)

    def around(self, row: Row) -> tuple[str, ...]:
        """A few rows, with their signs."""
        hunk = [other for other in self.rows if other.hunk == row.hunk]
        start = max(hunk.index(row) - _ROWS_BEFORE, 0)
        return tuple(other.sign + other.text for other in hunk[start : start + _ROWS_SHOWN])


class Edit(NamedTuple):
    patch: Patch
    row: Row


class Edits:
    def __init__(self, change: Change) -> None:
        self.change, self.patches = change, {file.path: Patch(file) for file in change.files}
        self.relevant = [patch for patch in self.patches.values() if not patch.is_aside]
        self.only_tests = all(patch.is_test for patch in self.relevant)

    def at(self, printed: str) -> Patch | None:
        """The one changed file that a path in a log can stand for."""
        printed = normpath(printed.replace("\\", "/"))
        if THIRD_PARTY.search(printed):
            return None
        if re.match(r"/|\.\./|\w:/", printed):
            return next(filter(None, map(self.patches.get, _endings(printed))), None)
        fitting = self._by_ending.get(printed, [])
        return self.patches.get(printed) or (fitting[0] if len(fitting) == 1 else None)

    def gone(self, printed: str) -> Patch | None:
        """A file that is no longer at a path, or in a module or a package, that ends like this."""
        return next(filter(None, map(self._gone.get, _endings(printed))), None)

    def of_kind(self, kind: str) -> list[Patch]:
        return self._by_kind.get(kind, [])

    def with_stem(self, stem: str) -> list[Patch]:
        return _few(self._by_stem.get(_folded(stem), []))

    def of_function(self, name: str) -> list[Edit]:
        found = self._by_function.get(name, {})
        return list(found.values()) if len(found) <= MOST_FILES else []

    def with_word(self, sign: str, word: str) -> list[Edit]:
        """The first row, in each file that gains (+) or loses (-) the word altogether."""
        found = self._by_word.get((sign, word), [])
        return found if len(found) <= MOST_FILES else []

    def pinning(self, package: str) -> list[Edit]:
        """The rows of manifests that ask for a version of it."""
        return self._pins.get(spelt(package), [])[:MOST_FILES]

    def adding(self, command: str) -> list[Edit]:
        """The row of each workflow that brings in a step's first line."""
        return self._commands.get(command.strip(), [])

    @cached_property
    def only_file(self) -> Patch | None:
        """Beside prose, comments and lock files."""
        edited = [one for one in self.relevant if not one.is_lock and (one.edits or not one.file.patch)]
        return edited[0] if len(edited) == 1 and self.change.all_listed else None

    @cached_property
    def _pins(self) -> dict[str, list[Edit]]:
        found = defaultdict(list)
        for patch in (one for tool in inputs()["tools"] for one in self.of_kind(tool)):
            for row in patch.edits:
                name = re.search(r"@?\w[\w./-]*", row.text)
                if name and row.sign == "+" and suspect_pattern("dependency").search(row.text):
                    found[spelt(name[0])].append(Edit(patch, row))
        return found

    @cached_property
    def _by_ending(self) -> dict[str, list[Patch]]:
        found = defaultdict(list)
        for patch in self.relevant:
            for ending in _endings(patch.path):
                found[ending].append(patch)
        return found

    @cached_property
    def _gone(self) -> dict[str, Patch]:
        kept = {dirname(patch.path) for patch in self.relevant if patch.file.status != "removed"}
        found: dict[str, Patch] = {}
        for patch in self.patches.values():
            file = patch.file
            old = {"removed": file.path, "renamed": file.previous_path}.get(file.status)
            if old and not (file.previous_path and old in self.patches):
                # Go imports folders.
                package = [dirname(old)] if old.endswith(".go") and dirname(old) not in kept else []
                for ending in (e for name in (old, splitext(old)[0], *package) for e in _endings(name)):
                    found.setdefault(ending, patch)
        return found

    @cached_property
    def _by_kind(self) -> dict[str, list[Patch]]:
        found = defaultdict(list)
        for patch in self.relevant:
            if not patch.is_lock:
                found[patch.kind].append(patch)
        return found

    @cached_property
    def _by_stem(self) -> dict[str, list[Patch]]:
        found = defaultdict(list)
        for patch in self.relevant:
            if patch.kind == "code" and not patch.is_test:
                stem = splitext(basename(patch.path))[0]
                is_folders = stem in ("index", "mod", "__init__")
                found[_folded(basename(dirname(patch.path)) if is_folders else stem)].append(patch)
        return found

    @cached_property
    def _by_function(self) -> dict[str, dict[str, Edit]]:
        found: dict[str, dict[str, Edit]] = defaultdict(dict)
        for patch in self.of_kind("code"):
            for row in patch.edits:
                if row.function:
                    found[row.function].setdefault(patch.path, Edit(patch, row))
        return found

    @cached_property
    def _by_word(self) -> dict[tuple[str, str], list[Edit]]:
        found = defaultdict(list)
        for patch in (one for one in self.relevant if not one.is_lock):
            first: dict[str, dict[str, Row]] = {sign: {} for sign in "+- "}
            for row in reversed([*patch.edits, *(row for row in patch.rows if row.sign == " ")]):
                first[row.sign] |= dict.fromkeys(WORD.findall(row.text), row)
            for sign, others in ("+", {*first["-"], *first[" "]}), ("-", first["+"].keys()):
                for word in first[sign].keys() - others:
                    found[sign, word].append(Edit(patch, first[sign][word]))
        return found

    @cached_property
    def _commands(self) -> dict[str, list[Edit]]:
        found = defaultdict(list)
        for patch in (*self.of_kind("workflow"), *self.of_kind("action")):
            # A command that is removed as well has only moved.
            rows = {_STEP_KEY.sub("", row.text).strip(): row for row in sorted(patch.edits, key=_last_wins)}
            for command, row in rows.items():
                if row.sign == "+":
                    found[command].append(Edit(patch, row))
        return found


def _last_wins(row: Row) -> tuple[bool, int]:
    return row.sign == "-", -row.line


def _defined_by(text: str) -> str:
    found = suspect_pattern("definition").match(text)
    return next(filter(None, found.groups()), "") if found else ""


def _endings(path: str) -> Iterator[str]:
    """Longest first."""
    parts = path.split("/")
    return filter(None, ("/".join(parts[start:]) for start in range(len(parts))))


def _folded(stem: str) -> str:
    return re.sub("[_-]", "", stem.lower())


def _few(patches: list[Patch]) -> list[Patch]:
    return patches if len(patches) <= MOST_FILES else []
