"""Diagnoses that come from how a job ended, not from a line that it printed."""

from dataclasses import replace

from bot.diagnosis.annotations import Annotated, annotated_failures, cancellation_of
from bot.diagnosis.failures import distinct
from bot.diagnosis.model import Cause, Diagnosis, Failure, JobFacts, Line
from bot.diagnosis.scan import Scan
from bot.diagnosis.sieve import Sieve
from bot.logs.clean import shown
from bot.logs.steps import Step
from bot.rules.model import Rule

_GRACE_SECONDS = 25  # between a time limit and the runner's stopping the step
_TIME_OUT_ADVICE = (
    "Look at what the job was doing when it stopped. If it was only slow, raise `timeout-minutes`."
)


def cause_from(failure: Failure, rule: Rule | None, line: int, signals: tuple[str, ...]) -> Cause:
    cause = Cause(line, failure.text, failure.category, failure.blame, signals=signals)
    if rule is None:
        return cause
    # Advice to re-run must not outlive the blame that it was written for.
    advice = rule.advice if failure.blame == rule.blame or rule.blame != "infra" else None
    return replace(cause, rule=rule.id, title=rule.title, advice=advice, link=rule.link)


def with_annotations(found: Diagnosis, facts: JobFacts, sieve: Sieve) -> Diagnosis:
    """Weighs the API's annotations and conclusion against what the log, if any, showed."""
    annotated = annotated_failures(facts, sieve)
    ending = next((one for one in annotated if one.ended_the_job), None)
    if ending is None and facts.conclusion == "timed_out":
        text = "The job timed out."
        ending = Annotated(Failure(None, text, "timeout", "unclear", context=(Line(0, text),)), None)
    if ending is None and found.outcome == "cancelled" and (cancellation := cancellation_of(facts)):
        found = found if found.sure else _without_cause(found)
        return replace(found, cancellation=cancellation)
    if ending and not any(failure.rule == ending.failure.rule for failure in found.failures if failure.rule):
        found = replace(found, outcome="failed")
        if found.sure and found.cause and found.cause.blame == "change":
            return replace(found, failures=(*found.failures, ending.failure))
        beside = found.failures if found.failed_tests else ()
        if not found.excerpt:
            beside = tuple(one.failure for one in annotated if not one.is_wrapper)
            ending = annotated[0] if annotated and annotated[0].failure.blame == "change" else ending
        return _led_by(ending, found, beside)
    telling = [one for one in annotated if not one.is_wrapper]
    if telling and (found.cause is None or found.wrapper_only or not found.failures[0].fingerprint):
        if found.cause is None or found.wrapper_only or telling[0].failure.fingerprint:
            return _led_by(telling[0], found, (*(one.failure for one in telling), *found.failures[1:]))
    elif telling and found.cause and found.cause.blame == "infra":
        # Errors pinned to a file are real failures, whatever the log's end says.
        pinned = [one.failure for one in telling if one.failure.category in ("build", "lint", "test")]
        failures, more = distinct(iter((*found.failures, *pinned)))
        return replace(found, failures=failures, more_failures=found.more_failures or more)
    if found.cause is None and annotated and found.outcome == "failed":
        return replace(found, wrapper_only=True)
    return found


def _without_cause(found: Diagnosis) -> Diagnosis:
    return replace(found, cause=None, excerpt=(), brief=(), failures=(), runners_up=(), wrapper_only=False)


def _led_by(first: Annotated, found: Diagnosis, others: tuple[Failure, ...]) -> Diagnosis:
    failures, more = distinct(iter((first.failure, *others)))
    cause = cause_from(first.failure, first.rule, 0, ("GitHub's annotations on the job say so",))
    own = first.failure.context
    return replace(
        found,
        outcome="failed" if found.outcome == "unknown" else found.outcome,
        cause=cause,
        excerpt=(*found.excerpt[len(own) - 30 :], *own),
        brief=(*(found.brief[-4:] if first.failure.category == "timeout" else ()), *own),
        failures=failures,
        more_failures=found.more_failures or more,
        sure=first.rule is not None and first.rule.role != "summary",
        wrapper_only=False,
        gate=first.rule is not None and first.rule.role == "gate",
    )


def as_time_out(found: Diagnosis, scan: Scan, step: Step) -> Diagnosis:
    """A log only says "canceled" when a job hits its limit; a round running time gives it away."""
    started, stopped = scan.log.time_at(scan.log.first_line), scan.log.time_at(step.cancel_line)
    if not (started and stopped and found.cause):
        return found
    minutes, over = divmod((stopped - started).total_seconds() + 5, 60)
    if minutes < 5 or minutes % 5 or over > _GRACE_SECONDS + 5:
        return found
    title = shown(f"Cancelled after {minutes:.0f} minutes, which looks like the job's time limit")
    cause = replace(found.cause, category="timeout", rule=None, title=title, advice=_TIME_OUT_ADVICE)
    return replace(found, cause=cause, failures=(replace(found.failures[0], category="timeout"),))
