"""A configuration file named on the command line. Its parents come from GitHub, if there is a token."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.cli.errors import refuse
from bot.logs.clean import printable
from bot.rules.layers import Chain, Layer, Layered, combine, parent_of
from bot.rules.loader import MAX_CONFIG_BYTES, ConfigError
from bot.rules.reference import CONFIG_PATHS, Reference


@dataclass(frozen=True, slots=True)
class LocalFile:
    chain: Chain
    not_loaded: str | None = None  # says which parent could not be asked for, and why


class _CannotAsk(Exception):
    pass


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        refuse(printable(f"cannot read {path}: {error.strerror}"))


def load(path: Path | None) -> tuple[Layered, str]:
    """With the name of the file's own layer. A missing parent is a mistake; a missing token is not."""
    file = with_parents(path, read_bytes(path)) if path else LocalFile(Chain((Layer("", "", b""),)))
    if file.not_loaded:
        print(printable(f"whyred: {path}: {file.not_loaded}. Only this file applies."), file=sys.stderr)
    return combined(path, file.chain), file.chain.layers[0].name


def combined(path: Path | None, chain: Chain) -> Layered:
    try:
        return combine(chain)
    except ConfigError as error:
        refuse(printable("\n".join(f"{path}:{one.line}: {one.message}" for one in error.problems)))


def with_parents(path: Path, data: bytes) -> LocalFile:
    if parent := parent_of(data):
        try:
            return LocalFile(_follow(path, data, parent))
        except _CannotAsk as reason:
            alone = Chain((Layer("", CONFIG_PATHS[0], data),))
            return LocalFile(alone, f"its parent {parent.repo} was not loaded: {reason}")
    return LocalFile(Chain((Layer("", CONFIG_PATHS[0], data),)))


def first_layer(path: Path, data: bytes, repo: str) -> Layer:
    """The file stands for the repository's own only if it is named so. Another may extend that one."""
    is_own = "/" in repo and f".github/{path.name}" in CONFIG_PATHS
    return Layer(repo, f".github/{path.name}" if is_own else str(path), data)


def _follow(path: Path, data: bytes, parent: Reference) -> Chain:
    import asyncio

    from bot.app.config_files import ConfigReader
    from bot.cli.lookup.question import NotLocated, parse_question
    from bot.github.client import Client, PlainToken, open_session
    from bot.github.errors import GitHubError
    from bot.settings import Settings, SettingsError

    def locate() -> tuple[Settings, str]:
        with suppress(NotLocated):
            found = parse_question("HEAD", None, path.parent)
            return found.settings, found.address.repo
        if not parent.owner:
            raise _CannotAsk("its owner is not known; put the file in a checkout, or set GH_REPO=OWNER/REPO")
        return parse_question("HEAD", parent.repo).settings, parent.owner

    async def follow(settings: Settings, repo: str) -> Chain:
        async with open_session(settings.whyred_timeout_seconds) as session:
            token = PlainToken(settings.gh_token.get_secret_value() if settings.gh_token else None)
            reader = ConfigReader(Client(session, settings.gh_api_url, token))
            return (await reader.follow(first_layer(path, data, repo)))[0]

    try:
        return asyncio.run(follow(*locate()))
    except (SettingsError, GitHubError, NotLocated) as error:
        raise _CannotAsk(str(error)) from None
