"""Gathers all that is known about a head's red jobs and runs, as the plain value that `decide` takes."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from bot.app.gather.attempts import Attempt, JobHistory
from bot.app.gather.cache import Records, failed_before
from bot.app.gather.change import fetch_change, fetch_comparison
from bot.app.gather.green_runs import GreenRuns
from bot.app.gather.head import Head
from bot.app.gather.independence import independent
from bot.app.gather.known_issues import KnownIssues
from bot.app.gather.other_repositories import with_other_repositories
from bot.app.gather.versions import with_moved_versions
from bot.diagnosis.model import Annotation, Cause, Diagnosis, Failure
from bot.github.errors import Refused, Unavailable
from bot.github.models import CheckRun, Run
from bot.insights.runners import failing_runners
from bot.rules.model import Blame
from bot.store import history, jobs, marks, outcomes
from bot.store.jobs import JobRecord
from bot.store.marks import Mark, MarkKind
from bot.verdict.change import Change
from bot.verdict.facts import Case, Facts, KnownIssue, Waiver
from bot.verdict.jobs import was_called_off
from bot.verdict.witnesses import FLAKY_DAYS

GATE_SECONDS = 60
RUNS_COMPARED = 500  # to find a bad runner


@dataclass(frozen=True)
class _Shared:
    """What is the same for every job of the commit."""

    head: Head
    records: Records
    change: Change | None
    marks: Mapping[tuple[MarkKind, str], Mark]
    issues: KnownIssues
    green: GreenRuns
    bad_runners: set[str]


async def gather(head: Head, red: Sequence[JobHistory], runs: Sequence[Run], records: Records) -> Facts:
    """History is read as of `head.as_of`. It writes only caches."""
    facts = Facts(head.origin.sha, min(head.as_of, time.time()))
    if not (red or runs):
        return facts
    change = await (fetch_change(head.context, head.pull) if head.pull else _change_of_commit(head, red))
    said = await head.context.query(marks.in_force, head.origin.pull)
    said = {subject: mark for subject, mark in said.items() if mark.at <= head.as_of}
    bad_runners = (
        await _bad_runners(head, facts.as_of) if any(job.latest.is_self_hosted for job in red) else set()
    )
    shared = _Shared(head, records, change, said, KnownIssues(head), GreenRuns(head, change), bad_runners)
    cases = [await _case_of_job(job, shared) for job in red] + [_case_of_run(run, shared) for run in runs]
    cases = await with_moved_versions(head, cases, red, records, change)
    cases = [_with_marks(await with_other_repositories(head, case), shared) for case in cases]
    return replace(facts, cases=tuple(cases), change=change, pushed_since=shared.green.pushed_since)


async def _change_of_commit(head: Head, red: Sequence[JobHistory]) -> Change | None:
    """With no pull request, the change is all since the oldest commit that a job is compared with."""
    bases = [await head.base.compare(job.latest) for job in red if not job.latest.is_status]
    older = min((base for base in bases if base.sha), key=lambda base: base.at or 0, default=None)
    with suppress(Refused, Unavailable):
        compared = await fetch_comparison(
            head.context, (older and older.sha) or head.base.branch, head.origin.sha
        )
        return compared.change if compared.commits else None
    return None


async def _bad_runners(head: Head, as_of: float) -> set[str]:
    runs = await head.context.query(
        jobs.runner_counts_since, as_of - FLAKY_DAYS * 86400, RUNS_COMPARED, head.as_of
    )
    return {runner.name for runner in failing_runners(runs)}


def approval_expired(head: Head, run: Run) -> bool:
    return _may_lack_approval(head, run) and run.changed_at - run.created_at.timestamp() > 86400


async def _case_of_job(job: JobHistory, shared: _Shared) -> Case:
    head, records, attempt = shared.head, shared.records, job.latest
    case = _listed(attempt, head, records.get(attempt.key))
    if attempt.key not in records or was_called_off(case):
        return case
    earlier = [one for one in failed_before(job, records) if one.key in records]
    unrefuted = [JobHistory(one) for one in earlier if not _was_refuted(one, job, records)]
    case = replace(
        case,
        reported_tests=_reported_tests(attempt, records[attempt.key]),
        ran_like_a_gate=_ran_like_a_gate(attempt, head),
        earlier=tuple(failure for one in earlier for failure in records[one.key].diagnosis.failures),
        unrefuted=tuple([_with_marks(await _case_of_job(one, shared), shared) for one in unrefuted]),
        on_bad_runner=attempt.own_runner in shared.bad_runners,
        gets_no_secrets=_who_gets_no_secrets(attempt.run, head),
        issues=await _issues_of(case, attempt, shared),
    )
    return case if attempt.is_status else await _with_history(await _compared(case, attempt, shared), shared)


def _listed(attempt: Attempt, head: Head, record: JobRecord | None) -> Case:
    run, steps = attempt.run, record.facts.steps if record else ()
    return Case(
        name=attempt.name,
        url=attempt.url,
        conclusion=attempt.conclusion or "",
        diagnosis=record.diagnosis if record else Diagnosis("cancelled"),
        at=attempt.at,
        key=attempt.key,
        workflow=run.name if run else None,
        workflow_paths=run.workflow_paths if run else frozenset(),
        run_id=run.id if run else None,
        runner=attempt.own_runner,
        in_merge_queue=attempt.source.head_sha == head.queue_sha,
        gap=record.gap if record else "not_read",
        failed_steps=tuple((at, name) for at, (name, end) in enumerate(steps) if end == "failure"),
        sha=head.commit_of(attempt.source.head_sha),
    )


def _reported_tests(attempt: Attempt, record: JobRecord) -> tuple[Annotation, ...]:
    source, notes = attempt.source, record.facts.annotations
    is_a_reporter = (
        isinstance(source, CheckRun)
        and source.is_by_actions
        and source.output.annotations_count <= len(notes)
    )
    return tuple(note for note in notes if is_a_reporter and note.level != "notice")


def _ran_like_a_gate(attempt: Attempt, head: Head) -> bool:
    siblings = (other.latest for other in head.listed.jobs if attempt.run and other.latest.run is attempt.run)
    followed = any(one.is_red and one.key != attempt.key and one.at <= attempt.started_at for one in siblings)
    return followed and attempt.seconds <= GATE_SECONDS


async def _compared(case: Case, attempt: Attempt, shared: _Shared) -> Case:
    base = await shared.head.base.compare(attempt)
    never_runs_there = base.state == "unknown" and not base.provisional
    last_green = await shared.green.of_this_pull(attempt)
    elsewhere = await shared.green.of_another_pull(attempt) if never_runs_there and not last_green else None
    return replace(case, base=base, last_green=last_green, green_elsewhere=elsewhere)


async def _with_history(case: Case, shared: _Shared) -> Case:
    head = shared.head
    found = await head.context.query(
        history.of_failures, head.origin, case.diagnosis.failures, case.at, head.as_of
    )
    now = min(head.as_of, max(time.time(), case.at))
    record = await head.context.query(outcomes.track_record, head.origin.pull, case.diagnosis.failures, now)
    case = replace(case, record=record)
    try:
        found = {name: await independent(its, head, shared.change) for name, its in found.items()}
    except Unavailable:
        return replace(case, lacks_evidence=True)
    return replace(case, history=found, lacks_evidence=head.pull is not None and shared.change is None)


def _was_refuted(before: Attempt, job: JobHistory, records: Records) -> bool:
    """Whether a later attempt got as far: it passed that step, failed alike, or ran the step's tests."""
    then = records[before.key].diagnosis

    def refutes(later: Attempt) -> bool:
        if later.conclusion == "success" or later.passed_steps_failed_by(before):
            return True
        now = records[later.key].diagnosis if later.key in records else None
        if now is None or not (now.failures and then.failures):
            return False
        ran_again = now.step == then.step and not now.stopped_early and any(f.test for f in now.failures)
        return ran_again or all(any(map(failure.is_same_as, now.failures)) for failure in then.failures)

    return any(map(refutes, job.attempts[job.attempts.index(before) + 1 :]))


