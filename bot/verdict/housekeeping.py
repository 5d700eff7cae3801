"""Which steps, jobs and workflows test nothing, judged by their names and `config/housekeeping.yml`."""

import re
from functools import cache

from bot.paths import read_shipped_yaml
from bot.rules.matcher import PatternSet


def is_chore(name: str) -> bool:
    """Of a step or a job. The runner names a step's clean-up `Post step`, and a called job `caller / job`."""
    return name.startswith("Post ") or _is("chores", name.rpartition(" / ")[2])


def is_bookkeeping(name: str) -> bool:
    """Of a workflow, a check or a status."""
    return _is("bookkeeping", name)


def _is(kind: str, name: str) -> bool:
    words = re.sub(r"[_-]", " ", name.partition(" (")[0].lower()).strip()
    kinds = _patterns().labels_in(words.encode(errors="replace"))
    return kind in kinds and "work" not in kinds


@cache
def _patterns() -> PatternSet:
    table = read_shipped_yaml("housekeeping.yml")
    return PatternSet((kind, pattern) for kind, patterns in table.items() for pattern in patterns)
