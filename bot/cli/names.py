"""A repository's name, as people type or paste it."""

import re

from bot.cli.errors import refuse


def parse_repository(typed: str) -> str | None:
    name = re.sub(r"^https?://[^/]+/|(\.git)?/*$", "", typed.strip())
    return name if re.fullmatch(r"[\w-][\w.-]*/(?!\.+$)[\w.-]+", name) else None


def owner_or_repository(typed: str) -> str:
    """A repository's name has a slash, and an owner's has none."""
    owner = re.sub(r"^https?://[^/]+/|/*$", "", typed.strip())
    if re.fullmatch(r"\w[\w-]*", owner):
        return owner
    return parse_repository(typed) or refuse(f"{typed!r} is not a repository: give OWNER/REPO, or OWNER")


def repository_name(typed: str) -> str:
    return parse_repository(typed) or refuse(f"{typed!r} is not a repository: give OWNER/REPO")
