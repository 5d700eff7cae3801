"""The queue on PostgreSQL: Procrastinate runs the work, in any number of processes."""

import asyncio
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import procrastinate
import structlog
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from bot.queue.work import CROWDED, EXTRA_WORKERS, SHUTDOWN_GRACE_SECONDS, Backlog, Handler, Work, after_crash
from bot.store.database import POSTGRES_OPTIONS, Database

TASK = "whyred"

log = structlog.get_logger()

# Procrastinate has no call that brings a waiting job forward.
_MERGE = text("""
    UPDATE procrastinate_jobs
    SET scheduled_at = LEAST(scheduled_at, :at), priority = GREATEST(priority, :priority),
        args = CASE WHEN :crashed THEN jsonb_build_object('payload', CAST(:payload AS text)) ELSE args END
    WHERE queueing_lock = :key AND status = 'todo'
""")
_WAITING = text(f"SELECT 1 FROM procrastinate_jobs WHERE queue_name = :queue LIMIT {CROWDED}")
_DROP = text("DELETE FROM procrastinate_jobs WHERE queue_name = :queue AND status = 'todo'")
_BACKLOG = text("""
    SELECT count(*), extract(epoch FROM now() - min(scheduled_at) FILTER (WHERE status = 'todo'))
    FROM procrastinate_jobs
""")
_UNSERVED = text("""
    SELECT queue_name FROM procrastinate_jobs GROUP BY queue_name
    HAVING bool_or(status = 'todo' AND scheduled_at <= now()) AND NOT bool_or(status = 'doing')
    ORDER BY max(priority) DESC, min(id)
""")
# Deleted and put again, because retrying a job fails when its successor is already waiting.
_TAKE_BACK = text("""
    DELETE FROM procrastinate_jobs
    WHERE status IN ('failed', 'aborted') OR status = 'doing' AND id = ANY(CAST(:ids AS bigint[]))
    RETURNING id, args ->> 'payload'
""")


class PostgresQueue:
    """Each installation has a queue of its own, named by its id."""

    def __init__(self, database: Database, takeover_seconds: float, poll_seconds: float) -> None:
        self._database = database
        self._takeover_seconds = takeover_seconds
        self._poll_seconds = poll_seconds
        self._deferring = procrastinate.App(connector=procrastinate.SyncPsycopgConnector())
        self._ended: list[int] = []
        self._running = Counter[str | None]()  # by worker name
        self.is_serving = asyncio.Event()

    def put(self, connection: Connection, work: Work, delay: float = 0) -> None:
        queue, at = str(work.installation), datetime.now(UTC) + timedelta(seconds=delay)
        priority = int(work.priority.given(len(connection.execute(_WAITING, {"queue": queue}).all())))
        merged = {"key": work.key, "at": at, "priority": priority, "crashed": work.crashes > 0}
        job = self._deferring.configure_task(
            TASK,
            queue=queue,
            priority=priority,
            lock=work.lock or work.key,
            queueing_lock=work.key,
            schedule_at=at,
            connection=connection.connection.driver_connection,
        )
        while not connection.execute(_MERGE, merged | {"payload": work.dumps()}).rowcount:
            try:
                with suppress(AlreadyEnqueued), connection.begin_nested():  # another process may be first
                    job.defer(payload=work.dumps())
                    return
            except ConnectorException as error:  # callers know trouble with the database by one type
                raise DBAPIError(None, None, error.__cause__ or error) from error

    def drop(self, connection: Connection, installation: int) -> None:
        connection.execute(_DROP, {"queue": str(installation)})

    def backlog(self, connection: Connection) -> Backlog:
        depth, overdue = connection.execute(_BACKLOG).one()
        return Backlog(depth, max(float(overdue or 0), 0))

    async def serve(self, handle: Handler, concurrency: int) -> None:
        """Procrastinate's worker stops when the database goes away, so start it again."""
        this_task = asyncio.current_task()
        while this_task and not this_task.cancelling():
            try:
                await self._serve(self._app(handle), concurrency)
            except Exception as error:
                cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                log.error("queue_unavailable", error=type(cause).__name__)
            self.is_serving.clear()
            if not this_task.cancelling():
                await asyncio.sleep(1)

    def _app(self, handle: Handler) -> procrastinate.App:
        engine = self._database.engine
        _, address = engine.dialect.create_connect_args(engine.url)
        address = {name: value for name, value in address.items() if name != "context"} | POSTGRES_OPTIONS
        connector = procrastinate.PsycopgConnector(kwargs=address, min_size=1, max_size=2, timeout=5)
        app = procrastinate.App(connector=connector)

        @app.task(name=TASK, pass_context=True)
        async def run(context: procrastinate.JobContext, payload: str) -> None:
            self._running[context.worker_name] += 1
            try:
                if later := await handle(Work.loads(payload)):
                    await self._database.run(self.put, later.work, later.delay)
            finally:
                self._running[context.worker_name] -= 1
                self._ended.append(context.job.id or 0)

        return app

    async def _serve(self, app: procrastinate.App, concurrency: int) -> None:
        async with app.open_async(), asyncio.TaskGroup() as group:
            chores = group.create_task(self._keep_recovering(app))
            sharing = group.create_task(self._keep_sharing(app, concurrency, group))
            await self._work(app, name="main", concurrency=concurrency)
            chores.cancel()
            sharing.cancel()

    async def _work(self, app: procrastinate.App, **options: Any) -> None:
        await app.run_worker_async(
            delete_jobs="successful",
            install_signal_handlers=False,
            listen_notify=False,  # PgBouncer's transaction mode cannot carry LISTEN
            fetch_job_polling_interval=self._poll_seconds,
            shutdown_graceful_timeout=SHUTDOWN_GRACE_SECONDS,
            update_heartbeat_interval=self._takeover_seconds / 6,
            stalled_worker_timeout=self._takeover_seconds,
            **options,
        )

    async def _keep_sharing(self, app: procrastinate.App, concurrency: int, group: asyncio.TaskGroup) -> None:
        """An extra worker ends when its installation has no work due."""
        extra: dict[str, asyncio.Task[None]] = {}
        while True:
            await asyncio.sleep(self._poll_seconds)
            if self._running["main"] >= concurrency:
                extra = {queue: task for queue, task in extra.items() if not task.done()}
                for queue in await self._database.run(lambda connection: connection.scalars(_UNSERVED).all()):
                    if queue not in extra and len(extra) < EXTRA_WORKERS:
                        extra[queue] = group.create_task(
                            self._work(app, name="extra", queues=[queue], wait=False)
                        )

    async def _keep_recovering(self, app: procrastinate.App) -> None:
        """Requeues the work of dead workers, and work whose end the database never heard of."""
        ended: list[int] = []
        while True:
            stalled = await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=self._takeover_seconds)
            await self._database.run(self._take_back, ended, [job.id or 0 for job in stalled])
            self.is_serving.set()
            del self._ended[: len(ended)]
            ended = list(self._ended)
            await asyncio.sleep(self._takeover_seconds / 6)

    def _take_back(self, connection: Connection, ended: list[int], stalled: list[int]) -> None:
        taken = {
            row[0]: Work.loads(row[1]) for row in connection.execute(_TAKE_BACK, {"ids": ended + stalled})
        }
        for later in after_crash([taken.pop(job) for job in stalled if job in taken]):
            self.put(connection, later.work, later.delay)
        for work in taken.values():
            self.put(connection, work.again())
