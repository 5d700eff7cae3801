"""Chooses the lines to show: whole thoughts, in one or more runs."""

import re
from collections.abc import Iterable

from bot.diagnosis.candidates import Candidate, Kind
from bot.diagnosis.model import Line
from bot.diagnosis.scan import Reading, Row
from bot.diagnosis.sieve import Wording
from bot.diagnosis.signals import Signal
from bot.logs.clean import shown
from bot.logs.limits import MAX_SHOWN_CHARS
from bot.rules.matcher import match_offset

EXCERPT_LINES = 30
BRIEF_LINES = 10

_CONTINUES = re.compile(
    r"\s|[-+>|^~│╰├E] |\d+ +\||(?:Caused by|Expected|Received|Actual|note|help|hint|Diff|left|right)\b|\S+: note: "
)
_NAMES_FILE = re.compile(r"\S*[\w-]\.\w{1,8}:?$|In file included from |\S+: In \w+|In \S+ line \d+:")


def text_of(candidate: Candidate) -> str:
    """The candidate's line; of a long one, the part that matched."""
    text = candidate.row.bare.strip()
    is_long = len(text) > MAX_SHOWN_CHARS
    return shown(text, match_offset(candidate.rule, text) if is_long and candidate.rule else 0)


def thought(candidate: Candidate, limit: int) -> list[int]:
    """The rows that complete a line: the frames or file above it, and the detail below."""
    rows, at = candidate.reading.rows, candidate.index
    if candidate.kind in (Kind.LAST_WORDS, Kind.WRAPPER):
        return [index for index in range(max(0, at - limit + 1), at + 1) if _adjoins(rows, index, at)]
    above = _lead_in(rows, at, limit - 1)
    below = _detail(rows, at, limit - 1 - min(len(above), limit // 3))
    above = above[: limit - 1 - len(below)]
    heading = _file_heading(rows, at) if not above and limit > 2 else []
    return sorted([*heading, *above, at, *below[: limit - 1 - len(heading)]])


def _lead_in(rows: list[Row], at: int, limit: int) -> list[int]:
    """The end of a traceback printed before its error, nearest first."""
    taken: list[int] = []
    for index in range(at - 1, max(-1, at - limit - 1), -1):
        near = rows[max(0, index - 2) : index + 1]
        is_source = rows[index].bare.startswith(("    ", "> ", "E ")) and rows[at].bare[:1] not in " \t"
        if not _adjoins(rows, index, at):
            break
        if rows[index].bare.startswith("Traceback") or _NAMES_FILE.match(rows[index].bare):
            return [*taken, index]
        if not (rows[index].bare.startswith('  File "') or (is_source and _has_frame(near))):
            break
        taken.append(index)
    return taken


def _has_frame(rows: list[Row]) -> bool:
    return any(row.bare.startswith('  File "') or ": in " in row.bare for row in rows)


def _file_heading(rows: list[Row], at: int) -> list[int]:
    """Linters name a file once, above its indented findings."""
    if not re.match(r"\s*\d+:\d+\s", rows[at].bare):
        return []
    above = range(at - 1, max(-1, at - 200), -1)
    return [index for index in above if _NAMES_FILE.match(rows[index].bare)][:1]


def _detail(rows: list[Row], at: int, limit: int) -> list[int]:
    taken: list[int] = []
    frames = 0
    for index in range(at + 1, min(len(rows), at + 1 + limit)):
        row, previous = rows[index], rows[index - 1].bare.rstrip()
        frames += Wording.FRAME in row.labels
        introduced = previous.endswith(":") or (index == at + 1 and bool(row.labels - {Wording.HARMLESS}))
        if not _adjoins(rows, index, at) or frames > 3 or _is_mark(row):
            break
        if row.bare.strip() and not introduced and not _CONTINUES.match(row.bare):
            break
        taken.append(index)
    while taken and not rows[taken[-1]].bare.strip():
        taken.pop()
    return taken


def _is_mark(row: Row) -> bool:
    return row.bare.startswith(("##[", "Process completed with exit code"))


def _adjoins(rows: list[Row], index: int, other: int) -> bool:
    return rows[index].line - rows[other].line == index - other


def _test_rows(candidate: Candidate) -> list[int]:
    lines = [line for line, _ in candidate.test.context] if candidate.test else []
    return [index for index in map(candidate.reading.index_of, lines) if index is not None]


def brief_of(winner: Candidate, limit: int = BRIEF_LINES) -> tuple[Line, ...]:
    chosen = {winner.index, *_test_rows(winner)[: limit - 1]}
    if len(chosen) == 1:
        chosen.update(thought(winner, limit))
    return _lines(winner, chosen, bare=True)


def excerpt_of(ranked: list[Candidate]) -> tuple[Line, ...]:
    """The cause's thought, the next best lines of its step, the step's end, then what lies around them."""
    winner = ranked[0]
    reading = winner.reading
    chosen = {winner.index}

    def add(indexes: Iterable[int], until: int = EXCERPT_LINES) -> None:
        for index in indexes:
            if len(chosen) < until and 0 <= index < len(reading.rows):
                chosen.add(index)

    if context := _test_rows(winner):
        add(context)
        add(_detail(reading.rows, context[-1], 5))
    add(thought(winner, 6 if context else 12))
    add([winner.index - 1, winner.index + 1])
    add(_end_of(reading, 4))
    for other in ranked[1:40]:
        if (
            other.reading is reading
            and other.kind is not Kind.WRAPPER
            and not other.signals.get(Signal.FOLLOWS)
        ):
            add(thought(other, 3), until=EXCERPT_LINES - 5)
    add(index + 1 for index in sorted(chosen) if index + 2 in chosen)
    centre = context[0] if context else winner.index
    end = max(_end_of(reading, 1), default=centre)
    for step in range(1, EXCERPT_LINES):
        add(index for index in (centre - step, centre + step) if index <= max(end, centre + 2))
    return _lines(winner, chosen, bare=False)


def _end_of(reading: Reading, count: int) -> list[int]:
    end = reading.index_of(reading.step.end_line)
    return [] if end is None else list(range(end, end - count, -1))


def _lines(winner: Candidate, indexes: set[int], bare: bool) -> tuple[Line, ...]:
    lines: dict[int, str] = {}
    for index in sorted(indexes):
        row = winner.reading.rows[index]
        if index == winner.index and len(row.text) > MAX_SHOWN_CHARS:
            lines[row.line] = text_of(winner)
        elif row.line not in lines:
            lines[row.line] = shown(row.bare if bare else row.text)
    found = [Line(number, text) for number, text in lines.items()]
    said = [place for place, line in enumerate(found) if line.text or line.line == winner.row.line]
    return tuple(found[said[0] : said[-1] + 1])
