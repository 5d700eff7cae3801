"""Answers that will not change, kept in files, so that a replay need not ask for them again."""

import hashlib
import json
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")

KEPT_DAYS = 30


class SavedAnswers:
    """A file that cannot be read or written only costs another call."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: object, kind: type[T]) -> T | None:
        with suppress(OSError, ValueError, zlib.error):
            found: T = _adapter(kind).validate_python(
                json.loads(zlib.decompress(self._path(key).read_bytes()))
            )
            return found
        return None

    def put(self, key: object, kind: type[T], value: T) -> None:
        with suppress(OSError, ValueError):
            data = zlib.compress(json.dumps(_adapter(kind).dump_python(value, mode="json")).encode(), 1)
            with NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(data)
            Path(file.name).replace(self._path(key))

    def prune(self) -> None:
        for path in self._folder.iterdir():
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - KEPT_DAYS * 86400:
                    path.unlink()

    def _path(self, key: object) -> Path:
        return self._folder / hashlib.sha256(ascii(key).encode()).hexdigest()[:32]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
