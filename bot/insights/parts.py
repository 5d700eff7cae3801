"""Sums up an incident's failures in one repository. It is given no other repository's."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bot.insights.causes import Occurrence, grouped
from bot.insights.incidents import DAY, Culprit, DayCost, IncidentKind

MOST_PATHS = 10
MOST_SUSPECTS = 3
ANY_WORKFLOW = ".github/workflows/*"  # where an earlier release did not record which


def most_telling(rows: Sequence[Occurrence]) -> Occurrence:
    """The failure that names the incident. A fork's words are the last resort."""
    return min(rows, key=lambda row: (row.from_fork, not row.clues.release, not row.branch_run, not row.text))


def cost_by_day(rows: Sequence[Occurrence]) -> list[DayCost]:
    """A job counts once, however many of its failures these are. One that passed lost no time."""
    jobs = {row.job_key: row for row in sorted(rows, key=lambda row: row.failed_job)}.values()
    return [
        DayCost(
            day,
            len(its),
            sum(row.seconds for row in its if row.failed_job),
            sorted({row.pull for row in its if row.pull}),
        )
        for day, its in sorted(grouped(jobs, lambda row: int(row.at // DAY)).items())
    ]


def paths_of(kind: IncidentKind, rows: Sequence[Occurrence]) -> list[str]:
    """The files that fail, or else the workflows that do. No file of the project causes an outage."""
    is_in_code = kind not in (IncidentKind.OUTAGE, IncidentKind.BAD_RUNNER)
    paths = Counter(
        (row.clues.path if is_in_code else None) or row.clues.workflow_path or ANY_WORKFLOW
        for row in [row for row in rows if not row.from_fork] or rows
    )
    return sorted(path for path, _ in paths.most_common(MOST_PATHS))


def suspects_of(kind: IncidentKind, rows: Sequence[Occurrence]) -> list[Culprit]:
    """All but a broken branch's commits, which its failures alone do not show."""
    trusted = [row for row in rows if not row.from_fork] or rows
    return [one for one, _ in Counter(_suspects(kind, trusted)).most_common(MOST_SUSPECTS)]


def _suspects(kind: IncidentKind, rows: Sequence[Occurrence]) -> Iterator[Culprit]:
    if kind is IncidentKind.OUTAGE:
        yield from (Culprit("service", row.clues.service) for row in rows if row.clues.service)
    elif kind is IncidentKind.BAD_RUNNER:
        yield from (Culprit("runner", row.runner) for row in rows if row.runner)
    elif kind is IncidentKind.DEPENDENCY:
        named = [row.clues.package for row in rows if row.clues.package]
        moved = [row.clues.release for row in rows if row.clues.release]
        moved = moved or ([] if named else [one for row in rows for one in row.clues.moved])
        names = [f"{name} {before} → {after}" for name, before, after in moved] or named
        yield from (Culprit("package", name) for name in names)
