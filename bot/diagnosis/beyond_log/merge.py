"""Weighs what other sources report against what the log, if any, showed."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bot.diagnosis.beyond_log import annotations, timeouts
from bot.diagnosis.categories import CODE
from bot.diagnosis.excerpt.select import EXCERPT_LINES
from bot.diagnosis.failures.collect import distinct
from bot.diagnosis.model import Diagnosis, Failure, JobFacts, ReportedFailure, cause_from
from bot.diagnosis.scan.labels import Labeller
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.failed import failed_step_names
from bot.logs.clean import shown

# Each gives the failures that it knows of, the most telling first.
SOURCES: tuple[Callable[[JobFacts, Labeller], list[ReportedFailure]], ...] = (
    annotations.reports,
    timeouts.reports,
)


def with_other_sources(found: Diagnosis, facts: JobFacts, scan: Scan) -> Diagnosis:
    if found.outcome == "passed":
        return found
    if facts.conclusion in (None, "failure"):  # a job that someone cancelled has that as its conclusion
        found = timeouts.as_time_out(found, scan)
    found = _merged(found, [report for source in SOURCES for report in source(facts, scan.labeller)], facts)
    names = [shown(name) for name in failed_step_names(facts)]
    return replace(found, step=names[0]) if names and found.step not in names else found


def _merged(found: Diagnosis, reports: list[ReportedFailure], facts: JobFacts) -> Diagnosis:
    real = [one.failure for one in reports if one.is_about_code and one.failure.blame != "infra"]
    if ending := next((one for one in reports if one.ends_the_job), None):
        return _ended_by(ending, replace(found, outcome="failed"), reports[0], real)
    if found.outcome == "cancelled" and (cancellation := annotations.cancellation_of(facts)):
        if not found.sure:
            found = Diagnosis("cancelled", step=found.step, truncated=found.truncated, notes=found.notes)
        return replace(found, cancellation=cancellation)
    if not reports:
        return found
    best = reports[0].failure
    is_vague = not any(failure.fingerprint for failure in found.failures)
    says_more = is_vague and best.fingerprint and best.blame != "infra"
    if found.cause is None or found.wrapper_only or (says_more and not found.sure):
        return led_by(reports[0], found, (*(one.failure for one in reports), *found.failures[1:]))
    if all(failure.blame == "infra" for failure in found.failures):
        return with_failures(found, (*found.failures, *real))
    return found


def _ended_by(
    ending: ReportedFailure, found: Diagnosis, best: ReportedFailure, real: list[Failure]
) -> Diagnosis:
    if found.cause and found.cause.line and ending.rule and ending.rule.role == "summary":
        return found  # the log has the same line, and more
    if ending.rule and any(failure.rule == ending.rule.id for failure in found.failures):
        return found
    if found.sure and found.cause and found.cause.category in CODE:
        return with_failures(found, (*found.failures, ending.failure))
    if found.cause is None and real:
        return led_by(best, found, (*real, ending.failure))
    return led_by(ending, found, (one for one in found.failures if found.sure or _is_of_tests(one)))


def _is_of_tests(failure: Failure) -> bool:
    return bool(failure.test) or (failure.category, failure.blame) == ("test", "change")


def with_failures(found: Diagnosis, failures: Iterable[Failure]) -> Diagnosis:
    kept, more = distinct(failures, lambda failure: failure)
    tests = dict.fromkeys([*found.failed_tests, *(failure.test for failure in kept if failure.test)])
    more |= found.more_failures
    return replace(found, failures=tuple(kept), failed_tests=tuple(tests), more_failures=more)


def led_by(
    first: ReportedFailure,
    found: Diagnosis,
    others: Iterable[Failure],
    why: str = "GitHub says so about the job",
) -> Diagnosis:
    own = first.failure.context
    last_output = found.brief[-4:] if first.failure.category == "timeout" else ()
    return replace(
        with_failures(found, (first.failure, *others)),
        outcome="failed" if found.outcome == "unknown" else found.outcome,
        cause=cause_from(first.failure, first.rule, 0, (why,)),
        excerpt=(*found.excerpt[len(own) - EXCERPT_LINES :], *own),
        brief=(*last_output, *own),
        reproduce=first.failure.reproduce,
        sure=first.rule is not None and first.rule.role != "summary",
        wrapper_only=False,
        gate=found.gate or (first.rule is not None and first.rule.role == "gate"),
    )
