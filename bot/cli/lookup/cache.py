"""Diagnoses of finished jobs, kept in the user's cache folder."""

import re
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from urllib.parse import urlsplit

import structlog
from platformdirs import user_cache_path
from sqlalchemy import URL

from bot.app.context import Services, open_services
from bot.settings import Settings
from bot.store import upkeep
from bot.store.database import DatabaseError
from bot.store.schema import open_beside_server

KEPT_DAYS = 30

log = structlog.get_logger()


@asynccontextmanager
async def open_cached(settings: Settings) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:

        async def open_at(path: object) -> Services:
            url = URL.create("sqlite", database=str(path)).render_as_string()
            chosen = settings.model_copy(update={"database_url": url})
            return await stack.enter_async_context(open_services(chosen, open_beside_server))

        try:
            folder = user_cache_path("whyred")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it quotes private logs
            # Ids are unique only within one host.
            services = await open_at(
                folder / (re.sub(r"[^\w.-]", "_", urlsplit(settings.web_url).netloc) + ".db")
            )
        except (OSError, DatabaseError) as error:
            log.warning("cache_not_used", reason=str(error))
            services = await open_at(f"{stack.enter_context(tempfile.TemporaryDirectory())}/whyred.db")
        await services.database.run(upkeep.keep_only_diagnoses)
        while await services.database.run(upkeep.prune_some, time.time(), KEPT_DAYS):
            pass
        yield services
