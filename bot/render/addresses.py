"""Where each page is. Comments, issues and alerts keep these, so none may change.

Each is a path, which follows `Settings.pages_url` in a link from elsewhere.
"""

from urllib.parse import quote, urlencode


def owner(name: str) -> str:
    return f"/ci/{quote(name, safe='')}"


def repository(full_name: str) -> str:
    return f"/ci/{quote(full_name)}"


def incident(owner_name: str, id: str) -> str:
    return f"{owner(owner_name)}/-/incidents/{quote(id, safe='')}"


def incidents(owner_name: str, **filters: object) -> str:
    return f"{owner(owner_name)}/-/incidents" + _query(**{name: str(v) for name, v in filters.items()})


def search(owner_name: str, text: str = "") -> str:
    return f"{owner(owner_name)}/-/search" + _query(q=text)


def job(full_name: str, key: str) -> str:
    return f"{repository(full_name)}/jobs/{quote(key, safe='')}"


def pull(full_name: str, number: int) -> str:
    return f"{repository(full_name)}/pulls/{number}"


def test(full_name: str, name: str) -> str:
    # Not in the path, where browsers and proxies would rewrite a name's slashes and dots.
    return f"{repository(full_name)}/tests/" + _query(name=name)


def on_github(url: str, *path: object) -> str | None:
    """An address in the repository of the run or job at `url`, so on its host."""
    repository_url, found, _ = url.rpartition("/actions/runs/")
    return "/".join(map(str, (repository_url, *path))) if found else None


def _query(**values: str) -> str:
    return "?" + urlencode(values, quote_via=quote, errors="replace") if any(values.values()) else ""