def _case_of_run(run: Run, shared: _Shared) -> Case:
    """A run that failed with no failed job could not start, or could not start one of its jobs."""
    head, change = shared.head, shared.change
    is_doubtful = _may_lack_approval(head, run) and not (change and run.path and change.file_at(run.path))
    text = f"{run.path or run.title}: {run.conclusion}, with no failed job"
    advice = "Open the run to see GitHub's reason. It is usually a mistake in the workflow file"
    advice += ", or an approval that never came." if _may_lack_approval(head, run) else "."
    blame: Blame = "unclear" if is_doubtful else "change"
    cause = Cause(0, text, "config", blame, "workflow-did-not-start", "The workflow could not start", advice)
    failure = Failure(None, text, "config", blame, deterministic=not is_doubtful)
    diagnosis = Diagnosis("failed", cause=cause, failures=(failure,), sure=True)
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
    issues, known = {}, _marks_by_place(case, "known", shared)
    for place, failure in enumerate(case.diagnosis.failures):
        mark = known.get(place)
        if number := mark.issue if mark else by_rule.get(failure.rule or ""):
            issues[place] = await shared.issues.state_of(number, attempt)
    return issues


def _marks_by_place(case: Case, kind: MarkKind, shared: _Shared) -> dict[int, Mark]:
    whole_job = marks.subject_of_job(case.sha, case.name, case.diagnosis)
    return {
        place: shared.marks[kind, subject]
        for place, failure in enumerate(case.diagnosis.failures)
        for subject in reversed(failure.fingerprints or (f"{whole_job}:{place}",))
        if (kind, subject) in shared.marks
    }


def _with_marks(case: Case, shared: _Shared) -> Case:
    whole_job = marks.subject_of_job(case.sha, case.name, case.diagnosis)
    subjects = [whole_job, *(name for failure in case.diagnosis.failures for name in failure.fingerprints)]
    real = next(filter(None, (shared.marks.get(("real", subject)) for subject in subjects)), None)
    waiver = marks.waiver_of(case, shared.head.origin.sha, shared.marks)
    flaky, start = _marks_by_place(case, "flaky", shared), case.at - FLAKY_DAYS * 86400
    return replace(
        case,
        called_real_by=real.login if real else None,
        called_flaky_by={place: mark.login for place, mark in flaky.items() if mark.at >= start},
        waiver=Waiver(waiver.login, waiver.note or "") if waiver else None,
    )
