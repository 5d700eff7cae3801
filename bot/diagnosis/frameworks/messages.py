"""Reads a test's own error, its place and the lines that show it out of the details kept for it."""

import re
from functools import cache
from itertools import compress
from typing import NamedTuple

from bot.diagnosis.frameworks.buffers import FailureText
from bot.diagnosis.frameworks.model import FailedTest
from bot.diagnosis.frameworks.spec import Pick, Tool, groups_of, regex
from bot.diagnosis.frameworks.states import Mention, TestState
from bot.diagnosis.frameworks.templates import command, first_filled
from bot.diagnosis.places import NOT_OURS, relative_path
from bot.rules.matcher import PatternSet

MAX_CONTEXT_LINES = 6
_MAX_VALUE_LINES = 4
_VALUES_WITHIN_LINES = 60
_MAX_TITLE_LINES = 12
_MAX_LINE_BYTES = 4_000
_PATHS = ("scope", "path", "file", "script", "location")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:[/\\]|file:")
_ELSEWHERE = re.compile(rf"^(?:{_ABSOLUTE.pattern})|/gems/|(?:site-packages|node_modules)[/\\]")


class _Line(NamedTuple):
    number: int
    text: bytes


_Error = tuple[Mention, list[_Line], _Line | None, str]  # with its detail, its line and its message


def describe(tool: Tool, entry: TestState) -> FailedTest | None:
    """None for what only looked like a test, such as a suite that failed through its members."""
    details = [(one, _before_clean_up(tool, _lines_of(one.detail))) for one in reversed(entry.evidence)]
    fields = dict(entry.fields)
    if details and tool.title_ends:
        mention, lines = details[0]
        fields["name"], lines = _whole_title(tool.title_ends, fields["name"], lines)
        details = [(mention, lines)]
    if any(_matching(tool.not_a_test, lines) for _, lines in details):
        return None

    mention, lines, error, message = _find_error(tool, details) or (entry.first, [], None, "")
    said = _values_after(tool, error, lines) if error else {}
    values = list(said)
    if any(regex(pattern).search(message.encode()) for pattern in tool.generic):
        message = " | ".join([message, *said.values()])
    place, location = _find_location(tool, lines)
    if location is None and "line" in fields and (file := fields.get("file") or fields.get("scope")):
        location = f"{relative_path(file)}:{fields['line']}"
    if location:
        fields = {"file": location.rpartition(":")[0], "location": location} | fields
    source = _matching(tool.source, lines)
    nearest_source = error and min(source, key=lambda line: abs(line.number - error.number), default=None)

    heading = _Line(mention.line, mention.text.encode())
    by_worth = [error, *values[:2], place, heading, nearest_source, *values[2:]]
    shown = list(dict.fromkeys(line for line in by_worth if line))[:MAX_CONTEXT_LINES]
    return FailedTest(
        id=first_filled(tool.id, fields) or fields["name"],
        tool=tool.name,
        line=mention.line,
        message=message,
        message_line=error.number if error else mention.line,
        location=location,
        context=tuple(sorted({line.number: line.text.decode(errors="replace") for line in shown}.items())),
        reproduce=_own_command(tool, fields["name"], lines) or command(tool.reproduce, _in_checkout(fields)),
        output=max((one.detail.span for one, _ in details if one.detail), key=len, default=range(0)),
    )


def _in_checkout(fields: dict[str, str]) -> dict[str, str]:
    """A reader has the checkout, but neither the runner's folders nor its copies of the dependencies."""
    paths = {key: relative_path(fields[key]) for key in _PATHS if _ABSOLUTE.match(fields.get(key, ""))}
    fields = fields | paths
    return {key: text for key, text in fields.items() if key not in _PATHS or not _ELSEWHERE.search(text)}


def _own_command(tool: Tool, name: str, lines: list[_Line]) -> str | None:
    """The command that the runner prints, if it runs this very test."""
    pick = tool.own_command
    offered = [_said(pick.match, line) for line in _ordered(pick, lines)] if pick else []
    return next((one for one in offered if re.split("[. ]", one)[-1] == re.split("[.:]", name)[-1]), None)


