"""Keeps one task from asking GitHub the same thing twice."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar, cast

from bot.github.errors import Refused, Unavailable

P = ParamSpec("P")
T = TypeVar("T")


class Memo:
    """Remembers refusals and outages as well as answers."""

    def __init__(self) -> None:
        self._answers: dict[object, object] = {}
        self._locks = defaultdict[object, asyncio.Lock](asyncio.Lock)

    async def __call__(self, ask: Callable[P, Awaitable[T]], /, *args: P.args, **kwargs: P.kwargs) -> T:
        question = (ask.__name__, repr(args), repr(kwargs))
        async with self._locks[question]:
            if question not in self._answers:
                try:
                    self._answers[question] = await ask(*args, **kwargs)
                except (Refused, Unavailable) as error:
                    self._answers[question] = error
        if isinstance(answer := self._answers[question], Exception):
            raise answer
        return cast(T, answer)
