"""A job's name without its shard: a test may land in another shard on another commit."""

import re
from functools import lru_cache

_NAMED = re.compile(
    r"\b(shard|chunk|partition|split|slice)[ _=:#-]{0,3}\d{1,3}(?:(?:/| of |-of-)\d{1,3})?\b", re.I
)
_COUNTED = re.compile(r"(?<![\w./-])(\d{1,3})(/| of |, )(\d{1,3})(?![\w./-])")
# Above this, two numbers in a matrix's list are more likely versions, as in `test (17, 22)`.
_MOST_LISTED_SHARDS = 12


@lru_cache(maxsize=4096)
def without_shard(name: str) -> str:
    return _COUNTED.sub(_blank, _NAMED.sub(r"\1 #", name))


def _blank(counted: re.Match[str]) -> str:
    index, total = int(counted[1]), int(counted[3])
    return (
        f"#/{total}"
        if index <= total and (counted[2] != ", " or total <= _MOST_LISTED_SHARDS)
        else counted[0]
    )
