"""Pruning, and the record of periodic chores and of work that was set aside."""

from sqlalchemy import Column, Connection, delete, select, tuple_, update

from bot.store import tables
from bot.store.database import find, put

DAY = 86400
DELIVERY_DAYS = 8  # GitHub Enterprise Server redelivers for seven
BASELINE_DAYS = 14
# Short transactions, so that webhooks are not kept waiting.
BATCH = 1000


def prune_some(connection: Connection, now: float, retention_days: int) -> bool:
    """Deletes a batch of old rows. False when there were none."""
    kept_days: list[tuple[Column[float], int]] = [
        (tables.sessions.c.expires_at, 0),
        (tables.deliveries.c.at, DELIVERY_DAYS),
        (tables.commands.c.at, DELIVERY_DAYS),
        (tables.set_aside.c.at, DELIVERY_DAYS),
        (tables.announced_runs.c.at, DELIVERY_DAYS),
        (tables.baselines.c.at, BASELINE_DAYS),
        (tables.base_waits.c.at, BASELINE_DAYS),
        (tables.assessments.c.at, retention_days),
        (tables.outcomes.c.at, retention_days),
        (tables.disputes.c.at, retention_days),
        (tables.incidents.c.last_at, retention_days),
        (tables.incident_aliases.c.at, retention_days),
        (tables.failures.c.at, retention_days),
        (tables.sightings.c.at, retention_days),
        (tables.jobs.c.at, retention_days),
        (tables.runner_counts.c.at, retention_days),
        (tables.branch_jobs.c.at, retention_days),
        (tables.branch_runs.c.at, retention_days),
        (tables.marks.c.at, retention_days),
        (tables.reruns.c.at, retention_days),
        (tables.red_runs.c.at, retention_days),
        (tables.commits.c.at, retention_days),
        (tables.pull_states.c.at, retention_days),
        (tables.alert_hooks.c.looked_at, retention_days),
        (tables.pulls.c.asked_at, retention_days),
        (tables.repositories.c.seen_at, retention_days),
    ]
    for column, days in kept_days:
        key = column.table.primary_key.columns
        old = select(*key).where(column < now - days * DAY).limit(BATCH).correlate(None)
        if "repository_id" in column.table.c:  # every index starts with it, and a full scan takes seconds
            old = old.where(column.table.c.repository_id.in_(select(tables.repositories.c.id)))
        if connection.execute(delete(column.table).where(tuple_(*key).in_(old))).rowcount:
            return True
    return False


def last_done(connection: Connection, chore: str) -> float:
    return find(connection, tables.chores.c.at, name=chore).scalar() or 0


def note_done(connection: Connection, chore: str, at: float) -> None:
    put(connection, tables.chores, {"name": chore, "at": at})


def last_set_aside(connection: Connection, key: str) -> float:
    return find(connection, tables.set_aside.c.at, key=key).scalar() or 0


def note_set_aside(connection: Connection, key: str, at: float) -> None:
    put(connection, tables.set_aside, {"key": key, "at": at})


def keep_only_diagnoses(connection: Connection) -> None:
    """For a terminal's cache: a verdict must not depend on what its user happened to look at before."""
    for table in (tables.sightings, tables.runner_counts, tables.commits, tables.pulls):
        connection.execute(delete(table))
    connection.execute(delete(tables.jobs).where(tables.jobs.c.gap.is_not(None)))
    connection.execute(update(tables.repositories).values(config_read_at=0))
