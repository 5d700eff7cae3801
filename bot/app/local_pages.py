"""The pages with no sign-in, for the user of this machine: `whyred web` and the demo."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.app.server import listen
from bot.store.database import Database
from bot.web.app import HEADERS, add_pages
from bot.web.site import Site

LOOPBACK = "127.0.0.1"
_OUR_NAMES = (LOOPBACK, "localhost", "[::1]")


@asynccontextmanager
async def serve_locally(
    database: Database, port: int = 0, clock: Callable[[], float] = time.time
) -> AsyncIterator[str]:
    """Yields the origin, such as `http://127.0.0.1:8081`. Port 0 is any free one."""
    application = web.Application(middlewares=[_check_host])
    add_pages(application, Site(database, settings=None, clock=clock))
    async with listen(application, LOOPBACK, port, set_by="--port") as port:
        yield f"http://{LOOPBACK}:{port}"


@web.middleware
async def _check_host(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any site can point its own name at 127.0.0.1, and its scripts could then read the pages."""
    host = request.headers.get("Host", "").lower()
    name, _, port = host.rpartition(":")
    if (name if port.isdecimal() else host) not in _OUR_NAMES:  # any port, since a tunnel may change it
        return web.Response(status=403, text=f"Open this page at {LOOPBACK} or localhost.\n", headers=HEADERS)
    return await handler(request)
