"""An incident: one cause, across an owner's repositories. Each repository keeps its own part of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, NamedTuple

DAY = 86400


class IncidentKind(StrEnum):
    OUTAGE = auto()
    BROKEN_BRANCH = auto()
    DEPENDENCY = auto()
    FLAKE = auto()
    BAD_RUNNER = auto()


class Culprit(NamedTuple):
    """One of an incident's suspects. `Suspect` is a place in a pull request's change."""

    kind: Literal["pull", "commit", "package", "service", "runner"]
    name: str  # such as "acme/app#12", "acme/app@1a2b3c4" or "numpy 1.26.4 → 2.0.0"
    url: str | None = None


class DayCost(NamedTuple):
    day: int  # since the epoch, in UTC
    jobs: int
    seconds: float
    pulls: Sequence[int]


class Trend(NamedTuple):
    """The cause's failed jobs in the seven days up to its end or to today, and in the seven before."""

    jobs: int
    jobs_before: int


@dataclass(frozen=True, slots=True)
class Part:
    """An incident in one repository. Its texts and sums come from that repository's jobs alone."""

    repository_id: int
    id: str
    kind: IncidentKind
    cause: str  # the same when it returns as a new incident
    title: str
    began: float
    last_at: float
    days: Sequence[tuple[int, int, float, Sequence[int]]]  # each `DayCost`, as it is stored
    job_key: str  # of the newest failure, like the next three
    url: str
    text: str
    test: str | None = None
    ended: float | None = None
    passed_at: float | None = None  # the first pass here after the last failure anywhere
    is_settled: bool = False
    is_live: bool = False
    suspects: Sequence[Culprit] = ()
    paths: Sequence[str] = ()  # whose owners own it
    owners: Sequence[str] | None = None  # None until CODEOWNERS has been read, like `merged`
    merged: Sequence[Culprit] | None = None  # between a broken branch's last good and first bad commits


@dataclass(frozen=True, slots=True)
class Incident:
    """As one reader sees it. Its texts come from logs: they are redacted, but not escaped."""

    id: str
    kind: IncidentKind
    title: str  # with code in backticks
    repositories: tuple[str, ...]  # the first to be hit comes first
    began: float
    ended: float | None  # the pass that showed it. It is None again if it comes back before it has settled
    last_at: float  # its newest failure
    jobs: int
    pulls: int
    minutes: float
    trend: Trend
    suspects: tuple[Culprit, ...]  # the likeliest first
    owners: tuple[str, ...]
    jobs_by_day: dict[int, int]  # by days since the epoch, in UTC
    latest: tuple[int, str]  # the repository's id and the job's key, for its newest failure
    url: str  # of that job on GitHub
    text: str  # that failure's line
    test: str | None
    is_settled: bool  # it has been over for so long that a return would be a new incident
    is_live: bool  # one of its failures was news, and not read from the past or kept by an earlier release

    @property
    def is_open(self) -> bool:
        return self.ended is None

    @property
    def is_urgent(self) -> bool:
        """A flake stays open for weeks."""
        return self.is_open and self.kind is not IncidentKind.FLAKE


def incidents_of(parts: Iterable[Part], names: dict[int, str], now: float, start: float) -> list[Incident]:
    """Those that lasted past `start`, with their cost since that day. The urgent, then the costliest."""
    by_id, by_cause = defaultdict[str, list[Part]](list), defaultdict[str, Counter[int]](Counter)
    for part in sorted(parts, key=lambda part: (part.began, part.repository_id)):
        by_id[part.id].append(part)
        for day, jobs, _, _ in part.days:
            by_cause[part.cause][day] += jobs
    lasting = (its for its in by_id.values() if max(end_of(its) or start, *(p.last_at for p in its)) >= start)
    return sorted(
        (_joined(its, names, by_cause[its[0].cause], now, start) for its in lasting),
        key=lambda one: (not one.is_urgent, -one.minutes, -one.jobs, one.began, one.id),
    )


def end_of(parts: Sequence[Part]) -> float | None:
    """A service is back once it works anywhere. Anything else must pass wherever it failed."""
    if parts[0].kind in (IncidentKind.OUTAGE, IncidentKind.BAD_RUNNER):
        last = max(part.last_at for part in parts)
        passes = (at for part in parts for at in (part.ended, part.passed_at) if at and at > last)
        return min(passes, default=None)
    ends = [part.ended for part in parts if part.ended is not None]
    return max(ends) if len(ends) == len(parts) else None


def _joined(
    parts: Sequence[Part], names: dict[int, str], cause_by_day: Counter[int], now: float, start: float
) -> Incident:
    by_day, pulls, seconds = Counter[int](), 0, 0.0
    for part in parts:
        its_pulls = set[int]()
        for day, jobs, its_seconds, numbers in part.days:
            if day >= start // DAY:
                by_day[day] += jobs
                seconds += its_seconds
                its_pulls.update(numbers)
        pulls += len(its_pulls)
    newest, ended = max(parts, key=lambda part: part.last_at), end_of(parts)
    today = int(max(ended or now, newest.last_at) // DAY)
    return Incident(
        id=newest.id,
        kind=newest.kind,
        title=next((part for part in parts if part.suspects), parts[0]).title,
        repositories=tuple(names[part.repository_id] for part in parts),
        began=parts[0].began,
        ended=ended,
        last_at=newest.last_at,
        jobs=by_day.total(),
        pulls=pulls,
        minutes=round(seconds / 60, 1),
        trend=Trend(
            *(sum(n for day, n in cause_by_day.items() if (today - day) // 7 == ago) for ago in (0, 1))
        ),
        suspects=tuple(
            dict.fromkeys(one for part in parts for one in (*(part.merged or ()), *part.suspects))
        ),
        owners=tuple(dict.fromkeys(owner for part in parts for owner in part.owners or ())),
        jobs_by_day=dict(by_day),
        latest=(newest.repository_id, newest.job_key),
        url=newest.url,
        text=newest.text,
        test=newest.test,
        is_settled=ended is not None and any(part.is_settled for part in parts),
        is_live=any(part.is_live for part in parts),
    )
