"""The connection. Queries are plain functions of a `Connection`; `run` gives each its own transaction."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache, partial, wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Result,
    Select,
    Table,
    bindparam,
    create_engine,
    event,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

P = ParamSpec("P")
T = TypeVar("T")

POSTGRES_CONNECTIONS = 4
# PgBouncer may hand each transaction another connection, which lacks the statements prepared on the last.
POSTGRES_OPTIONS = {"connect_timeout": 5, "prepare_threshold": None}


class DatabaseError(Exception):
    """The database cannot be used. The message says why, and holds no password."""


class DatabaseInUse(DatabaseError):
    pass


class NoDatabase(DatabaseError):
    pass


class Database:
    def __init__(self, url: str, *, writes: bool = True) -> None:
        self.url = _parse(url)
        self.is_sqlite = self.url.drivername == "sqlite"
        if self.is_sqlite:
            self.engine = self._lookups = _sqlite_engine(self.url, writes)
            self._scans = _sqlite_engine(self.url, writes=False)
        else:
            self.engine = self._scans = _postgres_engine(self.url, pool_pre_ping=True)
            self._lookups = _postgres_engine(self.url, isolation_level="AUTOCOMMIT")
        # One thread for SQLite, so that our own transactions never wait on each other's locks.
        self._threads = ThreadPoolExecutor(1 if self.is_sqlite else POSTGRES_CONNECTIONS, "database")
        self._scan_thread = ThreadPoolExecutor(1, "database-scan")
        self._ownership: sqlite3.Connection | None = None

    @property
    def path(self) -> Path:
        """The SQLite file."""
        return Path(self.url.database or "").resolve()

    def call(self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self.engine.begin() as connection:
            return query(connection, *args, **kwargs)

    async def run(
        self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        call = partial(self.call, query, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._threads, call)

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`run` for the reads that most webhooks make: one round trip to PostgreSQL instead of four."""

        def call() -> T:
            try:
                with self._lookups.connect() as connection:
                    return query(connection, *args, **kwargs)
            except DBAPIError:  # such as a connection that a restart closed
                return self.call(query, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._threads, call)

    async def scan(
        self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`run` for a read that grows with history. It has its own thread, so no webhook waits behind it."""

        def call() -> T:
            with self._scans.connect() as connection:
                return query(connection.execution_options(answers={}), *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._scan_thread, call)

    def own(self) -> None:
        """Takes a SQLite file for this process until it ends, however it ends. Readers need not call this."""
        if not self.is_sqlite:
            return
        try:
            # SQLite's own file lock works on every platform, and dies with the process.
            self._ownership = sqlite3.connect(f"{self.path}.lock", timeout=0, check_same_thread=False)
            self._ownership.execute("PRAGMA journal_mode = OFF")
            self._ownership.execute("BEGIN EXCLUSIVE")
            with closing(sqlite3.connect(self.path)) as setup:
                setup.execute("PRAGMA journal_mode = WAL")  # so that `report` never blocks the server
        except sqlite3.Error as error:
            if "locked" not in str(error):
                raise DatabaseError(
                    f"cannot open {self.path}: {error}. Is its folder there, and writable?"
                ) from None
            raise DatabaseInUse(
                f"another whyred process is using {self.path}. "
                "SQLite allows one; for more, set DATABASE_URL to a PostgreSQL database."
            ) from None

    def describe_error(self, error: DBAPIError) -> DatabaseError:
        reason = str(error.orig).strip().splitlines()[0]
        return DatabaseError(f"cannot use {self.url.set(query={}).render_as_string()}: {reason}")

    def close(self) -> None:
        self._threads.shutdown()
        self._scan_thread.shutdown()
        for engine in (self.engine, self._lookups, self._scans):
            engine.dispose()
        if self._ownership:
            self._ownership.close()


def once_per_scan(query: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Connection, P], T]:
    """For a slow read that many parts of one `scan` make."""

    @wraps(query)
    def remembering(connection: Connection, /, *args: P.args, **kwargs: P.kwargs) -> T:
        answers: dict[object, T] = connection.get_execution_options().get("answers", {})
        if (key := (query, args, *kwargs.items())) not in answers:
            answers[key] = query(connection, *args, **kwargs)
        return answers[key]

    return remembering


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return _upsert(connection.dialect.name, table)


def put(connection: Connection, table: Table, values: dict[str, Any], /, **if_new: Any) -> None:
    """Inserts or updates one row by its primary key. `if_new` gives values that an update leaves alone."""
    connection.execute(_put(connection.dialect.name, table, tuple(values)), if_new | values)


def find(
    connection: Connection, /, *what: Table | ColumnElement[Any], **equal: str | float
) -> Result[*tuple[Any, ...]]:
    """`select(*what).filter_by(**equal)`, for the lookups that each webhook and task makes."""
    return connection.execute(_find(what, tuple(equal)), equal)


# To build a statement takes longer than to run it, so these are built once for each shape.
@cache
def _find(what: tuple[Table | ColumnElement[Any], ...], names: tuple[str, ...]) -> Select[*tuple[Any, ...]]:
    return select(*what).filter_by(**{name: bindparam(name) for name in names})


@cache
def _put(dialect: str, table: Table, names: tuple[str, ...]) -> sqlite.Insert | postgresql.Insert:
    insert, key = _upsert(dialect, table), [column.name for column in table.primary_key]
    if changes := {name: insert.excluded[name] for name in names if name not in key}:
        return insert.on_conflict_do_update(index_elements=key, set_=changes)
    return insert.on_conflict_do_nothing()


def _upsert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    return (sqlite.insert if dialect == "sqlite" else postgresql.insert)(table)


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise DatabaseError(
            "DATABASE_URL is not a URL such as sqlite:///whyred.db or postgresql://…"
        ) from None
    kind = url.drivername.partition("+")[0]
    if kind in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if kind != "sqlite":
        raise DatabaseError(f"DATABASE_URL must start with sqlite:/// or postgresql://, not {kind}://")
    if url.database in (None, "", ":memory:"):
        raise DatabaseError("DATABASE_URL needs a file, as in sqlite:///whyred.db")
    return url.set(drivername="sqlite")


def _sqlite_engine(url: URL, writes: bool) -> Engine:
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 5})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # the driver would leave DDL outside the transaction
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer that took its lock only at its first write could not wait for `whyred backfill`.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def _postgres_engine(url: URL, **options: Any) -> Engine:
    if not (find_spec("psycopg") and find_spec("procrastinate")):
        raise DatabaseError("PostgreSQL needs the `postgres` extra: pip install '.[postgres]'")
    return create_engine(
        url,
        hide_parameters=True,
        pool_size=POSTGRES_CONNECTIONS,
        connect_args=POSTGRES_OPTIONS,
        **options,
    )
