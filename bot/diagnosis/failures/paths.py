"""Which of the project's files a failure in the log names, on its own line or around it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from bot.diagnosis.categories import COMPILE_OR_LINT
from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.frameworks.model import FailedTest
from bot.diagnosis.model import Place
from bot.diagnosis.places import first_place_in, place_in_trace, places_in, project_path
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.weights import LineKind

_LINES_BELOW = 30
_LINES_ABOVE = 200
_NOT_IN_A_FILE = ("network", "runner", "timeout")
_POINTER = r"\s*(?:-->|[┌╭,][─-]+\[?) ?\S"  # rustc, Ruff, SWC, Oxlint
_FRAME = r"\s+(?:at|from) \S|\s*❯ "
_POSITION = r"\s*(?:Line )?(\d{1,7}):\d+:? +\S"  # under its file's name: ESLint, stylelint, yamllint
_MARKED_SOURCE = r"\s*>>> +(\d{1,7}) +\|"  # lintrunner, BuildKit


def with_paths(findings: list[Finding]) -> list[Finding]:
    return [
        one._replace(failure=replace(one.failure, path=place.path, path_line=place.line))
        if (place := _place_of(one))
        else one
        for one in findings
    ]


def _place_of(finding: Finding) -> Place | None:
    failure, line = finding.failure, finding.candidate
    if line.test:
        return _place_of_test(line.test)
    if line.kind is LineKind.WRAPPER or failure.blame == "infra" or failure.category in _NOT_IN_A_FILE:
        return None
    text = _bare(line, line.index)
    if re.search(r"make(?:\[\d+\])?: \*\*\*", text):  # its place is the recipe's, not the error's
        return None
    found = first_place_in(text) or _named_above(line, text) or _named_below(line) or _in_traceback(line)
    if found or failure.category not in COMPILE_OR_LINT:
        return found
    named = set(places_in(text))  # a formatter names only the file
    return named.pop() if len(named) == 1 else None


def _place_of_test(test: FailedTest) -> Place | None:
    file, _, number = (test.location or "").rpartition(":")
    if (path := project_path(file)) and number.isdecimal():
        return Place(path, int(number[:9]) or None)
    if place := place_in_trace([text for _, text in test.context]):
        return place
    own_file = re.split(r"::| [>›] |: ", re.sub(r"^\[.*?\] › ", "", test.id))[0]
    return next((place for place in places_in(own_file) if own_file.endswith(place.path)), None)


def _named_above(line: Candidate, text: str) -> Place | None:
    """Linters that name a file once, over all its errors."""
    if position := re.match(_POSITION, text):
        headings = (one for one in _above(line) if not re.match(rf"{_POSITION}|\s|$", one))
        heading = re.sub(r"^(?:##\[group\]|::group::)", "", next(headings, ""))
        path = project_path(heading) if re.fullmatch(r"\S.*\.\w+", heading) and ": " not in heading else None
        return Place(path, int(position[1]) or None) if path and (" " not in path or "/" in path) else None
    if re.match(r"\s+(?:Error|Warning|Advice) \(\w+\) ", text):
        heading = next((one for one in _above(line) if one.startswith(">>> ")), "")
        path = project_path(heading[13:-1]) if heading.startswith(">>> Lint for ") else None
        own = takewhile(lambda one: not re.match(r">>> |\s+(?:Error|Warning|Advice) \(", one), _below(line))
        marked = next(filter(None, (re.match(_MARKED_SOURCE, one) for one in own)), None)
        return Place(path, int(marked[1]) if marked else None) if path else None
    # Next.js and webpack put the place on the line above.
    above = next(_above(line), "").removeprefix("ERROR in ").strip()
    return first_place_in(above) if re.fullmatch(r"\S+:\d+:\d+(?:-\d+)?", above) else None


def _named_below(line: Candidate) -> Place | None:
    below = [text for text in _below(line) if text.strip()]
    if below and re.match(_POINTER, below[0]):
        return first_place_in(below[0])
    # A message may run on for a line or two before its stack trace.
    start = next((index for index, text in enumerate(below[:3]) if re.match(_FRAME, text)), None)
    if start is None or any(re.match(r"\S*(?:Error|Exception)\b", text) for text in below[:start]):
        return None
    frames = list(takewhile(lambda text: re.match(_FRAME, text), below[start:]))
    # A JVM frame has no folder, so nothing tells a library's from the project's.
    return place_in_trace([text for text in frames if not re.search(r"\(\w+\.\w+:\d+\)", text)])


def _in_traceback(line: Candidate) -> Place | None:
    """Python prints the frames, indented, above the exception."""
    if not re.match(r"[\w.]+(?:: |$)", _bare(line, line.index)):
        return None
    frames = takewhile(lambda text: text.startswith(" "), _above(line))
    places = (first_place_in(text) for text in frames if text.lstrip().startswith('File "'))
    return next(filter(None, places), None)


def _above(line: Candidate) -> Iterator[str]:
    return _neighbours(line, range(line.index - 1, max(-1, line.index - _LINES_ABOVE), -1))


def _below(line: Candidate) -> Iterator[str]:
    return _neighbours(line, range(line.index + 1, min(len(line.lines.rows), line.index + _LINES_BELOW)))


def _neighbours(line: Candidate, indexes: range) -> Iterator[str]:
    """They stop where a part of a long step was not read."""
    rows, offset = line.lines.rows, line.row.line - line.index
    return (_bare(line, index) for index in takewhile(lambda at: rows[at].line - at == offset, indexes))


def _bare(line: Candidate, index: int) -> str:
    return line.lines.rows[index].bare[:1_000]
