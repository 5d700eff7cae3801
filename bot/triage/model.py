"""What a verdict is reached from, and what it says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from bot.diagnosis.model import Diagnosis, Failure

FAILED = frozenset({"failure", "timed_out", "startup_failure"})
RED = FAILED | {"cancelled"}


class Verdict(StrEnum):
    """In the order in which the comment lists them."""

    NEEDS_FIX = "needs_fix"
    NEEDS_LOOK = "needs_look"
    UNKNOWN = "could_not_tell"
    BROKEN_ON_BASE = "broken_on_base"
    WIDESPREAD = "widespread"
    INFRASTRUCTURE = "infrastructure"
    FLAKY = "flaky"
    UNSTABLE = "unstable"
    LEFT_OUT = "left_out"


EXCUSES = (Verdict.BROKEN_ON_BASE, Verdict.WIDESPREAD, Verdict.INFRASTRUCTURE, Verdict.FLAKY)
CURED_BY_RERUN = (Verdict.INFRASTRUCTURE, Verdict.FLAKY)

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


@dataclass(frozen=True, slots=True)
class BaseResult:
    """How the same job did on the base branch."""

    branch: str
    state: Literal["passed", "failed", "unknown"]
    sha: str | None = None
    url: str | None = None
    at: float | None = None
    fingerprints: frozenset[str] = frozenset()
    failed_job: str | None = None  # its name there, shard and all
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
    reported_tests: tuple[str, ...] = ()  # of a test reporter's check: what it says of each failure
    base: BaseResult | None = None
    earlier: tuple[Failure, ...] = ()  # its failures in earlier attempts on this commit
    evidence: Mapping[str, Evidence] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Judgement:
    case: Case
    verdict: Verdict
    excuses: tuple[Verdict | None, ...] = ()  # one for each of the diagnosis's failures
    repeated: bool = False  # the deciding failure also happened in an earlier attempt
    withheld: Literal["never_flaky", "incomplete"] | None = None  # why no excuse could be accepted

    @property
    def failure(self) -> Failure | None:
        """The failure that decided the verdict: the first with no excuse, else the first with this one."""
        pairs = list(zip(self.case.diagnosis.failures, self.excuses, strict=False))
        deciding = [f for f, excuse in pairs if excuse is None] or [f for f, e in pairs if e is self.verdict]
        return next(iter(deciding or self.case.diagnosis.failures), None)

    @property
    def may_rerun(self) -> bool:
        return self.verdict in CURED_BY_RERUN and all(excuse in CURED_BY_RERUN for excuse in self.excuses)
