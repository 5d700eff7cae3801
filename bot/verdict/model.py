"""What a verdict is reached from, and what it says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Literal, NamedTuple

from bot.diagnosis.model import Annotation, Cause, Diagnosis, Failure, MovedVersion
from bot.verdict.change import Change

FAILED = frozenset({"failure", "timed_out", "startup_failure"})
RED = FAILED | {"cancelled"}


class Verdict(StrEnum):
    """In the order in which the comment lists them."""

    NEEDS_FIX = "needs_fix"
    NEEDS_LOOK = "needs_look"
    UNKNOWN = "could_not_tell"
    BROKEN_ON_BASE = "broken_on_base"
    KNOWN_ISSUE = "known_issue"
    WIDESPREAD = "widespread"
    INFRASTRUCTURE = "infrastructure"
    FLAKY = "flaky"
    OUTSIDE_CHANGE = "outside_change"
    UNSTABLE = "unstable"
    LEFT_OUT = "left_out"


EXCUSES = (
    Verdict.BROKEN_ON_BASE,
    Verdict.KNOWN_ISSUE,
    Verdict.WIDESPREAD,
    Verdict.INFRASTRUCTURE,
    Verdict.FLAKY,
    Verdict.OUTSIDE_CHANGE,
)
NEEDS_ACTION = (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK, Verdict.UNKNOWN)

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


@dataclass(frozen=True, slots=True)
class Evidence:
    """What history holds on one fingerprint, leaving out this pull request, its commit and its author."""

    recoveries: tuple[Sighting, ...] = ()  # failed, then passed; one per commit
    nearby: tuple[Sighting, ...] = ()  # failed within hours of this job
    bystanders: tuple[Sighting, ...] = ()  # failed on commits that did not touch its file; one per author
    # On the default branch the author does not matter: what is merged is no longer this pull request's.
    streaks: tuple[Sighting, ...] = ()  # the start of each stretch of failures, with passes between them
    recovery_after_streak: Sighting | None = None  # failed, then passed, when one of those was already over
    broke_default_at: float | None = None  # when it last failed there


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
    fingerprints: frozenset[str] = frozenset()
    failed_job: str | None = None  # its name there, shard and all
    step_passed: bool = False  # it failed there, but got past the step that failed here
    fixed_in: str | None = None  # a later commit on which it passes
    why_unknown: str | None = None
    provisional: bool = False  # a nearer commit is still being tested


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
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    sha: str = ""
    change: Change | None = None  # None where there is no pull request, or its files could not be listed
    passed_in_siblings: int = 0  # other jobs of the commit in which the failed step passed
    gets_no_secrets: Literal["fork", "Dependabot"] | None = None
    moved: tuple[MovedVersion, ...] = ()  # since the job passed on base, without the change asking for it
    issues: Mapping[int, KnownIssue] = field(default_factory=dict)  # by the failure's place in the diagnosis
    called_real_by: str | None = None
    waiver: Waiver | None = None

    @property
    def is_provisional(self) -> bool:
        """Whether something that could not be had now may change its verdict."""
        lacks_diff = self.base is not None and self.change is None
        is_unreadable = any(issue.state == "unreadable" for issue in self.issues.values())
        return lacks_diff or is_unreadable or (self.base is not None and self.base.provisional)

    def evidence_for(self, failure: Failure) -> Evidence:
        return self.evidence.get(failure.fingerprint or "", Evidence())


class Why(Enum):
    """Why an excuse was withheld, or why the doubt about a failure was settled as it was."""

    ADDS_SOURCE = auto()
    ADDS_NAME = auto()
    EDITS_FILE = auto()
    EDITS_INPUT = auto()
    EDITS_DATA = auto()
    MOVES_FILE = auto()
    INPUT_UNREAD = auto()
    DIFF_UNREAD = auto()
    NOT_COMPARED = auto()
    BROKE_BASE = auto()
    ISSUE_LAPSED = auto()
    ONLY_IN_REPORT = auto()
    SEEN_BY_OTHERS = auto()
    VERSION_MOVED = auto()
    UNTOUCHED = auto()
    IN_CODE = auto()


class Reason(NamedTuple):
    why: Why
    subject: str = ""  # the file, host or package


@dataclass(frozen=True, slots=True)
class Ruling:
    """On one failure."""

    verdict: Verdict
    reason: Reason | None = None
    withheld: Verdict | None = None  # the excuse that it would have had
    may_rerun: bool = False


class Source(NamedTuple):
    """A place in the repository."""

    path: str
    line: int | None
    url: str
    is_changed: bool


@dataclass(frozen=True, slots=True)
class Extras:
    """What is shown beside a verdict, and decides nothing."""

    log_url: str | None = None
    source: Source | None = None
    blocks_merge: bool | None = None  # None if the branch requires no checks
    bad_runner: str | None = None
    tracking_issue: KnownIssue | None = None


@dataclass(frozen=True, slots=True)
class Judgement:
    case: Case
    verdict: Verdict
    rulings: tuple[Ruling, ...] = ()  # one for each of the diagnosis's failures
    repeated: bool = False  # the deciding failure also happened in an earlier attempt
    withheld: Literal["never_flaky", "incomplete", "called_real"] | None = (
        None  # why no excuse could be accepted
    )
    recalled: tuple[str, ...] = ()  # the App's reasons, where its verdict is taken from its comment
    extras: Extras = field(default_factory=Extras)

    @property
    def excuses(self) -> tuple[Verdict | None, ...]:
        return tuple(ruling.verdict if ruling.verdict in EXCUSES else None for ruling in self.rulings)

    @property
    def place(self) -> int:
        """Of the failure that decided the verdict."""
        verdicts = [ruling.verdict for ruling in self.rulings]
        return verdicts.index(self.verdict) if self.verdict in verdicts else 0

    @property
    def failure(self) -> Failure | None:
        return next(iter(self.case.diagnosis.failures[self.place :]), None)

    @property
    def cause(self) -> Cause | None:
        """The job's cause, unless another of its failures decided the verdict."""
        return None if self.place else self.case.diagnosis.cause

    @property
    def reproduce(self) -> str | None:
        return (self.failure.reproduce if self.failure else None) or (
            None if self.place else self.case.diagnosis.reproduce
        )

    @property
    def ruling(self) -> Ruling:
        return self.rulings[self.place] if self.rulings else Ruling(self.verdict)

    @property
    def issue(self) -> KnownIssue | None:
        return self.case.issues.get(self.place) if self.verdict is Verdict.KNOWN_ISSUE else None

    @property
    def may_rerun(self) -> bool:
        return bool(self.rulings) and not self.withheld and all(ruling.may_rerun for ruling in self.rulings)
