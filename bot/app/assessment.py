"""One pull request's head commit, from GitHub's current state to verdicts."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.app.attempts import Attempt, JobHistory
from bot.app.base import Base
from bot.app.records import Records, decided_attempts, did_fail
from bot.app.repo_config import Rules
from bot.app.services import Scope
from bot.app.survey import TARGET, Survey, belongs_to, survey_commit, survey_filed_under_base
from bot.diagnosis.model import Cause, Diagnosis, Failure
from bot.github.models import CheckRun, Pull, Run
from bot.rules.globs import matches_any
from bot.rules.model import Blame
from bot.store import history, jobs, links, pulls, reruns
from bot.store.jobs import JobRecord, Origin
from bot.triage.model import FAILED, Case, Judgement
from bot.triage.summary import JobLink, Summary
from bot.triage.verdicts import judge_all, was_called_off

# So that the first comment is not kept waiting by hundreds of logs. The next refresh follows at once.
READ_PER_REFRESH = 60
GATE_SECONDS = 60

_CALLED_OFF = ("cancelled", "stale")


@dataclass
class Assessment:
    scope: Scope
    pull: Pull
    rules: Rules
    survey: Survey = field(default_factory=Survey)
    records: dict[str, JobRecord] = field(default_factory=dict)
    judgements: list[Judgement] = field(default_factory=list)
    changed: list[Judgement] = field(default_factory=list)  # verdicts that differ from the last look's
    unread: int = 0
    has_more_to_read: bool = False

    def __post_init__(self) -> None:
        self.store = Records(self.scope, self.rules)
        self.base = Base(self.scope, self.store, self.pull.base.ref)
        pull = self.pull
        self.origin = Origin(pull.head.sha, pull.number, pull.author, pull.from_fork, pull.base.ref)

    @property
    def jobs(self) -> list[JobHistory]:
        return [
            job for job in self.survey.jobs if not matches_any(job.latest.name, self.rules.config.ignore_jobs)
        ]

    async def look(self, *, with_green: bool = False) -> None:
        """Lists the jobs, and notes which news of them will matter."""
        scope, number, sha = self.scope, self.pull.number, self.origin.sha
        watched = await scope.query(pulls.note_head, number, sha, self.pull.head.label or "")
        await scope.query(links.link_commit, sha, number, time.time())
        self.survey = await self._survey(with_green or self.rules.config.scan_passing)
        failed = [attempt.name for job in self.jobs for attempt in job.attempts if attempt.is_red]
        failed += [_workflow(run) for run in self.survey.jobless]
        await scope.query(pulls.note_failed_jobs, watched, failed)

    async def judge(self) -> None:
        """Reads what has not been read, and gives every red job its verdict."""
        await self._read()
        await self.store.learn_from_reruns(self.jobs, self.records)
        await self.store.count_runners(self.survey.jobs)

        red = [self._standing(job) for job in self.jobs if job.latest.is_red]
        # Without its earlier attempts, a failure that repeated could pass for a flake.
        ready = [
            job for job in red if all(a.key in self.records for a in job.attempts if a.conclusion in FAILED)
        ]
        self.unread = len(red) - len(ready)
        cases = [await self.case(job) for job in ready]
        unstarted = [run for run in self._jobless() if run.conclusion not in _CALLED_OFF]
        cases += [
            _case_of_run(run, self._needed_approval(run)) for run in unstarted if not self._expired(run)
        ]
        self.judgements = judge_all(cases, self.rules.config)
        changed = await self.scope.query(jobs.note_verdicts, {j.case.key: j.verdict for j in self.judgements})
        self.changed = [j for j in self.judgements if j.case.key in changed]
        for judgement in self.changed:
            self.scope.services.metrics.verdicts.labels(judgement.verdict.value).inc()

    async def case(self, job: JobHistory) -> Case:
        attempt, run = job.latest, job.latest.run
        record = self.records.get(attempt.key)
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
        if was_called_off(case):
            return case
        if record and isinstance(attempt.source, CheckRun) and attempt.source.is_by_actions:
            failed = [a for a in record.facts.annotations if a.level != "notice"]
            if attempt.source.output.annotations_count <= len(record.facts.annotations):
                case = replace(case, reported_tests=tuple(a.title or a.message for a in failed))
        siblings = [other.latest for other in self.survey.jobs if run and other.latest.run is run]
        followed = any(s.is_red and s.key != attempt.key and s.at <= attempt.started_at for s in siblings)
        earlier = [self.records[a.key] for a in self._failed_before(job) if a.key in self.records]
        return replace(
            case,
            ran_like_a_gate=followed and attempt.seconds <= GATE_SECONDS,
            base=None if attempt.is_status else await self.base.compare(attempt),
            earlier=tuple(failure for before in earlier for failure in before.diagnosis.failures),
            evidence=await self.scope.query(history.evidence, self.origin, case.diagnosis.failures, case.at),
        )

    async def summary(self) -> Summary:
        survey, jobs = self.survey, self.jobs
        passed = [job for job in jobs if job.latest.conclusion == "success"]
        red = sum(job.latest.is_red for job in survey.jobs) + len(survey.jobless)
        return Summary(
            sha=self.origin.sha,
            judgements=tuple(self.judgements),
            has_results=any(run.conclusion != "skipped" for run in survey.runs) or bool(survey.jobs),
            running=survey.running,
            awaiting_approval=survey.awaiting_approval,
            approval_expired=any(map(self._expired, self._jobless())),
            unreadable=tuple(sorted(survey.unreadable)),
            unread=self.unread,
            ignored=red - sum(job.latest.is_red for job in jobs) - len(self._jobless()),
            abandoned=sum(run.conclusion in _CALLED_OFF for run in self._jobless())
            + sum(job.latest.conclusion == "stale" for job in jobs),
            rerunning=tuple(_link(job) for job in jobs if not job.latest.ended and self._failed_before(job)),
            passed_on_rerun=tuple(_link(job) for job in passed if self._failed_before(job)),
            passing=tuple(
                (_link(job), self.records[job.latest.key].diagnosis)
                for job in passed
                if job.latest.key in self.records
            ),
            reruns=tuple(await self.scope.query(reruns.of_commit, self.origin.sha)),
            broken_config=self.rules.broken,
        )

    async def _survey(self, with_green: bool) -> Survey:
        """The head commit, runs filed under the base, and the newest turn in the merge queue."""
        scope, number = self.scope, self.pull.number
        red_runs = await scope.query(links.red_runs_of, number)

        def look_inside(run: Run) -> bool:
            return with_green or run.id in red_runs

        async def of_commit(sha: str, belongs: Callable[[Run], bool]) -> Survey:
            announced = await scope.query(links.runs_announced, sha)
            return await survey_commit(
                scope.api, sha, belongs, scope.settings.gh_app_id, look_inside, announced
            )

        survey = await of_commit(self.origin.sha, belongs_to(scope.repo.id, number))
        pushed = min((run.created_at for run in survey.runs), default=None)
        on_head = {run.workflow_id for run in survey.runs if run.event == TARGET}
        for workflow in sorted(set(filter(None, red_runs.values())) - on_head):
            survey.add(await survey_filed_under_base(scope.api, self.pull, workflow))
        if queued := await scope.query(links.newest_queue_commit, number):
            queue = await of_commit(queued, lambda run: run.in_merge_queue)
            if pushed is None or all(run.created_at >= pushed for run in queue.runs):
                survey.add(queue)
        return survey

    async def _read(self) -> None:
        histories = sorted(self.jobs, key=lambda job: not job.latest.is_red)
        attempts = [attempt for job in histories for attempt in job.attempts]
        wanted = [attempt for attempt in attempts if attempt.conclusion in FAILED]
        if self.rules.config.scan_passing:
            wanted += [job.latest for job in histories if job.latest.conclusion == "success"]
        self.records = await self.store.read_many(
            wanted, self.origin, READ_PER_REFRESH, self.base.baseline_for
        )

        began, cancelled = time.time(), [a for a in attempts if a.conclusion == "cancelled"]
        read = await self.store.read_cancelled(cancelled, self.origin)
        self.records |= read
        # Where time-outs have just turned up, there may be more.
        if any(record.read_at >= began and record.diagnosis.outcome == "failed" for record in read.values()):
            wanted += cancelled
        self.has_more_to_read = any(attempt.key not in self.records for attempt in wanted)

    def _standing(self, job: JobHistory) -> JobHistory:
        """An attempt that was cancelled does not undo the failure before it."""
        decided = decided_attempts(job, self.records)
        if decided and decided[-1].is_red:
            return JobHistory(decided[-1], tuple(decided[:-1]))
        return job

    def _failed_before(self, job: JobHistory) -> list[Attempt]:
        return [attempt for attempt in job.earlier if did_fail(attempt, self.records)]

    def _needed_approval(self, run: Run) -> bool:
        """A fork's run that nobody approves ends as a failure with no jobs, as does a broken workflow."""
        has_jobs = any(job.latest.run is run for job in self.survey.jobs)
        return run.conclusion == "failure" and not has_jobs and not run.is_from(self.scope.repo.id)

    def _expired(self, run: Run) -> bool:
        return self._needed_approval(run) and run.changed_at - run.created_at.timestamp() > 86400

    def _jobless(self) -> list[Run]:
        return [
            run
            for run in self.survey.jobless
            if not matches_any(_workflow(run), self.rules.config.ignore_jobs)
        ]


def _case_of_run(run: Run, may_lack_approval: bool) -> Case:
    """A run that failed with no failed job could not start, or could not start one of its jobs."""
    text = f"{run.path or _workflow(run)}: {run.conclusion}, with no failed job"
    advice = "Open the run to see GitHub's reason. It is usually a mistake in the workflow file"
    advice += ", or an approval that never came." if may_lack_approval else "."
    blame: Blame = "unclear" if may_lack_approval else "change"
    cause = Cause(0, text, "config", blame, "workflow-did-not-start", "The workflow could not start", advice)
    diagnosis = Diagnosis("failed", cause=cause, failures=(Failure(None, text, "config", blame),), sure=True)
    return Case(
        _workflow(run),
        run.html_url,
        run.conclusion or "",
        diagnosis,
        run.created_at.timestamp(),
        run_id=run.id,
    )


def _workflow(run: Run) -> str:
    return run.name or run.path or "workflow"


def _link(job: JobHistory) -> JobLink:
    return JobLink(job.latest.name, job.latest.url)
