"""The lines of a step that could be the cause, and what kind of evidence each is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from bot.diagnosis.ledger import FailedTest
from bot.diagnosis.scan import Reading, Row
from bot.diagnosis.sieve import Sieve, Wording
from bot.diagnosis.signals import Signal
from bot.rules.model import Rule


class Kind(Enum):
    """How much a line says: its points, and that in words."""

    OWN_RULE = (66, "a rule of this repository matches it")
    TEST = (62, "a test failed")
    RULE = (56, "a known signature")
    ERROR = (40, "no rule knows it, but it is worded as an error")
    SUMMARY = (30, "it names the tool that failed")
    TROUBLE = (24, "no rule knows it, but its wording suggests trouble")
    WARNING = (16, "a warning, in a step that shows no error")
    LAST_WORDS = (14, "unrecognised: this is the end of the failed step")
    WRAPPER = (-40, "nothing was found beyond this generic line")

    def __init__(self, points: int, words: str) -> None:
        self.points = points
        self.words = words


@dataclass(slots=True, eq=False)
class Candidate:
    reading: Reading
    index: int  # in the reading's rows
    kind: Kind
    rule: Rule | None = None
    test: FailedTest | None = None
    signals: dict[Signal, float] = field(default_factory=dict)

    @property
    def row(self) -> Row:
        return self.reading.rows[self.index]

    @property
    def score(self) -> float:
        return sum(self.signals.values())

    @property
    def is_specific(self) -> bool:
        return self.kind in (Kind.OWN_RULE, Kind.TEST, Kind.RULE)

    @property
    def is_dismissed(self) -> bool:
        return Signal.RECOVERED in self.signals or Signal.TEST_OUTPUT in self.signals


_ROLES = ("cause", "gate", "wrapper", "summary", "note", "format")
_MACHINE = ("resource", "gpu", "runner")
_BLAMES = ("change", "unclear", "infra")
_ERROR_TAG = "##[error]"


def candidates_in(reading: Reading, sieve: Sieve) -> list[Candidate]:
    found = {candidate.index: candidate for candidate in _by_rule_or_wording(reading, sieve)}
    for test in reading.trace.tests.failed:
        index = _row_of(test, reading)
        if index is not None and not (index in found and found[index].test):
            found[index] = Candidate(reading, index, Kind.TEST, rule_for_test(test, reading, sieve), test)
    if last := _last_words(reading, found):
        found[last.index] = last
    return [found[index] for index in sorted(found)]


def best_rule(labels: frozenset[str], in_step: frozenset[str], sieve: Sieve) -> Rule | None:
    """Of the rules on one line: the repository's, then a failing machine, then the least excusable."""
    rules = sieve.rules_among(labels, in_step)
    if Wording.ASSERTION in labels:  # an outage that a test merely quotes
        rules = [rule for rule in rules if rule.category in ("test", "build", "lint") or sieve.is_own(rule)]
    return min(
        rules,
        key=lambda rule: (
            not sieve.is_own(rule),
            rule.role != "note",
            _ROLES.index(rule.role),
            rule.category not in _MACHINE,
            0 if sieve.is_own(rule) else _BLAMES.index(rule.blame),
        ),
        default=None,
    )


def rule_for_test(test: FailedTest, reading: Reading, sieve: Sieve) -> Rule | None:
    """The rule that explains a test's own error, if one says more than that it failed."""
    texts = [test.message or "", *(text for _, text in test.context)]
    per_line = [sieve.labels_in(text.encode(errors="replace")) for text in texts]
    asserted = any(Wording.ASSERTION in labels for labels in per_line)
    for labels in per_line[:1] if asserted else per_line:
        rule = best_rule(labels, reading.trace.labels, sieve)
        if rule and (
            sieve.is_own(rule) or (rule.role == "cause" and rule.category != "test" and not asserted)
        ):
            return rule
    return None


def _row_of(test: FailedTest, reading: Reading) -> int | None:
    """The line with both the test and its error if there is one, else the one that names the test."""
    index = reading.index_of(test.line)
    return index if index is not None else reading.index_of(test.message_line or 0)


def _by_rule_or_wording(reading: Reading, sieve: Sieve) -> Iterator[Candidate]:
    known: dict[frozenset[str], Rule | None] = {}
    for index, row in enumerate(reading.rows):
        if not row.labels:
            continue
        if row.labels not in known:
            known[row.labels] = best_rule(row.labels, reading.trace.labels, sieve)
        rule = known[row.labels]
        if rule and sieve.is_own(rule):
            yield Candidate(reading, index, Kind.OWN_RULE, rule)
        elif rule and rule.role == "wrapper":
            yield Candidate(reading, index, Kind.WRAPPER, rule)
        elif Wording.HARMLESS in row.labels or (rule and rule.role in ("note", "format")):
            continue
        elif rule:
            yield Candidate(reading, index, Kind.SUMMARY if rule.role == "summary" else Kind.RULE, rule)
        elif kind := _worded_as(row):
            yield Candidate(reading, index, kind)


def _worded_as(row: Row) -> Kind | None:
    if not any(map(str.isalnum, row.bare)) or Wording.FRAME in row.labels:
        return None
    if row.text.startswith(_ERROR_TAG):
        return Kind.ERROR
    if Wording.WARNING in row.labels:
        return Kind.WARNING
    if Wording.ERROR in row.labels:
        return Kind.ERROR
    return Kind.TROUBLE if Wording.TROUBLE in row.labels else None


def _last_words(reading: Reading, found: dict[int, Candidate]) -> Candidate | None:
    for index in reversed(range(len(reading.rows))):
        row = reading.rows[index]
        if row.line > reading.step.end_line or not any(map(str.isalnum, row.bare)) or row.bare[:3] == "##[":
            continue
        if index not in found:
            return Candidate(reading, index, Kind.LAST_WORDS)
        if found[index].kind is not Kind.WRAPPER:
            return None
    return None
