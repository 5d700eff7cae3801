"""The yardstick for the webhook rate: aiohttp and gidgethub verify and decode an event, and do no more."""

import asyncio
import json
import os
import sys

from aiohttp import web
from gidgethub import sansio


async def receive(request):
    sansio.Event.from_http(request.headers, await request.read(), secret=os.environ["GH_SECRET"])
    return web.Response(status=202)


async def main():
    application = web.Application()
    application.router.add_post("/webhook", receive)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(json.dumps({"event": "started", "port": runner.addresses[0][1]}), file=sys.stderr, flush=True)
    await asyncio.sleep(3600)


if __name__ == "__main__":
    asyncio.run(main())
