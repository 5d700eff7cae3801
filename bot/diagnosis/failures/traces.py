"""The stack trace of a failure: the project's files in it, and the packages that it passes through."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.places import first_place_in
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import LabelledLine
from bot.logs.clean import shown

_KEPT = 20
_MAX_LINES = 400
_GAP, _GAP_IN_A_TEST = 6, 40  # lines between two frames; pytest prints each frame's whole function
_FRAME = re.compile(r"\s*+❯ \S|\S+\.py:\d+: ?\w*$|\s++\S+\.go:\d+\b")
_PACKAGE = re.compile(
    r"(?:-packages|node_modules|/gems|/registry/src/[^/]+)[/\\]((?:@[\w.-]+/)?[A-Za-z][\w-]*?)(?:-\d|[/\\.])"
)


def with_trace(finding: Finding) -> Finding:
    line, test = finding.candidate, finding.candidate.test
    rows, tests = line.lines.rows, line.lines.tests.failed
    at = line.error_index
    others = {number for one in tests if one is not test for number in (one.line, one.message_line)}
    others |= {test.line} if test and test.line < test.message_line else set()
    around = (rows[max(0, at - _MAX_LINES) : at][::-1], rows[at : at + _MAX_LINES])
    frames = [text for side in around for text in _frames(side, _GAP_IN_A_TEST if test else _GAP, others)]
    if not frames:
        return finding
    places = dict.fromkeys(filter(None, map(first_place_in, frames)))
    packages = dict.fromkeys(shown(name) for name in _PACKAGE.findall("\n".join(frames)))
    failure = replace(finding.failure, trace=tuple(places)[:_KEPT], packages=tuple(packages)[:_KEPT])
    return finding._replace(failure=failure)


def _frames(rows: Sequence[LabelledLine], most_between: int, others: set[int]) -> Iterator[str]:
    """Outwards from the error, up to another test's."""
    between = 0
    for row in rows:
        if row.line in others or between > most_between:
            return
        between += 1
        if Wording.FRAME in row.labels or _FRAME.match(row.bare):
            between = 0
            yield row.bare[:1000]
