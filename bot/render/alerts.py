"""The messages that hooks get, as plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.insights.alerts import Event, Notice
from bot.insights.incidents import Incident, IncidentKind
from bot.render import addresses
from bot.render.chat import address, handle, inert
from bot.render.incidents import KIND_NAMES
from bot.render.phrases import count, some_of, span

MAX_CHARS = 1600  # Discord takes 2,000, with the title
MOST_LISTED = 20

_EVENTS: dict[Event, str] = {
    "opened": "New",
    "returned": "Back again",
    "ended": "Ended",
    "came_and_went": "Came and went",
}


class Message(NamedTuple):
    title: str
    body: str
    tone: Literal["failure", "success", "info"]


@dataclass(frozen=True, slots=True)
class Audience:
    scope: str  # an owner, or a repository
    github_url: str
    pages_url: str | None = None
    names_ping: bool = True  # the service acts on a bare @name


def news_message(notices: Sequence[Notice], to: Audience) -> Message:
    opened = [notice for notice in notices if notice.event in ("opened", "returned")]
    closed = [notice for notice in notices if notice.event not in ("opened", "returned")]
    tone: Literal["failure", "success"] = "failure" if opened else "success"
    if len(notices) == 1:
        return Message(_heading(notices[0]), "\n".join(_details(notices[0], to)), tone)
    first = (opened + closed)[:MOST_LISTED]
    entries = ["\n".join([_heading(notice), *_details(notice, to)]) for notice in first]
    if len("\n\n".join(entries)) > MAX_CHARS:
        entries = [_brief(_heading(notice), notice.incident, to) for notice in first]
    groups = (opened, "opened"), (closed, "ended")
    counts = ", ".join(f"{count(len(its), 'incident')} {verb}" for its, verb in groups if its)
    return Message(f"CI of {inert(to.scope, 100)}: {counts}", _listed(entries, len(notices), to), tone)


def digest_message(flakes: Sequence[Incident], to: Audience) -> Message:
    entries = [
        _brief(f"In {_where(one)} ({_cost(one)}; {_before(one)})", one, to) for one in flakes[:MOST_LISTED]
    ]
    title = f"Weekly digest for {inert(to.scope, 100)}: {count(len(flakes), 'flake')}"
    return Message(title, _listed(entries, len(flakes), to), "info")


def _heading(notice: Notice) -> str:
    incident = notice.incident
    if incident.kind is IncidentKind.FLAKE:
        return f"Ended: the incident in {_where(incident)} turned out to be a flake"
    return f"{_EVENTS[notice.event]}: {_kind(incident)} in {_where(incident)}"


def _kind(incident: Incident) -> str:
    return KIND_NAMES[incident.kind].lower() + " break" * (incident.kind is IncidentKind.DEPENDENCY)


def _details(notice: Notice, to: Audience) -> list[str]:
    event, incident = notice
    is_first = event in ("opened", "came_and_went")
    suspects = [
        " ".join(filter(None, [inert(one.name, 80), address(one.url, to.github_url)]))
        for one in incident.suspects
    ]
    lines = [
        f"Cause: {inert(incident.title, 200)}",
        f"Error: {inert(incident.text, 200)}" if is_first and incident.text not in incident.title else None,
        f"Lasted: {span(max(incident.ended - incident.began, 0))}" if incident.ended else None,
        f"Cost{' so far' * incident.is_open}: {_cost(incident)}",
        f"Suspects: {some_of(suspects, 3)}" if is_first and suspects else None,
        _owners(incident, to),
        "Nothing more is sent until it has stayed away." if event == "returned" else None,
        _link(incident, to),
    ]
    return list(filter(None, lines))


def _brief(heading: str, incident: Incident, to: Audience) -> str:
    text = f"{heading}: {inert(incident.title, 100)}"
    return "\n".join(filter(None, [text, _owners(incident, to), _link(incident, to)]))


def _listed(entries: Sequence[str], total: int, to: Audience) -> str:
    shown = 1
    while shown < len(entries) and len("\n\n".join(entries[: shown + 1])) <= MAX_CHARS:
        shown += 1
    page = addresses.repository(to.scope) if "/" in to.scope else addresses.owner(to.scope)
    where = f"at {to.pages_url}{page}" if to.pages_url else "in the output of whyred report"
    rest = [f"And {total - shown} more, {where}"] if shown < total else []
    return "\n\n".join([*entries[:shown], *rest])


def _where(incident: Incident) -> str:
    first, *others = incident.repositories
    more = f"{len(others)} more repositories" if len(others) > 1 else "".join(others)
    return inert(f"{first} and {more}" if more else first, 150)


def _cost(incident: Incident) -> str:
    parts = (
        count(incident.jobs, "job"),
        count(incident.pulls, "pull request"),
        count(round(incident.minutes), "minute"),
    )
    return ", ".join(parts)


def _before(incident: Incident) -> str:
    return f"{count(incident.trend.jobs_before, 'job')} the week before"


def _owners(incident: Incident, to: Audience) -> str | None:
    names = [handle(name, names_ping=to.names_ping) for name in incident.owners]
    return f"Owners: {some_of(names, 4)}" if names else None


def _link(incident: Incident, to: Audience) -> str | None:
    if to.pages_url:
        return to.pages_url + addresses.incident(incident.repositories[0].partition("/")[0], incident.id)
    return address(incident.url, to.github_url)
