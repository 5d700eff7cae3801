"""Incidents, summed up for the pages: by day, and by owner."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.insights.incidents import DAY, Incident, Part

WEEK = 7


class Fortnight(NamedTuple):
    """A figure for each of the last two weeks' days, in UTC. Today, which is not over, comes last."""

    first_day: int  # since the epoch
    days: list[int]

    @classmethod
    def of(cls, by_day: Mapping[int, float], until: float) -> "Fortnight":
        first = int(until // DAY) - 2 * WEEK + 1
        return cls(first, [round(by_day.get(first + n, 0)) for n in range(2 * WEEK)])

    @property
    def week(self) -> int:
        return sum(self.days[WEEK:])

    @property
    def week_before(self) -> int:
        return sum(self.days[:WEEK])


class Share(NamedTuple):
    owner: str | None  # None for the incidents that have none
    incidents: int
    open: int
    minutes: float


def minutes_lost(parts: Iterable[Part], now: float) -> Fortnight:
    by_day, today = defaultdict[int, float](float), int(now // DAY)
    for part in parts:
        for day, _, seconds, _ in part.days:
            by_day[min(day, today)] += seconds / 60  # GitHub's clock may be ahead of ours
    return Fortnight.of(by_day, now)


def by_owner(incidents: Iterable[Incident]) -> list[Share]:
    """The costliest first. An incident counts in full for each of its owners."""
    every, still_open = Counter[str | None](), Counter[str | None]()
    minutes = defaultdict[str | None, float](float)
    for incident in incidents:
        for owner in incident.owners or (None,):
            every[owner] += 1
            still_open[owner] += incident.is_open
            minutes[owner] += incident.minutes
    shares = (Share(owner, every[owner], still_open[owner], minutes[owner]) for owner in every)
    return sorted(shares, key=lambda share: (-share.minutes, share.owner or ""))


def by_cost(incidents: Iterable[Incident]) -> list[Incident]:
    return sorted(incidents, key=lambda one: (-one.minutes, -one.jobs, one.began, one.id))
