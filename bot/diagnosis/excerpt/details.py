"""Lines outside the cause's message that the author needs too, by `config/excerpts.yml`."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, takewhile
from typing import Any

from bot.diagnosis.categories import COMPILE_OR_LINT, MACHINE
from bot.diagnosis.frameworks.model import FailedTest
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.ranking.tests import shows_its_error
from bot.diagnosis.scan.labels import TEST_OUTPUT, Wording
from bot.diagnosis.scan.notices import is_notice
from bot.diagnosis.scan.scanner import LabelledLine, StepLines
from bot.diagnosis.weights import LineKind
from bot.logs.clean import is_safe_command
from bot.paths import read_shipped_yaml

_REACH = 200
_VALUES_WITHIN = 6
_EARLIER_WITHIN = 20
_NEAR = 120
_SAYS_LESS = frozenset({Wording.HARMLESS, Wording.WARNING, Wording.FRAME})
_MAX_CHARS = 500
_SANITIZER = "sanitizer-report"
_GOT_OR_WANT = re.compile(r" +(?:got|want): ")
_TABLE_ROW = re.compile(r"\s*│(?: +│)? +[^\s│]")
_TABLE_ROWS = 4
_BARE_PLACE = re.compile(r"\s*[\w./\\-]+\.\w+:\d+(?:(?: to |[:-])\d+)?")
_NEXT_TEST = ("___", "===", "● ")


def detail_lines(cause: Candidate) -> list[int]:
    """Indexes of rows, the most needed first."""
    if cause.test:
        return _of_test(cause.test, cause.lines)
    if cause.category == "test" and _SANITIZER in cause.lines.labels:  # it explains the tests that it stops
        return cause.lines.indexes_with(_SANITIZER)[:1]
    if cause.category in MACHINE and len(tests := cause.lines.tests.failed) == 1:  # it may have come first
        return _of_test(tests[0], cause.lines)
    rows, below = cause.lines.rows, cause.index + 1
    if found := _table_below(rows, cause.index) or _heading_of_places(rows, cause.index):
        return found
    if cause.kind in (LineKind.SUMMARY, LineKind.VAGUE):
        return _errors_near(rows, cause.index)
    return _file_above(cause) + [below for row in rows[below : below + 1] if row.bare.startswith("Reason: ")]


def is_noise(row: LabelledLine) -> bool:
    return is_notice(row.bare) or bool(_search("noise", row.bare))


def tally_after(cause: Candidate, seen: int) -> list[int]:
    """A count below the errors `seen` is only that of one module or file."""
    if cause.category not in COMPILE_OR_LINT:
        return []
    below = (index for index in _last_rows(cause.lines) if index > cause.index)
    counts = ((index, _search("tally", cause.lines.rows[index].bare)) for index in below)
    return [index for index, found in counts if found and int(found[1]) >= max(2, seen)][:1]


def command_offered(lines: StepLines) -> str | None:
    texts = (lines.rows[index].bare for index in _last_rows(lines))
    found = (_search("commands", text) for text in texts if "`" in text)
    return next((match[1] for match in found if match and is_safe_command(match[1], None)), None)


def _last_rows(lines: StepLines) -> range:
    end = lines.index_of(lines.step.end_line) or len(lines.rows) - 1
    return range(max(0, end - _REACH), end + 1)


def _file_above(cause: Candidate) -> list[int]:
    rows = cause.lines.rows
    for linter in _config()["files"]:
        if re.search(linter["error"], cause.row.bare[:_MAX_CHARS]):
            above = _next_to(rows, cause.index, -1)
            return [at for at in above if re.search(linter["heading"], rows[at].bare[:_MAX_CHARS])][:1]
    return []


def _table_below(rows: list[LabelledLine], at: int) -> list[int]:
    """A scanner's count stands over a table of its findings. A wrapped row's first cells are empty."""
    below = takewhile(lambda index: rows[index].bare.lstrip()[:1] in "┌├│", _next_to(rows, at, 1))
    return [index for index in below if _TABLE_ROW.match(rows[index].bare[:_MAX_CHARS])][:_TABLE_ROWS]


def _heading_of_places(rows: list[LabelledLine], at: int) -> list[int]:
    """In a list of bare places, only the line above it says what is wrong with them."""
    if not _BARE_PLACE.fullmatch(rows[at].bare[:_MAX_CHARS]):
        return []
    above = (i for i in _next_to(rows, at, -1) if not _BARE_PLACE.fullmatch(rows[i].bare[:_MAX_CHARS]))
    return [index for index in islice(above, 1) if rows[index].bare]


def _of_test(test: FailedTest, lines: StepLines) -> list[int]:
    at, rows = lines.index_of(test.message_line), lines.rows
    if at is None:
        return []
    if not shows_its_error(test):
        return _errors_near(rows, at) if len(lines.tests.failed) == 1 else []

    def is_its_own(index: int) -> bool:
        return TEST_OUTPUT not in rows[index].labels and not rows[index].bare.lstrip().startswith(_NEXT_TEST)

    below = list(takewhile(is_its_own, _next_to(rows, at, 1)))
    found = [index for index in below[:_VALUES_WITHIN] if _search("values", rows[index].bare)][:3]
    named = lines.index_of(test.line)
    if named is not None and at - named < _EARLIER_WITHIN:  # a Go test goes on after its first error
        found += [index for index in range(named + 1, at) if _GOT_OR_WANT.match(rows[index].bare)][:2]
    if _search("exit_status", test.message):
        errors = (index for index in below if Wording.ERROR in rows[index].labels)
        found += [index for index in errors if rows[index].bare[:2] not in ("", "E ")][:1]
    return found


def _errors_near(rows: list[LabelledLine], at: int) -> list[int]:
    """For a line that says only that something failed: the nearest compared values, or else errors."""
    near = sorted([*_next_to(rows, at, -1), *_next_to(rows, at, 1)], key=lambda index: abs(index - at))
    near = [index for index in near[:_NEAR] if rows[index].bare and _SAYS_LESS.isdisjoint(rows[index].labels)]
    values = [index for index in near if _search("values", rows[index].bare)]
    return (values or [index for index in near if Wording.DIAGNOSTIC in rows[index].labels])[:2]


def _next_to(rows: list[LabelledLine], at: int, step: int) -> Iterator[int]:
    """They stop where a part of a long step was not read."""
    indexes = range(at + step, max(-1, min(len(rows), at + step * _REACH)), step)
    return takewhile(lambda index: rows[index].line - index == rows[at].line - at, indexes)


def _search(key: str, text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(text[:_MAX_CHARS]) for pattern in _patterns(key))), None)


@cache
def _patterns(key: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in _config()[key]]


@cache
def _config() -> dict[str, Any]:
    return dict(read_shipped_yaml("excerpts.yml"))
