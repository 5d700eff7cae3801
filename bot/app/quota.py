"""Stops work that can wait before it has used up the API's quota."""

from collections.abc import Mapping
from contextlib import suppress


class QuotaShareUsed(Exception):
    def __init__(self, until: float) -> None:
        self.until = until


def leave(share: float, headers: Mapping[str, str]) -> None:
    """Raises once the headers of an answer show that only this share of the quota is left."""
    with suppress(KeyError, ValueError):  # Enterprise Server may have no limit
        if int(headers["x-ratelimit-remaining"]) <= int(int(headers["x-ratelimit-limit"]) * share) + 1:
            raise QuotaShareUsed(float(headers["x-ratelimit-reset"]) + 1)
