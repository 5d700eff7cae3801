"""The queue's interface. Work runs at least once, so every task must be safe to repeat."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from enum import IntEnum
from typing import Any, Protocol

from sqlalchemy import Connection

# An installation with this much work waiting goes behind the others.
CROWDED = 10
# When every worker is busy, an installation that has none gets an extra one, up to this many.
EXTRA_WORKERS = 32
SHUTDOWN_GRACE_SECONDS = 5
SECONDS_BETWEEN_SUSPECTS = 3


class Priority(IntEnum):
    COMMAND = 40
    NORMAL = 20
    BACKGROUND = 10

    def given(self, waiting: int) -> int:
        return self - 15 if waiting >= CROWDED else self


@dataclass(frozen=True, slots=True)
class Work:
    task: str
    key: str  # waiting work with one key is merged, at the earlier time and the higher priority
    args: dict[str, Any] = field(default_factory=dict)
    lock: str | None = None  # work with one lock never runs side by side; by default, the key
    installation: int = 0
    priority: Priority = Priority.NORMAL
    attempt: int = 0
    delivery: str | None = None  # the webhook that caused it
    asked_at: float | None = None  # when that webhook came
    crashes: int = 0  # how often its process has died under it

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, payload: str) -> "Work":
        values = json.loads(payload)
        return cls(**values | {"priority": Priority(values["priority"])})

    def again(self) -> "Work":
        return replace(self, attempt=self.attempt + 1)


@dataclass(frozen=True, slots=True)
class Later:
    work: Work
    delay: float


@dataclass(frozen=True, slots=True)
class Backlog:
    depth: int
    oldest_seconds: float  # how long the longest-overdue work has waited


def after_crash(cut_short: Iterable[Work]) -> Iterator[Later]:
    """Work that was under way in a second crash runs apart, so that only the culprit meets a third."""
    for place, work in enumerate(cut_short):
        delay = place * SECONDS_BETWEEN_SUSPECTS if work.crashes else 0
        yield Later(replace(work, crashes=work.crashes + 1), delay)


Handler = Callable[[Work], Awaitable[Later | None]]


class Queue(Protocol):
    is_serving: asyncio.Event  # set while `serve` can take work

    def put(self, connection: Connection, work: Work, delay: float = 0) -> None:
        """Adds work in the caller's transaction. Merged work keeps its count of crashes."""

    def drop(self, connection: Connection, installation: int) -> None:
        """Removes an installation's waiting work."""

    def backlog(self, connection: Connection) -> Backlog: ...

    async def serve(self, handle: Handler, concurrency: int) -> None:
        """Runs work until cancelled. Work that was under way then is run again later."""
