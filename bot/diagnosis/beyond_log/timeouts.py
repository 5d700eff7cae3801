"""Time limits, which show in a job's conclusion and in its log's timestamps."""

from dataclasses import replace
from datetime import timedelta

from bot.diagnosis.model import Diagnosis, Failure, JobFacts, Line, ReportedFailure
from bot.diagnosis.scan.labels import Labeller
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.purpose import checks_gpus, only_transfers

# The limit counts from before the log's first line, and the runner takes a moment to stop the step.
_SECONDS_EARLY, _SECONDS_LATE = 5, 25
_ADVICE = "Look at what the job was doing when it stopped. If it was only slow, raise `timeout-minutes`."
_STALL = timedelta(minutes=2)
_TIMED_OUT = "The job timed out."


def reports(facts: JobFacts, labeller: Labeller) -> list[ReportedFailure]:
    failure = Failure(None, _TIMED_OUT, "timeout", "unclear", context=(Line(0, _TIMED_OUT),), transient=True)
    return [ReportedFailure(failure, ends_the_job=True)] if facts.conclusion == "timed_out" else []


def as_time_out(found: Diagnosis, scan: Scan) -> Diagnosis:
    """A log only says "canceled" when a job hits its limit; a round running time gives it away."""
    if not found.cause or not any(step.cancel_line == found.cause.line for step in scan.layout.steps):
        return found
    started, stopped = scan.log.time_at(scan.log.first_line), scan.log.time_at(found.cause.line)
    seconds = (stopped - started).total_seconds() if started and stopped else 0
    minutes, over = divmod(seconds + _SECONDS_EARLY, 60)
    if minutes < 5 or minutes % 5 or over > _SECONDS_EARLY + _SECONDS_LATE:
        return found
    title = f"Cancelled after {minutes:.0f} minutes, which looks like the job's time limit"
    cause = replace(found.cause, category="timeout", rule=None, title=title, advice=_ADVICE)
    return replace(
        found, cause=cause, failures=(replace(found.failures[0], category="timeout", transient=True),)
    )


def with_stall(found: Diagnosis, scan: Scan) -> Diagnosis:
    """A time-out is the network's doing if much of the job's time went on only transferring files."""
    only_timed_out = found.cause and found.cause.category == "timeout" and len(found.failures) == 1
    if not (found.cause and only_timed_out and _is_stalled_transfer(scan)):
        return found
    is_of_gpus = any(checks_gpus(step) for step in scan.layout.steps if step.failed)
    advice = f"{'The GPU check' if is_of_gpus else 'A download or upload'} stalled. Re-run the job."
    stalled = replace(
        found.failures[0], blame="infra", veto=None, phase="health" if is_of_gpus else "download"
    )
    cause = replace(found.cause, blame="infra", veto=None, advice=advice)
    return replace(found, cause=cause, failures=(replace(stalled, transient=True),))


def _is_stalled_transfer(scan: Scan) -> bool:
    step = next((step for step in scan.layout.steps if step.failed), None)
    if step is None or not only_transfers(step):
        return False
    job_start, start, end = map(scan.log.time_at, (scan.log.first_line, step.first_line, step.end_line))
    return bool(job_start and start and end and end - start >= max(_STALL, (end - job_start) / 4))
