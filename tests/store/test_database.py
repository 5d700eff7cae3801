import asyncio
import itertools
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select

from bot.store import deliveries, erasure, jobs, repositories, tables
from bot.store.database import DatabaseError, once_per_scan
from bot.store.schema import open_for_reading, open_for_writing
from tests.support.postgres import free_port

pytestmark = pytest.mark.both_databases


@pytest.fixture
def database(database_url):
    opened = open_for_writing(database_url)
    yield opened
    opened.close()


@pytest.mark.filterwarnings("ignore:.*expression-based")
def test_the_migrations_make_the_tables_that_the_code_expects(database):
    def differences(connection):
        ours = {"include_name": lambda name, kind, _: kind != "table" or name in tables.metadata.tables}
        return compare_metadata(MigrationContext.configure(connection, opts=ours), tables.metadata)

    # SQLite cannot report the descending part of this index.
    assert [each for each in database.call(differences) if "work_in_order" not in str(each)] == []


def test_processes_that_start_together_migrate_safely(postgres):
    url = postgres.new_database(empty=True)
    start = f"from bot.store.schema import open_for_writing; open_for_writing({url!r}).close()"

    with ProcessPoolExecutor(4, get_context("spawn")) as pool:
        list(pool.map(exec, [start] * 4))

    open_for_reading(url).close()


def test_a_reader_is_let_in_beside_the_owner(database, database_url):
    database.call(deliveries.receive, "guid", 0)

    reader = open_for_reading(database_url)

    assert not reader.call(deliveries.should_ask_again, "guid", 1)
    reader.close()


async def test_a_long_read_keeps_no_write_waiting(database):
    began, written = threading.Event(), threading.Event()

    def long_read(connection):
        connection.execute(select(tables.deliveries)).all()
        began.set()
        return written.wait(30)

    reading = asyncio.create_task(database.scan(long_read))
    await asyncio.to_thread(began.wait)
    await database.run(deliveries.receive, "guid", 0)
    written.set()

    assert await reading


async def test_a_scan_makes_a_slow_read_once_and_the_next_makes_it_anew(database):
    reads = itertools.count()
    read = once_per_scan(lambda connection, name: next(reads))

    def query(connection):
        return [read(connection, name) for name in "aab"]

    assert [await run(query) for run in (database.scan, database.scan, database.run)] == [
        [0, 0, 1],
        [2, 2, 3],
        [4, 5, 6],
    ]


def test_a_long_history_is_erased_in_batches(database, monkeypatch):
    def rows():
        counted = (tables.runner_counts, tables.repositories, tables.installations)
        return [database.call(lambda c, t=t: c.scalar(select(func.count()).select_from(t))) for t in counted]

    monkeypatch.setattr(erasure, "BATCH", 2)
    for number in (1, 2):
        database.call(
            repositories.remember, repositories.Repo(number, number, f"owner{number}/app", "main"), 1
        )
        for run in range(5):
            database.call(jobs.count_runners, number, run, {}, 1)

    database.call(repositories.forget_installation, 1)
    assert rows() == [8, 2, 2]

    assert [database.call(erasure.erase_some) for _ in range(2)] == [True, False]
    assert rows() == [5, 1, 1]


def test_a_database_from_a_newer_version_is_left_alone(database, database_url):
    database.call(
        lambda connection: connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    )
    database.close()

    with pytest.raises(DatabaseError, match="newer whyred"):
        open_for_writing(database_url)


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("nonsense", "is not a URL"),
        ("sqlite://", "needs a file"),
        ("sqlite:///{tmp}/no/such/folder.db", "Is its folder there"),
        ("sqlite:///{tmp}/text.db", "not a database"),
        ("postgres://user:hunter2@127.0.0.1:{port}/app", r"cannot use postgresql.*\*\*\*"),
    ],
)
def test_an_unusable_database_is_named(tmp_path, url, message):
    (tmp_path / "text.db").write_text("not a database\n" * 100)

    with pytest.raises(DatabaseError, match=message) as raised:
        open_for_writing(url.format(tmp=tmp_path, port=free_port()))

    assert "hunter2" not in str(raised.value)
