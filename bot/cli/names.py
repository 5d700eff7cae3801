"""A repository's name, as people type or paste it."""

import re

from bot.cli.errors import refuse


def repository_name(typed: str) -> str:
    name = re.sub(r"^https?://[^/]+/|(\.git)?/*$", "", typed.strip())
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", name) or ".." in name.split("/"):
        refuse(f"{typed!r} is not a repository; give OWNER/REPO")
    return name
