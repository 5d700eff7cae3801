"""What a check says."""

from dataclasses import dataclass
from typing import Literal

# After a problem whyred does not work, or not safely. After a warning it does, with less.
Level = Literal["ok", "warning", "problem"]


@dataclass(frozen=True, slots=True)
class Finding:
    level: Level
    check: str
    message: str
    fix: str | None = None
