"""Checks the hooks by their URLs' form and by what the server recorded. It sends nothing."""

from contextlib import closing
from datetime import UTC, datetime

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from bot.app.alert_hooks import Hook, load_hooks
from bot.app.doctor.findings import Finding
from bot.settings import Settings, SettingsError
from bot.store import alerts
from bot.store.database import DatabaseError
from bot.store.schema import open_for_reading


def check_alerts(settings: Settings) -> list[Finding]:
    try:
        if not (hooks := load_hooks(settings)):
            return []
        with closing(open_for_reading(settings.database_url)) as database:
            return [database.call(_check, hook) for hook in hooks]
    except SettingsError as error:
        return [Finding("problem", "alerts", f"{error}.", "The server does not start until that is mended.")]
    except (DatabaseError, DBAPIError):  # the database's own check says why
        return [Finding("ok", "alerts", f"{_name(hook)} has a valid URL.") for hook in hooks]


def _check(connection: Connection, hook: Hook) -> Finding:
    state = alerts.get(connection, hook.name)
    if state and state.failing_since:
        message = f"{_name(hook)} has been failing since {_moment(state.failing_since)}: {state.error}."
        return Finding(
            "warning", "alerts", message, "Correct its URL in WHYRED_ALERTS, and restart. Its news waits."
        )
    if not alerts.repositories_in(connection, hook.scope):
        fix = "Check the name in WHYRED_ALERTS, and that the App is installed there."
        return Finding("warning", "alerts", f"{_name(hook)} covers no repository that whyred knows.", fix)
    if state and state.sent_at:
        return Finding("ok", "alerts", f"{_name(hook)} took its last message at {_moment(state.sent_at)}.")
    return Finding("ok", "alerts", f"{_name(hook)} has a valid URL, and has been sent nothing yet.")


def _name(hook: Hook) -> str:
    return f"The hook of {hook.name} ({hook.service})"


def _moment(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"
