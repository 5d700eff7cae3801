"""The three ways a call can fail, which the caller treats differently."""

import json
import re
from collections.abc import Mapping

_THROTTLED = re.compile(rb'"code": ?"abuse"|submitted too quickly')


class GitHubError(Exception):
    pass


class Unavailable(GitHubError):
    """A 5xx, a time-out or a broken connection. A write may or may not have happened."""


class RateLimited(GitHubError):
    def __init__(self, wait: float | None) -> None:
        super().__init__("GitHub's rate limit was reached")
        self.wait = wait  # None when GitHub did not say how long


class Refused(GitHubError):
    """Asking again will get the same answer."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"GitHub answered {status}: {message}")
        self.status = status
        self.message = message

    @property
    def lacks_permission(self) -> bool:
        return self.status == 403 and "not accessible" in self.message


class NotFound(Refused):
    pass


class Uninstalled(GitHubError):
    pass


class Suspended(GitHubError):
    pass


def error_for(status: int, headers: Mapping[str, str], body: bytes, now: float) -> GitHubError:
    message = _message(body)
    if status in (403, 429):
        if (retry_after := headers.get("retry-after", "")).isdecimal():
            return RateLimited(float(retry_after))
        if headers.get("x-ratelimit-remaining") == "0":
            reset = headers.get("x-ratelimit-reset", "")
            return RateLimited(max(float(reset) - now, 0) + 1 if reset.isdecimal() else None)
        if status == 429 or "rate limit" in message.lower() or "abuse" in message.lower():
            return RateLimited(None)
        if "suspended" in message:
            return Suspended(message)
    if status == 422 and _THROTTLED.search(body):
        return RateLimited(None)
    if status >= 500 or status == 408:
        return Unavailable(f"GitHub answered {status}")
    return (NotFound if status in (404, 410) else Refused)(status, message)


def _message(body: bytes) -> str:
    try:
        return str(json.loads(body)["message"])[:300]
    except (ValueError, KeyError, TypeError):
        return "no message"
