"""Which file of the repository a path in a log stands for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from bot.app.context import RepoContext
from bot.github.errors import Refused, Unavailable
from bot.verdict.change import THIRD_PARTY

_PLAIN_PATH = re.compile(r"(?!.*(?:^|/)\.\.?/)[\w.@+ -]+(?:/[\w.@+()\[\] -]+)*")


async def find_path(context: RepoContext, sha: str, printed: str, changed: Iterable[str]) -> str | None:
    """None unless exactly one file fits."""
    printed = printed.replace("\\", "/").removeprefix("./")
    if THIRD_PARTY.search(printed):
        return None
    if printed in changed:
        return printed
    with suppress(Unavailable):
        paths, is_whole = await context.cached(("paths", sha), partial(_paths, context, sha), _size)
        if is_whole:
            return _best_fit(printed, paths)
        if _PLAIN_PATH.fullmatch(printed):
            is_there = await context.cached(
                ("file", sha, printed), partial(_exists, context, sha, printed), int
            )
            return printed if is_there else None
    return None


def _best_fit(printed: str, paths: list[str]) -> str | None:
    """A tool prints paths from its own folder, or from the root of a container that holds the checkout."""
    name = printed.rpartition("/")[2]
    namesakes = [path for path in paths if path.endswith(name)]
    if printed in namesakes:
        return printed
    fitting = [path for path in namesakes if path.endswith(f"/{printed}")]
    fitting += [path for path in namesakes if "/" in path and printed.endswith(f"/{path}")]
    return fitting[0] if len(fitting) == 1 else None


async def _paths(context: RepoContext, sha: str) -> tuple[list[str], bool]:
    try:
        return await context.api.paths(sha)
    except Refused:
        return [], False


async def _exists(context: RepoContext, sha: str, path: str) -> bool:
    with suppress(Refused):
        return await context.api.file(path, sha) is not None
    return False


def _size(listed: tuple[list[str], bool]) -> int:
    return 100 * len(listed[0])
