"""The storage host that log downloads are redirected to."""

import io
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import BinaryIO

from aiohttp import web

_CHUNK_BYTES = 256 * 1024


class Blobs:
    def __init__(self) -> None:
        self.origin = ""
        self.link_seconds: float = 60
        self._links: dict[str, tuple[bytes | Path | None, float]] = {}

    def link(self, job_id: int, log: bytes | Path | None) -> str:
        signature = secrets.token_hex(16)
        self._links[signature] = (log, time.time() + self.link_seconds)
        return f"{self.origin}/logs/{job_id}.txt?sig={signature}"

    def answer(self, request: web.Request) -> web.StreamResponse:
        if "Authorization" in request.headers:
            return _error(401, "InvalidAuthenticationInfo", "Server failed to authenticate the request.")
        log, expires = self._links.get(request.query.get("sig", ""), (None, 0))
        if expires <= time.time():
            return _error(403, "AuthenticationFailed", "Server failed to authenticate the request.")
        if log is None:
            return not_found()
        size = len(log) if isinstance(log, bytes) else log.stat().st_size
        # A suffix range, `bytes=-N`, is ignored.
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
        if not wanted:
            return Download(log, range(size))
        span = range(int(wanted[1]), min(size, int(wanted[2] or size) + 1))
        if not span:
            return _error(
                416, "InvalidRange", "The range specified is invalid for the current size of the resource."
            )
        download = Download(log, span, status=206)
        download.headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
        return download


class Download(web.StreamResponse):
    def __init__(self, log: bytes | Path, span: range, status: int = 200) -> None:
        super().__init__(status=status, headers={"Content-Type": "text/plain", "Accept-Ranges": "bytes"})
        self.content_length = len(span)
        self._log, self._span = log, span

    async def stream(
        self, request: web.Request, interruption: tuple[int, Callable[[], Awaitable[None]]] | None = None
    ) -> None:
        await self.prepare(request)
        with io.BytesIO(self._log) if isinstance(self._log, bytes) else self._log.open("rb") as source:
            source.seek(self._span.start)
            sent = 0
            if interruption:
                after, interrupt = interruption
                # Even a short log must lose something.
                sent = max(0, min(after, len(self._span) - 1))
                await self._copy(source, sent)
                await interrupt()
            await self._copy(source, len(self._span) - sent)

    async def _copy(self, source: BinaryIO, size: int) -> None:
        for offset in range(0, size, _CHUNK_BYTES):
            await self.write(source.read(min(_CHUNK_BYTES, size - offset)))


def not_found() -> web.Response:
    return _error(404, "BlobNotFound", "The specified blob does not exist.")


def _error(status: int, code: str, message: str) -> web.Response:
    error = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
    text = f'<?xml version="1.0" encoding="utf-8"?>{error}'
    return web.Response(status=status, text=text, content_type="application/xml")
