"""Shares the few logs that a process reads at once among its installations."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class FairSlots:
    """A semaphore that gives a free slot to the waiting installation that holds the fewest."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._held = Counter[int]()
        self.waiting: dict[asyncio.Event, int] = {}  # in order of arrival

    @asynccontextmanager
    async def take(self, installation: int) -> AsyncIterator[None]:
        turn = asyncio.Event()
        self.waiting[turn] = installation
        self._hand_out()
        try:
            await turn.wait()
            yield
        finally:
            self.waiting.pop(turn, None)
            self._held[installation] -= turn.is_set()
            self._hand_out()

    def _hand_out(self) -> None:
        while self.waiting and self._held.total() < self._size:
            turn = min(self.waiting, key=lambda turn: self._held[self.waiting[turn]])
            self._held[self.waiting.pop(turn)] += 1
            turn.set()
