"""On SQLite, tests do not sit out the debounce. It is a day long, and ends when the server is idle.

So the webhooks of one step are merged, as they are in production, however slow the machine is.
"""

import asyncio
import sqlite3
import time
from contextlib import asynccontextmanager, closing

from sqlalchemy import select

from bot.queue.work import Work
from bot.store.tables import work

SECONDS = 86400
_UNASKED_SECONDS = 0.5  # for a test that waits for something without `settle`


class Debounce:
    def __init__(self, services, reader):
        self._services = services
        self._reader = reader  # to ask the server at each look would cost as much as its work

    async def hurry(self, *, unless_busy=True):
        """Brings the next debounced work forward. True if no work is left."""
        now = time.time()
        times = [at for (at,) in self._reader.execute("SELECT run_at FROM work ORDER BY run_at")]
        debounced = [at for at in times if at > now + SECONDS / 2]
        if debounced and not (unless_busy and times[0] <= now):
            await self._services.database.run(self._make_due, debounced[0])
        return not times

    def _make_due(self, connection, about):
        near = work.c.run_at.between(about - SECONDS / 2, about + SECONDS / 2)
        for payload in connection.scalars(select(work.c.payload).where(near)).all():
            self._services.queue.put(connection, Work.loads(payload))


@asynccontextmanager
async def hurried(services, github):
    async def keep_hurrying():
        while True:
            delivered = len(github.webhooks.deliveries)
            await asyncio.sleep(_UNASKED_SECONDS)
            if len(github.webhooks.deliveries) == delivered:
                await debounce.hurry(unless_busy=False)

    with closing(sqlite3.connect(services.database.path)) as reader:
        debounce = Debounce(services, reader)
        task = asyncio.create_task(keep_hurrying())
        try:
            yield debounce
        finally:
            task.cancel()
