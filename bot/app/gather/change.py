"""Fetches a pull request's diff, once for each head."""

from collections.abc import AsyncIterator
from functools import partial

from bot.app.context import RepoContext
from bot.github import models
from bot.github.errors import Refused, Unavailable
from bot.github.models import Pull
from bot.verdict.change import Change, ChangedFile

MAX_FILES = 3000  # GitHub lists no more
MAX_COMPARED = 300  # nor more in a comparison
MAX_PATCH_CHARS = 5_000_000  # of all files together; the rest count as unread


async def fetch_change(context: RepoContext, pull: Pull) -> Change | None:
    key = ("change", pull.number, pull.head.sha, pull.base.ref, pull.trunk)
    try:
        return await context.cached(key, partial(_fetch, context, pull), _size)
    except (Refused, Unavailable):
        return None


async def _fetch(context: RepoContext, pull: Pull) -> Change:
    files, room = [], MAX_PATCH_CHARS
    async for file in _files(context, pull):
        room -= len(file.patch or "")
        files.append(
            ChangedFile(file.filename, file.status, file.patch if room >= 0 else None, file.previous_filename)
        )
    if pull.trunk != pull.base.ref:
        return Change(tuple(files), all_listed=len(files) < MAX_COMPARED)
    # The list describes whichever commit is the head now.
    if (await context.api.pull(pull.number)).head.sha != pull.head.sha:
        raise Unavailable("the pull request has been pushed to")
    return Change(tuple(files), all_listed=(pull.changed_files or 0) <= len(files) < MAX_FILES)


async def _files(context: RepoContext, pull: Pull) -> AsyncIterator[models.ChangedFile]:
    """A layer of a stack is compared with the trunk, so its change includes the layers below it."""
    if pull.trunk == pull.base.ref:
        async for file in context.api.changed_files(pull.number):
            yield file
    else:
        for file in await context.api.files_changed_since(pull.trunk, pull.head.sha):
            yield file


def _size(change: Change) -> int:
    return sum(300 + 4 * len(file.patch or "") for file in change.files)
