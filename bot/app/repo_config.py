"""The repository's configuration: from its default branch, else from the owner's `.github` repository."""

import asyncio
import hashlib
import time
from dataclasses import dataclass
from functools import lru_cache

from bot.app.context import RepoContext
from bot.github.errors import Refused
from bot.github.repository import RepositoryApi
from bot.rules.book import RuleBook
from bot.rules.config import RepoConfig
from bot.rules.loader import ConfigError, load_config
from bot.store import repositories
from bot.store.repositories import ConfigFile
from bot.verdict.summary import BrokenConfig

CONFIG_PATHS = (".github/whyred.yml", ".github/whyred.yaml")
FRESH_SECONDS = 60


@dataclass(frozen=True, slots=True)
class LoadedConfig:
    config: RepoConfig
    book: RuleBook
    broken: BrokenConfig | None = None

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
            return await asyncio.to_thread(parse, file.path, file.data)
        try:
            file = await fetch_config(context.api)
        except Refused as refusal:
            why = "The App lacks the Contents permission" if refusal.lacks_permission else refusal.message
            return await asyncio.to_thread(
                _built_in, BrokenConfig(CONFIG_PATHS[0], ((0, why),), unreadable=True)
            )
        rules = await asyncio.to_thread(parse, file.path, file.data)
        if await context.query(repositories.save_config, file, None if rules.broken else rules.config):
            await context.transaction(
                lambda scheduler: scheduler.enqueue(context.repo, "refresh_open_pulls", "")
            )
        return rules


@lru_cache(maxsize=32)
def parse(path: str | None, data: bytes) -> LoadedConfig:
    try:
        config = load_config(data)
    except ConfigError as error:
        return _built_in(BrokenConfig(path or "", tuple((p.line, p.message) for p in error.problems)))
    return LoadedConfig(config, config.book())


def _built_in(broken: BrokenConfig) -> LoadedConfig:
    config = RepoConfig()
    return LoadedConfig(config, config.book(), broken)


async def fetch_config(own: RepositoryApi) -> ConfigFile:
    now = time.time()
    shared = RepositoryApi(own.client, f"{own.full_name.partition('/')[0]}/.github")
    for api, prefix in ((own, ""), (shared, f"{shared.full_name}/")):
        for path in CONFIG_PATHS:
            try:
                data = await api.file(path)
            except Refused as refusal:
                if api is shared and refusal.lacks_permission:
                    break  # the installation does not cover that repository
                raise
            if data is not None:
                return ConfigFile(prefix + path, data, now)
    return ConfigFile(None, b"", now)
