"""The files of a zip or a tar, and which of them make up each job."""

import posixpath
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, BinaryIO, NamedTuple, cast

from bot.logs.errors import UnreadableLog

_NUMBERED = re.compile(r"(?:(-?\d{1,9})_)?(.+)\.(?:txt|log)", re.IGNORECASE)


class Member(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]


@contextmanager
def members_of(file: BinaryIO, kind: str, max_files: int, max_bytes: int) -> Iterator[dict[str, Member]]:
    """The files that hold something, by path. Nothing is written to disk, and no link is followed."""
    import lzma  # these are slow to import and seldom needed
    import tarfile
    import zipfile

    try:
        if kind == "zip":
            with zipfile.ZipFile(file) as zipped:
                entries = (one for one in zipped.infolist() if one.file_size)
                listed = (Member(one.filename, one.file_size, partial(zipped.open, one)) for one in entries)
                yield _within_limits(listed, kind, max_files, max_bytes)
        else:
            with tarfile.open(fileobj=file, mode="r:") as tar:
                extract = cast(Callable[[tarfile.TarInfo], IO[bytes]], tar.extractfile)
                listed = (Member(one.name, one.size * one.isreg(), partial(extract, one)) for one in tar)
                yield _within_limits(listed, kind, max_files, max_bytes)
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        RuntimeError,
    ) as error:
        raise UnreadableLog(f"the {kind} cannot be read: {error}") from error


def _within_limits(listed: Iterable[Member], kind: str, max_files: int, max_bytes: int) -> dict[str, Member]:
    kept, size = {}, 0
    for count, member in enumerate(listed):
        size += member.size
        if count == max_files:
            raise UnreadableLog(f"the {kind} has more than {max_files} files")
        if size > max_bytes:
            raise UnreadableLog(f"the {kind} expands to more than {max_bytes // 1024**2:,} MB")
        path = member.path.removeprefix("./")
        # macOS adds a file of attributes for each real one.
        if member.size and not path.rpartition("/")[2].startswith("._"):
            kept[path] = member
    return kept


def jobs_among(paths: Iterable[str], may_lack_steps: bool = False) -> dict[str, list[str]]:
    """Each job's name and files. GitHub's archive has `N_job.txt`, `job/N_step.txt` for its steps, or both.

    `may_lack_steps` takes numbered files in any folder for steps, as they would be in that archive.
    """
    files = []
    for path in paths:
        folder, _, base = path.rpartition("/")
        if (parts := _NUMBERED.fullmatch(base)) and base != "system.txt":
            files.append((int(parts[1] or 0), path, folder, parts[2], bool(parts[1])))
    whole_jobs = {
        posixpath.join(folder, name) for _, _, folder, name, numbered in files if numbered or may_lack_steps
    }
    step_folders = whole_jobs | {folder for _, _, folder, name, _ in files if name == "Set up job"}
    parents = {folder.rpartition("/")[0] for _, _, folder, *_ in files}
    by_job: dict[str, list[str]] = {}
    for _, path, folder, _, numbered in sorted(files):
        is_step = numbered and (folder in step_folders or (may_lack_steps and folder not in parents))
        if not (folder and is_step and folder in whole_jobs):
            by_job.setdefault(folder if folder and is_step else path, []).append(path)
    named: dict[str, list[str]] = {}
    for place, its_files in by_job.items():
        base = place.rpartition("/")[2]
        name = _NUMBERED.sub(r"\2", base) if place in its_files else base
        named[place if name in named else name] = its_files
    return named
