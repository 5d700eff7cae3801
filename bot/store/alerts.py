"""What each hook was told, and how it is doing. A hook is known here by its name alone, never by its URL."""

from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection, select

from bot.insights.alerts import WEEK, Told, after_merges, already_there
from bot.insights.incidents import Incident
from bot.store import incidents, visibility
from bot.store.database import put, upsert
from bot.store.tables import alert_hooks


@dataclass(frozen=True, slots=True)
class HookState:
    name: str
    told: dict[str, Told]
    looked_at: float
    digest_at: float  # of the last one, or when the hook was added
    due_at: float = 0  # when to look again, if nothing happens before
    sent_at: float | None = None
    streak: int = 0  # messages that followed each other closely
    failures: int = 0  # in a row
    failing_since: float | None = None
    error: str | None = None


def begin(connection: Connection, name: str, scope: str, now: float) -> None:
    """A new hook starts with no news. A known one is looked at now: its URL may have been mended."""
    known = get(connection, name)
    if known and known.looked_at > now - 2 * WEEK:
        connection.execute(alert_hooks.update().filter_by(name=name).values(due_at=0))
        return
    found = incidents.since(connection, repositories_in(connection, scope), now - WEEK, now)
    state = HookState(name, already_there(found), looked_at=now, digest_at=now)
    if known:  # it was taken out, and put back
        save(connection, state)
    else:
        connection.execute(upsert(connection, alert_hooks).values(asdict(state)).on_conflict_do_nothing())


def get(connection: Connection, name: str) -> HookState | None:
    row = connection.execute(select(alert_hooks).filter_by(name=name)).first()
    if row is None:
        return None
    return replace(HookState(**row._asdict()), told={id: Told(*its) for id, its in row.told.items()})


def save(connection: Connection, state: HookState) -> None:
    put(connection, alert_hooks, asdict(state))


def due(connection: Connection, now: float) -> set[str]:
    return set(connection.scalars(select(alert_hooks.c.name).where(alert_hooks.c.due_at <= now)))


def failing(connection: Connection) -> set[str]:
    return set(connection.scalars(select(alert_hooks.c.name).where(alert_hooks.c.failures > 0)))


def repositories_in(connection: Connection, scope: str) -> list[int]:
    """A name that has changed hands stands for its newest holder alone."""
    owner, _, name = scope.partition("/")
    repos = [one.repo for one in visibility.listed(connection, owner)]
    repos = [repo for repo in repos if repo.installation == repos[0].installation]
    if name:
        return [repo.id for repo in repos if repo.full_name.lower() == scope][:1]
    return [repo.id for repo in repos]


def unready(connection: Connection, scope: str) -> set[str]:
    """The incidents about which GitHub has yet to be asked."""
    return incidents.without_details(connection, repositories_in(connection, scope))


def with_incidents(
    connection: Connection, state: HookState, scope: str, now: float
) -> tuple[HookState, list[Incident]]:
    """The week's, and any whose end is still to be told. What was told follows those that were merged."""
    ids = repositories_in(connection, scope)
    found = {one.id: one for one in incidents.since(connection, ids, now - WEEK, now)}
    now_ids = {}
    for id, told in state.told.items():
        # `get` also gives the whole cost of one that has lasted for more than a week.
        is_wanted = id not in found or told.state in ("open", "returned")
        if is_wanted and (incident := incidents.get(connection, ids, id, now)):
            now_ids[id] = incident.id
            if told.state not in ("old", "ended") and (incident.id not in found or incident.ended):
                found[incident.id] = incident
    return replace(state, told=after_merges(state.told, now_ids)), list(found.values())
