"""Ways to make requests go wrong.

A fault takes a method (or "*") and a regular expression that is searched for in the path. It
strikes `times` requests, or with None all of them until `clear`. The oldest fault that fits strikes.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil

from aiohttp import web

from bot.sandbox import blobs
from bot.sandbox.auth import Quota
from bot.sandbox.errors import ApiError, invalid

Proceed = Callable[[], Awaitable[web.StreamResponse]]
Effect = Callable[["Fault", web.Request, Proceed], Awaitable[web.StreamResponse]]


@dataclass
class Fault:
    method: str
    pattern: str
    times: int | None
    effect: Effect
    hits: int = 0
    struck: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    async def reached(self, timeout: float = 30) -> None:
        """Wait until a request has run into it."""
        await asyncio.wait_for(self.struck.wait(), timeout)

    def release(self) -> None:
        """Let hung and stalled requests go on, and strike no more."""
        self.released.set()

    def fits(self, method: str, path: str) -> bool:
        spent = self.released.is_set() or self.hits == self.times
        return not spent and self.method in ("*", method) and re.search(self.pattern, path) is not None

    async def pause(self, seconds: float | None = None) -> None:
        self.struck.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.released.wait(), seconds)


class Faults:
    def __init__(self) -> None:
        self._api: list[Fault] = []
        self._downloads: list[Fault] = []

    def fail(
        self,
        method: str,
        pattern: str,
        status: int = 502,
        *,
        message: str = "Server Error",
        headers: Mapping[str, str] | None = None,
        apply: bool = False,
        times: int | None = 1,
    ) -> Fault:
        """Answer with an error; with `apply`, after doing what was asked."""
        error = ApiError(status, message, headers=headers)
        return _add(self._api, method, pattern, times, _answer(error.response, apply=apply))

    def primary_limit(
        self, method: str, pattern: str, *, reset_in: float = 1, status: int = 403, times: int | None = 1
    ) -> Fault:
        def respond() -> web.Response:
            headers = Quota(used=5000, reset=ceil(time.time() + reset_in)).headers(5000)
            return ApiError(status, "API rate limit exceeded", headers=headers).response()

        return _add(self._api, method, pattern, times, _answer(respond))

    def secondary_limit(
        self,
        method: str,
        pattern: str,
        *,
        retry_after: int | None = None,
        status: int = 403,
        times: int | None = 1,
    ) -> Fault:
        headers = Quota(used=1).headers(5000)
        if retry_after is not None:
            headers["retry-after"] = str(retry_after)
        message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
        return self.fail(method, pattern, status, message=message, headers=headers, times=times)

    def too_quickly(self, method: str, pattern: str, *, times: int | None = 1) -> Fault:
        """The throttle on creating content, which looks like a refusal."""
        error = invalid("IssueComment", "base", "was submitted too quickly")
        return _add(self._api, method, pattern, times, _answer(error.response))

    def delay(self, method: str, pattern: str, seconds: float, *, times: int | None = 1) -> Fault:
        return _add(self._api, method, pattern, times, _after(seconds))

    def slow_log(self, seconds: float) -> Fault:
        return _add(self._downloads, "GET", "", None, _after(seconds))

    def hang(self, method: str, pattern: str, *, apply: bool = True, times: int | None = 1) -> Fault:
        """Do what was asked (unless `apply` is false), then give no answer until released."""

        async def effect(fault: Fault, request: web.Request, proceed: Proceed) -> web.StreamResponse:
            response = await proceed() if apply else ApiError(504, "Gateway Timeout").response()
            await fault.pause()
            return response

        return _add(self._api, method, pattern, times, effect)

    def disconnect(self, method: str, pattern: str, *, apply: bool = True, times: int | None = 1) -> Fault:
        """Do what was asked (unless `apply` is false), then drop the connection."""

        async def effect(fault: Fault, request: web.Request, proceed: Proceed) -> web.StreamResponse:
            if apply:
                await proceed()
            fault.struck.set()
            raise ConnectionResetError

        return _add(self._api, method, pattern, times, effect)

    def missing_log(self, *, times: int | None = 1) -> Fault:
        """The redirect leads to a 404, as it can for a while after a job ends."""
        return _add(self._downloads, "GET", "", times, _answer(blobs.not_found))

    def expired_log(self, *, times: int | None = None) -> Fault:
        return self.fail("GET", r"/logs$", 410, message="Gone", times=times)

    def cut_log(self, *, after: int = 100, times: int | None = 1) -> Fault:
        """Drop the connection after so many bytes."""
        return self._interrupt_log(after, times, stall=False)

    def stall_log(self, *, after: int = 100, times: int | None = 1) -> Fault:
        """Send nothing more after so many bytes, until released."""
        return self._interrupt_log(after, times, stall=True)

    def clear(self) -> None:
        for fault in self._api + self._downloads:
            fault.release()
        self._api, self._downloads = [], []

    async def apply(self, request: web.Request, proceed: Proceed, *, download: bool) -> web.StreamResponse:
        for fault in self._downloads if download else self._api:
            if fault.fits(request.method, request.path):
                fault.hits += 1
                return await fault.effect(fault, request, proceed)
        return await proceed()

    def _interrupt_log(self, after: int, times: int | None, *, stall: bool) -> Fault:
        async def effect(fault: Fault, request: web.Request, proceed: Proceed) -> web.StreamResponse:
            async def interrupt() -> None:
                fault.struck.set()
                if not stall:
                    raise ConnectionResetError
                await fault.pause()

            response = await proceed()
            if isinstance(response, blobs.Download):
                await response.stream(request, interruption=(after, interrupt))
            return response

        return _add(self._downloads, "GET", "", times, effect)


def _add(faults: list[Fault], method: str, pattern: str, times: int | None, effect: Effect) -> Fault:
    faults.append(Fault(method, pattern, times, effect))
    return faults[-1]


def _answer(respond: Callable[[], web.Response], *, apply: bool = False) -> Effect:
    async def effect(fault: Fault, request: web.Request, proceed: Proceed) -> web.StreamResponse:
        if apply:
            await proceed()
        fault.struck.set()
        return respond()

    return effect


def _after(seconds: float) -> Effect:
    async def effect(fault: Fault, request: web.Request, proceed: Proceed) -> web.StreamResponse:
        await fault.pause(seconds)
        return await proceed()

    return effect
