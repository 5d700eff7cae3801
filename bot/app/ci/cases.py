"""Gathers all that is known about one red job or run, as the plain values that `bot.triage` judges."""

from dataclasses import replace

from bot.app.ci.attempts import JobHistory
from bot.app.ci.cache import Records, failed_before
from bot.app.ci.head import Head
from bot.diagnosis.model import Cause, Diagnosis, Failure
from bot.github.models import CheckRun, Run
from bot.rules.model import Blame
from bot.store import history
from bot.triage.model import Case
from bot.triage.verdicts import was_called_off

GATE_SECONDS = 60


async def case_of_job(head: Head, job: JobHistory, records: Records) -> Case:
    attempt, run, source = job.latest, job.latest.run, job.latest.source
    record = records.get(attempt.key)
    case = Case(
        name=attempt.name,
        url=attempt.url,
        conclusion=attempt.conclusion or "",
        diagnosis=record.diagnosis if record else Diagnosis("cancelled"),
        at=attempt.at,
        key=attempt.key,
        workflow=run.name if run else None,
        run_id=run.id if run else None,
        in_merge_queue=run is not None and run.in_merge_queue,
        gap=record.gap if record else "not_read",
    )
    if record is None or was_called_off(case):
        return case
    notes = record.facts.annotations
    if (
        isinstance(source, CheckRun)
        and source.is_by_actions
        and source.output.annotations_count <= len(notes)
    ):
        case = replace(case, reported_tests=tuple(a.title or a.message for a in notes if a.level != "notice"))
    siblings = [other.latest for other in head.listed.jobs if run and other.latest.run is run]
    followed = any(s.is_red and s.key != attempt.key and s.at <= attempt.started_at for s in siblings)
    earlier = [records[a.key] for a in failed_before(job, records) if a.key in records]
    return replace(
        case,
        ran_like_a_gate=followed and attempt.seconds <= GATE_SECONDS,
        base=None if attempt.is_status else await head.base.compare(attempt),
        earlier=tuple(failure for before in earlier for failure in before.diagnosis.failures),
        evidence=await head.context.query(history.evidence, head.origin, case.diagnosis.failures, case.at),
    )


def case_of_run(head: Head, run: Run) -> Case:
    """A run that failed with no failed job could not start, or could not start one of its jobs."""
    text = f"{run.path or run.title}: {run.conclusion}, with no failed job"
    advice = "Open the run to see GitHub's reason. It is usually a mistake in the workflow file"
    advice += ", or an approval that never came." if _may_lack_approval(head, run) else "."
    blame: Blame = "unclear" if _may_lack_approval(head, run) else "change"
    cause = Cause(0, text, "config", blame, "workflow-did-not-start", "The workflow could not start", advice)
    diagnosis = Diagnosis("failed", cause=cause, failures=(Failure(None, text, "config", blame),), sure=True)
    at = run.created_at.timestamp()
    return Case(run.title, run.html_url, run.conclusion or "", diagnosis, at, run_id=run.id)


def approval_expired(head: Head, run: Run) -> bool:
    return _may_lack_approval(head, run) and run.changed_at - run.created_at.timestamp() > 86400


def _may_lack_approval(head: Head, run: Run) -> bool:
    """A fork's run that nobody approves ends as a failure with no jobs, as does a broken workflow."""
    has_jobs = any(job.latest.run is run for job in head.listed.jobs)
    return run.conclusion == "failure" and not has_jobs and not run.is_from(head.context.repo.id)
