"""Everything that is looked for in a log. A label is a rule's id, or one of the names below."""

from enum import StrEnum
from functools import cache, lru_cache
from operator import or_
from typing import Any

from bot.diagnosis.categories import CODE, MACHINE
from bot.diagnosis.frameworks.spec import TRIGGERS
from bot.logs.clean import PREFIXES
from bot.logs.steps import MARKS
from bot.paths import read_shipped_yaml
from bot.rules.book import RuleBook, applies_to
from bot.rules.budget import BudgetedRules
from bot.rules.matcher import labelled_patterns, veto_label
from bot.rules.model import Rule
from bot.rules.packs import builtin_rules
from bot.rules.prefilter import PrefilteredSet

_MEMORY = 40 * 1024**2  # an automaton that outgrows it is built anew, which is slow. Most logs need a tenth
_END_BYTES = 500
_ROLES = ("note", "cause", "gate", "summary", "wrapper", "format")  # best first. The others are wording
_BLAMES = ("change", "unclear", "infra")
_SAY_EXPECTED = ("timestamp-server-down", "layer-cut-short")  # their tools word them like assertions

# Labels that no rule's id can equal.
STEP_MARK = "~mark"
PREFIXED = "~prefix"
TEST_OUTPUT = "~tests"
ANY_ERROR = "~any-error"  # so that a huge step's first and last errors are read even if no rule knows them


class Wording(StrEnum):
    """Kinds of line that any tool prints; config/wording.yml says what each is."""

    ERROR = "~error"
    DIAGNOSTIC = "~diagnostic"
    HEADING = "~heading"
    VAGUE = "~vague"
    TROUBLE = "~trouble"
    WARNING = "~warning"
    HARMLESS = "~harmless"
    EXPECTED = "~expected"
    PROBE = "~probe"
    FRAME = "~frame"
    ASSERTION = "~assertion"
    FALLOUT = "~fallout"
    RETRY = "~retry"
    SUCCESS = "~success"


@cache
def wording() -> Any:
    return read_shipped_yaml("wording.yml")


def wording_patterns() -> list[tuple[str, str]]:
    patterns = [(str(kind), pattern) for kind in Wording for pattern in wording()[kind.name.lower()]["match"]]
    named = [rule for rule in builtin_rules() if rule.role not in _ROLES]
    patterns += [("~" + rule.role, pattern) for rule in named for pattern in rule.match]
    return patterns + labelled_patterns(named)


@cache
def _signatures() -> PrefilteredSet:
    patterns = [
        *labelled_patterns(rule for rule in builtin_rules() if rule.role in _ROLES),
        *((PREFIXED, "^" + prefix) for prefix in PREFIXES),
        *((TEST_OUTPUT, trigger) for trigger in TRIGGERS),
        (ANY_ERROR, r"^(?:\[?(?:ERROR|FATAL)|[Ee]rror|fatal|panic|Traceback)|\w(?:Error|Exception): "),
        (
            ANY_ERROR,
            r"[A-Za-z]\d?(?::\d+:\d+:? |:\d+: ?(?i:error|fatal)|\(\d+,\d+\):)|Assertion|assertion fail",
        ),
    ]
    return PrefilteredSet(patterns, _MEMORY)


@cache
def _wording() -> PrefilteredSet:
    return PrefilteredSet([*wording_patterns(), *((STEP_MARK, mark) for mark in MARKS)], _MEMORY // 2)


@lru_cache(maxsize=16)
def _labels_left_out_of(book: RuleBook) -> frozenset[str]:
    kept = {rule.id for rule in book.builtin}
    return frozenset(label for label, _ in labelled_patterns(r for r in builtin_rules() if r.id not in kept))


def _precedence(rule: Rule) -> tuple[int, bool, int]:
    is_machine = rule.category in (*MACHINE, "runner")
    return _ROLES.index(rule.role), not is_machine, 0 if is_machine else _BLAMES.index(rule.blame)


class Labeller:
    """The rules and wording that apply to one job."""

    def __init__(self, book: RuleBook, job: str | None) -> None:
        self._book = book
        self._own = BudgetedRules(book.own, book.own_patterns)
        self._own_ids = {rule.id for rule in book.own}
        self._for_other_jobs = {rule.id for rule in book.rules if rule.jobs and not applies_to(rule, job)}
        self._dropped = _labels_left_out_of(book)

    def labels_in(self, text: bytes) -> frozenset[str]:
        return self.labels_in_each([text])[0]

    def labels_in_each(self, texts: list[bytes]) -> list[frozenset[str]]:
        return list(map(or_, self._kept(_wording().labels_in_each(texts)), self.signatures_in_each(texts)))

    def wording_in_each(self, texts: list[bytes]) -> list[frozenset[str]]:
        """For lines with no signature. The middle of a long one is data, and could not be shown."""
        ends = [
            text if len(text) < 2 * _END_BYTES else text[:_END_BYTES] + text[-_END_BYTES:] for text in texts
        ]
        return self._kept(_wording().labels_in_each(ends))

    def signatures_in_each(self, texts: list[bytes]) -> list[frozenset[str]]:
        """Labels without the wording, which nearly every block of a log would have."""
        found = self._kept(_signatures().labels_in_each(texts))
        return list(map(or_, found, map(self._own.labels_in, texts))) if self._own_ids else found

    def _kept(self, found: list[frozenset[str]]) -> list[frozenset[str]]:
        return [labels - self._dropped for labels in found] if self._dropped else found

    def rules_among(self, labels: frozenset[str], in_step: frozenset[str]) -> list[Rule]:
        """The rules that `labels` name, in the book's order, less those that `unless` stops in the step."""
        by_id, stopped = self._book.by_id, self._own.stopped
        found = sorted(by_id[label] for label in labels - self._for_other_jobs if label in by_id)
        return [rule for _, rule in found if veto_label(rule) not in in_step and rule.id not in stopped]

    def best_rule(self, labels: frozenset[str], in_step: frozenset[str]) -> Rule | None:
        """Of the rules on one line: the repository's, then a failing machine, then the least excusable."""
        rules = [rule for rule in self.rules_among(labels, in_step) if rule.role in _ROLES]
        if own := [rule for rule in rules if self.is_own(rule)]:
            return own[0]
        if Wording.ASSERTION in labels:  # an outage that a test merely quotes
            rules = [rule for rule in rules if rule.category in CODE or rule.id in _SAY_EXPECTED]
        return min(rules, key=_precedence, default=None)

    def is_own(self, rule: Rule) -> bool:
        return rule.id in self._own_ids

    @property
    def warnings(self) -> tuple[str, ...]:
        slow = (f"Rule {rule} was stopped: its pattern is too slow." for rule in self._own.stopped)
        return (*self._book.warnings, *slow)
