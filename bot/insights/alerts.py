"""Which incidents are news to a hook. It compares them with what the hook was last told."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.insights.incidents import DAY, Incident, IncidentKind

WEEK = 7 * DAY
# How much longer one that came back must stay over, so that a flapping branch is not told of each time.
PATIENCE_AFTER_A_RETURN = 36
_A_MONDAY_MORNING = 4 * DAY + 8 * 3600  # 08:00 UTC on the epoch's first Monday

Event = Literal["opened", "returned", "ended", "came_and_went"]


class Told(NamedTuple):
    """`old`: it was there before the hook. `untold`: it is news, and nothing has been said yet."""

    state: Literal["old", "untold", "open", "returned", "ended"]
    # For `old`, its last failure then; for `untold`, when it was first seen; else since when it looks over.
    at: float | None = None


class Notice(NamedTuple):
    event: Event
    incident: Incident


@dataclass(frozen=True, slots=True)
class News:
    notices: list[Notice] = field(default_factory=list)
    told: dict[str, Told] = field(default_factory=dict)  # by incident, whether or not they are delivered
    look_again: list[float] = field(default_factory=list)

    @property
    def told_once_delivered(self) -> dict[str, Told]:
        return self.told | {notice.incident.id: Told(_STATES[notice.event]) for notice in self.notices}


# By what was told, and whether it is over now.
_EVENTS: dict[tuple[str, bool], Event] = {
    ("untold", False): "opened",
    ("untold", True): "came_and_went",
    ("open", True): "ended",
    ("ended", False): "returned",
    ("returned", True): "ended",
}
_STATES: dict[Event, Literal["open", "returned", "ended"]] = {
    "opened": "open",
    "returned": "returned",
    "ended": "ended",
    "came_and_went": "ended",
}


def already_there(incidents: Sequence[Incident]) -> dict[str, Told]:
    """For a new hook. One of these is news only if it fails again."""
    return {incident.id: Told("old", incident.last_at) for incident in incidents}


def news_of(
    incidents: Sequence[Incident],
    before: Mapping[str, Told],
    now: float,
    hold: float,
    unready: Set[str] = frozenset(),
) -> News:
    """An end is news once it has settled, or has lasted for `hold` seconds.

    An opening waits no longer than that for the `unready`, whose owners or suspects are still to be read.
    """
    news = News()
    for incident in incidents:
        if (told := _updated(before.get(incident.id), incident, now)) is None:
            continue
        news.told[incident.id], is_over = told, _is_over(incident)
        if event := _EVENTS.get((told.state, is_over)):
            waits = not incident.is_settled if is_over else event == "opened" and incident.id in unready
            due = (told.at or now) + hold * (PATIENCE_AFTER_A_RETURN if told.state == "returned" else 1)
            if waits and now < due:
                news.look_again.append(due)
            else:
                news.notices.append(Notice(event, incident))
    return news


def after_merges(told: Mapping[str, Told], now_ids: Mapping[str, str]) -> dict[str, Told]:
    """An incident that took in others has been told of if any of them has."""
    order = ("old", "untold", "ended", "open", "returned")
    by_weight = sorted(told.items(), key=lambda item: order.index(item[1].state))
    return {now_ids.get(id, id): its for id, its in by_weight}


def next_digest(after: float) -> float:
    return after + WEEK - (after - _A_MONDAY_MORNING) % WEEK


def flakes_of_the_week(incidents: Sequence[Incident], now: float) -> list[Incident]:
    flakes = (one for one in incidents if one.kind is IncidentKind.FLAKE and one.is_live)
    return sorted((one for one in flakes if one.last_at >= now - WEEK), key=lambda one: -one.minutes)


def _is_over(incident: Incident) -> bool:
    return incident.ended is not None or incident.kind is IncidentKind.FLAKE


def _updated(told: Told | None, incident: Incident, now: float) -> Told | None:
    if told and told.state in ("open", "returned"):
        return told._replace(at=(told.at or now) if _is_over(incident) else None)
    if incident.kind is IncidentKind.FLAKE:
        return None if told and told.state == "untold" else told
    is_unheard = told is None or told.state == "old"
    return Told("untold", now) if is_unheard and _is_new(incident, told, now) else told


def _is_new(incident: Incident, old: Told | None, now: float) -> bool:
    if not incident.is_live or incident.last_at < now - WEEK:
        return False
    if old:
        return incident.is_open and incident.last_at > (old.at or 0)
    return incident.is_open or incident.began >= now - WEEK
