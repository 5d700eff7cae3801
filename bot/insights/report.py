"""A repository's history, summed up in one pass: what fails, how often, and at what cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum

from bot.diagnosis.model import Diagnosis
from bot.insights.branch import BranchHealth, BranchRun, health_of
from bot.insights.runners import Runner, RunnerCounts, failing_runners
from bot.verdict.facts import FAILED
from bot.verdict.model import Verdict

RECURRING_COMMITS = 2


class Kind(StrEnum):
    """What a failure turned out to be, with the hindsight of its re-run."""

    FLAKY = "flaky"
    INFRASTRUCTURE = "infrastructure"
    BROKEN_ON_BASE = "broken_on_base"
    KNOWN_ISSUE = "known_issue"
    NEEDS_FIX = "needs_fix"
    UNCLEAR = "unclear"


_KINDS: dict[str, Kind] = {
    **dict.fromkeys(
        (Verdict.INFRASTRUCTURE, Verdict.WIDESPREAD, Verdict.OUTSIDE_CHANGE), Kind.INFRASTRUCTURE
    ),
    **{kind: kind for kind in (Kind.FLAKY, Kind.BROKEN_ON_BASE, Kind.KNOWN_ISSUE, Kind.NEEDS_FIX)},
}
LOST = (Kind.FLAKY, Kind.INFRASTRUCTURE, Kind.BROKEN_ON_BASE, Kind.KNOWN_ISSUE)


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


@dataclass(frozen=True, slots=True)
class IssueHits:
    issue: int
    commits: int
    jobs: int
    last_seen: date
    url: str


@dataclass(frozen=True, slots=True)
class Correction:
    rule: str  # or the verdict, where no rule gave the excuse
    withdrawn: int


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    failed_jobs: dict[Kind, int]


@dataclass(frozen=True, slots=True)
class FlakyTest:
    test: str
    commits: int  # on which it failed and then passed
    passed_on_rerun: int
    passed_on_retry: int  # inside the job
    other_failures: int
    last_seen: date
    url: str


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
    failed_jobs: dict[Kind, int]
    minutes: dict[Kind, float]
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

    @property
    def total_failed(self) -> int:
        return sum(self.failed_jobs.values())

    @property
    def jobs_lost(self) -> int:
        return sum(self.failed_jobs[kind] for kind in LOST)

    @property
    def is_empty(self) -> bool:
        return not (self.total_failed or self.flaky_tests or self.runners or self.default_branch)


def period_start(now: float, days: int) -> float:
    """The period is whole days in UTC, today included."""
    return (now // 86400 - days + 1) * 86400


def build_report(repository: str, past: Past, now: float, days: int) -> Report:
    history = _History(today=_date(now))
    for job in past.jobs:
        history.add(job)
    dates = [history.today - timedelta(back) for back in reversed(range(days))]
    trend = [Day(day, {kind: history.by_day[day, kind] for kind in Kind}) for day in dates]
    causes = history.recurring()
    return Report(
        repository=repository,
        first_day=dates[0],
        last_day=dates[-1],
        failed_jobs={kind: sum(day.failed_jobs[kind] for day in trend) for kind in Kind},
        minutes={kind: _minutes(history.seconds[kind]) for kind in Kind},
        minutes_lost=_minutes(sum(history.seconds[kind] for kind in LOST)),
        trend=trend,
        flaky_tests=history.flaky_tests(),
        recurring_causes=[cause for cause in causes if cause.title],
        unknown_failures=[cause for cause in causes if not cause.title],
        rerun_cures=history.cures(),
        runners=failing_runners(past.runner_counts),
        runs_counted=len(past.runner_counts),
        default_branch=health_of(past.branch_runs, now),
        job_failure_rates=sorted(past.job_rates, key=lambda rate: (-rate.failed / rate.runs, rate.job)),
        known_issues=history.known_issues(),
        corrections=[Correction(*counted) for counted in Counter(past.corrections).most_common()],
    )


def kind_of(job: PastJob) -> Kind | None:
    """Its stored verdict, corrected by its re-run. None if it did not fail, or only repeats another."""
    diagnosis = job.diagnosis
    failed = job.conclusion in FAILED or (job.conclusion == "cancelled" and diagnosis.outcome == "failed")
    if not failed or diagnosis.gate or job.verdict == Verdict.LEFT_OUT:
        return None
    kind = _KINDS.get(job.verdict or "", Kind.UNCLEAR)
    if job.rerun_passed and kind is not Kind.INFRASTRUCTURE:
        is_an_outage = {failure.blame for failure in diagnosis.failures} == {"infra"}
        return Kind.INFRASTRUCTURE if is_an_outage else Kind.FLAKY
    was_by_chance = job.verdict in (Verdict.FLAKY, Verdict.INFRASTRUCTURE)
    return Kind.UNCLEAR if was_by_chance and job.rerun_passed is False else kind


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
        self.by_day = Counter[tuple[date, Kind]]()
        self.seconds = dict.fromkeys(Kind, 0.0)
        self._flakes = defaultdict[str, _Tally](_Tally)
        self._issues = defaultdict[int, _Tally](_Tally)
        self._other_failures = Counter[str]()
        # By title, rule and fingerprint.
        self._causes = defaultdict[tuple[str | None, str | None, str | None], _Tally](_Tally)
        self._reruns = defaultdict[str, Counter[bool]](Counter)
        self._rules: dict[str, tuple[str | None, str]] = {}

    def add(self, job: PastJob) -> None:
        diagnosis = job.diagnosis
        for test in {*diagnosis.flaky_tests, *(f.test for f in diagnosis.recovered if f.test)}:
            self._flakes[test].add(job, "retry")
        if kind := kind_of(job):
            # GitHub's clock may be ahead of ours.
            self.by_day[min(_date(job.at), self.today), kind] += 1
            self.seconds[kind] += job.seconds
            self._add_tests(job)
            self._add_cause(job)
        if job.issue:
            self._issues[job.issue].add(job)

    def known_issues(self) -> list[IssueHits]:
        hits = [
            IssueHits(n, len(t.commits), t.counts["jobs"], _date(t.at), t.url)
            for n, t in self._issues.items()
        ]
        return sorted(hits, key=lambda hit: (-hit.jobs, hit.issue))

    def flaky_tests(self) -> list[FlakyTest]:
        tests = [
            FlakyTest(
                test,
                len(tally.commits),
                tally.counts["rerun"],
                tally.counts["retry"],
                self._other_failures[test],
                _date(tally.at),
                tally.url,
            )
            for test, tally in self._flakes.items()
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
                self._flakes[test].add(job, "rerun")
            else:
                self._other_failures[test] += 1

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
