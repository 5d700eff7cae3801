"""The answers about a failure, and the verdicts that they give."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Literal, NamedTuple

from bot.diagnosis.frameworks.reproduce import command_for
from bot.diagnosis.model import Cause, Failure
from bot.verdict.facts import Case, KnownIssue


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


class Level(IntEnum):
    """How near a change comes to a failure, nearest first."""

    LINE = auto()  # it adds the line of the error, or adds or removes what the error names
    FILE = auto()  # it edits the error's file, or one in its stack trace
    INPUT = auto()  # it edits the step's workflow, a script that it names, or its tool's manifest
    POSSIBLE = auto()  # it edits code or data that the step may run
    UNKNOWN = auto()  # it could not be read where that matters
    UNLIKELY = auto()  # it edits only what the step is not known to read
    NONE = auto()  # it edits only what the step does not read


class Link(StrEnum):
    """What ties a change to a failure."""

    PLACE = auto()
    TRACE = auto()
    ADDS = auto()
    REMOVES = auto()
    POLICY = auto()
    INPUT = auto()
    MOVED = auto()
    CODE = auto()
    UNREAD = auto()
    NOTHING = auto()


class Reach(NamedTuple):
    level: Level
    link: Link
    path: str = ""
    line: int | None = None  # in the head's file
    name: str = ""  # what it adds or removes
    unread: str | None = None  # a file that may bring it nearer; empty if not all files are listed


class Seen(StrEnum):
    """How a failure is known to occur without the change."""

    ON_BASE = auto()
    KNOWN_ISSUE = auto()
    WIDESPREAD = auto()
    OTHER_REPOSITORIES = auto()
    NO_STEP_RAN = auto()
    OWN_RULE = auto()
    CALLED_FLAKY = auto()
    LISTED = auto()
    ONE_RUNNER = auto()
    FLAKED = auto()
    NOWHERE = auto()


class Doubt(StrEnum):
    """What else may explain a failure."""

    WITNESS = auto()
    VERSION_MOVED = auto()
    NO_SECRET = auto()
    BAD_RUNNER = auto()
    SEEN_BY_OTHERS = auto()
    LIKE_BASE = auto()
    BASE_PENDING = auto()
    OUTAGE_NEARBY = auto()
    OFTEN_WRONG = auto()
    NONE = auto()


class Comparison(StrEnum):
    PASSED = auto()  # the job, or the failed step, passed without the change
    NEW = auto()  # the step failed on base too, but not so
    UNKNOWN = auto()


Confidence = Literal["confirmed", "likely"]


@dataclass(frozen=True, slots=True)
class JudgedFailure:
    """The answers about one failure, and its verdict."""

    failure: Failure
    reach: Reach
    seen: Seen
    comparison: Comparison
    doubt: Doubt
    repeated: bool
    verdict: Verdict = Verdict.NEEDS_LOOK
    confidence: Confidence | None = None
    may_rerun: bool = False
    doubted: Verdict | None = None  # the `likely` verdict that outcomes have put in doubt


class SourceLink(NamedTuple):
    """A place in the repository."""

    path: str
    line: int | None
    url: str
    is_changed: bool


class Clue(IntEnum):
    """What makes a place in a change a suspect, strongest first. docs/suspects.md describes them."""

    LINE = auto()
    TRACE_LINE = auto()
    UNCOVERED = auto()
    LOCK_FILE = auto()
    LOCK = auto()
    GONE = auto()
    ADDS = auto()
    REMOVES = auto()
    FUNCTION = auto()
    DROPS_SYMBOL = auto()
    FILE = auto()
    CALLED = auto()
    TESTED = auto()
    PACKAGE = auto()
    ADDS_SYMBOL = auto()
    TRACE_FILE = auto()
    NAMED = auto()
    TEST_FILE = auto()
    SCRIPT = auto()
    STEP = auto()
    MANIFEST = auto()
    ONLY_FILE = auto()


class Suspect(NamedTuple):
    path: str
    line: int | None  # in the head's file
    clue: Clue
    name: str = ""  # of the package, setting, symbol or function; or the path that the file had
    diff: tuple[str, ...] = ()  # a few rows with their signs, not yet redacted
    is_removed: bool = False
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Extras:
    """What is shown beside a verdict, and decides nothing."""

    log_url: str | None = None
    page_url: str | None = None  # the job's own page, if the pages are on
    source: SourceLink | None = None
    blocks_merge: bool | None = None  # None if the branch requires no checks
    is_required: bool = False  # by the branch itself, and not only through the `whyred` check
    can_rerun: bool = True  # the author has the permission
    tracking_issue: KnownIssue | None = None
    suspects: tuple[Suspect, ...] = ()


@dataclass(frozen=True, slots=True)
class Judgement:
    case: Case
    verdict: Verdict
    confidence: Confidence | None = None
    # One for each of the diagnosis's failures, then one for each error that its witnesses do not have.
    failures: tuple[JudgedFailure, ...] = ()
    # Why it can have no excuse.
    override: Literal["never_flaky", "incomplete", "called_real", "lost_config"] | None = None
    is_of_earlier_attempt: bool = False  # a later one stopped before it got as far
    recalled: tuple[str, ...] = ()  # the App's reasons, where its verdict is taken from its comment
    extras: Extras = field(default_factory=Extras)

    @property
    def excuses(self) -> tuple[Verdict | None, ...]:
        return tuple(one.verdict if one.verdict in EXCUSES else None for one in self.failures)

    @property
    def place(self) -> int:
        """Of the failure that decided the verdict."""
        decided = [(one.verdict, one.confidence) for one in self.failures]
        own = self.verdict, self.confidence
        return decided.index(own) if own in decided else 0

    @property
    def decisive(self) -> JudgedFailure | None:
        return self.failures[self.place] if self.failures else None

    @property
    def failure(self) -> Failure | None:
        return self.decisive.failure if self.decisive else next(iter(self.case.diagnosis.failures), None)

    @property
    def cause(self) -> Cause | None:
        """The job's cause, unless another of its failures decided the verdict."""
        return None if self.place else self.case.diagnosis.cause

    @property
    def reproduce(self) -> str | None:
        """The deciding failure's test, and the others that have its verdict."""
        alike = [one.failure for one in self.failures[self.place :] if one.verdict is self.verdict]
        return command_for(alike or self.case.diagnosis.failures) or (
            None if self.place else self.case.diagnosis.reproduce
        )

    @property
    def repeated(self) -> bool:
        return self.decisive is not None and self.decisive.repeated

    @property
    def issue(self) -> KnownIssue | None:
        return self.case.issues.get(self.place) if self.verdict is Verdict.KNOWN_ISSUE else None

    @property
    def may_rerun(self) -> bool:
        is_barred = self.override or self.is_of_earlier_attempt
        return bool(self.failures) and not is_barred and all(one.may_rerun for one in self.failures)
