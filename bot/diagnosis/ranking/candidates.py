"""The lines of a step that could be the cause, and what kind of evidence each is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.ranking.tests import row_of_test, rule_for_test
from bot.diagnosis.runners import FailedTest
from bot.diagnosis.scan.labels import Labeller, Wording
from bot.diagnosis.scan.scanner import LabelledLine, StepLines
from bot.diagnosis.weights import DISMISSING, Signal
from bot.rules.model import Category, Rule

CODE = ("build", "lint", "test")  # the categories that are about the code itself
_HOOK_RULE = "runner-hook-failed"
_ERROR_TAG = "##[error]"
_SAYS_SOMETHING = re.compile(r"[^\W_]{2}")


class LineKind(Enum):
    """How much a line says: its points, and that in words."""

    OWN_RULE = (64, "a rule of this repository matches it")
    TEST = (60, "a test failed")
    RULE = (56, "a known signature")
    DIAGNOSTIC = (45, "no rule knows it, but it is an error at a place in a file, or a failed assertion")
    ERROR = (40, "no rule knows it, but it is worded as an error")
    SUMMARY = (30, "it names the tool that failed")
    TROUBLE = (24, "no rule knows it, but its wording suggests trouble")
    VAGUE = (21, "it says that something failed, but not what")
    WARNING = (16, "a warning, in a step that shows no error")
    LAST_WORDS = (17, "unrecognised: this is the end of the failed step")
    WRAPPER = (-40, "nothing was found beyond this generic line")

    def __init__(self, points: int, words: str) -> None:
        self.points = points
        self.words = words


_BY_ROLE = {"cause": LineKind.RULE, "gate": LineKind.RULE, "summary": LineKind.SUMMARY}


@dataclass(slots=True, eq=False)
class Candidate:
    reading: StepLines
    index: int  # in the reading's rows
    kind: LineKind
    rule: Rule | None = None
    test: FailedTest | None = None
    under_heading: bool = False
    signals: dict[Signal, float] = field(default_factory=dict)

    @property
    def row(self) -> LabelledLine:
        return self.reading.rows[self.index]

    @property
    def score(self) -> float:
        return sum(self.signals.values())

    @property
    def category(self) -> Category | None:
        return self.rule.category if self.rule else None

    @property
    def is_specific(self) -> bool:
        return self.kind in (LineKind.OWN_RULE, LineKind.TEST, LineKind.RULE)

    @property
    def is_unknown_error(self) -> bool:
        return self.kind in (LineKind.DIAGNOSTIC, LineKind.ERROR)

    @property
    def is_about_code(self) -> bool:
        return self.test is not None or self.category in CODE

    @property
    def is_code_error(self) -> bool:
        """Whether it is an error in the code: such a one stands however much output follows."""
        return self.kind is LineKind.DIAGNOSTIC or (self.is_about_code and self.is_specific)

    @property
    def has_infra_rule(self) -> bool:
        return self.rule is not None and self.rule.blame == "infra"

    @property
    def has_recovered(self) -> bool:
        return Signal.RECOVERED in self.signals

    @property
    def is_dismissed(self) -> bool:
        return not DISMISSING.isdisjoint(self.signals) or self.signals.get(Signal.BASELINE, 0) < 0


def candidates_in(reading: StepLines, labeller: Labeller, baseline: Baseline | None) -> list[Candidate]:
    """In the log's order."""
    found = {candidate.index: candidate for candidate in _by_rule_or_wording(reading, labeller)}
    for test in reading.hits.tests.failed:
        index = row_of_test(test, reading)
        if index is not None and not (index in found and found[index].test):
            found[index] = Candidate(
                reading, index, LineKind.TEST, rule_for_test(test, reading, labeller), test
            )
    if last := _last_words(reading, found, baseline):
        found[last.index] = last
    return [found[index] for index in sorted(found)]


def blaming_the_hook(ranked: list[Candidate], labeller: Labeller) -> list[Candidate]:
    """A self-hosted runner's start-up script runs before any code, so its failure is the machine's."""
    if not ranked or ranked[0].has_infra_rule:
        return ranked
    best, labels = ranked[0], ranked[0].reading.hits.labels
    for rule in labeller.rules_among(labels & {_HOOK_RULE}, labels):
        if best.reading.step.failed and best.reading.step.kind == "setup":
            return [
                Candidate(best.reading, best.index, LineKind.RULE, rule, signals={Signal.KIND: best.score})
            ]
    return ranked


def _by_rule_or_wording(reading: StepLines, labeller: Labeller) -> Iterator[Candidate]:
    known: dict[frozenset[str], Rule | None] = {}
    under_heading = False
    for index, row in enumerate(reading.rows):
        if not _SAYS_SOMETHING.search(row.bare):
            continue
        if row.labels not in known:
            known[row.labels] = labeller.best_rule(row.labels, reading.hits.labels)
        rule = known[row.labels]
        if kind := _kind_of(row, rule, labeller, under_heading):
            yield Candidate(reading, index, kind, rule, under_heading=under_heading)
        under_heading = Wording.HEADING in row.labels


def _kind_of(
    row: LabelledLine, rule: Rule | None, labeller: Labeller, under_heading: bool
) -> LineKind | None:
    if rule and labeller.is_own(rule):
        return LineKind.OWN_RULE
    if rule and rule.role == "wrapper":
        return LineKind.WRAPPER
    if Wording.HARMLESS in row.labels:
        return None
    return _BY_ROLE.get(rule.role) if rule else _worded_as(row, under_heading)


def _worded_as(row: LabelledLine, under_heading: bool) -> LineKind | None:
    if Wording.FRAME in row.labels:
        return None
    if Wording.WARNING in row.labels and not row.text.startswith(_ERROR_TAG):
        return LineKind.WARNING
    if Wording.HEADING in row.labels or Wording.VAGUE in row.labels:
        return LineKind.VAGUE
    if Wording.DIAGNOSTIC in row.labels:
        return LineKind.DIAGNOSTIC
    if Wording.ERROR in row.labels or under_heading or row.text.startswith(_ERROR_TAG):
        return LineKind.ERROR
    return LineKind.TROUBLE if Wording.TROUBLE in row.labels else None


def _last_words(
    reading: StepLines, found: dict[int, Candidate], baseline: Baseline | None
) -> Candidate | None:
    for index in reversed(range(len(reading.rows))):
        row = reading.rows[index]
        if row.line > reading.step.end_line or not _SAYS_SOMETHING.search(row.bare):
            continue
        if row.bare.startswith(("##[", "[Pipeline]")) or (baseline and row.bare in baseline):
            continue
        if index not in found:
            return Candidate(reading, index, LineKind.LAST_WORDS)
        if found[index].kind is not LineKind.WRAPPER:
            return None
    return None
