"""Lists the separate things that failed in a step. A job is excused only if each of them is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from bot.diagnosis.categories import CODE, COMPILE_OR_LINT
from bot.diagnosis.excerpt.message import message_lines
from bot.diagnosis.failures.describe import Finding, failure_of_test, finding_of
from bot.diagnosis.fingerprint import is_generic
from bot.diagnosis.model import Diagnosis, Failure
from bot.diagnosis.ranking.candidates import Candidate, candidate_for
from bot.diagnosis.ranking.score import Ranking
from bot.diagnosis.ranking.tests import names_a_test
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import Scan, StepLines
from bot.diagnosis.weights import Feature, LineKind
from bot.logs.clean import shown
from bot.rules.model import Rule

T = TypeVar("T")

MAX_FLAKY_TESTS = 500
MAX_FAILURES = 50
_SURVIVED_LINES = 100  # a script that ran on this far after an error did not fail by it
_MAX_UNKNOWN_ERRORS = 500  # that are weighed, best first


def findings_in(ranking: Ranking) -> tuple[list[Finding], bool]:
    """The cause's own comes first. With them, whether the job had more than were read or can be kept."""
    findings = (finding_of(candidate) for ranked in ranking.failed for candidate in _failed_in(ranked))
    kept, more = distinct(findings, lambda finding: finding.failure)
    return kept, more or any(_has_unread_failures(ranked[0].lines) for ranked in ranking.failed)


def with_tests(found: Diagnosis, ranking: Ranking | None, scan: Scan) -> Diagnosis:
    """Names the tests that failed in the failed steps, and those that passed on a retry in any step."""
    steps = ranking.failed if ranking else []
    failed = dict.fromkeys(shown(test.id) for ranked in steps for test in ranked[0].lines.tests.failed)
    flaky = [test for step in scan.layout.steps for test in scan.hits(step).tests.flaky][:MAX_FLAKY_TESTS]
    flaky = [test for test in flaky if shown(test.id) not in failed]
    names = tuple(dict.fromkeys(shown(test.id) for test in flaky))
    recovered = tuple(map(failure_of_test, flaky[:MAX_FAILURES]))
    return replace(found, failed_tests=tuple(failed), flaky_tests=names, recovered=recovered)


def _failed_in(ranked: list[Candidate]) -> Iterator[Candidate]:
    """The step's cause, its failed tests, then other errors that stand by themselves."""
    best, *others = ranked
    yield best
    tests = best.lines.tests.failed
    yield from (candidate_for(test, best.lines, 0) for test in tests if test is not best.test)
    for other in others:
        if other.rule and other.is_specific and not other.test and _stands_alone(other, other.rule, best):
            yield other
    told = set(message_lines(best, 30))
    unknown = [one for one in others if one.is_unknown_error][:_MAX_UNKNOWN_ERRORS]
    yield from (other for other in unknown if _is_another_error(other, best, told))


def _has_unread_failures(lines: StepLines) -> bool:
    # Where a runner names its failed tests, the other errors in their output are not failures.
    counted = COMPILE_OR_LINT if lines.tests.failed else CODE
    unread = lines.rules_among(lines.skipped_hits)
    return lines.tests.more or any(rule.role == "cause" and rule.category in counted for rule in unread)


def _stands_alone(other: Candidate, rule: Rule, best: Candidate) -> bool:
    if rule.category in COMPILE_OR_LINT:
        return True
    is_fallout = Feature.AFTER_FAULT in other.features and rule.blame != "change"
    if other.is_dismissed or is_fallout or rule.role == "gate":
        return False
    if rule.category == "test":
        return True
    if best.is_about_code and Feature.NOT_FINAL in other.features and Wording.WARNING in other.row.labels:
        return False
    if other.row.line < best.row.line - _SURVIVED_LINES:
        return False
    if best.rule is None:
        return True
    # One outage or full disk is told in several ways; two missing commands are two failures.
    same_story = (rule.category, rule.blame) == (best.category, best.rule.blame)
    return not same_story or (rule is best.rule and rule.category in ("config", "dependency"))


def _is_another_error(other: Candidate, best: Candidate, told: set[int]) -> bool:
    """Whether a line that no rule knows is more than the cause's detail, fallout or noise."""
    row = other.row
    if other.is_dismissed or row.line > other.lines.step.end_line:
        return False
    if Feature.AFTER_FAULT in other.features or (best.has_infra_rule and Wording.FALLOUT in row.labels):
        return False
    if names_a_test(row.bare, other.lines.tests):
        return False
    if other.kind is LineKind.DIAGNOSTIC:
        return True
    if best.category in COMPILE_OR_LINT:
        return False
    follows = other.index > best.index and (other.index not in told or best.is_unknown_error)
    return follows and not row.bare.startswith((" ", "\t", "Caused by")) and not is_generic(row.bare)


def distinct(items: Iterable[T], failure_of: Callable[[T], Failure]) -> tuple[list[T], bool]:
    """The first of each failure, and whether there were more than can be kept."""
    kept: dict[tuple[str | None, str | None], T] = {}
    for count, item in enumerate(items):
        failure = failure_of(item)
        kept.setdefault((failure.test, failure.fingerprint or failure.text), item)
        if len(kept) > MAX_FAILURES or count > 10 * MAX_FAILURES:
            return list(kept.values())[:MAX_FAILURES], True
    return list(kept.values()), False
