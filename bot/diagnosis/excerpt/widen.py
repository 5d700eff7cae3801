"""An excerpt of any size: the diagnosis's own lines first, then more and more of what surrounds them."""

import heapq
import re
from collections.abc import Iterator
from itertools import zip_longest

from bot.diagnosis.model import Diagnosis, Line
from bot.logs.blocks import JobLog
from bot.logs.lines import lines_in, safe

REACH = 3000  # lines on each side of a failure
NUMBER_CHARS = 8  # what a line's number and end are counted as

_STEP_BORDER = re.compile(r"##\[group\]Run |##\[error\]Process completed|Post job cleanup")
_TROUBLE = re.compile(r"(?i)error|fail|exception|panic|fatal|expect|[✕✗✖×]")


def excerpt_within(log: JobLog, diagnosis: Diagnosis, max_chars: int) -> tuple[list[Line], bool]:
    """Also says whether more would have been shown with more room."""
    own = {row.line: row for row in reversed(_own_lines(diagnosis))}
    order = list(dict.fromkeys(row.line for row in _own_lines(diagnosis)))
    reach = min(REACH, max_chars // 10)
    spans = [
        range(start * reach - reach, start * reach + 2 * reach) for start in {n // reach for n in order if n}
    ]
    text = dict(lines_in(log, spans))
    chosen, room = dict[int, Line](), max_chars
    for number in (*order, *_outwards([n for n in order if n in text], text)):
        line = safe(text[number]) if number in text else own[number].text
        if number in own and len(line) > room // 4:  # its shorter form shows the part that matters
            line = min(line, own[number].text, key=len)
        if not chosen:
            line = line[: room - NUMBER_CHARS]
        if (room := room - len(line) - NUMBER_CHARS) < 0:
            break
        chosen[number] = Line(number, line)
    return [chosen[number] for number in sorted(chosen)], room < 0


def _own_lines(diagnosis: Diagnosis) -> list[Line]:
    """The cause, then each failure in turn, so that a long one does not crowd the others out."""
    cause = [Line(diagnosis.cause.line, diagnosis.cause.text)] if diagnosis.cause else []
    in_turn = zip_longest(diagnosis.brief, *(failure.context for failure in diagnosis.failures))
    lines = [*cause, *(row for rows in in_turn for row in rows if row), *diagnosis.excerpt]
    return [row for row in lines if row.text.strip()]


def _outwards(starts: list[int], text: dict[int, str]) -> Iterator[int]:
    """Nearest first, within the step. A line that speaks of trouble counts as nearer."""
    ranked, seen = [], set(starts)
    edges = [(0, start, step) for start in starts for step in (1, -1)]
    heapq.heapify(edges)
    while edges:
        distance, last, step = heapq.heappop(edges)
        number, distance = last + step, distance + 1
        leaves_step = _STEP_BORDER.match(text[last]) and text[last].startswith("##[group]") == (step < 0)
        if number in seen or number not in text or leaves_step:
            continue
        seen.add(number)
        heapq.heappush(edges, (distance, number, step))
        if text[number].strip():
            ranked.append((distance / 30 if _TROUBLE.search(text[number][:500]) else distance, number))
    return (number for _, number in sorted(ranked))
