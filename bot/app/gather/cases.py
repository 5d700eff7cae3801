"""Gathers all that is known about each red job or run, as the plain values that `bot.verdict` judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.app.gather.attempts import Attempt, JobHistory
from bot.app.gather.cache import Records, failed_before
from bot.app.gather.change import fetch_change
from bot.app.gather.head import Head
from bot.app.gather.known_issues import KnownIssues
from bot.app.gather.versions import with_moved_versions
from bot.diagnosis.model import Cause, Diagnosis, Failure
from bot.github.models import CheckRun, Run
from bot.rules.model import Blame
from bot.store import history, marks
from bot.store.marks import Kind, Mark
from bot.verdict.change import Change
from bot.verdict.model import Case, KnownIssue, Waiver
from bot.verdict.verdicts import was_called_off

GATE_SECONDS = 60


@dataclass(frozen=True)
class _Shared:
    """What is the same for every job of the commit."""

    head: Head
    records: Records
    change: Change | None
    marks: Mapping[tuple[Kind, str], Mark]
    issues: KnownIssues


async def cases_of(
    head: Head, jobs: Sequence[JobHistory], runs: Sequence[Run], records: Records
) -> list[Case]:
    if not (jobs or runs):
        return []
    change = await fetch_change(head.context, head.pull) if head.pull else None
    said = await head.context.query(marks.in_force, head.origin.pull)
    shared = _Shared(head, records, change, said, KnownIssues(head))
    cases = [await _case_of_job(job, shared) for job in jobs] + [_case_of_run(run, shared) for run in runs]
    return [_with_marks(case, shared) for case in await with_moved_versions(head, cases, jobs, records)]


def approval_expired(head: Head, run: Run) -> bool:
    return _may_lack_approval(head, run) and run.changed_at - run.created_at.timestamp() > 86400


async def _case_of_job(job: JobHistory, shared: _Shared) -> Case:
    head, records = shared.head, shared.records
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
        in_merge_queue=source.head_sha == head.queue_sha,
        gap=record.gap if record else "not_read",
        sha=head.commit_of(source.head_sha),
    )
    if record is None or was_called_off(case):
        return case
    notes = record.facts.annotations
    if (
        isinstance(source, CheckRun)
        and source.is_by_actions
        and source.output.annotations_count <= len(notes)
    ):
        case = replace(case, reported_tests=tuple(a for a in notes if a.level != "notice"))
    siblings = [other.latest for other in head.listed.jobs if run and other.latest.run is run]
    followed = any(s.is_red and s.key != attempt.key and s.at <= attempt.started_at for s in siblings)
    earlier = [records[a.key] for a in failed_before(job, records) if a.key in records]
    return replace(
        case,
        failed_steps=tuple(
            (at, name) for at, (name, end) in enumerate(record.facts.steps) if end == "failure"
        ),
        ran_like_a_gate=followed and attempt.seconds <= GATE_SECONDS,
        base=None if attempt.is_status else await head.base.compare(attempt),
        earlier=tuple(failure for before in earlier for failure in before.diagnosis.failures),
        evidence=await head.context.query(history.evidence, head.origin, case.diagnosis.failures, case.at),
        change=shared.change,
        passed_in_siblings=sum(sibling.passed_steps_failed_by(attempt) for sibling in siblings),
        gets_no_secrets=_who_gets_no_secrets(run, head),
        issues=await _issues_of(case, attempt, shared),
    )


def _case_of_run(run: Run, shared: _Shared) -> Case:
    """A run that failed with no failed job could not start, or could not start one of its jobs."""
    head, change = shared.head, shared.change
    is_doubtful = _may_lack_approval(head, run) and not (change and change.workflow_file)
    text = f"{run.path or run.title}: {run.conclusion}, with no failed job"
    advice = "Open the run to see GitHub's reason. It is usually a mistake in the workflow file"
    advice += ", or an approval that never came." if _may_lack_approval(head, run) else "."
    blame: Blame = "unclear" if is_doubtful else "change"
    cause = Cause(0, text, "config", blame, "workflow-did-not-start", "The workflow could not start", advice)
    diagnosis = Diagnosis("failed", cause=cause, failures=(Failure(None, text, "config", blame),), sure=True)
    at, sha = run.created_at.timestamp(), head.commit_of(run.head_sha)
    return Case(run.title, run.html_url, run.conclusion or "", diagnosis, at, run_id=run.id, sha=sha)


def _may_lack_approval(head: Head, run: Run) -> bool:
    """A fork's run that nobody approves ends as a failure with no jobs, as does a broken workflow."""
    has_jobs = any(job.latest.run is run for job in head.listed.jobs)
    return run.conclusion == "failure" and not has_jobs and not run.is_from(head.context.repo.id)


def _who_gets_no_secrets(run: Run | None, head: Head) -> Literal["fork", "Dependabot"] | None:
    if run is None or run.event not in ("pull_request", "push"):
        return None
    if not run.is_from(head.context.repo.id):
        return "fork"
    return (
        "Dependabot" if (run.actor.login if run.actor else head.origin.author) == "dependabot[bot]" else None
    )


async def _issues_of(case: Case, attempt: Attempt, shared: _Shared) -> dict[int, KnownIssue]:
    by_rule = {rule.id: rule.issue for rule in shared.head.rules.config.rules}
    whole_job = marks.subject_of_job(case.sha, case.name, case.diagnosis)
    issues = {}
    for place, failure in enumerate(case.diagnosis.failures):
        mark = shared.marks.get(("known", failure.fingerprint or f"{whole_job}:{place}"))
        if number := mark.issue if mark else by_rule.get(failure.rule or ""):
            issues[place] = await shared.issues.state_of(number, attempt)
    return issues


def _with_marks(case: Case, shared: _Shared) -> Case:
    whole_job = marks.subject_of_job(case.sha, case.name, case.diagnosis)
    subjects = [whole_job, *(failure.fingerprint or "" for failure in case.diagnosis.failures)]
    real = next(filter(None, (shared.marks.get(("real", subject)) for subject in subjects)), None)
    waiver = marks.waiver_of(case, shared.head.origin.sha, shared.marks)
    return replace(
        case,
        called_real_by=real.login if real else None,
        waiver=Waiver(waiver.login, waiver.note or "") if waiver else None,
    )
