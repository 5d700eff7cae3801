"""The state of one pull request's head commit: all that its comment is made from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from bot.diagnosis.model import Diagnosis
from bot.rules.config import CheckConfig, RerunConfig
from bot.verdict.model import NEEDS_ACTION, Judgement, Verdict
from bot.verdict.untested import Untested

State = Literal["needs_fix", "needs_look", "excused", "running", "green", "none"]
RerunState = Literal["asked", "started", "no_permission", "over_budget", "refused"]


@dataclass(frozen=True, slots=True)
class JobLink:
    name: str
    url: str


@dataclass(frozen=True, slots=True)
class Rerun:
    run_id: int
    attempt: int  # the attempt that failed
    jobs: tuple[str, ...]
    state: RerunState
    command: int | None = None  # the comment that asked for it; None when automatic
    by_author: bool = False  # such a request counts against the caps


@dataclass(frozen=True, slots=True)
class NotRerun:
    """Jobs that a re-run could cure, and why whyred leaves them."""

    jobs: tuple[str, ...]
    why: Literal["running", "one_at_a_time", "max_attempts", "stopped", "in_queue"]


@dataclass(frozen=True, slots=True)
class RunState:
    id: int
    attempt: int = 1
    ended: bool = True
    in_merge_queue: bool = False
    red: frozenset[str] = frozenset()  # the keys of its red jobs, the ignored ones included
    has_never_flaky: bool = False  # among those
    jobs: int = 0
    jobs_ended: int = 0


@dataclass(frozen=True, slots=True)
class Options:
    """What decides which actions are open to the author."""

    can_write: bool = True
    app: str | None = None  # the name that commands are addressed to, if an App is there to take them
    repo: str = ""
    base: str = "base"
    rerun: RerunConfig = field(default_factory=RerunConfig)
    check: CheckConfig = field(default_factory=CheckConfig)
    knows_flakes: bool = False  # though there is no App
    page_url: str | None = None  # the pull request's own page, if the pages are on

    @property
    def has_check(self) -> bool:
        return self.app is not None and self.check.enabled


@dataclass(frozen=True, slots=True)
class BrokenConfig:
    path: str
    problems: tuple[tuple[int, str], ...]  # (line, message); line 0 is the whole file
    unreadable: bool = False
    has_parents: bool = False  # then nothing is excused


@dataclass(frozen=True)
class Summary:
    sha: str
    judgements: tuple[Judgement, ...] = ()
    has_results: bool = True
    running: bool = False
    awaiting_approval: bool = False
    approval_expired: bool = False
    unreadable: tuple[str, ...] = ()  # kinds of result that we lack the permission to read
    unread: int = 0  # failed jobs whose logs the next refresh will read
    stopped_short: bool = False  # results were left unread to spare the API's quota, and no refresh follows
    ignored: int = 0  # red or pending jobs that `ignore_jobs` hides
    abandoned: int = 0  # runs cancelled before they had jobs, and checks gone stale
    rerunning: tuple[JobLink, ...] = ()
    passed_on_rerun: tuple[JobLink, ...] = ()
    passing: tuple[tuple[JobLink, Diagnosis], ...] = ()  # read because of `scan_passing`
    reruns: tuple[Rerun, ...] = ()
    not_rerun: tuple[NotRerun, ...] = ()
    reported: frozenset[str] = frozenset()  # the names of the jobs that have a result
    broken_config: BrokenConfig | None = None
    is_base: bool = False  # the commit is itself on the branch that it is compared with
    waiting_for: tuple[str, ...] = ()  # what is `running`
    not_started: tuple[str, ...] = ()  # workflows and checks that normally run
    untested: tuple[Untested, ...] = ()
    allowed_to_fail: frozenset[str] = frozenset()  # the keys of red jobs with `continue-on-error`
    runs: tuple[RunState, ...] = ()
    options: Options = field(default_factory=Options)

    def blocks_merge(self, judgement: Judgement) -> bool:
        """It is required, or may be why a required gate of its run failed."""
        blocks = judgement.extras.blocks_merge
        return judgement.case.run_id in self._gated_runs if blocks is None else blocks

    def holds_up_tests(self, judgement: Judgement) -> bool:
        return judgement.case.key in self._holding_up

    def urgency(self, judgement: Judgement) -> int:
        """Sorts what the merge needs first, and what it is known not to need last."""
        may_block = judgement.extras.blocks_merge is None
        return (self.blocks_merge(judgement), self.holds_up_tests(judgement), may_block, True).index(True)

    @cached_property
    def _gated_runs(self) -> set[int | None]:
        left_out = (j for j in self.judgements if j.verdict is Verdict.LEFT_OUT)
        return {j.case.run_id for j in left_out if j.extras.is_required}

    @cached_property
    def _holding_up(self) -> set[str]:
        return {job.key for one in self.blocking_untested for job in one.because}

    @property
    def blocking_untested(self) -> list[Untested]:
        return [one for one in self.untested if not one.waived_by]

    @property
    def counted(self) -> list[Judgement]:
        return [j for j in self.judgements if j.case.key not in self.allowed_to_fail]

    @property
    def is_clear(self) -> bool:
        """Whether CI has tested the change, and nothing is left for its author."""
        return self.state in ("green", "excused") and not (self.blocking_untested or self.not_started)

    @property
    def still_broken(self) -> list[Judgement]:
        """That a branch was broken before does not excuse the branch itself."""
        return [j for j in self.counted if self.is_base and Verdict.BROKEN_ON_BASE in j.excuses]

    @property
    def shown(self) -> list[Judgement]:
        return [j for j in self.judgements if j.verdict is not Verdict.LEFT_OUT]

    @property
    def deserves_a_comment(self) -> bool:
        """A bare status adds nothing to what GitHub shows, so it only joins a comment."""
        return bool(self.reruns or self.untested or (self.stopped_short and self.unread)) or any(
            j.case.gap != "status" for j in self.shown
        )

    @property
    def state(self) -> State:
        verdicts = {judgement.verdict for judgement in self.counted} - {Verdict.LEFT_OUT}
        if Verdict.NEEDS_FIX in verdicts or self.still_broken:
            return "needs_fix"
        if self.stopped_short or not verdicts.isdisjoint(NEEDS_ACTION):
            return "needs_look"
        if self.running or self.unread or self.awaiting_approval:
            return "running"
        if verdicts:
            return "excused"
        if self.counted or self.abandoned or self.approval_expired or self.unreadable:
            return "needs_look" if self.has_results else "none"
        if not self.has_results:
            return "none"
        return "excused" if self.ignored or self.allowed_to_fail else "green"
