"""What is known about one job. Every text in here is already redacted and bounded.

The server stores a `Diagnosis` as JSON, so a new field needs a default.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.rules.model import Blame, Category, Rule

Outcome = Literal["failed", "cancelled", "passed", "unknown"]
Kind = Literal["deterministic", "intermittent", "unknown"]
Cancellation = Literal["fail-fast", "superseded", "person"]
# What a job was fetching or setting up. "download" is a transfer from a remote host inside a build.
Phase = Literal["runner", "checkout", "setup", "login", "install", "pull", "transfer", "health", "download"]


@dataclass(frozen=True, slots=True)
class Annotation:
    level: str
    message: str
    title: str | None = None
    path: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class JobFacts:
    """What GitHub's API says about a job. It overrides what the log suggests."""

    name: str | None = None
    conclusion: str | None = None
    steps: tuple[tuple[str, str | None], ...] = ()  # (name, conclusion), in order
    annotations: tuple[Annotation, ...] = ()
    self_hosted: bool = False
    truncated: bool = False  # the caller holds only a part of the log


@dataclass(frozen=True, slots=True)
class Line:
    line: int  # 0 for text that is not in the log, such as an annotation
    text: str


class Place(NamedTuple):
    path: str
    line: int | None


class StepError(NamedTuple):
    """One thing that a failed step says is wrong, or else its highest count of failures."""

    line: int
    text: str
    digest: int = 0  # of its text, less the numbers
    place: Place | None = None
    in_code: bool = False
    stands_alone: bool = False  # it is in the code, and no part of a listed failure's output
    tally: int = 0

    def as_failure(self) -> "Failure":
        path, line = self.place or (None, None)
        failure = Failure(None, self.text, "other", "unclear", context=(Line(self.line, self.text),))
        return replace(failure, path=path, path_line=line, in_code=self.in_code, deterministic=self.in_code)


@dataclass(frozen=True, slots=True)
class Cause:
    line: int
    text: str
    category: Category
    blame: Blame
    rule: str | None = None
    title: str | None = None
    advice: str | None = None
    link: str | None = None
    signals: tuple[str, ...] = ()  # why it won, in words
    veto: str | None = None  # why it is not blamed on infrastructure, although its rule is


@dataclass(frozen=True, slots=True)
class Failure:
    """One of the separate things that failed in a job: a test, a compile error, a download."""

    fingerprint: str | None  # None when the text is too generic to tell two failures apart
    text: str
    category: Category
    blame: Blame
    test: str | None = None
    rule: str | None = None
    context: tuple[Line, ...] = ()  # at most 6 lines that show it
    reproduce: str | None = None
    veto: str | None = None  # as for a cause
    phase: Phase | None = None  # None if the project's code may have been compiled, linted or run
    transient: bool = False  # its kind is intermittent
    deterministic: bool = False  # with neither, its kind is unknown
    needs_secret: bool = False
    in_compiler: bool = False  # a compiler or linter reported it, whatever a repository's rule calls it
    in_code: bool = False  # its error shows that the code was being compiled, linted or run
    only_in_report: bool = False  # a test report names it, and the log does not
    path: str | None = None  # the source file that it names, as printed, less the checkout's folder
    path_line: int | None = None
    line_in_step: int | None = None  # as GitHub's page counts the lines of the diagnosis's `step`
    trace: tuple[Place, ...] = ()  # the project's files in its stack trace
    packages: tuple[str, ...] = ()  # other people's, in its stack trace
    dismissed: bool = False  # a rule matches its line, but that is not what stopped the step
    older_fingerprints: tuple[str, ...] = ()

    @property
    def fingerprints(self) -> tuple[str, ...]:
        return (self.fingerprint, *self.older_fingerprints) if self.fingerprint else ()

    def of_kind(self, kind: Kind) -> "Failure":
        return replace(self, transient=kind == "intermittent", deterministic=kind == "deterministic")

    def is_same_as(self, other: "Failure") -> bool:
        return self.fingerprint in other.fingerprints or other.fingerprint in self.fingerprints

    @property
    def with_context(self) -> str:
        return "\n".join([self.text, *(line.text for line in self.context)])


@dataclass(frozen=True, slots=True)
class Hang:
    """What a job was doing when its time ran out."""

    test: str | None = None  # that started and never ended
    command: str | None = None
    silent_seconds: float | None = None  # from its last output to the limit; None without timestamps


@dataclass(frozen=True, slots=True)
class MovedVersion:
    """A package, action or runner image that differs between a passing log and a later one."""

    name: str
    before: str
    after: str


class ReportedFailure(NamedTuple):
    """A failure that something other than the log tells of. It is not stored."""

    failure: Failure
    rule: Rule | None = None
    is_about_code: bool = False  # it names a file or a test
    ends_the_job: bool = False  # GitHub's own word on why it stopped the job


def cause_from(failure: Failure, rule: Rule | None, line: int, signals: tuple[str, ...]) -> Cause:
    cause = Cause(line, failure.text, failure.category, failure.blame, signals=signals, veto=failure.veto)
    if rule is None:
        return cause
    # Advice must not outlive the blame and the category that it was written for.
    still_fits = failure.blame == rule.blame and rule.category in (failure.category, "other")
    advice = rule.advice if still_fits else None
    return replace(cause, rule=rule.id, title=rule.title, advice=advice, link=rule.link)


@dataclass(frozen=True, slots=True)
class Note:
    """A known signature that did not fail the job."""

    line: int
    text: str
    rule: str
    title: str | None = None
    advice: str | None = None


@dataclass(frozen=True, slots=True)
class RunnerUp:
    line: int
    text: str
    why_lost: str
    rule: str | None = None


@dataclass(frozen=True, slots=True)
class Diagnosis:
    outcome: Outcome
    job: str | None = None
    step: str | None = None
    truncated: bool = False
    cause: Cause | None = None
    excerpt: tuple[Line, ...] = ()  # at most 30 lines, in one or more runs
    brief: tuple[Line, ...] = ()  # at most 10 lines, for the summary comment
    failures: tuple[Failure, ...] = ()  # the cause's own comes first
    more_failures: bool = False  # the job had failures beyond those kept
    errors_alike: int = 0  # further errors of the cause's compiler or linter, which `brief` does not show
    recovered: tuple[Failure, ...] = ()  # tests that failed, then passed inside the job
    failed_tests: tuple[str, ...] = ()
    flaky_tests: tuple[str, ...] = ()
    reproduce: str | None = None
    notes: tuple[Note, ...] = ()
    runners_up: tuple[RunnerUp, ...] = ()
    sure: bool = False  # a specific rule or a failed test explains it; a baseline would add nothing
    wrapper_only: bool = False  # nothing was found beyond an exit code or a like line
    gate: bool = False  # the job only reports that other jobs failed
    cancellation: Cancellation | None = None
    step_paths: tuple[
        str, ...
    ] = ()  # words of the failed steps' commands that may be tools, files or folders
    saved_words: tuple[str, ...] = ()  # the same of earlier commands that saved their output
    step_errors: tuple[StepError, ...] = ()  # beside the failed tests
    more_step_errors: bool = False
    hang: Hang | None = None
    stopped_early: str | None = None  # what a failed step did not get to, in words or as a command
    warnings: tuple[str, ...] = ()  # about the reading itself, such as a rule stopped for being slow
