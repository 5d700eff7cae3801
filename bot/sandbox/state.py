"""The small records, which refer to no repository."""

from __future__ import annotations

import secrets
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

Json = dict[str, Any]
# A path's new content, or None to delete it.
FileChanges = Mapping[str, str | bytes | None]

NOW = timedelta(0)
ACTIONS_SLUG = "github-actions"


def id_of(name: str) -> int:
    """A steady id for what the sandbox knows only by name."""
    return zlib.crc32(name.encode())


class Clock:
    """The real time in whole seconds, as GitHub gives it.

    Each reading is at least `step` after the last, so a burst of actions runs ahead of the real
    time. Set `step` to zero where that matters more than their order. With `behind`, actions happen
    in the past, though never before one that has already happened.
    """

    def __init__(self) -> None:
        self.step = timedelta(seconds=1)
        self.behind = timedelta(0)
        self._last = datetime.fromtimestamp(0, UTC)

    def tick(self) -> datetime:
        self._last = max((datetime.now(UTC) - self.behind).replace(microsecond=0), self._last + self.step)
        return self._last


@dataclass
class App:
    id: int
    name: str
    slug: str
    events: list[str] = field(default_factory=list)
    permissions: dict[str, str] = field(default_factory=dict)
    callback_urls: list[str] = field(default_factory=list)
    client_secret: str = field(default_factory=lambda: secrets.token_hex(20), repr=False)

    @property
    def client_id(self) -> str:
        return f"Iv23sandbox{self.id}"

    @property
    def login(self) -> str:
        return f"{self.slug}[bot]"


@dataclass
class Installation:
    id: int
    owner: str
    permissions: dict[str, str]
    suspended: bool = False
    # Ids of the repositories that it covers.
    repositories: set[int] = field(default_factory=set)


@dataclass(eq=False)
class Commit:
    sha: str
    parent: Commit | None = field(repr=False)
    files: dict[str, bytes] = field(repr=False)
    message: str
    author: str
    date: datetime

    def history(self) -> Iterable[Commit]:
        commit: Commit | None = self
        while commit:
            yield commit
            commit = commit.parent

    def merge_base(self, other: Commit) -> Commit:
        ours = set(self.history())
        return next(commit for commit in other.history() if commit in ours)

    def changes_since(self, older: Commit | None) -> dict[str, str]:
        """Each path that differs, as "added", "modified" or "removed"."""
        before = older.files if older else {}
        return {
            path: "added" if path not in before else "modified" if path in self.files else "removed"
            for path in sorted(before.keys() | self.files.keys())
            if before.get(path) != self.files.get(path)
        }


@dataclass
class Reaction:
    id: int
    user: str
    content: str
    created_at: datetime


@dataclass(frozen=True)
class Annotation:
    message: str
    level: str = "failure"
    path: str = ".github"
    line: int = 1
    title: str = ""


def as_annotations(given: Iterable[Annotation | str]) -> list[Annotation]:
    return [Annotation(each) if isinstance(each, str) else each for each in given]


@dataclass(frozen=True)
class Step:
    """A job's step. The API shows its name and conclusion; `runner_log` uses the rest."""

    name: str
    conclusion: str = "success"
    run: str = ""
    output: str = ""
    # By default 1 if it failed. With "success", any other than 0 stands for continue-on-error.
    exit_code: int | None = None


@dataclass(eq=False, kw_only=True)
class CheckRun:
    id: int
    name: str
    head_sha: str
    app: App
    suite_id: int
    started_at: datetime
    status: str = "queued"
    conclusion: str | None = None
    completed_at: datetime | None = None
    title: str | None = None
    summary: str | None = None
    text: str | None = None
    details_url: str | None = None
    external_id: str = ""
    annotations: list[Annotation] = field(default_factory=list)


@dataclass(frozen=True)
class Status:
    id: int
    context: str
    state: str
    description: str | None
    target_url: str | None
    created_at: datetime


@dataclass
class Workflow:
    id: int
    name: str
    path: str
    # The paths of the reusable workflows that it calls.
    calls: list[str] = field(default_factory=list)


@dataclass
class RecordedRequest:
    method: str
    # Without the API prefix, and still percent-encoded.
    path: str
    query: dict[str, str]
    headers: Mapping[str, str] = field(repr=False)
    # The parsed JSON, or None.
    body: Any = field(repr=False)
    # By `time.time()`.
    time: float
    # None until it is answered.
    status: int | None = None
    # The route that it fits, such as "/pulls/{id}": a key for counting calls.
    route: str | None = None
