"""The output of tests that were meant to fail, and did. Nothing in it is a cause."""

import re
from collections.abc import Iterator

from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import LabelledLine, StepLines

_REACH = 300
_MAX_TESTS = 200  # the last of them, as the step's end matters most
_PANIC_LINES = 4
_STARTS = r"\S+\.py::\S|\w+ \([\w.]+\) \.\.\."
# Another test's result, or a new run, between a start and a result shows that they do not belong together.
_ENDS = r".*\b(?:PASSED|FAILED|SKIPPED|XFAIL|XPASS)\b|ERROR(?: +\[.*)?$|(?:.* \.\.\. )?(?:ok|FAIL|ERROR)$|=+ "


def expected_output(lines: StepLines) -> set[int]:
    """Indexes of rows."""
    rows, marks = lines.rows, lines.indexes_with(Wording.EXPECTED)[-_MAX_TESTS:]
    found: set[int] = set()
    panicking = set()
    for at in marks:
        if rust := re.match(r"test (\S+) - should panic", rows[at].bare):
            if not rows[at].bare.endswith("FAILED"):
                panicking.add(rust[1])
        else:
            found.update(_section(rows, at) if rows[at].bare.startswith("=") else _since_start(rows, at))
    return found.union(_panics(rows, panicking)) if panicking else found


def _since_start(rows: list[LabelledLine], result: int) -> range:
    """A test that prints does so between its name and its result."""
    for index in range(result - 1, max(-1, result - _REACH), -1):
        text = rows[index].bare[:500]
        if re.match(_ENDS, text) or rows[result].line - rows[index].line != result - index:
            break
        if re.match(_STARTS, text):
            return range(index, result + 1)
    return range(0)


def _section(rows: list[LabelledLine], heading: int) -> range:
    below = range(heading + 1, min(len(rows), heading + 10 * _REACH))
    end = next((index for index in below if re.match(r"=+ .* =+$", rows[index].bare[:500])), heading)
    return range(heading, end if rows[end].line - rows[heading].line == end - heading else heading)


def _panics(rows: list[LabelledLine], tests: set[str]) -> Iterator[int]:
    for at, row in enumerate(rows):
        thread = re.search(r"thread '([^']+)'", row.bare) if " panicked at " in row.bare else None
        if thread and thread[1] in tests:
            yield at
            for index in range(at + 1, min(len(rows), at + _PANIC_LINES)):
                if not rows[index].bare or rows[index].bare.startswith(("test ", "note: ", "thread ", "ok")):
                    break
                yield index
