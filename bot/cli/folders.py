"""The logs and test reports under a folder."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from bot.logs.archives import jobs_among

_NEVER_ENTERED = ("node_modules", "__pycache__", "__MACOSX")
_PLAIN = re.compile(r"(?i).*\.(?:txt|log)")
_OTHER_INPUT = re.compile(r"(?i)[^.]*|.*\.(?:xml|trx|out|output|gz|tgz|tar|zip|log\.\d+)")


class Listing(NamedTuple):
    inputs: dict[str, list[str]]  # a file, or a folder with the files of one job's steps
    skipped: list[str]


def list_folder(folder: str) -> Listing:
    """Sorted by path. Hidden files are passed over, and links to folders are not followed."""
    files: list[str] = []
    skipped: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: skipped.append(error.filename)):
        folders[:] = (name for name in folders if name[0] != "." and name not in _NEVER_ENTERED)
        for path in (Path(parent, name) for name in names if name[0] != "."):
            is_wanted = path.is_file() and (_PLAIN.fullmatch(path.name) or _OTHER_INPUT.fullmatch(path.name))
            (files if is_wanted else skipped).append(path.as_posix())
    inputs = {path: [path] for path in files if not _PLAIN.fullmatch(path)}
    for paths in jobs_among(files).values():
        inputs[paths[0] if len(paths) == 1 else os.path.dirname(paths[0]) or "."] = paths
    return Listing(dict(sorted(inputs.items())), sorted(skipped))
