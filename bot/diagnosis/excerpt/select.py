"""Chooses the lines to show: whole messages, in one or more runs."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from bot.diagnosis.categories import COMPILE_OR_LINT
from bot.diagnosis.excerpt.details import detail_lines, is_noise, tally_after
from bot.diagnosis.excerpt.message import detail, message_lines, output_before
from bot.diagnosis.model import Diagnosis, Line, RunnerUp
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.ranking.score import SHOWS_A_FAILURE, Ranking, why_it_lost
from bot.diagnosis.ranking.tests import BARE_EXCEPTION
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.steps.purpose import script_of
from bot.diagnosis.weights import Feature, LineKind
from bot.logs.clean import shown
from bot.logs.limits import MAX_SHOWN_CHARS
from bot.rules.matcher import match_offset

EXCERPT_LINES = 30
BRIEF_LINES = 10
MAX_RUNNERS_UP = 5

_FEW = 5
_MESSAGE_LINES = 150
_THIN = 3  # a message shorter than this gets the lines before it


def with_excerpts(found: Diagnosis, ranking: Ranking) -> Diagnosis:
    winner, alike = ranking.winner, _errors_alike(ranking.steps[0])
    chosen = _brief_rows(winner, BRIEF_LINES, tally_after(winner, 1 + len(alike)))
    if alike and len(chosen) < _FEW:  # errors of one line each, such as the files that a formatter names
        more = [one for one in alike if one.index > winner.index and one.index not in chosen][
            : _FEW - len(chosen)
        ]
        chosen.update(*([one.index, *detail_lines(one)] for one in more if _is_one_line(one)))
    return replace(
        found,
        excerpt=_excerpt(ranking),
        brief=_brief(winner, chosen, BRIEF_LINES),
        errors_alike=sum(one.index not in chosen for one in alike),
        runners_up=_runners_up(ranking),
    )


def _errors_alike(ranked: list[Candidate]) -> list[Candidate]:
    """The other errors of the cause's compiler or linter. Tools repeat theirs, so each counts once."""
    winner, rows = ranked[0], ranked[0].lines.rows
    if winner.test or not winner.is_specific or winner.category not in COMPILE_OR_LINT:
        return []
    distinct: dict[tuple[str, ...], Candidate] = {}
    for one in [winner, *sorted(ranked, key=lambda one: one.index)]:
        if one.rule is winner.rule and not one.test:
            place = [row.bare.strip() for row in rows[one.index + 1 : one.index + 2] if "--> " in row.bare]
            distinct.setdefault((one.row.bare.strip(), *place), one)
    return list(distinct.values())[1:]


def _is_one_line(error: Candidate) -> bool:
    below = error.lines.rows[error.index + 1 : error.index + 2]
    return not any("--> " in row.bare for row in below)


def _runners_up(ranking: Ranking) -> tuple[RunnerUp, ...]:
    """The best of each other kind of line, so that one long cascade does not fill the list."""
    best: dict[object, Candidate] = {}
    for one in chain.from_iterable(ranking.steps):
        if one.kind in SHOWS_A_FAILURE and one is not ranking.winner:
            best.setdefault((one.lines, one.kind, one.rule and one.rule.id), one)
    return tuple(
        RunnerUp(
            one.row.line, text_of(one), why_it_lost(one, ranking.winner), one.rule.id if one.rule else None
        )
        for one in sorted(best.values(), key=lambda one: (not one.is_specific, -one.score))[:MAX_RUNNERS_UP]
    )


def text_of(candidate: Candidate) -> str:
    """The candidate's line; of a long one, the part that matched. An exception's class gets its message."""
    text = candidate.row.bare.strip()
    if BARE_EXCEPTION.fullmatch(text):
        below = candidate.lines.rows[candidate.index + 1 : candidate.index + 2]
        text = " ".join([text, *(row.bare.strip() for row in below if row.bare.startswith(" "))])
    is_long = len(text) > MAX_SHOWN_CHARS
    return shown(text, match_offset(candidate.rule, text) if is_long and candidate.rule else 0)


def _test_rows(candidate: Candidate) -> list[int]:
    lines = [line for line, _ in candidate.test.context] if candidate.test else []
    return [index for index in map(candidate.lines.index_of, lines) if index is not None]


def brief_of(winner: Candidate, limit: int) -> tuple[Line, ...]:
    return _brief(winner, _brief_rows(winner, limit), limit)


