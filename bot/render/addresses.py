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


def search(owner_name: str, text: str = "") -> str:
    return f"{owner(owner_name)}/-/search" + _query(q=text)


def job(full_name: str, key: str) -> str:
    return f"{repository(full_name)}/jobs/{quote(key, safe='')}"


def pull(full_name: str, number: int) -> str:
    return f"{repository(full_name)}/pulls/{number}"


def test(full_name: str, name: str) -> str:
    # Not in the path, where browsers and proxies would rewrite a name's slashes and dots.
    return f"{repository(full_name)}/tests/" + _query(name=name)


def _query(**values: str) -> str:
    return "?" + urlencode(values, quote_via=quote, errors="replace") if any(values.values()) else ""
