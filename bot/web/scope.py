"""What one page is about, and may be made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.insights.report import period_start
from bot.store.repositories import Repo

# What a template is given.
Values = dict[str, object]


@dataclass(frozen=True)
class Scope:
    repos: Sequence[Repo]  # those of one owner that the reader may see
    named: Repo | None  # the one in the address
    now: float

    @property
    def owner(self) -> str:
        return self.repos[0].owner

    @property
    def repository(self) -> str | None:
        return self.named.full_name if self.named else None

    @property
    def repo(self) -> Repo:
        assert self.named
        return self.named

    @cached_property
    def names(self) -> dict[int, str]:
        return {repo.id: repo.full_name for repo in self.repos}

    def start(self, days: int) -> float:
        return period_start(self.now, days)
