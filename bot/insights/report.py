"""The history of a repository or of an owner's, summed up: what fails, how often, and at what cost."""

from dataclasses import dataclass
from datetime import date

from bot.insights.branch import BranchHealth
from bot.insights.failures import LOST, FailureClass
from bot.insights.incidents import Incident
from bot.insights.runners import Runner
from bot.insights.scorecard import Scorecard

RECURRING_COMMITS = 2


@dataclass(frozen=True, slots=True)
class JobRate:
    """On the default branch, where every run is seen."""

    workflow: str
    job: str
    runs: int
    failed: int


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
    jobs_in_incidents: int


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
    incidents: list[Incident]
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
        return not (self.total_failed or self.incidents or self.flaky_tests or self.runners or has_branch)


def period_start(now: float, days: int) -> float:
    """The period is whole days in UTC, today included."""
    return (now // 86400 - days + 1) * 86400
