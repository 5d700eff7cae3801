"""Gives a repository's incidents their owners. CODEOWNERS is read only for that, and is kept."""

import asyncio
import time

import structlog

from bot.app.context import RepoContext
from bot.github.errors import Refused
from bot.insights.code_owners import CODE_OWNERS_PATHS, CodeOwners
from bot.store import code_owners

KEPT_SECONDS = 86400  # in case the push that changed it was not heard of

log = structlog.get_logger()


async def find_owners(context: RepoContext) -> None:
    now = time.time()
    if (data := await context.query(code_owners.read_since, now - KEPT_SECONDS)) is None:
        await context.query(code_owners.save, data := await _fetch(context), now)
    paths = await context.query(code_owners.paths_without_owners)

    def match(data: bytes) -> dict[str, list[str]]:
        file = CodeOwners(data)
        return {id: file.of(its) for id, its in paths.items()}

    await context.query(code_owners.note_owners, await asyncio.to_thread(match, data))


async def _fetch(context: RepoContext) -> bytes:
    """From the default branch, so that no pull request can name its own owners."""
    try:
        for path in CODE_OWNERS_PATHS:
            if (data := await context.api.file(path)) is not None:
                return data
    except Refused as refusal:
        log.warning("code_owners_not_read", repository=context.repo.full_name, reason=str(refusal))
    return b""
