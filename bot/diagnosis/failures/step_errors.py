"""All that the failed steps say is wrong, in a form that can be compared with another run's."""

import re
import zlib
from collections.abc import Iterator, Sequence

from bot.diagnosis.fingerprint import normalise
from bot.diagnosis.model import Failure, StepError
from bot.diagnosis.nature_data import is_a_bug
from bot.diagnosis.places import first_place_in
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.ranking.score import Ranking
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.weights import LineKind
from bot.logs.clean import shown

MAX_ERRORS = 200
_CHARS = 200
_TALLY_LINES = 60  # at the end of a step
_COUNT = re.compile(
    r"(?i)(?<![\w.:/-])([1-9]\d{0,5}) (?:[a-z]+ )?(?:errors?|fail(?:ed|ures?|ing)|offenses?)\b"
    r"|(?:\b(?:errors|failures|failed)[:=]|^\W*fail) *([1-9]\d{0,5})(?![\w.])"
)
_NEVER = frozenset({Wording.WARNING, Wording.RETRY, Wording.VAGUE, Wording.FRAME})


def step_errors(ranking: Ranking, failures: Sequence[Failure]) -> tuple[tuple[StepError, ...], bool]:
    """With whether there were more than can be kept."""
    found: dict[object, StepError] = {}
    shown_lines = {line.line for failure in failures for line in failure.context}
    for ranked in ranking.failed:
        for line in sorted(filter(_says_what_is_wrong, ranked), key=lambda one: one.index):
            error = _described(line)
            is_part = error.line in shown_lines or _is_among_tests(line) or _leads_to_another(line)
            error = error._replace(stands_alone=error.in_code and not is_part)
            # Any other error may be logged any number of times.
            found.setdefault(error.line if line.is_code_error else error.digest, error)
            if len(found) > MAX_ERRORS:
                return tuple(found.values())[:MAX_ERRORS], True
    tallies = (tally for ranked in ranking.failed for tally in _tallies(ranked[0].lines))
    return (*found.values(), *sorted(tallies, key=lambda one: one.tally)[-1:]), False


def _says_what_is_wrong(line: Candidate) -> bool:
    row = line.row
    if line.test or line.has_infra_rule or _COUNT.search(row.bare[:_CHARS]):
        return False
    if line.is_specific or is_a_bug(row.bare):
        return True
    # Tests that pass log errors too.
    if not _NEVER.isdisjoint(row.labels) or _is_among_tests(line):
        return False
    return line.is_unknown_error or line.kind is LineKind.TROUBLE


def _is_among_tests(line: Candidate) -> bool:
    spoken = line.lines.test_rows
    return bool(spoken) and spoken[0] <= line.index <= spoken[-1]


def _leads_to_another(line: Candidate) -> bool:
    """Whether it is a link in a chain of exceptions."""
    below = (row.bare for row in line.lines.rows[line.index + 1 : line.index + 4])
    is_chained = any(text.startswith(("During handling of", "The above exception")) for text in below)
    return is_chained or line.row.bare.lstrip().startswith("Caused by")


def _described(line: Candidate) -> StepError:
    text = shown(line.row.bare).strip()
    place = first_place_in(text) if line.is_code_error else None
    # javac names the symbol, and rustc the place, on an indented line below.
    below = (row.bare for row in line.lines.rows[line.index + 1 : line.index + 4])
    if place is None and line.is_code_error:
        place = next((first_place_in(one) for one in below if one.lstrip().startswith("-->")), None)
    details = [one for one in below if one.lstrip().startswith("symbol:")]
    steady = re.sub(r"0x[0-9a-f]+|\d+", "#", normalise(" ".join([text, *details])))
    digest = zlib.crc32(steady.encode(errors="replace"))
    return StepError(line.row.line, text[:_CHARS], digest, place, line.is_code_error or is_a_bug(text))


def _tallies(lines: StepLines) -> Iterator[StepError]:
    for row in lines.rows[-_TALLY_LINES:]:
        if len(row.bare) <= _CHARS and (found := _COUNT.findall(row.bare)):
            yield StepError(row.line, shown(row.bare).strip(), tally=sum(int(a or b) for a, b in found))
