"""Chooses the lines to show: whole thoughts, in one or more runs."""

from collections.abc import Iterable

from bot.diagnosis.excerpt.message import detail, message_lines, output_before
from bot.diagnosis.model import Line
from bot.diagnosis.ranking.candidates import Candidate, LineKind
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.steps.purpose import script_of
from bot.diagnosis.weights import Signal
from bot.logs.clean import shown
from bot.logs.limits import MAX_SHOWN_CHARS
from bot.rules.matcher import match_offset

EXCERPT_LINES = 30
BRIEF_LINES = 10

_THIN = 3  # a thought shorter than this gets the lines before it


def text_of(candidate: Candidate) -> str:
    """The candidate's line; of a long one, the part that matched."""
    text = candidate.row.bare.strip()
    is_long = len(text) > MAX_SHOWN_CHARS
    return shown(text, match_offset(candidate.rule, text) if is_long and candidate.rule else 0)


def _test_rows(candidate: Candidate) -> list[int]:
    lines = [line for line, _ in candidate.test.context] if candidate.test else []
    return [index for index in map(candidate.reading.index_of, lines) if index is not None]


def brief_of(winner: Candidate, limit: int = BRIEF_LINES) -> tuple[Line, ...]:
    context, rows = _test_rows(winner), winner.reading.rows
    between = [index + 1 for index in context if index + 2 in context and rows[index + 1].bare.strip()]
    chosen = {winner.index, *list(dict.fromkeys(context + between))[: limit - 1]}
    if len(chosen) == 1:
        chosen.update(message_lines(winner, limit))
    if len(chosen) < _THIN and not (winner.is_about_code and winner.is_specific):
        chosen.update(output_before(winner.reading.rows, min(chosen), 2))
    return (*_silent_script(winner)[: limit - len(chosen)], *_lines(winner, chosen, bare=True))


def _silent_script(winner: Candidate) -> list[Line]:
    """Of a step that printed nothing, the script is all there is to show."""
    step = winner.reading.step
    if winner.index or winner.kind is not LineKind.WRAPPER or not step.script:
        return []
    return [Line(line, shown(text)) for line, text in enumerate(script_of(step)[:5], step.first_line + 1)]


def excerpt_of(ranked: list[Candidate], elsewhere: list[Candidate]) -> tuple[Line, ...]:
    """`elsewhere` holds the best line of each other step that failed."""
    aside = [
        line for other in elsewhere[:2] for line in _lines(other, set(message_lines(other, 3)), bare=False)
    ]
    aside += _silent_script(ranked[0])
    own = _lines(ranked[0], _rows_of_step(ranked, EXCERPT_LINES - len(aside)), bare=False)
    return tuple(sorted([*own, *aside], key=lambda line: line.line))


def _rows_of_step(ranked: list[Candidate], room: int) -> set[int]:
    """The cause's thought, the step's end, its next best lines, then what lies around the cause."""
    winner = ranked[0]
    reading = winner.reading
    chosen = {winner.index}

    def add(indexes: Iterable[int], until: int = room) -> None:
        for index in indexes:
            if len(chosen) < until and 0 <= index < len(reading.rows):
                chosen.add(index)

    if context := _test_rows(winner):
        add(context)
        add(detail(reading.rows, context[-1], 5))
    whole = message_lines(winner, 6 if context else 12)
    add(whole)
    if whole[-1] - whole[0] < 14:
        add(range(whole[0], whole[-1]))
    add([winner.index - 1, winner.index + 1])
    add(_end_of(reading, 4))
    others = [other for other in ranked[1:] if other.kind is not LineKind.WRAPPER]
    add([other.index for other in others if other.test][:3])
    for other in [other for other in others if not other.signals.get(Signal.FOLLOWS)][:8]:
        add(message_lines(other, 3), until=room - 3)
    add(index + 1 for index in sorted(chosen) if index + 2 in chosen)
    centre = context[0] if context else winner.index
    last = max([*_end_of(reading, 1), centre + 2])
    for step in range(1, room):
        add(index for index in (centre - step, centre + step) if index <= last)
    return chosen


def _end_of(reading: StepLines, count: int) -> list[int]:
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
