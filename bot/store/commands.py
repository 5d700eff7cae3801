"""Commands seen in comments, so that each is answered once and a flood is not answered."""

from typing import Literal

from sqlalchemy import Connection, func, insert, select, update

from bot.store.tables import commands

THROTTLE_COUNT = 5
THROTTLE_SECONDS = 600


def begin(
    connection: Connection, repository_id: int, pull: int, key: str, throttle: str, now: float
) -> Literal["new", "resumed", "done", "throttled"]:
    """Commands that share `throttle` on one pull request count against the same limit."""
    ours = commands.c.repository_id == repository_id
    done = connection.scalar(select(commands.c.done).where(ours, commands.c.key == key))
    if done is not None:
        return "done" if done else "resumed"
    recent = select(func.count()).where(
        ours, commands.c.pull == pull, commands.c.throttle == throttle, commands.c.at > now - THROTTLE_SECONDS
    )
    if connection.execute(recent).scalar_one() >= THROTTLE_COUNT:
        return "throttled"
    connection.execute(
        insert(commands).values(
            repository_id=repository_id, key=key, pull=pull, throttle=throttle, done=False, at=now
        )
    )
    return "new"


def finish(connection: Connection, repository_id: int, key: str) -> None:
    connection.execute(
        update(commands)
        .where(commands.c.repository_id == repository_id, commands.c.key == key)
        .values(done=True)
    )
