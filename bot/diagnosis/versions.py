"""The versions that a job's log prints, by `config/versions.yml`, and which of them moved between two logs.

A job's versions are stored as `{"python:numpy": "2.2.1", "cargo:syn": "1.0.109 2.0.90"}`. Several versions
of one package stand in the order of their installation, or sorted where they can be in use side by side.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any, BinaryIO, Literal, NamedTuple

from bot.diagnosis.model import MovedVersion
from bot.logs.blocks import JobLog
from bot.logs.clean import shown, strip_prefixes
from bot.logs.formats import as_plain_text
from bot.paths import read_shipped_yaml
from bot.rules.matcher import PatternSet

MAX_PACKAGES = 2_000
_MAX_VERSIONS = 8  # of one package
_MAX_FAILURE_CHARS = 50_000
_SEPARATOR = re.compile(r"(?<=.)[_.]")
_PATCH = 2  # the place of a version's third number


class _Format(NamedTuple):
    """A kind of line that holds versions."""

    ecosystem: str
    match: re.Pattern[str]
    each: re.Pattern[str] | None
    under: re.Pattern[str] | None
    name: str | None
    means: Literal["built", "fetched"] | None


@dataclass(slots=True)
class _Package:
    printed: str  # its name, before folding hid a secret's shape
    versions: list[str] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)


def versions_in(log: BinaryIO) -> dict[str, str]:
    """`log` is one job's, in a seekable file."""
    with as_plain_text(log) as job:
        return versions_of(job)


def versions_of(job: JobLog) -> dict[str, str]:
    found: dict[str, dict[str, _Package]] = {ecosystem: {} for ecosystem in _ecosystems()}
    for kind, fields in _sightings(job):
        _record(found[kind.ecosystem], kind, fields)
    listed = (
        (f"{ecosystem}:{name}", " ".join(package.versions))
        for ecosystem, packages in found.items()
        for name, package in packages.items()
        if _is_comparable(package, ecosystem)
    )
    return dict(islice(listed, MAX_PACKAGES))


def moved_between(
    before: Mapping[str, str], after: Mapping[str, str], failure_text: str
) -> tuple[MovedVersion, ...]:
    """Those that the failure mentions come first, and then the bigger steps."""
    text, order = failure_text[:_MAX_FAILURE_CHARS], list(_ecosystems())
    ranked = []
    for key in before.keys() & after.keys():
        ecosystem, _, name = key.partition(":")
        if ecosystem not in order or before[key] == after[key]:
            continue
        compare = _moved_among if _ecosystems()[ecosystem].get("side_by_side") else _moved_last
        if step := compare(before[key].split(), after[key].split()):
            size = _PATCH if ecosystem == "action" else _place_of_change(*step)
            rank = (not is_mentioned(name, text), ecosystem == "apt", size, order.index(ecosystem), name)
            ranked.append((rank, MovedVersion(name, *step)))
    return tuple(dict.fromkeys(moved for _, moved in sorted(ranked, key=lambda one: one[0])))


def is_mentioned(package: str, text: str) -> bool:
    """Whether a failure lies inside the package, or names it other than as a part of a path."""
    words = re.split("[-_.]", package)
    if max(words, key=len).lower() not in text.lower():
        return False
    name = "[-_.]".join(map(re.escape, words))
    inside = rf"(?:-packages|node_modules|/pkg/mod|/registry/src/[^/]+)[/\\]{name}[/\\@.-]"
    return bool(re.search(rf"(?i){inside}|(?<![\w./\\-]){name}(?![\w/\\-])", text))


def _moved_last(before: list[str], after: list[str]) -> tuple[str, str] | None:
    """The failed job may have stopped before an upgrade that the passing one went on to make."""
    if after[-1] in before:
        return None
    as_far = [version for version in before[len(after) - 1 :] if version not in after]
    return _nearest(as_far or before[-1:], after[-1]), after[-1]


def _moved_among(before: list[str], after: list[str]) -> tuple[str, str] | None:
    """A cache or an early failure hides some versions, so one must have gone and another come."""
    gone = [version for version in before if version not in after]
    steps = [(_nearest(gone, version), version) for version in after if gone and version not in before]
    return max(steps, key=lambda step: _shared_parts(*step), default=None)


def _nearest(versions: Sequence[str], to: str) -> str:
    return max(reversed(versions), key=lambda version: _shared_parts(version, to))


def _shared_parts(one: str, other: str) -> int:
    pairs = list(zip(re.split(r"\W", one), re.split(r"\W", other), strict=False))
    return next((place for place, (left, right) in enumerate(pairs) if left != right), len(pairs))


