"""A job's name without its shard: a test may land in another shard on another commit."""

import re
from functools import lru_cache

_NAMED = re.compile(
    r"\b(shard|chunk|partition|split|slice)[ _=:#-]{0,3}\d{1,3}(?:(?:/| of |-of-)\d{1,3})?\b", re.I
)
_COUNTED = re.compile(r"(?<![\w./-])(\d{1,3})(?:/| of |, )(\d{1,3})(?![\w./-])")


@lru_cache(maxsize=4096)
def without_shard(name: str) -> str:
    def blank(counted: re.Match[str]) -> str:
        return "#" if int(counted[1]) <= int(counted[2]) else counted[0]

    return _COUNTED.sub(blank, _NAMED.sub(r"\1 #", name))
