"""One pull request's head commit, from GitHub's current state to verdicts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.app.attempts import Attempt, JobHistory
from bot.app.base import Base
from bot.app.records import Records
from bot.app.repo_config import Rules
from bot.app.services import Scope
from bot.app.survey import Survey, belongs_to, survey_commit
from bot.diagnosis.model import Cause, Diagnosis, Failure
from bot.github.models import Pull, Run
from bot.rules.globs import matches_any
from bot.store import history, jobs, pulls, reruns
from bot.store.jobs import JobRecord, Origin
from bot.triage.model import FAILED, Case, Judgement
from bot.triage.summary import JobLink, Summary
from bot.triage.verdicts import judge_all, was_called_off

# So that the first comment is not kept waiting by hundreds of logs. The next refresh follows at once.
READ_PER_REFRESH = 60
# A time-out is a cancelled job too, and it is among those that ran longest.
CANCELLED_READ = 10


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
        self.origin = Origin(self.pull.head.sha, self.pull.number, self.pull.author, self.pull.from_fork)

    @property
    def jobs(self) -> list[JobHistory]:
        return [
            job for job in self.survey.jobs if not matches_any(job.latest.name, self.rules.config.ignore_jobs)
        ]

    async def look(self, *, with_green: bool = False) -> None:
        """Lists the head commit's jobs, and those of its turn in the merge queue."""
        scope, number, own_id = self.scope, self.pull.number, self.scope.settings.gh_app_id
        watched = await scope.query(pulls.note_head, number, self.origin.sha, time.time())
        with_green |= self.rules.config.scan_passing
        belongs = belongs_to(scope.repo.id, number)
        self.survey = await survey_commit(scope.api, self.origin.sha, belongs, own_id, with_green=with_green)
        if queued := await scope.query(pulls.newest_queue_commit, number):
            queue = await survey_commit(scope.api, queued, _is_queued, own_id, with_green=with_green)
            pushed = min((run.created_at for run in self.survey.runs), default=None)
            if pushed is None or all(run.created_at >= pushed for run in queue.runs):
                self.survey.add(queue)
        failed = [job.latest.name for job in self.jobs if job.latest.is_red or job.earlier]
        await scope.query(
            pulls.note_failed_jobs, watched, failed + [_workflow(run) for run in self.survey.jobless]
        )

    async def judge(self) -> None:
        """Reads what has not been read, and gives every red job its verdict."""
        red = [job for job in self.jobs if job.latest.is_red]
        await self._read([job.latest for job in red if job.latest.conclusion in FAILED])
        await self._read_cancelled([job.latest for job in red if job.latest.conclusion == "cancelled"])
        self.records |= await self.store.learn_from_reruns(
            self.jobs, self.origin, READ_PER_REFRESH, self.base.baseline_for
        )
        if self.rules.config.scan_passing:
            await self._read([job.latest for job in self.jobs if job.latest.conclusion == "success"])
        await self.store.count_runners(self.survey.jobs)

        # Without its earlier attempts, a failure that repeated could pass for a flake.
        waiting = {job.latest.key for job in red if not self._is_read(job)}
        self.unread = len(waiting)
        self.has_more_to_read |= bool(waiting)
        cases = [await self.case(job) for job in red if job.latest.key not in waiting]
        cases += [_case_of_run(run) for run in self._jobless() if run.conclusion not in _CALLED_OFF]
        self.judgements = judge_all(cases, self.rules.config)
        verdicts = {j.case.key: j.verdict for j in self.judgements}
        changed = await self.scope.query(jobs.note_verdicts, verdicts)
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
            in_merge_queue=run is not None and _is_queued(run),
            gap=record.gap if record else "not_read",
        )
        if was_called_off(case):
            return case
        siblings = [
            other.latest for other in self.survey.jobs if run and other.latest.run is run and other is not job
        ]
        earlier = [self.records[a.key] for a in job.earlier if a.key in self.records]
        return replace(
            case,
            after_other_failure=any(other.is_red and other.at <= attempt.started_at for other in siblings),
            base=await self.base.compare(attempt),
            earlier=tuple(failure for before in earlier for failure in before.diagnosis.failures),
            evidence=await self.scope.query(history.evidence, self.origin, case.diagnosis.failures, case.at),
        )

    async def summary(self) -> Summary:
        jobs = self.jobs
        passing = [
            (_link(job), self.records.get(job.latest.key))
            for job in jobs
            if job.latest.conclusion == "success"
        ]
        return Summary(
            sha=self.origin.sha,
            judgements=tuple(self.judgements),
            has_results=any(run.conclusion != "skipped" for run in self.survey.runs)
            or bool(self.survey.jobs),
            running=self.survey.running,
            awaiting_approval=self.survey.awaiting_approval,
            unread=self.unread,
            ignored=sum(job.latest.is_red for job in self.survey.jobs)
            - sum(job.latest.is_red for job in jobs)
            + len(self.survey.jobless)
            - len(self._jobless()),
            cancelled_runs=sum(run.conclusion in _CALLED_OFF for run in self._jobless()),
            rerunning=tuple(_link(job) for job in jobs if job.earlier and not job.latest.ended),
            passed_on_rerun=tuple(_link(job) for job in jobs if job.passed_on_rerun),
            passing=tuple((link, record.diagnosis) for link, record in passing if record),
            reruns=tuple(await self.scope.query(reruns.of_commit, self.origin.sha)),
            broken_config=self.rules.broken,
        )

    async def _read(self, attempts: Sequence[Attempt]) -> None:
        self.records |= await self.store.read_many(
            attempts, self.origin, READ_PER_REFRESH, self.base.baseline_for
        )
        self.has_more_to_read |= any(attempt.key not in self.records for attempt in attempts)

    async def _read_cancelled(self, attempts: Sequence[Attempt]) -> None:
        """Longest first. Each time-out that is found earns one more look."""
        ordered = sorted(attempts, key=lambda attempt: (-attempt.seconds, attempt.key))
        self.records |= await self.store.read_many(ordered, self.origin, limit=0)

        def wanted() -> list[Attempt]:
            known = [self.records[attempt.key] for attempt in ordered if attempt.key in self.records]
            return ordered[: CANCELLED_READ + sum(record.diagnosis.outcome == "failed" for record in known)]

        await self._read(wanted())
        self.has_more_to_read |= any(attempt.key not in self.records for attempt in wanted())

    def _is_read(self, job: JobHistory) -> bool:
        needed = [] if job.latest.conclusion == "cancelled" else [job.latest]
        return all(attempt.key in self.records for attempt in [*needed, *job.earlier])

    def _jobless(self) -> list[Run]:
        return [
            run
            for run in self.survey.jobless
            if not matches_any(_workflow(run), self.rules.config.ignore_jobs)
        ]


_CALLED_OFF = ("cancelled", "stale")


def _case_of_run(run: Run) -> Case:
    """A run that failed with no failed job could not start, or could not start one of its jobs."""
    text = f"{run.path or _workflow(run)}: {run.conclusion}, with no failed job"
    advice = "Open the run to see GitHub's reason. It is usually a mistake in the workflow file."
    cause = Cause(
        0, text, "config", "change", "workflow-did-not-start", "The workflow could not start", advice
    )
    diagnosis = Diagnosis(
        "failed", cause=cause, failures=(Failure(None, text, "config", "change"),), sure=True
    )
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


def _is_queued(run: Run) -> bool:
    return run.event == "merge_group"


def _link(job: JobHistory) -> JobLink:
    return JobLink(job.latest.name, job.latest.url)
