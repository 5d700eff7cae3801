"""Whether the job passed without the change, whether the failure repeated, and what else differs."""

from bot.diagnosis.categories import COMPILE_OR_LINT
from bot.diagnosis.model import Failure, MovedVersion
from bot.diagnosis.versions import is_mentioned
from bot.verdict.change import spelt
from bot.verdict.facts import Case
from bot.verdict.inputs import pattern
from bot.verdict.model import Comparison, Doubt, Level, Reach

SUSPICIOUS_AUTHORS = 2


def comparison_of(case: Case) -> Comparison:
    base = case.base
    if case.last_green or case.green_elsewhere or (base and (base.state == "passed" or base.step_passed)):
        return Comparison.PASSED
    return Comparison.NEW if base and base.ran_through else Comparison.UNKNOWN


def is_repeated(failure: Failure, case: Case) -> bool:
    def is_like(before: Failure) -> bool:
        by_rule = failure.transient and (failure.rule or failure.text) == (before.rule or before.text)
        return failure.test == before.test if failure.test else by_rule or failure.is_same_as(before)

    return any(map(is_like, case.earlier))


def doubt_about(failure: Failure, case: Case, reach: Reach, repeated: bool) -> Doubt:
    is_by_chance = reach.level > Level.FILE and not (repeated or failure.in_compiler)
    doubts = {
        Doubt.VERSION_MOVED: moved_under(failure, case, reach),
        Doubt.NO_SECRET: failure.needs_secret and case.gets_no_secrets,
        Doubt.LIKE_BASE: case.base and any(map(failure.is_same_as, case.base.failures)),
        Doubt.BASE_PENDING: case.base and case.base.state == "unknown" and case.base.provisional,
        Doubt.OUTAGE_NEARBY: failure.dismissed and not repeated,
        Doubt.BAD_RUNNER: is_by_chance and case.on_bad_runner,
        Doubt.SEEN_BY_OTHERS: is_by_chance and len(case.history_of(failure).unrelated) >= SUSPICIOUS_AUTHORS,
    }
    return next((doubt for doubt, holds in doubts.items() if holds), Doubt.NONE)


def moved_under(failure: Failure, case: Case, reach: Reach) -> MovedVersion | None:
    """A tool or package that the failure comes from, and that has moved without the change asking for it."""
    used = set(map(spelt, (*failure.packages, *case.diagnosis.step_paths)))
    is_checked = failure.category in COMPILE_OR_LINT
    is_wrong_value = failure.test and pattern("wrong_value").search(failure.with_context)

    def comes_from(name: str) -> bool:
        if pattern("platform").fullmatch(name):
            return reach.level > Level.FILE and not is_wrong_value
        is_checker = is_checked and pattern("checker").fullmatch(name)
        is_used = spelt(name) in used and not (
            failure.test and spelt(name) not in map(spelt, failure.packages)
        )
        return bool(is_checker) or is_used or is_mentioned(name, failure.with_context)

    return next((moved for moved in case.moved if comes_from(moved.name)), None)
