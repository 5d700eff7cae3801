"""Installations and their repositories. Deleting one deletes all that is stored about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict, TypeAdapter
from sqlalchemy import Connection, case, func, select, update

from bot.rules.config import RepoConfig
from bot.rules.layers import Chain
from bot.rules.reference import CONFIG_PATHS, Place
from bot.store import erasure
from bot.store.database import find, put
from bot.store.tables import installations, repositories

# A search that was under way during a push, or that GitHub answered too soon, may have missed a new file.
SECOND_SEARCH_SECONDS = 30

_CHAIN: TypeAdapter[Chain | None] = TypeAdapter(
    Chain | None, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
)
_ASKS_FOR_SILENCE = re.compile(rb"(?im)^[\x80-\xff]{0,3}silent: *(?:true|yes|on)\b")


@dataclass(frozen=True, slots=True)
class Repo:
    id: int
    installation: int
    full_name: str
    default_branch: str

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]


@dataclass(frozen=True, slots=True)
class ConfigFile:
    path: str | None  # None when there is no file
    data: bytes
    read_at: float
    chain: Chain | None = None  # of a file with `extends`
    sources: frozenset[Place] = frozenset()  # where its parents were looked for
    search_at: float = 0  # when the places that had no file are next looked at


@dataclass(frozen=True, slots=True)
class InstallationState:
    paused_until: float = 0
    permissions_changed_at: float = 0


def remember(connection: Connection, repo: Repo, now: float) -> None:
    put(connection, installations, {"id": repo.installation}, paused_until=0, next_write_at=0)
    values = {
        "id": repo.id,
        "installation": repo.installation,
        "full_name": repo.full_name,
        "default_branch": repo.default_branch,
        "seen_at": now,
    }
    put(connection, repositories, values, scan_passing=False)


def get(connection: Connection, repository_id: int) -> Repo | None:
    row = find(connection, *_REPOS.selected_columns, id=repository_id).first()
    return Repo(*row) if row else None


def named(connection: Connection, full_name: str) -> Repo | None:
    same_name = repositories.c.full_name.ilike(full_name.replace("_", r"\_").replace("%", r"\%"), escape="\\")
    row = connection.execute(_REPOS.where(same_name).order_by(repositories.c.seen_at.desc())).first()
    return Repo(*row) if row else None


def of_owner(connection: Connection, owner: str) -> list[Repo]:
    its = func.lower(repositories.c.full_name).startswith(f"{owner.lower()}/", autoescape=True)
    return [Repo(*row) for row in connection.execute(_REPOS.where(its).order_by(repositories.c.full_name))]


def of_installation(connection: Connection, installation: int) -> list[Repo]:
    return [Repo(*row) for row in connection.execute(_REPOS.filter_by(installation=installation))]


def forget(connection: Connection, installation: int, repository_ids: Iterable[int]) -> None:
    its = repositories.c.installation == installation
    erasure.begin(connection, its & repositories.c.id.in_(list(repository_ids)))


def forget_installation(connection: Connection, installation: int) -> None:
    erasure.begin(connection, repositories.c.installation == installation)
    erasure.drop_if_empty(connection, installation)


def config_file(connection: Connection, repository_id: int) -> ConfigFile | None:
    row = find(connection, repositories, id=repository_id).first()
    if row is None or row.config_read_at is None:
        return None
    chain = _CHAIN.validate_json(row.config_chain) if row.config_chain else None
    sources = frozenset(Place(*place) for place in row.config_sources or ())
    return ConfigFile(
        row.config_path, row.config, row.config_read_at, chain, sources, row.config_search_at or 0
    )


def is_config_unread(connection: Connection, repository_id: int) -> bool:
    return not connection.scalar(select(repositories.c.config.is_not(None)).filter_by(id=repository_id))


def save_config(
    connection: Connection, repository_id: int, file: ConfigFile, config: RepoConfig, *, is_broken: bool
) -> bool:
    """Returns whether this turns the check on. What is usable of a broken one turns nothing off."""
    ours = repositories.c.id == repository_id
    had_check = connection.scalar(select(repositories.c.check_enabled).where(ours))
    values: dict[str, object] = {
        "config": file.data,
        "config_path": file.path,
        "config_read_at": file.read_at,
        "config_chain": _CHAIN.dump_json(file.chain) if file.chain else None,
        "config_sources": sorted(file.sources) or None,
    }
    values["scan_passing"] = config.scan_passing and not is_broken
    if not is_broken:
        values |= {"check_enabled": config.check.enabled, "issues_enabled": config.issues.enabled}
        values["silent"] = config.silent
    elif config.silent or _ASKS_FOR_SILENCE.search(file.data.replace(b"\0", b"")):
        values["silent"] = True
    if config.check.enabled:
        values["check_enabled"] = True
    connection.execute(update(repositories).where(ours).values(values))
    return config.check.enabled and not had_check


def has_enabled(connection: Connection, repository_id: int, feature: Literal["check", "issues"]) -> bool:
    """As of the last valid configuration, for webhooks, which must not wait for it to be read."""
    return bool(find(connection, repositories.c[f"{feature}_enabled"], id=repository_id).scalar())


def is_silent(connection: Connection, repository_id: int) -> bool:
    """A mistake elsewhere in the configuration does not break the silence."""
    return bool(find(connection, repositories.c.silent, id=repository_id).scalar())


def with_tracking_issues(connection: Connection) -> list[Repo]:
    return [Repo(*row) for row in connection.execute(_REPOS.where(repositories.c.issues_enabled))]


def inheritors(connection: Connection, repo: Repo) -> dict[Repo, frozenset[str]]:
    """The repositories whose configuration depends on files in this one, with those files' paths."""
    name, found = repo.full_name.lower(), {}
    query = _REPOS.add_columns(repositories.c.config_path, repositories.c.config_sources)
    for row in connection.execute(query.filter_by(installation=repo.installation).order_by("full_name")):
        paths = {path for source, path in row.config_sources or () if source == name}
        if name.endswith("/.github") and row.config_path not in CONFIG_PATHS and row.id != repo.id:
            paths.update(CONFIG_PATHS)
        if paths:
            found[Repo(*row[: len(_REPOS.selected_columns)])] = frozenset(paths)
    return found


