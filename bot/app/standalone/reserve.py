"""Leaves a part of the hour's API quota to the others who share it, such as a repository's workflows."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from bot.app.quota import QuotaShareUsed

# Shares of the quota, at which each kind of work ends. Each leaves room for the next.
FOR_LOGS = 0.30
FOR_VERDICTS = 0.25
RESERVE = 0.20


class Reserve:
    """It goes by the headers of GitHub's answers, so it sees what the others spend too."""

    def __init__(self) -> None:
        self._floor = RESERVE
        self._left = self._limit = self._renewed_at = 0

    def watch(self, headers: Mapping[str, str]) -> None:
        with suppress(KeyError, TypeError, ValueError):  # Enterprise Server may have no limit
            if headers.get("x-ratelimit-resource", "core") == "core":
                left, limit, renewed_at = (
                    int(headers[f"x-ratelimit-{name}"]) for name in ("remaining", "limit", "reset")
                )
                if (renewed_at, -left) > (self._renewed_at, -self._left):  # answers overtake each other
                    self._left, self._limit, self._renewed_at = left, limit, renewed_at

    def has_more_than(self, share: float) -> bool:
        return self._left > share * self._limit or time.time() > self._renewed_at

    def check(self) -> None:
        """Raises if the next call may not be made."""
        if not self.has_more_than(self._floor):
            raise QuotaShareUsed(self._renewed_at)

    @contextmanager
    def down_to(self, share: float) -> Iterator[None]:
        self._floor = share
        try:
            yield
        finally:
            self._floor = RESERVE

    @property
    def note(self) -> str:
        renewed = time.strftime("%H:%M UTC", time.gmtime(self._renewed_at + 59))
        return (
            f"Stopped short, to leave the repository's other workflows {int(RESERVE * self._limit):,} of the "
            f"hour's {self._limit:,} API calls. Run it again after {renewed}."
        )