def _lines_of(detail: FailureText | None) -> list[_Line]:
    chunks = detail.chunks if detail else ()
    numbered = (line for chunk in chunks for line in enumerate(chunk.text.split(b"\n"), chunk.first_line))
    return [_Line(number, text[:_MAX_LINE_BYTES]) for number, text in numbered if text.strip()]


def _before_clean_up(tool: Tool, lines: list[_Line]) -> list[_Line]:
    """A test that has failed still cleans up, and what it says then is not its error."""
    for way in tool.clean_up:
        if tidying := _matching(way.match, lines):
            numbers = {line.number for line in tidying}
            errors = [line.number for line in _matching(way.after, lines) if line.number not in numbers]
            if later := [line for line in tidying if errors and line.number > errors[-1]]:
                return lines[: lines.index(later[0])]
    return lines


def _whole_title(ending: str, start: str, lines: list[_Line]) -> tuple[str, list[_Line]]:
    parts = [start.encode(), *(line.text.strip() for line in lines[:_MAX_TITLE_LINES])]
    for index, part in enumerate(parts):
        if regex(ending).search(part):
            title = regex(ending).sub(b"", b" ".join(parts[: index + 1]).lstrip())
            return title.decode(errors="replace"), lines[index:]
    return start, lines


def _find_error(tool: Tool, details: list[tuple[Mention, list[_Line]]]) -> _Error | None:
    """From the last try's detail; else what the runner says beside the name; else a weak guess."""

    def picked(weak: bool) -> _Error | None:
        for mention, lines in details:
            for pick in tool.messages:
                if pick.weak == weak and (chosen := _ordered(pick, lines)):
                    return mention, lines, chosen[0], _said(pick.match, chosen[0])
        return None

    beside = ((one, lines, None, one.message.strip()) for one, lines in details if one.message)
    return picked(weak=False) or next(beside, None) or picked(weak=True)


def _ordered(pick: Pick, lines: list[_Line]) -> list[_Line]:
    """The lines that fit, best first."""
    if pick.before:
        limits = _matching(pick.before, lines)
        lines = lines[: lines.index(limits[0])] if limits else []
    if pick.after:
        landmarks = _matching(pick.after, lines)
        if not landmarks:
            return []
        landmark = landmarks[0 if pick.pick == "first" else -1]
        return _matching(pick.match, [line for line in lines if line.number > landmark.number])
    found = _matching(pick.match, lines)
    if pick.pick == "last-run":
        numbers = {line.number for line in found}
        found = [line for line in found if line.number - 1 not in numbers]
    return found if pick.pick == "first" else found[::-1]


def _matching(pattern: str | None, lines: list[_Line]) -> list[_Line]:
    texts = [line.text for line in lines]
    if not pattern or not _finder(pattern).labels_in(b"\n".join(texts)):
        return []
    return list(compress(lines, _finder(pattern).labels_in_each(texts)))


@cache
def _finder(pattern: str) -> PatternSet:
    """Quicker than a search, as it does not work out where the match is."""
    return PatternSet([("found", pattern)])


def _said(pattern: str, line: _Line) -> str:
    found = regex(pattern).search(line.text)
    return " ".join(groups_of(found).get("text", line.text.decode(errors="replace")).split())


def _values_after(tool: Tool, error: _Line, lines: list[_Line]) -> dict[_Line, str]:
    following = [line for line in lines if 0 < line.number - error.number <= _VALUES_WITHIN_LINES]
    if ends := _matching(tool.values_end, following):
        following = following[: following.index(ends[0])]
    for pattern in tool.values:
        if found := _matching(pattern, following):
            return {line: _said(pattern, line) for line in found[:_MAX_VALUE_LINES]}
    return {}


def _find_location(tool: Tool, lines: list[_Line]) -> tuple[_Line | None, str | None]:
    for pick in tool.locations:
        for line in _ordered(pick, lines):
            place = groups_of(regex(pick.match).search(line.text))
            if "file" in place and not NOT_OURS.search(place["file"]):
                return line, f"{relative_path(place['file'])}:{place['line']}"
    return None, None
