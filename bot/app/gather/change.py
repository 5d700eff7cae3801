"""Fetches diffs: a pull request's, once for each head, and the one between two commits."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from bot.app.context import RepoContext
from bot.github import models
from bot.github.errors import Refused, Unavailable
from bot.github.models import Pull
from bot.github.repository import MAX_COMPARED
from bot.verdict.change import Change, ChangedFile

MAX_FILES = 3000  # GitHub lists no more
MAX_PATCH_CHARS = 5_000_000  # of all files together; the rest count as unread


@dataclass(frozen=True, slots=True)
class Compared:
    change: Change  # since the merge base
    commits: frozenset[str]
    has_diverged: bool


async def fetch_change(context: RepoContext, pull: Pull) -> Change | None:
    """A layer of a stack is compared with the trunk, so its change includes the layers below it."""
    try:
        if pull.trunk != pull.base.ref:
            return (await fetch_comparison(context, pull.trunk, pull.head.sha)).change
        key = ("change", pull.number, pull.head.sha, pull.base.ref)
        return await context.cached(key, partial(_fetch, context, pull), _size)
    except (Refused, Unavailable):
        return None


async def fetch_comparison(context: RepoContext, base: str, head: str) -> Compared:
    async def fetch() -> Compared:
        found = await context.api.compare(base, head)
        change = _change_of(found.files, all_listed=len(found.files) < MAX_COMPARED)
        return Compared(change, frozenset(commit.sha for commit in found.commits), found.behind_by > 0)

    return await context.cached(("compared", base, head), fetch, lambda compared: _size(compared.change))


async def fetch_merged_change(context: RepoContext, number: int) -> Change:
    files = await _files_of(context, number)
    return _change_of(files, all_listed=len(files) < MAX_FILES)


async def _fetch(context: RepoContext, pull: Pull) -> Change:
    files = await _files_of(context, pull.number)
    # The list describes whichever commit is the head now.
    if (await context.api.pull(pull.number)).head.sha != pull.head.sha:
        raise Unavailable("the pull request has been pushed to")
    return _change_of(files, all_listed=(pull.changed_files or 0) <= len(files) < MAX_FILES)


async def _files_of(context: RepoContext, number: int) -> list[models.ChangedFile]:
    files, room = [], MAX_PATCH_CHARS
    async for file in context.api.changed_files(number):
        fits = len(file.patch or "") <= room  # a small patch is kept even after a large one was not
        room -= len(file.patch or "") * fits
        files.append(file if fits else file.model_copy(update={"patch": None}))
    return files


def _change_of(files: Iterable[models.ChangedFile], all_listed: bool) -> Change:
    def patch(file: models.ChangedFile) -> str | None:
        return "" if file.patch is None and file.is_empty else file.patch

    return Change(
        tuple(ChangedFile(f.filename, f.status, patch(f), f.previous_filename) for f in files), all_listed
    )


def _size(change: Change) -> int:
    return sum(300 + 4 * len(file.patch or "") for file in change.files)
