"""When a cause's failures are one incident, and when it is over. Only a pass ends one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from bot.insights.causes import Occurrence, grouped
from bot.insights.incidents import DAY, IncidentKind
from bot.verdict.model import Verdict
from bot.verdict.witnesses import FLAKY_DAYS

PASSES_TO_SETTLE = 3
PASSES_TO_END_A_FLAKE = 10  # at least; more for one that is rare
MOST_PASSES = 300
# After a pass, a failure within this time of the last one is still the same incident.
QUIET = {
    IncidentKind.OUTAGE: 2 * 3600,
    IncidentKind.BROKEN_BRANCH: 6 * 3600,
    IncidentKind.DEPENDENCY: DAY,
    IncidentKind.BAD_RUNNER: DAY,
    IncidentKind.FLAKE: FLAKY_DAYS * DAY,
}
LONGEST_GAP_IN_AN_OUTAGE = DAY


class Passes(Protocol):
    """When the jobs of failures in one repository passed, oldest first and at most `limit` times."""

    def before(self, row: Occurrence) -> "Passes":
        """Only those that came before this failure."""

    def on_branch(self, after: Occurrence, limit: int) -> list[float]:
        """In the default branch's runs that followed this one's, and are known to have had the job."""

    def anywhere(self, rows: Sequence[Occurrence], after: float, limit: int) -> list[float]:
        """Of any of these jobs, there or in a pull request."""

    def on_runner(self, row: Occurrence, after: float, limit: int) -> list[float]:
        """The runs in which this one's runner passed all its jobs."""


class End(NamedTuple):
    ended: float | None = None
    passed_at: float | None = None  # the first pass after the last failure in any repository
    is_settled: bool = False


def periods(kind: IncidentKind, rows: Sequence[Occurrence], passes: Passes) -> Iterator[list[Occurrence]]:
    """Splits one cause's failures, oldest first, wherever it was over."""
    current: list[Occurrence] = []
    for row in rows:
        if current and _is_new(kind, current, row, passes):
            yield current
            current = []
        current.append(row)
    if current:
        yield current


def is_an_incident(kind: IncidentKind, rows: Sequence[Occurrence]) -> bool:
    """One change's failure is its own matter, and forks can print whatever they like."""
    changes = {row.sha if kind is IncidentKind.FLAKE else row.change for row in rows}
    return any(row.branch_run for row in rows) or (
        len(changes) > 1 and not all(row.from_fork for row in rows)
    )


def _is_new(kind: IncidentKind, before: Sequence[Occurrence], row: Occurrence, passes: Passes) -> bool:
    gap = row.at - before[-1].at
    if kind is IncidentKind.OUTAGE and gap > LONGEST_GAP_IN_AN_OUTAGE:
        return True
    if kind is IncidentKind.BROKEN_BRANCH:
        # A pull request that has yet to take in the fix says nothing of the branch, nor does a slow run.
        last = next((one for one in reversed(before) if one.branch_run), None)
        if not (row.branch_run and last) or row.order <= last.order:
            return False
        if not passes.before(row).on_branch(last, 1):
            return False
    elif gap < QUIET[kind] or row.verdict == Verdict.BROKEN_ON_BASE:
        return False
    return any(end.is_settled for end in ends_of(kind, before, passes.before(row), row.at).values())


def ends_of(kind: IncidentKind, rows: Sequence[Occurrence], passes: Passes, now: float) -> dict[int, End]:
    """By repository."""
    by_repository = grouped(rows, lambda row: row.repository_id)
    last = max((row.at for row in rows if row.branch_run or row.verdict != Verdict.BROKEN_ON_BASE), default=0)
    is_quiet = now - last >= QUIET[kind]
    if kind in (IncidentKind.OUTAGE, IncidentKind.BAD_RUNNER):
        works = _service_works if kind is IncidentKind.OUTAGE else _runner_works
        found = {
            id: (works(its, its[-1].at, passes, now), works(its, rows[-1].at, passes, now))
            for id, its in by_repository.items()
        }
        return {id: End(own, after, is_quiet and after is not None) for id, (own, after) in found.items()}
    if kind is IncidentKind.FLAKE:
        ends = {id: _flake_is_gone(its, passes) if is_quiet else None for id, its in by_repository.items()}
        return {id: End(end, end, end is not None) for id, end in ends.items()}
    passed = {id: _jobs_pass(its, passes) for id, its in by_repository.items()}
    is_sure = kind is IncidentKind.BROKEN_BRANCH and all(n >= PASSES_TO_SETTLE for _, n in passed.values())
    is_settled = all(times for _, times in passed.values()) and (is_quiet or is_sure)
    return {id: End(end, end, is_settled) for id, (end, _) in passed.items()}


def _jobs_pass(rows: Sequence[Occurrence], passes: Passes) -> tuple[float | None, int]:
    """When the last of them first passed, and how often all have. The default branch has the last word."""
    on_branch = {
        row.job: row for row in sorted((row for row in rows if row.branch_run), key=lambda row: row.order)
    }
    if not on_branch:
        found = passes.anywhere(rows, rows[-1].at, PASSES_TO_SETTLE)
        return next(iter(found), None), len(found)
    ended, times = max(row.at for row in on_branch.values()), PASSES_TO_SETTLE
    for last in on_branch.values():
        if not (found := passes.on_branch(last, PASSES_TO_SETTLE)):
            return None, 0
        ended, times = max(ended, found[0]), min(times, len(found))
    return ended, times


def _service_works(rows: Sequence[Occurrence], after: float, passes: Passes, now: float) -> float | None:
    return next(iter(passes.anywhere(rows, after, 1)), None)


def _runner_works(rows: Sequence[Occurrence], after: float, passes: Passes, now: float) -> float | None:
    """A bad runner passes some jobs. One that has had none for long was taken out of service."""
    if len(found := passes.on_runner(rows[-1], after, PASSES_TO_SETTLE)) == PASSES_TO_SETTLE:
        return found[0]
    is_gone = now - after > FLAKY_DAYS * DAY
    return _service_works(rows, after, passes, now) if is_gone else None


def _flake_is_gone(rows: Sequence[Occurrence], passes: Passes) -> float | None:
    """At its old rate, three times its usual gap passes by luck once in twenty times."""
    meanwhile = passes.before(rows[-1]).anywhere(rows, rows[0].at, MOST_PASSES)
    usual_gap = len(meanwhile) // len({row.sha for row in rows})
    needed = max(PASSES_TO_END_A_FLAKE, min(3 * usual_gap, MOST_PASSES))
    since = passes.anywhere(rows, rows[-1].at, needed)
    return since[0] if len(since) == needed else None
