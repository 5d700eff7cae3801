"""Conditional requests. GitHub confirms an unchanged answer with a 304, which costs no quota.

gidgethub's own `cache` knows nothing of tokens, hands the same mutable value to every caller, and misses
a new page behind a full one.
"""

import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import TTLCache
from yarl import URL

KEPT_SECONDS = 3600  # as long as an installation's token lasts
DEFAULT_PAGE_SIZE = 30


class Limit(NamedTuple):
    entries: int
    bytes: int

    def weigh(self, size: int) -> int:
        """No entry weighs less than its share, so one sum bounds both."""
        return max(size, self.bytes // self.entries)


ANSWERS_OF_ONE = Limit(4096, 16 * 1024**2)
INSTALLATIONS = Limit(1024, 64 * 1024**2)


class Key(NamedTuple):
    token: str | None  # an ETag is good for one token only
    url: str
    accept: str | None


class Answer(NamedTuple):
    etag: str
    headers: tuple[tuple[str, str], ...]
    packed: bytes  # a list of runs shrinks to a small part of its size


class ETagCache:
    """Each installation's last answers. Those that were used least recently go first."""

    def __init__(self, of_one: Limit = ANSWERS_OF_ONE, in_all: Limit = INSTALLATIONS) -> None:
        self._of_one = of_one
        self._installations: TTLCache[int, TTLCache[Key, Answer]] = TTLCache(
            in_all.bytes, KEPT_SECONDS, getsizeof=lambda answers: in_all.weigh(int(answers.currsize))
        )

    def get(self, installation: int, key: Key) -> Answer | None:
        answers = self._installations.get(installation)
        return answers.get(key) if answers else None

    def put(self, installation: int, key: Key, answer: Answer) -> None:
        answers = self._installations.pop(installation, None) or TTLCache(
            self._of_one.bytes, KEPT_SECONDS, getsizeof=lambda one: self._of_one.weigh(len(one.packed))
        )
        with suppress(ValueError):  # too large
            answers[key] = answer
        self._installations[installation] = answers


@dataclass
class ConditionalGet:
    """One request. It holds on to the answer that it asks about, which the cache may drop meanwhile."""

    cache: ETagCache
    installation: int
    key: Key
    kept: Answer | None = None

    def headers_for(self, token: str | None) -> dict[str, str]:
        self.key = self.key._replace(token=token)
        self.kept = self.cache.get(self.installation, self.key)
        return {"if-none-match": self.kept.etag} if self.kept else {}

    def resolve(
        self, status: int, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, Mapping[str, str], bytes]:
        if status == 304 and self.kept:
            return 200, dict(self.kept.headers), zlib.decompress(self.kept.packed)
        if status == 200 and "etag" in headers and not _is_full_last_page(self.key.url, headers, body):
            needed = tuple((name, headers[name]) for name in ("content-type", "link") if name in headers)
            self.cache.put(
                self.installation, self.key, Answer(headers["etag"], needed, zlib.compress(body, 1))
            )
        return status, headers, body


def _is_full_last_page(url: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Its ETag stays when a page is added behind it. A list inside an object has a total, which changes."""
    if not body.lstrip().startswith(b"[") or 'rel="next"' in headers.get("link", ""):
        return False
    return len(json.loads(body)) >= int(URL(url).query.get("per_page", DEFAULT_PAGE_SIZE))
