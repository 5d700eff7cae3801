"""The repository's configuration: from its default branch, else from the owner's `.github` repository."""

import asyncio
import hashlib
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from bot.app.config_files import ConfigReader
from bot.app.context import RepoContext
from bot.github.errors import Refused
from bot.rules.book import RuleBook
from bot.rules.config import LostConfig, RepoConfig
from bot.rules.layers import Chain, Layer, combine, parent_of, usable_part
from bot.rules.loader import ConfigError
from bot.rules.reference import CONFIG_PATHS, OWNER_ORIGIN
from bot.store import repositories
from bot.store.repositories import ConfigFile
from bot.verdict.summary import BrokenConfig

FRESH_SECONDS = 60
# To confirm a file is free, but each place without one costs a call. A push tells of a new file sooner.
SEARCH_SECONDS = 3600

_EXTENDS = re.compile(rb"""(?im)^[\x80-\xff]{0,3}[ {"']*_?extends["' ]*:""")


@dataclass(frozen=True, slots=True)
class LoadedConfig:
    config: RepoConfig
    book: RuleBook
    broken: BrokenConfig | None = None
    origins: Mapping[str, str] = field(default_factory=dict)  # of the rules that another file gave, by id

    @property
    def digest(self) -> str:
        """Of all that a stored diagnosis depends on."""
        reports = self.config.test_reports
        return (
            hashlib.sha256(ascii((self.book.digest, reports)).encode()).hexdigest()
            if reports
            else self.book.digest
        )


async def read_config(context: RepoContext) -> LoadedConfig:
    async with context.services.lock("config", context.repo.id):
        file = await context.query(repositories.config_file)
        if file and time.time() - file.read_at < FRESH_SECONDS:
            return await asyncio.to_thread(parse, file.path, file.data, file.chain)
        try:
            file = await _fetch(context, file)
        except Refused as refusal:
            why = "The App lacks the Contents permission" if refusal.lacks_permission else refusal.message
            had_parents = bool(file and file.chain)
            broken = BrokenConfig(CONFIG_PATHS[0], ((0, why),), unreadable=True, has_parents=had_parents)
            return await asyncio.to_thread(_built_in, broken)
        rules = await asyncio.to_thread(parse, file.path, file.data, file.chain)
        said = (
            await asyncio.to_thread(usable_part, file.chain) if rules.broken and file.chain else rules.config
        )
        if await context.query(repositories.save_config, file, said, is_broken=rules.broken is not None):
            await context.transaction(
                lambda scheduler: scheduler.enqueue(context.repo, "refresh_open_pulls", "")
            )
        return rules


async def _fetch(context: RepoContext, last: ConfigFile | None) -> ConfigFile:
    reader, name, began = ConfigReader(context.api.client), context.api.full_name, time.time()
    if last and last.read_at and began < last.search_at:
        reader.skip_places_before(name, last.path)
        return await reader.read(name)
    file = await reader.read(name)
    await context.query(repositories.put_off_config_search, began, began + SEARCH_SECONDS)
    return file


@lru_cache(maxsize=32)
def parse(path: str | None, data: bytes, chain: Chain | None = None) -> LoadedConfig:
    """`chain` is that of a file with `extends`."""
    # An earlier release stored such a file without its parents.
    layers = chain or Chain(
        (Layer("", "", data),), "its parent was not read yet" if parent_of(data) else None
    )
    try:
        layered = combine(layers)
    except ConfigError as error:
        problems = tuple((problem.line, problem.message) for problem in error.problems)
        name = "The owner's configuration" if layers.layers[0].is_secret else path or ""
        has_parents = chain is not None or _EXTENDS.search(data.replace(b"\0", b"")) is not None
        return _built_in(BrokenConfig(name, problems, has_parents=has_parents))
    if chain:
        return LoadedConfig(layered.config, layered.config.book(), origins=layered.origins)
    is_fallback = path is not None and path not in CONFIG_PATHS
    origins = dict.fromkeys(layered.origins if is_fallback else (), OWNER_ORIGIN)
    return LoadedConfig(layered.config, layered.config.book(), origins=origins)


def _built_in(broken: BrokenConfig) -> LoadedConfig:
    config = LostConfig() if broken.has_parents else RepoConfig()
    return LoadedConfig(config, config.book(), broken)
