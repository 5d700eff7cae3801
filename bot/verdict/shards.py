"""A job's name without its shard: a test may land in another shard on another commit."""

import re
from collections.abc import Iterable
from functools import lru_cache

_NAMED = re.compile(
    r"\b(shard|chunk|partition|split|slice)[ _=:#-]{0,3}\d{1,3}(?:(?:/| of |-of-)\d{1,3})?\b", re.I
)
_COUNTED = re.compile(r"(?<![\w./-])(\d{1,3})(/| of |, )(\d{1,3})(?![\w./-])")
# Above this, two numbers in a matrix's list are more likely versions, as in `test (17, 22)`.
_MOST_LISTED_SHARDS = 12


@lru_cache(maxsize=4096)
def without_shard(name: str) -> str:
    """Stored history is keyed by this, so it must not change. It takes `3, 11` for a shard on sight."""
    return _COUNTED.sub(_blank, _NAMED.sub(r"\1 #", name))


def shards_among(name: str, names: Iterable[str]) -> set[str]:
    """Those of one run's jobs that are the job of this name, or other shards of it.

    Two numbers in a matrix's list may be versions. They are a shard only if the run has the whole series.
    """
    alike = {other: _listed(other) for other in names if without_shard(other) == without_shard(name)}
    own = _listed(name)
    alike = {other: listed for other, listed in alike.items() if len(listed) == len(own)}
    for place, (index, total) in enumerate(own):
        indexes = {listed[place][0] for listed in alike.values()}
        if indexes not in (set(range(total)), set(range(1, total + 1))):
            alike = {other: listed for other, listed in alike.items() if listed[place][0] == index}
    return set(alike)


def _listed(name: str) -> list[tuple[int, int]]:
    counted = _COUNTED.findall(_NAMED.sub("", name))
    return [(int(index), int(total)) for index, between, total in counted if between == ", "]


def _blank(counted: re.Match[str]) -> str:
    index, total = int(counted[1]), int(counted[3])
    return (
        f"#/{total}"
        if index <= total and (counted[2] != ", " or total <= _MOST_LISTED_SHARDS)
        else counted[0]
    )