def _place_of_change(before: str, after: str) -> int:
    """0 for a major step. A date's first number is no such step."""
    return _PATCH if re.match(r"20\d\d", after) else _shared_parts(before, after)


def _record(packages: dict[str, _Package], kind: _Format, fields: dict[str, Any]) -> None:
    ecosystem, printed = _ecosystems()[kind.ecosystem], kind.name or fields["name"]
    name = _SEPARATOR.sub("-", printed.lower()) if ecosystem.get("fold_names") else printed
    if name not in packages:
        if len(packages) == MAX_PACKAGES:
            return
        packages[name] = _Package(printed)
    if kind.means:
        packages[name].marks.add(kind.means)
        return
    version = f"{fields['variant']}/{fields['version']}" if "variant" in fields else fields["version"]
    versions = packages[name].versions
    if version in versions:
        versions.remove(version)
    versions.append(version)
    if ecosystem.get("side_by_side"):
        versions.sort()
    del versions[:-_MAX_VERSIONS]


def _is_comparable(package: _Package, ecosystem: str) -> bool:
    """The project's own version moves with its commits, and a secret must not be stored."""
    per_commit = _ecosystems()[ecosystem].get("per_commit")
    if not package.versions or package.marks == {"built"}:
        return False
    if per_commit and any(re.search(per_commit, version) for version in package.versions):
        return False
    return all(shown(text) == text for text in (package.printed, *package.versions))


def _sightings(job: JobLog) -> Iterator[tuple[_Format, dict[str, Any]]]:
    """In the log's order. Few blocks hold a version, and only those are read closely."""
    formats, triggers = _formats()
    open_tables: dict[int, dict[str, Any]] = {}  # the heading's fields, of those that reach a block's end
    for _, block in job.read():
        wanted = sorted({*map(int, triggers.labels_in(block)), *open_tables})
        text = "\n" + strip_prefixes(block).decode(errors="replace") if wanted else ""
        found = []
        for index in wanted:
            kind = formats[index]
            if kind.under:
                rows, heading = _table_rows(kind.under, kind.match, text, open_tables.pop(index, None))
                if heading is not None:
                    open_tables[index] = heading
            else:
                rows = [(one.start(), one.groupdict()) for one in _matches(kind, text)]
            found += [(start, kind, fields) for start, fields in rows if kind.means or fields["version"]]
        yield from (one[1:] for one in sorted(found, key=lambda one: one[0]))


def _matches(kind: _Format, text: str) -> Iterator[re.Match[str]]:
    for line in kind.match.finditer(text):
        yield from kind.each.finditer(text, *line.span()) if kind.each else (line,)


def _table_rows(
    under: re.Pattern[str], row: re.Pattern[str], text: str, heading: dict[str, Any] | None
) -> tuple[list[tuple[int, dict[str, Any]]], dict[str, Any] | None]:
    """The rows with their offsets, and the heading of a table that may go on in the next block."""
    rows, position = [], 0
    while True:
        while heading is not None and (found := row.match(text, position)):
            rows.append((position, heading | found.groupdict()))
            position = text.index("\n", found.end())
        if position == len(text) - 1:
            return rows, heading
        if not (found := under.search(text, position)):
            return rows, None
        heading, position = found.groupdict(), found.end()


@cache
def _data() -> Any:
    return read_shipped_yaml("versions.yml")


def _ecosystems() -> Any:
    return _data()["ecosystems"]


@cache
def _formats() -> tuple[list[_Format], PatternSet]:
    """With what finds each in a block, by its index, whatever prefix its lines have."""

    def expanded(pattern: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda use: f"(?P{use[0]}{_data()['groups'][use[1]]})", pattern)

    def at_line_start(pattern: str) -> re.Pattern[str]:
        return re.compile(rf"\n(?:{expanded(pattern)})", re.MULTILINE | re.ASCII)

    lines = [(name, line) for name, ecosystem in _ecosystems().items() for line in ecosystem["lines"]]
    formats = [
        _Format(
            ecosystem,
            at_line_start(line["match"]),
            re.compile(expanded(line["each"]), re.ASCII) if "each" in line else None,
            at_line_start(line["under"]) if "under" in line else None,
            line.get("name"),
            line.get("means"),
        )
        for ecosystem, line in lines
    ]
    # Counted repeats would make the automaton huge.
    starts = (re.sub(r"\{\d,\d\d+\}", "*", expanded(line.get("under", line["match"]))) for _, line in lines)
    return formats, PatternSet((str(index), start) for index, start in enumerate(starts))
