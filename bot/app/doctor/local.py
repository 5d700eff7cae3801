"""The checks that need no call to GitHub."""

import os
import stat
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bot.app.doctor.findings import Finding
from bot.settings import Settings, SettingsError, env_file
from bot.store.database import Database, DatabaseError
from bot.store.schema import open_for_reading

_SERVE = "Run `whyred serve`. If it is running, run this with the same folder and DATABASE_URL."


def check_credentials(settings: Settings) -> Iterator[Finding]:
    if settings.gh_app_id is None:
        fix = "Copy the App ID from the App's settings page on GitHub."
        if settings.has_no_credentials:
            fix = f"Run `whyred serve` and open the link it prints, or fill in {env_file().absolute()}."
        yield Finding("problem", "app id", "GH_APP_ID is not set.", fix)
    try:
        settings.private_key()
        yield Finding("ok", "key", "The private key can be read.")
    except SettingsError as error:
        fix = "Set GH_PRIVATE_KEY_PATH to a readable .pem file from the App's settings page."
        if settings.gh_private_key:
            fix = "Set GH_PRIVATE_KEY to the whole .pem file from the App's settings page, or its base64."
        yield Finding("problem", "key", f"{error}.", fix)
    if settings.gh_secret is None:
        fix = "Set it to the webhook secret on the App's settings page."
        yield Finding("problem", "secret", "GH_SECRET is not set, so no webhook can be verified.", fix)


def check_files(settings: Settings) -> Iterator[Finding]:
    for path in filter(None, [env_file(), settings.gh_private_key_path]):
        if _anyone_can_read(path := Path(os.path.expanduser(path))):
            message = f"Every user of this machine can read {path}."
            yield Finding("warning", "files", message, f"Run `chmod 600 {path}`.")


def check_mode(settings: Settings) -> Iterator[Finding]:
    if settings.whyred_dry_run:
        message = "WHYRED_DRY_RUN is on: comments are logged, not posted."
        yield Finding("warning", "dry run", message, "Unset it to post them.")


def check_database(settings: Settings) -> list[Finding]:
    try:
        with closing(Database(settings.database_url)) as database:
            path = database.path if database.is_sqlite else None
    except DatabaseError as error:
        return [
            Finding("problem", "database", f"{error}.", "Correct DATABASE_URL, or install what it needs.")
        ]
    if path is None:
        return [_check_schema(settings.database_url, "PostgreSQL")]
    lasting = Finding(
        "warning",
        "database",
        "SQLite loses the history if its disk does not last, as in a container with no volume or on Heroku.",
        "If that is so here, move the file to a volume, or set DATABASE_URL to a PostgreSQL database.",
    )
    return [_check_sqlite_file(path) or _check_schema(settings.database_url, str(path)), lasting]


def _check_sqlite_file(path: Path) -> Finding | None:
    for needed in (path.parent, path) if os.path.exists(path) else (path.parent,):
        if not os.access(needed, os.W_OK):
            fix = "Create it for the server's user, or correct DATABASE_URL."
            return Finding("problem", "database", f"{needed} is missing or cannot be written.", fix)
    # Opening an empty file would write to it.
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return Finding("warning", "database", f"There is no database at {path} yet.", _SERVE)
    return None


def _check_schema(url: str, name: str) -> Finding:
    try:
        open_for_reading(url).close()
    except DatabaseError as error:
        if "missing or old" in str(error):
            return Finding("warning", "database", f"The tables in {name} are missing or old.", _SERVE)
        fix = "Check that the database is running, and that DATABASE_URL names it and its user."
        if "newer whyred" in str(error):
            fix = "Install the version that wrote it, or restore a backup from before the upgrade."
        return Finding("problem", "database", f"{error}.", fix)
    return Finding("ok", "database", f"{name} answers, and its tables are up to date.")


def _anyone_can_read(path: Path) -> bool:
    # Windows reports these bits for every file.
    return os.name == "posix" and os.path.isfile(path) and bool(path.stat().st_mode & stat.S_IROTH)
