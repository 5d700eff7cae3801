"""The value of `extends`: `[OWNER/]REPO[:PATH]`."""

import re
from typing import NamedTuple

from bot.rules.problems import quoted

CONFIG_PATHS = (".github/whyred.yml", ".github/whyred.yaml")
PRIVATE_ORIGIN = "a private repository"  # stands for its name
OWNER_ORIGIN = "the owner's configuration"  # used in place of a file, from a repository that may be private

_PART = r"(?!\.\.?(?:[/:]|$))[\w.-]{1,100}"
_REFERENCE = re.compile(
    rf"(?:(?P<owner>\w[\w-]{{0,99}})/)?(?P<name>{_PART})(?::(?P<path>(?:{_PART}/){{0,9}}{_PART}\.ya?ml))?",
    re.ASCII,
)


class Place(NamedTuple):
    repo: str
    path: str

    @classmethod
    def of(cls, repo: str, path: str) -> "Place":
        return cls(repo.lower(), path)


class Reference(NamedTuple):
    owner: str | None  # None: that of the file's own repository
    name: str
    path: str | None = None  # None: the usual ones

    @property
    def repo(self) -> str:
        return f"{self.owner}/{self.name}" if self.owner else self.name

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path,) if self.path else CONFIG_PATHS


def parse_reference(text: str) -> Reference:
    if found := _REFERENCE.fullmatch(text.strip()):
        return Reference(*found.groups())
    raise ValueError(f"{quoted(text)} names no repository; write REPO, OWNER/REPO or REPO:PATH.yml")
