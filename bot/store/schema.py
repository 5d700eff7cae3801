"""Brings a database to the current schema with Alembic."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from bot.store.database import Database, DatabaseError, DatabaseInUse, NoDatabase

_MIGRATION_LOCK = 0x776879726564  # "whyred"


def open_for_writing(url: str) -> Database:
    database = Database(url)
    try:
        database.own()
        database.call(migrate)
    except (DBAPIError, DatabaseError) as error:
        database.close()
        raise database.describe_error(error) if isinstance(error, DBAPIError) else error from None
    return database


def open_beside_server(url: str) -> Database:
    """For writing history, which needs no queue, so a server may own the database meanwhile."""
    with suppress(DatabaseInUse):
        open_for_writing(url).close()
    return open_for_reading(url, writes=True)


def open_for_reading(url: str, *, writes: bool = False) -> Database:
    """Opens a database that a server may be using, without migrating it."""
    database = Database(url, writes=writes)
    if database.is_sqlite and not database.path.is_file():
        raise NoDatabase(f"there is no database at {database.path}; `whyred serve` creates it")
    try:
        if database.call(_known_revision) != _scripts().get_current_head():
            raise DatabaseError(
                "the database's tables are missing or old; `whyred serve` brings them up to date"
            )
    except (DBAPIError, DatabaseError) as error:
        database.close()
        raise database.describe_error(error) if isinstance(error, DBAPIError) else error from None
    return database


def migrate(connection: Connection, revision: str = "head") -> None:
    if connection.dialect.name == "postgresql":
        # Processes that start together take turns; all but the first find nothing to do.
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    if _known_revision(connection) == _scripts().get_current_head():
        return
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def _known_revision(connection: Connection) -> str | None:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in _scripts().walk_revisions()}:
        raise DatabaseError(f"the database was written by a newer whyred (schema {revision}); upgrade whyred")
    return revision


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    return config


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(_config())
