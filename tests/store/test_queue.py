"""One set of promises, kept by both back ends."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from bot.app.context import open_services
from bot.queue.work import Later, Priority, Work
from bot.settings import Settings
from tests.support.process import eventually

pytestmark = pytest.mark.both_databases


@pytest.fixture
async def queue(database_url):
    async with open_services(Settings(database_url=database_url)) as services:
        yield Driver(services)


class Driver:
    def __init__(self, services):
        self.database, self.queue = services.database, services.queue

    async def put(self, key, delay=0, **details):
        await self.database.run(self.queue.put, Work("task", key, **details), delay)

    async def is_empty(self):
        return (await self.database.run(self.queue.backlog)).depth == 0

    @asynccontextmanager
    async def serving(self, handle, concurrency):
        task = asyncio.create_task(self.queue.serve(handle, concurrency))
        yield
        await eventually(self.is_empty)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)

    async def drain(self):
        order = []

        async def handle(work):
            order.append(work.key)

        async with self.serving(handle, concurrency=1):
            return order


async def test_waiting_work_is_merged_and_brought_forward(queue):
    await queue.put("a", delay=3600)
    await queue.put("b")
    await queue.put("a")
    await queue.put("a", delay=3600)

    assert await queue.drain() == ["a", "b"]


async def test_work_put_from_several_connections_at_once_is_merged(queue):
    await asyncio.gather(*(queue.put(f"key {number // 8}") for number in range(40)))

    assert len(await queue.drain()) == 5


async def test_work_is_stored_with_its_transaction_or_not_at_all(queue):
    def fail_after_putting(connection):
        queue.queue.put(connection, Work("task", "a"))
        raise KeyError

    with pytest.raises(KeyError):
        await queue.database.run(fail_after_putting)

    assert await queue.is_empty()


async def test_commands_go_first_and_a_busy_installation_does_not_starve_others(queue):
    for number in range(60):
        await queue.put(f"busy {number}", installation=1)
    await queue.put("quiet", installation=2)
    await queue.put("quiet history", installation=3, priority=Priority.BACKGROUND)
    await queue.put("command", installation=1, priority=Priority.COMMAND)

    order = await queue.drain()

    assert order[0] == "command"
    assert {"quiet", "quiet history"} <= set(order[:13])
    assert len(order) == 63


async def test_work_asked_for_while_its_twin_runs_follows_it(queue):
    steps = []

    async def handle(work):
        steps.append("start")
        if len(steps) == 1:
            await queue.put("a")
            await queue.put("a")
            await asyncio.sleep(0.6)
        steps.append("end")

    await queue.put("a")
    async with queue.serving(handle, concurrency=4):
        pass

    assert steps == ["start", "end", "start", "end"]


async def test_work_can_ask_to_run_again(queue):
    attempts = []

    async def handle(work):
        attempts.append((work.attempt, work.args))
        return Later(work.again(), 0.01) if work.attempt < 2 else None

    await queue.put("a", args={"text": "\0 é"})
    async with queue.serving(handle, concurrency=4):
        pass

    assert attempts == [(number, {"text": "\0 é"}) for number in range(3)]


async def test_trouble_while_procrastinate_writes_is_an_ordinary_database_error(postgres):
    async with open_services(Settings(database_url=postgres.new_database())) as services:
        refuse_all = text("ALTER TABLE procrastinate_jobs ADD CHECK (false)")
        await services.database.run(lambda connection: connection.execute(refuse_all))

        with pytest.raises(DBAPIError, match="violates check constraint"):
            await Driver(services).put("a")
