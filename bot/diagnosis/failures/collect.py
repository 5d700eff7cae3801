"""Lists the separate things that failed in a step. A job is excused only if each of them is."""

from collections.abc import Iterable, Iterator

from bot.diagnosis.excerpt.message import message_lines
from bot.diagnosis.failures.describe import failure_of, failure_of_test
from bot.diagnosis.fingerprint import is_generic
from bot.diagnosis.model import Failure
from bot.diagnosis.ranking.candidates import Candidate, LineKind
from bot.diagnosis.ranking.tests import names_a_test, rule_for_test
from bot.diagnosis.scan.labels import Labeller, Wording
from bot.diagnosis.weights import Signal
from bot.rules.model import Rule

MAX_FAILURES = 50
_SURVIVED_LINES = 100  # a script that ran on this far after an error did not fail by it
_MAX_UNKNOWN_ERRORS = 500  # that are weighed, best first


def failures_in(ranked: list[Candidate], labeller: Labeller) -> Iterator[Failure]:
    """The step's cause, its failed tests, then other errors that stand by themselves."""
    best, *others = ranked
    yield failure_of(best, labeller)
    for test in best.reading.hits.tests.failed:
        if test is not best.test:
            yield failure_of_test(test, rule_for_test(test, best.reading, labeller))
    for other in others:
        if other.rule and other.is_specific and not other.test and _stands_alone(other, other.rule, best):
            yield failure_of(other, labeller)
    told = set(message_lines(best, 30))
    for other in [one for one in others if one.is_unknown_error][:_MAX_UNKNOWN_ERRORS]:
        if _is_another_error(other, best, told):
            yield failure_of(other, labeller)


def _stands_alone(other: Candidate, rule: Rule, best: Candidate) -> bool:
    if rule.category in ("build", "lint"):
        return True
    if (
        other.is_dismissed
        or rule.role == "gate"
        or (Signal.AFTER_FAULT in other.signals and rule.blame != "change")
    ):
        return False
    if rule.category == "test":
        return True
    if other.row.line < best.row.line - _SURVIVED_LINES:
        return False
    if best.rule is None:
        return True
    # One outage or full disk is told in several ways; two missing commands are two failures.
    same_story = (rule.category, rule.blame) == (best.rule.category, best.rule.blame)
    return not same_story or (rule is best.rule and rule.category in ("config", "dependency"))


def _is_another_error(other: Candidate, best: Candidate, told: set[int]) -> bool:
    """Whether a line that no rule knows is more than the cause's detail, fallout or noise."""
    row = other.row
    if other.is_dismissed or row.line > other.reading.step.end_line:
        return False
    if Signal.AFTER_FAULT in other.signals or (best.has_infra_rule and Wording.FALLOUT in row.labels):
        return False
    if names_a_test(row.bare, other.reading.hits.tests):
        return False
    if other.kind is LineKind.DIAGNOSTIC:
        return True
    if best.rule and best.rule.category in ("build", "lint"):
        return False
    follows = other.index > best.index and (other.index not in told or best.is_unknown_error)
    return follows and not row.bare.startswith((" ", "\t", "Caused by")) and not is_generic(row.bare)


def distinct(failures: Iterable[Failure]) -> tuple[tuple[Failure, ...], bool]:
    """The first of each, and whether there were more than can be kept."""
    kept: dict[tuple[str | None, str | None], Failure] = {}
    for count, failure in enumerate(failures):
        kept.setdefault((failure.test, failure.fingerprint or failure.text), failure)
        if len(kept) > MAX_FAILURES or count > 10 * MAX_FAILURES:
            return tuple(kept.values())[:MAX_FAILURES], True
    return tuple(kept.values()), False
