"""On which commit each of a job's failures on the default branch began."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from bot.insights.branch import Result
from bot.insights.causes import CAME_AND_WENT, RED_RUNS_IF_FLAKY
from bot.insights.incidents import DAY, IncidentKind
from bot.insights.periods import PASSES_TO_SETTLE, QUIET
from bot.verdict.witnesses import FLAKY_DAYS, FLAKY_STREAKS

F = TypeVar("F", bound=Hashable)


@dataclass(slots=True)
class _Streak:
    """One failure's runs, with no pass between them."""

    began_on: str
    results: list[Result] = field(default_factory=list)
    passes_after: int = 0


def first_bad_commits(
    timeline: Sequence[Result], failed: Mapping[int, set[F]], never_flaky: Collection[F]
) -> dict[tuple[int, F], str]:
    """By run and failure. `failed` has each run's failures, and `timeline` is oldest first."""
    found: dict[tuple[int, F], str] = {}
    streaks = _streaks(timeline, failed)
    for failure, its in streaks.items():
        starts = [streak.results[0].at for streak in its]
        often = {
            place
            for first, (start, end) in enumerate(zip(starts, starts[FLAKY_STREAKS - 1 :], strict=False))
            if end - start <= FLAKY_DAYS * DAY and failure not in never_flaky
            for place in range(first, first + FLAKY_STREAKS)
        }
        for place, streak in enumerate(its):
            began_on = streak.began_on
            if place in often:
                began_on = CAME_AND_WENT if len(streak.results) < RED_RUNS_IF_FLAKY else streak.results[0].sha
            found |= {(result.run_id, failure): began_on for result in streak.results}
    once = {(s.results[0].run_id, f) for f, its in streaks.items() for s in its if len(s.results) == 1}
    # An error that reads differently each time is one breakage.
    for before, result in pairwise(timeline):
        earlier, later = ([(r.run_id, one) for one in failed.get(r.run_id, ())] for r in (before, result))
        if once.issuperset(earlier + later) and (began := sorted(filter(None, map(found.get, earlier)))):
            found |= {one: began[0] for one in later if found[one]}
    return found


def _streaks(timeline: Sequence[Result], failed: Mapping[int, set[F]]) -> dict[F, list[_Streak]]:
    streaks, unsettled = defaultdict[F, list[_Streak]](list), list[_Streak]()
    for result in timeline:
        if not (result.failed_keys or result.is_assumed):
            for streak in unsettled:
                streak.passes_after += 1
            unsettled = [streak for streak in unsettled if streak.passes_after < PASSES_TO_SETTLE]
        for failure in failed.get(result.run_id, ()):
            its = streaks[failure]
            if not its or its[-1].passes_after:
                its.append(_Streak(its[-1].began_on if its and _flaps(its[-1], result) else result.sha))
                unsettled.append(its[-1])
            its[-1].results.append(result)
    return streaks


def _flaps(last: _Streak, again: Result) -> bool:
    is_soon = again.at - last.results[-1].at < QUIET[IncidentKind.BROKEN_BRANCH]
    return is_soon and last.passes_after < PASSES_TO_SETTLE
