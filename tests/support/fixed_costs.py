"""Costs that one server hardly notices, and that hundreds of tests would each pay again."""

import gc
import shutil
import sqlite3
from concurrent.futures import Executor, Future
from functools import cache

import jwt.algorithms
from sqlalchemy import Engine, event

from bot.store.database import Database


class CompiledStatements(dict):
    """SQLAlchemy's keys begin with the engine's own dialect object. Any of the same class will do."""

    def get(self, key):
        return super().get((type(key[0]), key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), key[1:]), compiled)


class NoThreads(Executor):
    """To hand a small query to a thread and back takes longer than to run it."""

    def __init__(self, *options):
        pass

    def submit(self, function):
        future = Future()
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)
        return future


def own_a_copy_of(migrated):
    """A `Database.own` that gives a new SQLite file its tables."""
    own = Database.own

    def own_a_copy(database):
        is_new = database.is_sqlite and not database.path.exists()
        own(database)
        if is_new:
            shutil.copyfile(migrated, database.path)

    return own_a_copy


def pay_once():
    # Checking the App's key takes 50 ms.
    jwt.algorithms.load_pem_private_key = cache(jwt.algorithms.load_pem_private_key)
    gc.set_threshold(50_000)  # each collection walks all the modules and tests that are loaded
    compiled = CompiledStatements()

    @event.listens_for(Engine, "engine_connect")
    def share(connection):
        driver = connection.connection
        if isinstance(driver.dbapi_connection, sqlite3.Connection):
            connection.execution_options(compiled_cache=compiled)
            if "unsynced" not in driver.info:
                driver.info["unsynced"] = True
                driver.execute("PRAGMA synchronous = OFF")  # no test cuts the power
