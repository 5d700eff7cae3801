"""The lines of a step that could be the cause, and what kind of evidence each is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.categories import CODE
from bot.diagnosis.frameworks.model import FailedTest
from bot.diagnosis.ranking.expected import expected_output
from bot.diagnosis.ranking.tests import row_of_test, rule_for_test
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.notices import counts_no_failure, is_a_pass, is_notice
from bot.diagnosis.scan.scanner import LabelledLine, StepLines
from bot.diagnosis.weights import Feature, LineKind
from bot.rules.model import Category, Rule

ERROR_TAG = "##[error]"
SPECIFIC = frozenset({LineKind.OWN_RULE, LineKind.TEST, LineKind.RULE})
UNKNOWN_ERRORS = frozenset({LineKind.DIAGNOSTIC, LineKind.ERROR})
SURVIVED = frozenset({Feature.RECOVERED, Feature.WORK_FOLLOWED})
OUTWEIGHED = frozenset({Feature.LATER_ERROR, Feature.NEXT_ERROR, Feature.TEST_OUTPUT, Feature.INTERRUPTED})
DISMISSING = SURVIVED | OUTWEIGHED | {Feature.IN_BASELINE}  # such a line did not fail the job by itself

_BY_ROLE = {"cause": LineKind.RULE, "gate": LineKind.RULE, "summary": LineKind.SUMMARY}
_KNOWN = SPECIFIC | {LineKind.WRAPPER}
_COMPLAINS = frozenset({Wording.ASSERTION, Wording.DIAGNOSTIC})
_SAYS_SOMETHING = re.compile(r"[^\W_]{2}")


@dataclass(slots=True, eq=False)
class Candidate:
    lines: StepLines
    index: int  # in `lines.rows`
    kind: LineKind
    rule: Rule | None = None
    test: FailedTest | None = None
    under_heading: bool = False
    features: dict[Feature, float] = field(default_factory=dict)  # how much of each it has; mostly 1
    score: float = 0

    @property
    def row(self) -> LabelledLine:
        return self.lines.rows[self.index]

    @property
    def error_index(self) -> int:
        """A test's error may stand far from the line that names it."""
        index = self.lines.index_of(self.test.message_line) if self.test else None
        return self.index if index is None else index

    @property
    def category(self) -> Category | None:
        return self.rule.category if self.rule else None

    @property
    def named_by(self) -> Rule | None:
        """Its rule, or else one that knows the tool's wording. That gives only a title, not a fingerprint."""
        if self.rule or not self.is_unknown_error:
            return self.rule
        above = self.lines.rows[max(0, self.index - 2) : self.index] if self.under_heading else []
        wanted = [(self.row, "error"), *((row, "heading") for row in above)]
        rules = ((rule, role) for row, role in wanted for rule in self.lines.rules_among(row.labels))
        return next((rule for rule, role in rules if rule.role == role), None)

    @property
    def is_specific(self) -> bool:
        return self.kind in SPECIFIC

    @property
    def is_unknown_error(self) -> bool:
        return self.kind in UNKNOWN_ERRORS

    @property
    def is_about_code(self) -> bool:
        return self.test is not None or self.category in CODE

    @property
    def is_code_error(self) -> bool:
        """Such an error stands however much output follows."""
        return self.kind is LineKind.DIAGNOSTIC or (self.is_specific and self.is_about_code)

    @property
    def has_infra_rule(self) -> bool:
        return self.rule is not None and self.rule.blame == "infra"

    @property
    def is_dismissed(self) -> bool:
        return not DISMISSING.isdisjoint(self.features)


def candidates_in(lines: StepLines, baseline: Baseline | None) -> list[Candidate]:
    """In the log's order."""
    expected = expected_output(lines)
    found = {one.index: one for one in _by_rule_or_wording(lines) if one.index not in expected}
    for test in lines.tests.failed:
        index = row_of_test(test, lines)
        if index is not None:
            found[index] = candidate_for(test, lines, index)
    if last := _last_output(lines, found, baseline, expected):
        found[last.index] = last
    return [found[index] for index in sorted(found)]


def candidate_for(test: FailedTest, lines: StepLines, index: int) -> Candidate:
    return Candidate(lines, index, LineKind.TEST, rule_for_test(test, lines), test)


def _by_rule_or_wording(lines: StepLines) -> Iterator[Candidate]:
    classified = cache(partial(_classified, lines))  # few sets of labels differ
    under_heading = False
    for index, (_, text, bare, labels) in enumerate(lines.rows):
        if labels or under_heading:
            kind, rule = classified(labels, text.startswith(ERROR_TAG), under_heading)
            if (kind or under_heading or Wording.HEADING in labels) and _SAYS_SOMETHING.search(bare):
                if kind and (kind in _KNOWN or not _is_beside_the_point(bare, labels)):
                    yield Candidate(lines, index, kind, rule, under_heading=under_heading)
                under_heading = Wording.HEADING in labels


def _classified(
    lines: StepLines, labels: frozenset[str], *place: bool
) -> tuple[LineKind | None, Rule | None]:
    rule = lines.best_rule(labels)
    if rule and lines.labeller.is_own(rule):
        return LineKind.OWN_RULE, rule
    if rule and rule.role == "wrapper":
        return LineKind.WRAPPER, rule
    if Wording.HARMLESS in labels:
        return None, rule
    return _BY_ROLE.get(rule.role) if rule else _worded_as(labels, *place), rule


def _is_beside_the_point(text: str, labels: frozenset[str]) -> bool:
    """A hint, a notice, a pass or a tally of zero."""
    is_good_news = Wording.ERROR not in labels and is_a_pass(text)
    return is_notice(text) or (_COMPLAINS.isdisjoint(labels) and (is_good_news or counts_no_failure(text)))


def _worded_as(labels: frozenset[str], is_marked: bool, under_heading: bool) -> LineKind | None:
    if Wording.FRAME in labels:
        return None
    if Wording.WARNING in labels and not is_marked:
        return LineKind.WARNING
    if Wording.HEADING in labels or Wording.VAGUE in labels:
        return LineKind.VAGUE
    if Wording.DIAGNOSTIC in labels:
        return LineKind.DIAGNOSTIC
    if Wording.ERROR in labels or under_heading:
        return LineKind.ERROR
    return LineKind.TROUBLE if Wording.TROUBLE in labels else None


def _last_output(
    lines: StepLines, found: dict[int, Candidate], passing: Baseline | None, expected: set[int]
) -> Candidate | None:
    for index in reversed(range(len(lines.rows))):
        row = lines.rows[index]
        if row.line > lines.step.end_line or not _SAYS_SOMETHING.search(row.bare):
            continue
        if row.bare.startswith(("##[", "[Pipeline]")) or (passing and row.bare in passing):
            continue
        if index not in found and (index in expected or _is_beside_the_point(row.bare, row.labels)):
            continue
        if index not in found:
            return Candidate(lines, index, LineKind.LAST_OUTPUT)
        if found[index].kind is not LineKind.WRAPPER:
            return None
    return None
