"""The addresses on GitHub that commands take."""

import re
from typing import NamedTuple

_URL = re.compile(
    r"(?P<scheme>https?://)(?:www\.)?(?P<host>[\w.:-]+)/(?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?(?:/(?:"
    r"actions/runs/(?P<run>\d{1,18})(?:/attempts/(?P<attempt>\d{1,9}))?(?:/jobs?/(?P<job>\d{1,18}))?"
    r"|runs/(?P<check>\d{1,18})|pull/(?P<pull>\d{1,18})|commit/(?P<commit>[0-9a-f]{4,40})"
    r"|tree/(?P<branch>[^?#]+?))(?(branch)|(?:/[^?#]*)?))?/?(?:[?#].*)?",
    re.IGNORECASE,
)


class Address(NamedTuple):
    site: str
    repo: str
    pull: int | None = None
    run: int | None = None
    attempt: int | None = None
    job: int | None = None
    check: int | None = None
    ref: str | None = None


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def parse_url(url: str) -> Address | None:
    if (found := _URL.fullmatch(url.strip())) is None:
        return None
    pull, run, attempt, job, check = (
        int(found[name]) if found[name] else None for name in ("pull", "run", "attempt", "job", "check")
    )
    site, ref = f"{found['scheme']}{found['host']}".lower(), found["commit"] or found["branch"]
    return Address(site, found["repo"], pull, run, attempt, job, check, ref)