def _brief_rows(winner: Candidate, limit: int, tally: Iterable[int] = ()) -> set[int]:
    context, rows = _test_rows(winner), winner.lines.rows
    between = [index + 1 for index in context if index + 2 in context and rows[index + 1].bare.strip()]
    chosen = set(
        list(dict.fromkeys([winner.index, *context, *detail_lines(winner), *tally, *between]))[:limit]
    )
    if set(context) <= {winner.index}:
        chosen.update(_message(winner, limit + 1 - len(chosen)))
    if len(chosen) < _THIN and not (winner.is_about_code and winner.is_specific):
        chosen.update(index for index in output_before(rows, min(chosen), 2) if not is_noise(rows[index]))
    return chosen


def _message(winner: Candidate, limit: int) -> list[int]:
    """Without its noise, whose room goes to the lines below."""
    rows, at = winner.lines.rows, winner.index
    usual = message_lines(winner, limit)
    kept = [index for index in usual if index == at or not is_noise(rows[index])]
    if len(kept) < len(usual) and usual[-1] > at:
        kept += [
            index
            for index in detail(rows, at, _MESSAGE_LINES)
            if index > usual[-1] and not is_noise(rows[index])
        ]
    return kept[:limit]


def _brief(winner: Candidate, chosen: set[int], limit: int) -> tuple[Line, ...]:
    return (*_silent_script(winner)[: limit - len(chosen)], *_lines(winner, chosen, bare=True))


def _silent_script(winner: Candidate) -> list[Line]:
    """Of a step that printed nothing, the script is all there is to show."""
    step = winner.lines.step
    if winner.index or winner.kind is not LineKind.WRAPPER or not step.script:
        return []
    return [Line(line, shown(text)) for line, text in enumerate(script_of(step)[:5], step.first_line + 1)]


def _excerpt(ranking: Ranking) -> tuple[Line, ...]:
    elsewhere = [*(step[0] for step in ranking.failed[1:]), *ranking.earlier][:2]
    others = [line for one in elsewhere for line in _lines(one, set(message_lines(one, 3)), bare=False)]
    others += _silent_script(ranking.winner)
    own = _lines(ranking.winner, _rows_of_step(ranking.steps[0], EXCERPT_LINES - len(others)), bare=False)
    return tuple(sorted([*own, *others], key=lambda line: line.line))


def _rows_of_step(ranked: list[Candidate], room: int) -> set[int]:
    """The cause's message, the step's end, its next best lines, then what lies around the cause."""
    winner = ranked[0]
    lines = winner.lines
    chosen = {winner.index}

    def add(indexes: Iterable[int], until: int = room) -> None:
        for index in indexes:
            if len(chosen) < until and 0 <= index < len(lines.rows):
                chosen.add(index)

    if context := _test_rows(winner):
        add(context)
        add(detail(lines.rows, context[-1], 5))
    whole = message_lines(winner, 6 if context else 12)
    add(whole)
    if whole[-1] - whole[0] < 14:
        add(range(whole[0], whole[-1]))
    add([winner.index - 1, winner.index + 1])
    add(_end_of(lines, 4))
    add(detail_lines(winner))
    others = [other for other in ranked[1:] if other.kind is not LineKind.WRAPPER]
    add([other.index for other in others if other.test][:3])
    for other in [other for other in others if Feature.FOLLOWS not in other.features][:8]:
        add(message_lines(other, 3), until=room - 3)
    add(index + 1 for index in sorted(chosen) if index + 2 in chosen)
    centre = context[0] if context else winner.index
    last = max([*_end_of(lines, 1), centre + 2])
    for step in range(1, room):
        add(index for index in (centre - step, centre + step) if index <= last)
    return chosen


def _end_of(lines: StepLines, count: int) -> list[int]:
    end = lines.index_of(lines.step.end_line)
    return [] if end is None else list(range(end, end - count, -1))


def _lines(winner: Candidate, indexes: set[int], bare: bool) -> tuple[Line, ...]:
    texts: dict[int, str] = {}
    for index in sorted(indexes):
        row = winner.lines.rows[index]
        if index == winner.index and len(row.text) > MAX_SHOWN_CHARS:
            texts[row.line] = text_of(winner)
        elif row.line not in texts:
            texts[row.line] = shown(row.bare if bare else row.text)
    found = [Line(number, text) for number, text in texts.items()]
    said = [place for place, line in enumerate(found) if line.text or line.line == winner.row.line]
    return tuple(found[said[0] : said[-1] + 1])