def put_off_config_search(connection: Connection, repository_id: int, began: float, until: float) -> None:
    """Unless the configuration has expired since the search began, or just before."""
    was_due = func.coalesce(repositories.c.config_search_at, 0) <= began
    connection.execute(
        update(repositories).filter_by(id=repository_id).where(was_due).values(config_search_at=until)
    )


def expire_config(connection: Connection, repo: Repo, now: float) -> list[Repo]:
    """Returns the repositories affected: the owner's `.github` repository speaks for all of them."""
    shared = repo.full_name.lower().endswith("/.github")
    ids = [repo.id, *(heir.id for heir in inheritors(connection, repo))]
    affected = repositories.c.installation == repo.installation if shared else repositories.c.id.in_(ids)
    expired = {"config_read_at": 0, "config_search_at": now + SECOND_SEARCH_SECONDS}
    connection.execute(update(repositories).where(affected).values(expired))
    return [Repo(*row) for row in connection.execute(_REPOS.where(affected))]


def installation_state(connection: Connection, installation: int) -> InstallationState:
    row = find(connection, installations, id=installation).first()
    return (
        InstallationState(row.paused_until, row.permissions_changed_at or 0) if row else InstallationState()
    )


def note_new_permissions(connection: Connection, installation: int, now: float) -> None:
    connection.execute(update(installations).filter_by(id=installation).values(permissions_changed_at=now))


def pause(connection: Connection, installation: int, until: float) -> None:
    connection.execute(
        update(installations)
        .where(installations.c.id == installation, installations.c.paused_until < until)
        .values(paused_until=until)
    )


def reserve_write(connection: Connection, installation: int, now: float, gap: float) -> float:
    """The moment at which the caller may write. Moments are `gap` apart across all processes."""
    turn = case((installations.c.next_write_at > now, installations.c.next_write_at), else_=now)
    reserve = update(installations).where(installations.c.id == installation).values(next_write_at=turn + gap)
    after: float | None = connection.scalar(reserve.returning(installations.c.next_write_at))
    return now if after is None else after - gap


_REPOS = select(
    repositories.c.id, repositories.c.installation, repositories.c.full_name, repositories.c.default_branch
)
