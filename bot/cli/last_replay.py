"""The database of the last replay, which is kept for `whyred web`."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path
from sqlalchemy import URL

from bot.store.database import Database, DatabaseError, NoDatabase
from bot.store.schema import open_for_reading


def keep_as_last_replay(database: Database) -> None:
    path = _path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it quotes private logs
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(database.path)) as source:
            source.execute("VACUUM INTO ?", [str(draft)])
        os.replace(draft, path)


def open_last_replay() -> Database | None:
    try:
        return open_for_reading(URL.create("sqlite", database=str(_path())).render_as_string())
    except NoDatabase:
        return None
    except DatabaseError:
        raise DatabaseError(
            "the last replay cannot be read by this version; run `whyred replay` again"
        ) from None


def _path() -> Path:
    return user_cache_path("whyred") / "last-replay.db"
