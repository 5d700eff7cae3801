"""Runs `whyred replay`: finds the token and the cache, shows progress, and explains an error."""

import asyncio
import logging
import re
import sqlite3
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import structlog
from platformdirs import user_cache_path
from sqlalchemy import URL

from bot.app.config_files import ConfigReader
from bot.app.context import Services, open_services
from bot.app.logging import configure_logging
from bot.app.repo_config import LoadedConfig
from bot.app.retry import with_retries
from bot.app.standalone.context import plain_client
from bot.app.standalone.replay import Replayer
from bot.cli.config_file import combined, first_layer, read_bytes
from bot.cli.errors import INTERRUPTED, refuse
from bot.cli.last_replay import keep_as_last_replay
from bot.cli.lookup.answer import what_to_do
from bot.cli.lookup.hosts import default_site, for_site
from bot.cli.names import owner_or_repository
from bot.cli.progress import show_progress
from bot.github.errors import GitHubError
from bot.insights.replay import Replay
from bot.logs.clean import printable
from bot.rules.layers import Chain
from bot.settings import Settings, SettingsError, load_settings
from bot.store.saved import SavedAnswers

log = structlog.get_logger()


def run_replay(typed: str, days: int, config: Path | None, *, with_comments: bool) -> Replay:
    configure_logging("text", logging.WARNING)
    name, data = owner_or_repository(typed), read_bytes(config) if config else b""
    if config:  # its own mistakes need no token
        combined(config, Chain((first_layer(config, data, name),)))

    async def rules_from(path: Path, services: Services) -> LoadedConfig:
        reader = ConfigReader(plain_client(services))
        chain, _ = await with_retries(services, partial(reader.follow, first_layer(path, data, name)))
        found = combined(path, chain).config
        return LoadedConfig(found, found.book())

    async def replay(settings: Settings) -> Replay:
        with show_progress() as say:
            async with open_for_replay(settings, _cache_folder(settings)) as services:
                rules = await rules_from(config, services) if config else None
                found = await Replayer(services, name, days, rules, with_comments, say).run()
                try:
                    keep_as_last_replay(services.database)
                except (OSError, sqlite3.Error) as error:
                    log.warning("replay_not_kept", reason=str(error))
                return found

    try:
        settings, site = load_settings(), re.match(r"https?://[^/]+", typed.strip())
        return asyncio.run(replay(for_site(settings, site[0] if site else default_site(settings))))
    except SettingsError as error:
        refuse(printable(str(error)))
    except GitHubError as error:
        refuse(printable(what_to_do(error)))
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from its cache.", file=sys.stderr)
        raise SystemExit(INTERRUPTED) from None


@asynccontextmanager
async def open_for_replay(settings: Settings, cache: Path | None) -> AsyncIterator[Services]:
    """History begins empty each time, so no replay depends on another. Only GitHub's answers are kept."""
    with tempfile.TemporaryDirectory() as scratch:
        url = URL.create("sqlite", database=f"{scratch}/whyred.db").render_as_string()
        async with open_services(settings.model_copy(update={"database_url": url})) as services:
            services.saved = SavedAnswers(cache) if cache else None
            yield services


def _cache_folder(settings: Settings) -> Path | None:
    # Ids are unique only within one host.
    host = re.sub(r"[^\w.-]", "_", urlsplit(settings.web_url).netloc)
    folder = user_cache_path("whyred") / f"replay-{host}"
    try:
        for each in (folder.parent, folder):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)  # it quotes private logs and diffs
        SavedAnswers(folder).prune()
    except OSError as error:
        log.warning("cache_not_used", reason=str(error))
        return None
    return folder
