"""An incident's title, and the table and the JSON that list incidents."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from bot.diagnosis.model import Failure
from bot.insights.causes import Occurrence
from bot.insights.incidents import Incident, IncidentKind
from bot.render.markup import clean
from bot.render.phrases import some_of
from bot.render.tables import Section, row
from bot.render.titles import all_shards, short_test, title_of

NAMES_LISTED = 4

KIND_NAMES = {
    IncidentKind.OUTAGE: "Outage",
    IncidentKind.BROKEN_BRANCH: "Broken branch",
    IncidentKind.DEPENDENCY: "Dependency",
    IncidentKind.FLAKE: "Flake",
    IncidentKind.BAD_RUNNER: "Bad runner",
}


def incident_title(kind: IncidentKind, failure: Occurrence, branch: str) -> str:
    clues = failure.clues
    if kind is IncidentKind.OUTAGE and clues.service:
        return f"Outage of {_code(clues.service)}"
    if kind is IncidentKind.BAD_RUNNER:
        return f"Runner {_code(failure.runner or '')} fails jobs"
    if kind is IncidentKind.DEPENDENCY and clues.release:
        return f"{_code(clues.release[0])} {clean(clues.release[2], 40)} breaks jobs"
    if kind is IncidentKind.DEPENDENCY and clues.package:
        return f"{_code(clues.package)} breaks jobs: {_line(failure)}"
    if kind is IncidentKind.BROKEN_BRANCH:
        what = f"{_code(short_test(failure.test))} fails" if failure.test else _line(failure)
        return f"{_code(branch)} is broken: {what}"
    if kind is IncidentKind.FLAKE:
        name = _code(short_test(failure.test) if failure.test else all_shards(failure.name))
        return f"{name} is flaky" + ("" if failure.test else f": {_line(failure)}")
    return (kind is IncidentKind.OUTAGE and failure.title) or _line(failure)


def incident_json(incident: Incident) -> dict[str, Any]:
    return {
        "id": incident.id,
        "kind": incident.kind,
        "title": incident.title.replace("`", ""),
        "repositories": sorted(incident.repositories, key=str.lower),
        "began": _moment(incident.began, "%Y-%m-%dT%H:%M:%SZ"),
        "ended": incident.ended and _moment(incident.ended, "%Y-%m-%dT%H:%M:%SZ"),
        "jobs": incident.jobs,
        "pulls": incident.pulls,
        "minutes": incident.minutes,
        "owners": incident.owners,
        "trend": {"jobs_this_week": incident.trend.jobs, "jobs_week_before": incident.trend.jobs_before},
        "suspects": [suspect._asdict() for suspect in incident.suspects],
        "test": incident.test,
        "text": incident.text,
        "url": incident.url,
    }


def incidents_section(incidents: Sequence[Incident]) -> Section:
    rows = [
        row(
            one.title.replace("`", ""),
            *("Open" if one.is_open else "Over", one.jobs, one.pulls, round(one.minutes), _trend(one)),
            detail=_details(one),
            url=one.url,
        )
        for one in incidents
    ]
    about = (
        "One for each cause: what is broken now, then flakes and the past by their cost. "
        "The trend compares the cause's failed jobs in its last week with the week before."
    )
    columns = ("Incident", "Now", "Jobs", "Pull requests", "Minutes", "Trend")
    return Section("incidents", "Incidents", about, columns, rows, "No cause hit more than one change.")


def _details(incident: Incident) -> str:
    began, ended = (at and _moment(at, "%b %d %H:%M") for at in (incident.began, incident.ended))
    when = f"from {began} to {ended}" if ended else f"since {began}"
    suspects = [suspect.name for suspect in incident.suspects]
    lists = (("Owners", incident.owners), ("Suspects", suspects))
    return " ".join(
        [
            f"{KIND_NAMES[incident.kind]} in {some_of(incident.repositories, NAMES_LISTED)}, {when}.",
            *(f"{label}: {some_of(names, NAMES_LISTED)}." for label, names in lists if names),
        ]
    )


def _trend(incident: Incident) -> str:
    jobs, before = incident.trend
    return f"{jobs - before:+,}" if before else "new" if jobs else "-"


def _line(failure: Occurrence) -> str:
    if not failure.text:
        return f"{_code(all_shards(failure.name))} fails"
    error = failure.text.partition(f"{failure.test} - ")[2] or failure.text
    return title_of(Failure(None, error, "other", "unclear"), None).text.replace("`", "'")


def _code(text: str) -> str:
    return f"`{clean(text, 100).replace('`', chr(39))}`"


def _moment(at: float, form: str) -> str:
    return datetime.fromtimestamp(at, UTC).strftime(form)
