"""The queue on SQLite. One process owns the file, so work marked as running at start was cut short."""

import asyncio
import time
from contextlib import suppress
from typing import Any

import structlog
from sqlalchemy import Connection, Row, bindparam, delete, func, select, text, update
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError

from bot.queue.work import (
    CROWDED,
    EXTRA_WORKERS,
    SHUTDOWN_GRACE_SECONDS,
    Backlog,
    Handler,
    Later,
    Work,
    after_crash,
)
from bot.store.database import Database
from bot.store.tables import work as rows

log = structlog.get_logger()

_NEW = insert(rows)
_PUT = _NEW.on_conflict_do_update(
    index_elements=["key"],
    index_where=text("running = 0"),
    set_={
        "run_at": func.min(rows.c.run_at, _NEW.excluded.run_at),
        "priority": func.max(rows.c.priority, _NEW.excluded.priority),
    },
)
# Each piece of work runs these, and to build a statement takes longer than to run it.
_CROWD = select(rows.c.id).filter_by(installation=bindparam("installation")).limit(CROWDED)
_MARKED = select(rows).filter_by(running=True)
_NEXT_UP = (
    select(rows)
    .filter_by(running=False)
    .where(
        rows.c.run_at <= bindparam("now"),
        rows.c.lock.not_in(bindparam("locks")),
        rows.c.installation.not_in(bindparam("served")),
    )
    .order_by(rows.c.priority.desc(), rows.c.id)
    .limit(1)
)
_NEXT_DUE = select(func.min(rows.c.run_at)).where(rows.c.run_at > bindparam("now"))
_CLAIM = update(rows).filter_by(id=bindparam("row")).values(running=True)
_DELETE = delete(rows).filter_by(id=bindparam("row"))
_DEPTH = select(func.count()).select_from(rows)
_OLDEST = select(func.min(rows.c.run_at)).where(~rows.c.running)


class EmbeddedQueue:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loop = asyncio.get_running_loop()
        self._wake = asyncio.Event()
        self.is_serving = asyncio.Event()

    def put(self, connection: Connection, work: Work, delay: float = 0) -> None:
        waiting = connection.execute(_CROWD, {"installation": work.installation})
        values = {
            "key": work.key,
            "lock": work.lock or work.key,
            "installation": work.installation,
            "priority": work.priority.given(len(waiting.all())),
            "run_at": time.time() + delay,
            "running": False,
            "payload": work.dumps(),
        }
        connection.execute(_PUT, values)
        if work.crashes:
            connection.execute(
                update(rows).filter_by(key=work.key, running=False).values(payload=work.dumps())
            )
        # The database has one thread, so the turn that this wakes comes after the commit.
        self._loop.call_soon_threadsafe(self._wake.set)

    def drop(self, connection: Connection, installation: int) -> None:
        connection.execute(delete(rows).filter_by(installation=installation, running=False))

    def backlog(self, connection: Connection) -> Backlog:
        depth = connection.execute(_DEPTH).scalar_one()
        due = connection.scalar(_OLDEST)
        return Backlog(depth, max(time.time() - due, 0) if due else 0)

    async def serve(self, handle: Handler, concurrency: int) -> None:
        running: dict[int, asyncio.Task[Later | None]] = {}
        try:
            while True:
                self._wake.clear()
                ended = {row: task.result() for row, task in running.items() if task.done()}
                busy = [row for row in running if row not in ended]
                try:
                    claimed, rest = await self._database.run(self._turn, ended, busy, concurrency)
                except DBAPIError as error:
                    log.error("queue_unavailable", error=str(error.orig))
                    self.is_serving.clear()
                    await asyncio.sleep(1)
                    continue
                self.is_serving.set()
                running = {row: running[row] for row in busy}
                for row, work in claimed.items():
                    running[row] = asyncio.ensure_future(handle(work))
                    running[row].add_done_callback(lambda _: self._wake.set())
                with suppress(TimeoutError):
                    async with asyncio.timeout(rest):
                        await self._wake.wait()
        finally:
            await self._wind_down(running)

    def _turn(
        self, connection: Connection, ended: dict[int, Later | None], busy: list[int], concurrency: int
    ) -> tuple[dict[int, Work], float | None]:
        """Clears away what has ended, claims work for the free workers, and says when more falls due."""
        under_way = self._clear(connection, ended, busy)
        claimed: dict[int, Work] = {}
        now = time.time()
        while len(under_way) < concurrency + EXTRA_WORKERS:
            locks = [row.lock for row in under_way]
            served = [row.installation for row in under_way] if len(under_way) >= concurrency else []
            next_up = connection.execute(_NEXT_UP, {"now": now, "locks": locks, "served": served}).first()
            if next_up is None:
                break
            connection.execute(_CLAIM, {"row": next_up.id})
            under_way.append(next_up)
            claimed[next_up.id] = Work.loads(next_up.payload)
        next_due = connection.scalar(_NEXT_DUE, {"now": now})
        return claimed, next_due and next_due - now

    def _clear(
        self, connection: Connection, ended: dict[int, Later | None], busy: list[int]
    ) -> list[Row[Any]]:
        """Returns the rows that are still under way."""
        marked = connection.execute(_MARKED).all()
        if gone := [row for row in marked if row.id not in busy]:
            connection.execute(_DELETE, [{"row": row.id} for row in gone])
        crashed = after_crash(Work.loads(row.payload) for row in gone if row.id not in ended)
        for later in (*filter(None, ended.values()), *crashed):
            self.put(connection, later.work, later.delay)
        return [row for row in marked if row.id in busy]

    async def _wind_down(self, running: dict[int, asyncio.Task[Later | None]]) -> None:
        if not running:
            return
        done, unfinished = await asyncio.wait(running.values(), timeout=SHUTDOWN_GRACE_SECONDS)
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        with suppress(DBAPIError):  # then the next start repeats the work
            ended = {row: task.result() for row, task in running.items() if task in done}
            await self._database.run(self._clear, ended, [])
