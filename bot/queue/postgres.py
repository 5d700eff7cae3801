"""The queue on PostgreSQL: Procrastinate runs the work, in any number of processes."""

import asyncio

import procrastinate
import structlog
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from bot.queue.work import CROWDED, SHUTDOWN_GRACE_SECONDS, Backlog, Handler, Work
from bot.store.database import Database

TASK = "whyred"
POLL_SECONDS = 0.25

log = structlog.get_logger()

# `defer` can neither bring a waiting job forward nor meet one without aborting the transaction.
_PUT = text("""
    INSERT INTO procrastinate_jobs AS jobs
        (queue_name, task_name, priority, lock, queueing_lock, args, scheduled_at)
    VALUES (:queue, :task, :priority, :lock, :key, jsonb_build_object('payload', CAST(:payload AS text)),
            clock_timestamp() + make_interval(secs => :delay))
    ON CONFLICT (queueing_lock) WHERE status = 'todo' DO UPDATE
    SET scheduled_at = LEAST(jobs.scheduled_at, excluded.scheduled_at),
        priority = GREATEST(jobs.priority, excluded.priority)
""")
_WAITING = text(f"SELECT 1 FROM procrastinate_jobs WHERE queue_name = :queue LIMIT {CROWDED}")
_DROP = text("DELETE FROM procrastinate_jobs WHERE queue_name = :queue AND status = 'todo'")
_BACKLOG = text("""
    SELECT count(*), extract(epoch FROM now() - min(scheduled_at) FILTER (WHERE status = 'todo'))
    FROM procrastinate_jobs
""")
# Deleted and put again, because retrying a job fails when its successor is already waiting.
_TAKE_ABANDONED = text("""
    DELETE FROM procrastinate_jobs AS jobs
    WHERE status IN ('failed', 'aborted') OR status = 'doing' AND (
        id = ANY(CAST(:ended AS bigint[])) OR NOT EXISTS (
            SELECT 1 FROM procrastinate_workers AS workers
            WHERE workers.id = jobs.worker_id AND last_heartbeat > now() - make_interval(secs => :silence)))
    RETURNING args ->> 'payload'
""")


class PostgresQueue:
    def __init__(self, database: Database, takeover_seconds: float) -> None:
        self._database = database
        self._takeover_seconds = takeover_seconds
        self._ended: list[int] = []

    def put(self, connection: Connection, work: Work, delay: float = 0) -> None:
        queue = {"queue": str(work.installation)}
        values = {
            "task": TASK,
            "priority": int(work.priority.given(len(connection.execute(_WAITING, queue).all()))),
            "lock": work.lock or work.key,
            "key": work.key,
            "payload": work.dumps(),
            "delay": float(delay),
        }
        connection.execute(_PUT, queue | values)

    def drop(self, connection: Connection, installation: int) -> None:
        connection.execute(_DROP, {"queue": str(installation)})

    def backlog(self, connection: Connection) -> Backlog:
        depth, overdue = connection.execute(_BACKLOG).one()
        return Backlog(depth, max(float(overdue or 0), 0))

    async def serve(self, handle: Handler, concurrency: int) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._keep_working(handle, concurrency))
            group.create_task(self._keep_recovering())

    async def _keep_working(self, handle: Handler, concurrency: int) -> None:
        """Procrastinate's worker stops when the database goes away, so start it again."""
        this_task = asyncio.current_task()
        while this_task and not this_task.cancelling():
            try:
                await self._work(handle, concurrency)
            except Exception as error:
                log.error("queue_unavailable", error=type(error).__name__)
            if not this_task.cancelling():
                await asyncio.sleep(1)

    async def _work(self, handle: Handler, concurrency: int) -> None:
        address = self._database.url.set(drivername="postgresql").render_as_string(hide_password=False)
        connector = procrastinate.PsycopgConnector(conninfo=address, min_size=1, max_size=2, timeout=5)
        app = procrastinate.App(connector=connector)

        @app.task(name=TASK, pass_context=True)
        async def run(context: procrastinate.JobContext, payload: str) -> None:
            try:
                if later := await handle(Work.loads(payload)):
                    await self._database.run(self.put, later.work, later.delay)
            finally:
                self._ended.append(context.job.id or 0)

        async with app.open_async():
            await app.run_worker_async(
                concurrency=concurrency,
                delete_jobs="successful",
                install_signal_handlers=False,
                fetch_job_polling_interval=POLL_SECONDS,
                shutdown_graceful_timeout=SHUTDOWN_GRACE_SECONDS,
                update_heartbeat_interval=self._takeover_seconds / 6,
                stalled_worker_timeout=self._takeover_seconds,
            )

    async def _keep_recovering(self) -> None:
        """Requeues the work of dead workers, and work whose end the database never heard of."""
        while True:
            ended = list(self._ended)
            await asyncio.sleep(self._takeover_seconds / 6)
            try:
                await self._database.run(self._recover, ended)
            except DBAPIError as error:
                log.error("queue_unavailable", error=type(error).__name__)
            else:
                del self._ended[: len(ended)]

    def _recover(self, connection: Connection, ended: list[int]) -> None:
        abandoned = connection.scalars(_TAKE_ABANDONED, {"ended": ended, "silence": self._takeover_seconds})
        for payload in abandoned.all():
            self.put(connection, Work.loads(payload).again())
