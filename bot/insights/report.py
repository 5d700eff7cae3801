"""A repository's history, summed up in one pass: what fails, how often, and at what cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum

from bot.diagnosis.model import Diagnosis
from bot.insights.branch import BranchHealth, BranchRun, health_of
from bot.insights.outcomes import JudgedJob, Outcome
from bot.insights.runners import Runner, RunnerCounts, failing_runners
from bot.insights.scorecard import Dispute, Scorecard, scorecard_of
from bot.verdict.facts import FAILED
from bot.verdict.model import Verdict

RECURRING_COMMITS = 2


class FailureClass(StrEnum):
    """What a failure turned out to be, with the hindsight of its outcome."""

    FLAKY = "flaky"
    INFRASTRUCTURE = "infrastructure"
    BROKEN_ON_BASE = "broken_on_base"
    KNOWN_ISSUE = "known_issue"
    NEEDS_FIX = "needs_fix"
    UNCLEAR = "unclear"


_CLASSES: dict[str, FailureClass] = {
    **dict.fromkeys(
        (Verdict.INFRASTRUCTURE, Verdict.WIDESPREAD, Verdict.OUTSIDE_CHANGE), FailureClass.INFRASTRUCTURE
    ),
    **{
        kind: kind
        for kind in (
            FailureClass.FLAKY,
            FailureClass.BROKEN_ON_BASE,
            FailureClass.KNOWN_ISSUE,
            FailureClass.NEEDS_FIX,
        )
    },
}
LOST = (
    FailureClass.FLAKY,
    FailureClass.INFRASTRUCTURE,
    FailureClass.BROKEN_ON_BASE,
    FailureClass.KNOWN_ISSUE,
)


@dataclass(frozen=True, slots=True)
class PastJob:
    url: str
    sha: str
    conclusion: str
    at: float
    seconds: float
    diagnosis: Diagnosis
    verdict: str | None = None  # None where no comment was due, as on the default branch
    rerun_passed: bool | None = None
    issue: int | None = None
    judged: JudgedJob | None = None
    repository: str = ""  # in a report on several


@dataclass(frozen=True, slots=True)
class JobRate:
    """On the default branch, where every run is seen."""

    workflow: str
    job: str
    runs: int
    failed: int


@dataclass(frozen=True, slots=True)
class Past:
    """All that a report is made from."""

    jobs: Iterable[PastJob] = ()
    runner_counts: Sequence[RunnerCounts] = ()
    branch_runs: Sequence[BranchRun] = ()
    job_rates: Sequence[JobRate] = ()
    corrections: Mapping[str, int] = field(default_factory=dict)
    judged: Sequence[JudgedJob] = ()
    disputes: Sequence[Dispute] = ()
    branches: Mapping[str, Sequence[BranchRun]] = field(default_factory=dict)  # of several repositories


@dataclass(frozen=True, slots=True)
class IssueHits:
    issue: int
    commits: int
    jobs: int
    last_seen: date
    url: str
    repository: str = ""


@dataclass(frozen=True, slots=True)
class Correction:
    rule: str  # or the verdict, where no rule gave the excuse
    withdrawn: int


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    failed_jobs: dict[FailureClass, int]


@dataclass(frozen=True, slots=True)
class FlakyTest:
    test: str
    commits: int  # on which it failed and then passed
    passed_on_rerun: int
    passed_on_retry: int  # inside the job
    other_failures: int
    last_seen: date
    url: str
    repository: str = ""


@dataclass(frozen=True, slots=True)
class Recurring:
    title: str | None
    rule: str | None
    text: str
    commits: int
    jobs: int
    minutes: float
    last_seen: date
    url: str


@dataclass(frozen=True, slots=True)
class Cure:
    rule: str
    title: str | None
    blame: str
    reruns: int
    passed: int


@dataclass(frozen=True, slots=True)
class Report:
    repository: str
    first_day: date
    last_day: date
    failed_jobs: dict[FailureClass, int]
    minutes: dict[FailureClass, float]
    minutes_lost: float
    trend: list[Day]
    flaky_tests: list[FlakyTest]
    recurring_causes: list[Recurring]
    unknown_failures: list[Recurring]
    rerun_cures: list[Cure]
    runners: list[Runner]
    runs_counted: int
    default_branch: BranchHealth | None
    job_failure_rates: list[JobRate]
    known_issues: list[IssueHits]
    corrections: list[Correction]
    # Of the failed jobs that had a verdict. Others may be a skewed sample, such as re-runs alone.
    judged_jobs: int
    judged_jobs_lost: int
    scorecard: Scorecard
    default_branches: dict[str, BranchHealth]  # in a report on several repositories

    @property
    def total_failed(self) -> int:
        return sum(self.failed_jobs.values())

    @property
    def jobs_lost(self) -> int:
        return sum(self.failed_jobs[kind] for kind in LOST)

    @property
    def is_empty(self) -> bool:
        has_branch = self.default_branch or self.default_branches
        return not (self.total_failed or self.flaky_tests or self.runners or has_branch)


def period_start(now: float, days: int) -> float:
    """The period is whole days in UTC, today included."""
    return (now // 86400 - days + 1) * 86400


def build_report(repository: str, past: Past, now: float, days: int) -> Report:
    history = _History(today=_date(now))
    for job in past.jobs:
        history.add(job)
    dates = [history.today - timedelta(back) for back in reversed(range(days))]
    trend = [Day(day, {kind: history.by_day[day, kind] for kind in FailureClass}) for day in dates]
    causes, start = history.recurring(), period_start(now, days)
    branches = {name: health_of(runs, now, start) for name, runs in past.branches.items()}
    return Report(
        repository=repository,
        first_day=dates[0],
        last_day=dates[-1],
        failed_jobs={kind: sum(day.failed_jobs[kind] for day in trend) for kind in FailureClass},
        minutes={kind: _minutes(history.seconds[kind]) for kind in FailureClass},
        minutes_lost=_minutes(sum(history.seconds[kind] for kind in LOST)),
        trend=trend,
        flaky_tests=history.flaky_tests(),
        recurring_causes=[cause for cause in causes if cause.title],
        unknown_failures=[cause for cause in causes if not cause.title],
        rerun_cures=history.cures(),
        runners=failing_runners(past.runner_counts),
        runs_counted=len(past.runner_counts),
        default_branch=health_of(past.branch_runs, now, start),
        job_failure_rates=sorted(past.job_rates, key=lambda rate: (-rate.failed / rate.runs, rate.job)),
        known_issues=history.known_issues(),
        corrections=[Correction(*counted) for counted in Counter(past.corrections).most_common()],
        judged_jobs=history.judged.total(),
        judged_jobs_lost=sum(history.judged[kind] for kind in LOST),
        scorecard=scorecard_of(past.judged, past.disputes),
        default_branches={name: health for name, health in branches.items() if health},
    )


def class_of(job: PastJob) -> FailureClass | None:
    """Its verdict, corrected by what happened next. None if it did not fail, or only repeats another."""
    diagnosis = job.diagnosis
    failed = job.conclusion in FAILED or (job.conclusion == "cancelled" and diagnosis.outcome == "failed")
    if not failed or diagnosis.gate or job.verdict == Verdict.LEFT_OUT:
        return None
    kind = _CLASSES.get(job.verdict or "", FailureClass.UNCLEAR)
    if job.judged and job.judged.was_the_authors:
        return FailureClass.NEEDS_FIX
    outcome = job.judged and job.judged.outcome
    if kind not in LOST and outcome is Outcome.FIXED_BY_BASE:
        return FailureClass.BROKEN_ON_BASE
    passed_on_base = kind not in LOST and outcome is Outcome.MERGED_AND_PASSED
    was_cured = job.rerun_passed or outcome is Outcome.PASSED_ON_RERUN or passed_on_base
    if was_cured and kind is not FailureClass.INFRASTRUCTURE:
        is_an_outage = {failure.blame for failure in diagnosis.failures} == {"infra"}
        return FailureClass.INFRASTRUCTURE if is_an_outage else FailureClass.FLAKY
    was_by_chance = job.verdict in (Verdict.FLAKY, Verdict.INFRASTRUCTURE)
    return FailureClass.UNCLEAR if was_by_chance and job.rerun_passed is False else kind


@dataclass(slots=True)
class _Tally:
    """Keeps little of each job, so that a long history fits in memory."""

    commits: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)
    seconds: float = 0
    at: float = 0
    url: str = ""
    text: str = ""

    def add(self, job: PastJob, counted_as: str = "jobs", text: str = "") -> None:
        self.commits.add(job.sha)
        self.counts[counted_as] += 1
        self.seconds += job.seconds
        if job.at >= self.at:
            self.at, self.url, self.text = job.at, job.url, text


class _History:
    def __init__(self, today: date) -> None:
        self.today = today
        self.by_day = Counter[tuple[date, FailureClass]]()
        self.seconds = dict.fromkeys(FailureClass, 0.0)
        self.judged = Counter[FailureClass]()
        # These three are by repository too.
        self._flakes = defaultdict[tuple[str, str], _Tally](_Tally)
        self._issues = defaultdict[tuple[str, int], _Tally](_Tally)
        self._other_failures = Counter[tuple[str, str]]()
        # By title, rule and fingerprint.
        self._causes = defaultdict[tuple[str | None, str | None, str | None], _Tally](_Tally)
        self._reruns = defaultdict[str, Counter[bool]](Counter)
        self._rules: dict[str, tuple[str | None, str]] = {}

    def add(self, job: PastJob) -> None:
        diagnosis = job.diagnosis
        for test in {*diagnosis.flaky_tests, *(f.test for f in diagnosis.recovered if f.test)}:
            self._flakes[job.repository, test].add(job, "retry")
        if kind := class_of(job):
            # GitHub's clock may be ahead of ours.
            self.by_day[min(_date(job.at), self.today), kind] += 1
            self.seconds[kind] += job.seconds
            self.judged[kind] += job.verdict is not None
            self._add_tests(job)
            self._add_cause(job)
        if job.issue:
            self._issues[job.repository, job.issue].add(job)

    def known_issues(self) -> list[IssueHits]:
        hits = [
            IssueHits(n, len(t.commits), t.counts["jobs"], _date(t.at), t.url, repository)
            for (repository, n), t in self._issues.items()
        ]
        return sorted(hits, key=lambda hit: (-hit.jobs, hit.issue))

    def flaky_tests(self) -> list[FlakyTest]:
        tests = [
            FlakyTest(
                test,
                len(tally.commits),
                tally.counts["rerun"],
                tally.counts["retry"],
                self._other_failures[repository, test],
                _date(tally.at),
                tally.url,
                repository,
            )
            for (repository, test), tally in self._flakes.items()
        ]
        return sorted(tests, key=lambda t: (-t.commits, -t.passed_on_rerun - t.passed_on_retry, t.test))

    def recurring(self) -> list[Recurring]:
        causes = [
            Recurring(
                title, rule, t.text, len(t.commits), t.counts["jobs"], _minutes(t.seconds), _date(t.at), t.url
            )
            for (title, rule, _), t in self._causes.items()
            if len(t.commits) >= RECURRING_COMMITS
        ]
        return sorted(causes, key=lambda cause: (-cause.commits, -cause.jobs, cause.text))

    def cures(self) -> list[Cure]:
        cures = [Cure(rule, *self._rules[rule], n.total(), n[True]) for rule, n in self._reruns.items()]
        return sorted(cures, key=lambda cure: (-cure.reruns, cure.rule))

    def _add_tests(self, job: PastJob) -> None:
        for test in {*job.diagnosis.failed_tests, *(f.test for f in job.diagnosis.failures if f.test)}:
            if job.rerun_passed:
                self._flakes[job.repository, test].add(job, "rerun")
            else:
                self._other_failures[job.repository, test] += 1

    def _add_cause(self, job: PastJob) -> None:
        cause, failures = job.diagnosis.cause, job.diagnosis.failures
        if cause is None or not failures or job.diagnosis.wrapper_only:
            return
        first = failures[0]
        # An outage is one cause, whichever address it names. Two compile errors are two.
        same = None if cause.rule and cause.blame == "infra" else first.fingerprint or cause.text
        title = first.test if first.test and same else cause.title or cause.rule
        self._causes[title, cause.rule, same].add(job, text=cause.text)
        if cause.rule and job.rerun_passed is not None:
            self._rules.setdefault(cause.rule, (cause.title, cause.blame))
            self._reruns[cause.rule][job.rerun_passed] += 1


def _date(moment: float) -> date:
    return datetime.fromtimestamp(moment, UTC).date()


def _minutes(seconds: float) -> float:
    return round(seconds / 60, 1)
