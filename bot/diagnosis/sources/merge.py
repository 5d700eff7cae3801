"""Diagnoses that come from how a job ended, not from a line that it printed."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from bot.diagnosis.excerpt.select import EXCERPT_LINES
from bot.diagnosis.failures.collect import distinct
from bot.diagnosis.model import Cause, Diagnosis, Failure, JobFacts, Line
from bot.diagnosis.ranking.candidates import CODE
from bot.diagnosis.scan.labels import Labeller
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.sources.annotations import Annotated, annotated_failures, cancellation_of
from bot.diagnosis.steps.purpose import only_transfers
from bot.logs.steps import Step
from bot.rules.model import Rule

# The limit counts from before the log's first line, and the runner takes a moment to stop the step.
_SECONDS_EARLY, _SECONDS_LATE = 5, 25
_TIME_OUT_ADVICE = (
    "Look at what the job was doing when it stopped. If it was only slow, raise `timeout-minutes`."
)
_STALL = timedelta(minutes=2)
_TIMED_OUT = "The job timed out."


def cause_from(failure: Failure, rule: Rule | None, line: int, signals: tuple[str, ...]) -> Cause:
    cause = Cause(line, failure.text, failure.category, failure.blame, signals=signals)
    if rule is None:
        return cause
    # Advice to re-run must not outlive the blame that it was written for.
    advice = rule.advice if failure.blame == rule.blame else None
    return replace(cause, rule=rule.id, title=rule.title, advice=advice, link=rule.link)


def with_annotations(found: Diagnosis, facts: JobFacts, labeller: Labeller) -> Diagnosis:
    """Weighs the API's annotations and conclusion against what the log, if any, showed."""
    annotated = annotated_failures(facts, labeller)
    if ending := _ending(annotated, facts):
        return _ended_by(ending, found, annotated)
    if found.outcome == "cancelled" and (cancellation := cancellation_of(facts)):
        if not found.sure:
            found = Diagnosis("cancelled", step=found.step, truncated=found.truncated, notes=found.notes)
        return replace(found, cancellation=cancellation)
    if not annotated:
        return found
    best = annotated[0].failure
    says_more = (
        best.fingerprint and best.blame != "infra" and not any(one.fingerprint for one in found.failures)
    )
    if found.cause is None or found.wrapper_only or (says_more and not found.sure):
        return _led_by(annotated[0], found, (*(one.failure for one in annotated), *found.failures[1:]))
    if all(failure.blame == "infra" for failure in found.failures):
        return _with_failures(found, (*found.failures, *_real(annotated)))
    return found


def _ending(annotated: list[Annotated], facts: JobFacts) -> Annotated | None:
    """GitHub's own word on why it stopped the job."""
    for one in annotated:
        if one.rule and one.rule.category in ("runner", "timeout") and not one.is_about_a_file:
            return one
    if facts.conclusion == "timed_out":
        return Annotated(
            Failure(None, _TIMED_OUT, "timeout", "unclear", context=(Line(0, _TIMED_OUT),)), None
        )
    return None


def _ended_by(ending: Annotated, found: Diagnosis, annotated: list[Annotated]) -> Diagnosis:
    found = replace(found, outcome="failed")
    if found.cause and found.cause.line and ending.rule and ending.rule.role == "summary":
        return found  # the log has the same line, and more
    if ending.rule and any(failure.rule == ending.rule.id for failure in found.failures):
        return found
    if found.sure and found.cause and found.cause.category in CODE:
        return _with_failures(found, (*found.failures, ending.failure))
    if found.cause is None and _real(annotated):
        return _led_by(annotated[0], found, (*_real(annotated), ending.failure))
    return _led_by(ending, found, (failure for failure in found.failures if failure.test or found.sure))


def _real(annotated: list[Annotated]) -> list[Failure]:
    return [one.failure for one in annotated if one.is_about_a_file and one.failure.blame != "infra"]


def _with_failures(found: Diagnosis, failures: Iterable[Failure]) -> Diagnosis:
    kept, more = distinct(failures)
    return replace(found, failures=kept, more_failures=found.more_failures or more)


def _led_by(first: Annotated, found: Diagnosis, others: Iterable[Failure]) -> Diagnosis:
    own = first.failure.context
    last_output = found.brief[-4:] if first.failure.category == "timeout" else ()
    return replace(
        _with_failures(found, (first.failure, *others)),
        outcome="failed" if found.outcome == "unknown" else found.outcome,
        cause=cause_from(first.failure, first.rule, 0, ("GitHub says so about the job",)),
        excerpt=(*found.excerpt[len(own) - EXCERPT_LINES :], *own),
        brief=(*last_output, *own),
        reproduce=None,
        sure=first.rule is not None and first.rule.role != "summary",
        wrapper_only=False,
        gate=found.gate or (first.rule is not None and first.rule.role == "gate"),
    )


def as_time_out(found: Diagnosis, scan: Scan, step: Step) -> Diagnosis:
    """A log only says "canceled" when a job hits its limit; a round running time gives it away."""
    started, stopped = scan.log.time_at(scan.log.first_line), scan.log.time_at(step.cancel_line)
    if not (started and stopped and found.cause):
        return found
    minutes, over = divmod((stopped - started).total_seconds() + _SECONDS_EARLY, 60)
    if minutes < 5 or minutes % 5 or over > _SECONDS_EARLY + _SECONDS_LATE:
        return found
    title = f"Cancelled after {minutes:.0f} minutes, which looks like the job's time limit"
    cause = replace(found.cause, category="timeout", rule=None, title=title, advice=_TIME_OUT_ADVICE)
    return replace(found, cause=cause, failures=(replace(found.failures[0], category="timeout"),))


def as_stalled_transfer(found: Diagnosis, scan: Scan) -> Diagnosis:
    """A time-out is the network's doing if much of the job's time went on only transferring files."""
    if not (found.cause and found.cause.category == "timeout" and len(found.failures) == 1):
        return found
    step = next((step for step in scan.layout.steps if step.failed), None)
    if step is None or not only_transfers(step):
        return found
    job_start, start, end = map(scan.log.time_at, (scan.log.first_line, step.first_line, step.end_line))
    if not (job_start and start and end) or end - start < max(_STALL, (end - job_start) / 4):
        return found
    cause = replace(found.cause, blame="infra", advice="A download or upload stalled. Re-run the job.")
    return replace(found, cause=cause, failures=(replace(found.failures[0], blame="infra"),))
