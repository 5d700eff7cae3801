"""What the pages say of a pull request: its title, whether it is open, and whether its head is red."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, select, update

from bot.store.database import find, put
from bot.store.tables import pull_states


@dataclass(frozen=True, slots=True)
class PullState:
    number: int
    title: str
    author: str
    head_sha: str
    is_open: bool
    at: float  # when it last changed, by GitHub's clock


def note(connection: Connection, repository_id: int, state: PullState) -> None:
    """A webhook that comes late does not undo newer news."""
    stored = get(connection, repository_id, state.number)
    if stored is None or (state != stored and state.at >= stored.at):
        put(connection, pull_states, {"repository_id": repository_id, **asdict(state)})


def note_if_known(connection: Connection, repository_id: int, state: PullState) -> None:
    if get(connection, repository_id, state.number):
        note(connection, repository_id, state)


def note_result(connection: Connection, repository_id: int, number: int, sha: str, is_red: bool) -> None:
    """A result of any commit but the head is old news."""
    its = update(pull_states).filter_by(repository_id=repository_id, number=number, head_sha=sha)
    red_sha = sha if is_red else None
    connection.execute(its.where(pull_states.c.red_sha.is_distinct_from(red_sha)).values(red_sha=red_sha))


def get(connection: Connection, repository_id: int, number: int) -> PullState | None:
    row = find(connection, *_STATES.selected_columns, repository_id=repository_id, number=number).first()
    return PullState(*row) if row else None


def red(connection: Connection, repository_ids: Sequence[int], start: float) -> dict[int, list[PullState]]:
    """Each repository's open pull requests whose head is red, the last changed first."""
    found = _STATES.add_columns(pull_states.c.repository_id).where(
        pull_states.c.repository_id.in_(repository_ids),
        pull_states.c.at >= start,
        pull_states.c.is_open,
        pull_states.c.red_sha == pull_states.c.head_sha,
    )
    states: dict[int, list[PullState]] = {id: [] for id in repository_ids}
    for *state, id in connection.execute(found.order_by(pull_states.c.at.desc(), pull_states.c.number)):
        states[id].append(PullState(*state))
    return states


_STATES = select(*(pull_states.c[name] for name in PullState.__slots__))
