"""What kind of result a red job is: called off, unexplained, partly read, or only a repeat of another's."""

from collections.abc import Sequence

from bot.diagnosis.categories import ENDED_FROM_OUTSIDE
from bot.diagnosis.model import Diagnosis
from bot.diagnosis.steps.purpose import is_named_like_a_gate
from bot.verdict import reporters
from bot.verdict.facts import Case
from bot.verdict.model import EXCUSES, JudgedFailure, Seen


def was_called_off(case: Case) -> bool:
    """Cancelled for a reason that says nothing about the job. A time-out is a failure instead."""
    is_harmless = case.diagnosis.cancellation is not None or case.gap == "not_read"
    return case.conclusion == "cancelled" and case.diagnosis.outcome != "failed" and is_harmless


def was_stopped(diagnosis: Diagnosis) -> bool:
    """Ended from outside, which annotations alone can show. Other errors in them may have been survived."""
    stops = (f.category in ENDED_FROM_OUTSIDE or f.phase == "runner" for f in diagnosis.failures)
    return bool(diagnosis.failures) and all(stops)


def is_explained(case: Case, judged: Sequence[JudgedFailure]) -> bool:
    diagnosis, cause = case.diagnosis, case.diagnosis.cause
    if not (cause and judged):
        return False
    if case.conclusion == "cancelled" and diagnosis.outcome != "failed":
        return bool(cause.rule or any(one.test for one in diagnosis.failures)) and not diagnosis.wrapper_only
    # An installer that fails without a word has still failed while installing.
    return not diagnosis.wrapper_only or all(one.failure.phase and one.verdict in EXCUSES for one in judged)


def is_partly_read(case: Case, judged: Sequence[JudgedFailure]) -> bool:
    diagnosis = case.diagnosis
    is_uncompared = diagnosis.more_step_errors and any(one.seen is Seen.ON_BASE for one in judged)
    lacks_log = case.gap is not None and not was_stopped(diagnosis)
    return diagnosis.truncated or diagnosis.more_failures or is_uncompared or lacks_log


def only_repeats(case: Case, shown: Sequence[Case]) -> bool:
    """Whether a gate or a test reporter's check adds nothing to the failures that are shown."""
    if case.reported_tests:
        jobs = (job for job in shown if job.run_id and job.sha == case.sha)
        return reporters.only_repeats(
            case.reported_tests, (t for job in jobs for t in job.diagnosis.failed_tests)
        )
    return _is_gate(case) and any(job.run_id == case.run_id and not _is_gate(job) for job in shown)


def _is_gate(case: Case) -> bool:
    is_like_one = case.ran_like_a_gate and case.diagnosis.wrapper_only and is_named_like_a_gate(case.name)
    return case.run_id is not None and case.conclusion == "failure" and (case.diagnosis.gate or is_like_one)
