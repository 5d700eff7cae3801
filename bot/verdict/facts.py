"""What verdicts are made from: plain values, which are stored with them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.diagnosis.model import Annotation, Diagnosis, Failure, MovedVersion, StepError
from bot.verdict.change import Change

FAILED = frozenset({"failure", "timed_out", "startup_failure"})
RED = FAILED | {"cancelled"}


# Why a job has no log to go by.
Gap = Literal["not_yet", "unreachable", "missing", "expired", "forbidden", "crashed", "not_read", "status"]


@dataclass(frozen=True, slots=True)
class Sighting:
    """One occurrence of a fingerprint on someone else's commit."""

    sha: str
    author: str
    pull: int | None
    from_fork: bool
    url: str
    at: float
    verdict: str | None = None
    runner: str | None = None  # if it is self-hosted
    rerun_runner: str | None = None  # on which it then passed
    after: str | None = None  # on the default branch: the commit that passed before it


@dataclass(frozen=True, slots=True)
class History:
    """What history holds on one fingerprint, leaving out this pull request, its commit and its author."""

    recoveries: tuple[Sighting, ...] = ()  # failed, then passed; one per commit
    nearby: tuple[Sighting, ...] = ()  # failed within hours of this job
    unrelated: tuple[Sighting, ...] = ()  # failed on commits that did not touch its file; one per author
    # On the default branch the author does not matter: what is merged is no longer this pull request's.
    streaks: tuple[Sighting, ...] = ()  # the start of each stretch of failures, with passes between them
    recovery_after_streak: Sighting | None = None  # failed, then passed, when one of those was already over
    broke_default_at: float | None = None  # when it last failed there
    # What the newest of those jobs' steps said was wrong. Releases before 0.3.0 did not record it.
    steps: tuple[tuple[StepError, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class KnownIssue:
    number: int
    url: str = ""
    state: Literal["open", "closed", "fixed_on_base", "fixed_here", "unreadable"] = "open"


class Waiver(NamedTuple):
    login: str
    reason: str


@dataclass(frozen=True, slots=True)
class BaseResult:
    """How the same job did on the base branch."""

    branch: str
    state: Literal["passed", "failed", "unknown"]
    sha: str | None = None
    url: str | None = None
    at: float | None = None
    seconds: float | None = None  # how long it ran
    failures: tuple[Failure, ...] = ()
    step_errors: tuple[StepError, ...] = ()
    ran_through: bool = False  # it failed in the same step, which ran to its end and was read whole
    failed_job: str | None = None  # its name there, shard and all
    step_passed: bool = False  # it failed there, but got past the step that failed here
    fixed_in: str | None = None  # a later commit on which it passes
    why_unknown: str | None = None
    provisional: bool = False  # a nearer commit is still being tested


@dataclass(frozen=True, slots=True)
class GreenRun:
    """A run of the job that passed, on an earlier commit of the pull request or on another pull request."""

    sha: str
    url: str


@dataclass(frozen=True, slots=True)
class Tally:
    yes: int = 0
    no: int = 0

    @property
    def total(self) -> int:
        return self.yes + self.no


@dataclass(frozen=True, slots=True)
class TrackRecord:
    """What happened after failures like this job's, on other pull requests that are not forks'."""

    # By rule and `likely` verdict: on how many pull requests it proved right.
    verdicts: Mapping[str, Mapping[str, Tally]] = field(default_factory=dict)
    reruns: Mapping[str, Tally] = field(default_factory=dict)  # by cause: how many passed


@dataclass(frozen=True, slots=True)
class Case:
    """One red job, with all that is known about it."""

    name: str
    url: str
    conclusion: str
    diagnosis: Diagnosis
    at: float
    key: str = ""
    workflow: str | None = None
    run_id: int | None = None
    in_merge_queue: bool = False
    gap: Gap | None = None
    ran_like_a_gate: bool = False  # briefly, after another job of its run had failed
    reported_tests: tuple[Annotation, ...] = ()  # of a test reporter's check: what it says of each failure
    failed_steps: tuple[tuple[int, str], ...] = ()  # the place and name of each, as GitHub lists them
    base: BaseResult | None = None
    earlier: tuple[Failure, ...] = ()  # its failures in earlier attempts on this commit
    unrefuted: tuple["Case", ...] = ()  # those attempts, unless this one got past what they failed on
    history: Mapping[str, History] = field(default_factory=dict)  # by fingerprint
    # By fingerprint: how many authors and default branches met its outage or release there.
    in_other_repositories: Mapping[str, int] = field(default_factory=dict)
    last_green: GreenRun | None = None  # of this pull request
    green_elsewhere: GreenRun | None = None  # of another, where base has no result
    workflow_paths: frozenset[str] = frozenset()  # its workflow's file, and those that it calls
    runner: str | None = None  # if it is self-hosted
    on_bad_runner: bool = False  # which fails far more than its share of jobs
    lacks_evidence: bool = False  # GitHub would not give the diff or a comparison now
    sha: str = ""
    gets_no_secrets: Literal["fork", "Dependabot"] | None = None
    moved: tuple[MovedVersion, ...] = ()  # since the job passed on base, without the change asking for it
    issues: Mapping[int, KnownIssue] = field(default_factory=dict)  # by the failure's place in the diagnosis
    called_real_by: str | None = None
    waiver: Waiver | None = None
    called_flaky_by: Mapping[int, str] = field(default_factory=dict)  # by the failure's place, like `issues`
    record: TrackRecord = field(default_factory=TrackRecord)

    @property
    def is_provisional(self) -> bool:
        """Whether something that could not be had now may change its verdict."""
        is_unreadable = any(issue.state == "unreadable" for issue in self.issues.values())
        return self.lacks_evidence or is_unreadable or (self.base is not None and self.base.provisional)

    def history_of(self, failure: Failure) -> History:
        return self.history.get(failure.fingerprint or "", History())

    def issue_of(self, failure: Failure) -> KnownIssue | None:
        failures = self.diagnosis.failures
        return next((issue for place, issue in self.issues.items() if failures[place] is failure), None)

    def who_called_flaky(self, failure: Failure) -> str | None:
        failures = self.diagnosis.failures
        return next((who for place, who in self.called_flaky_by.items() if failures[place] is failure), None)


@dataclass(frozen=True, slots=True)
class Facts:
    """All that the verdicts on one head are made from."""

    sha: str
    as_of: float
    cases: tuple[Case, ...] = ()
    change: Change | None = None  # None if it could not be read
    pushed_since: Mapping[str, Change] = field(default_factory=dict)  # by the commit of a `last_green`
