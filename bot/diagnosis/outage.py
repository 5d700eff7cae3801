"""Whose host a network error is about. A service of the job's own that does not answer is no outage."""

import re

from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.steps.purpose import script_of

_NEARBY_LINES = 6
_NAME = r"(\[[\da-f:]+\]|::1|\*\*\*|\w[\w.-]{0,200})"
_MENTIONS = re.compile(
    "|".join(
        (
            rf"\b(?:https?|wss?|tcp)://(?:[^\s/@]{{1,200}}@)?{_NAME}",
            rf"""(?:host(?: name)?[= ]|resolving |server at )['"]{_NAME}""",
            rf"(?:EAI_AGAIN|ETIMEDOUT|UNREACH|resolve host:) {_NAME}",
            rf"\blookup {_NAME}(?: on |: )",
            rf"(?:dial tcp |\d->|onnect(?:ing|ion)? to (?:host )?){_NAME}(?::\d| port \d)",
            r"\b(localhost|127\.0\.0\.1)\b",
        )
    )
)
# A name with no dot is a container's, and a masked one comes from the project's secrets.
_OWN = re.compile(
    r"[\w*-]+|(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.[\d.]+|\[?::1\]?"
    r"|.*\.(?:localhost|local|internal|svc|test)"
)
_MADE_UP = re.compile(r"example|invalid|fake|mock|^[\d.]+$|^\[")
_CHECKS_A_DEPLOYMENT = re.compile(r"(?i)\bhealth(?:z|check)?\b|\bsmoke|readiness|readyz")
_RUNS_THE_PROJECT = re.compile(r"(?i)test|e2e|wait-(?:on|for)|(?:docker|dotnet|go|cargo) run|compose.* up")
_POSTS = re.compile(r"curl .*(?:-X ?P| -[dF] |--data)")
_GETS_PACKAGES = re.compile(r"(?im)\b(?:download|install|pull|clon|registry|rate limit)|^npm ")


def names_a_real_host(text: str) -> bool:
    return any(not (_OWN.fullmatch(host) or _MADE_UP.search(host)) for host in _hosts_in(text))


def is_about_own_service(reading: StepLines, index: int) -> bool:
    """Whether the project may have caused it. Where it names no host, nearby lines and the script decide."""
    line = reading.rows[index].bare
    rows = reading.rows[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES]
    nearby = "\n".join(row.bare for row in rows)
    script = "\n".join(script_of(reading.step)) if reading.step.kind == "script" else ""
    gets_packages = _GETS_PACKAGES.search(nearby)
    if not gets_packages and _CHECKS_A_DEPLOYMENT.search(f"{line}\n{script}"):
        return True
    if line.endswith(" 500") and _POSTS.search(script):  # the request may be what is wrong
        return True
    if hosts := _hosts_in(line):
        return all(map(_OWN.fullmatch, hosts))
    if hosts := _hosts_in(f"{nearby}\n{script}"):
        return any(map(_OWN.fullmatch, hosts))
    return not gets_packages and bool(_RUNS_THE_PROJECT.search(script))


def _hosts_in(text: str) -> list[str]:
    return [found[found.lastindex or 0].rstrip(".").lower() for found in _MENTIONS.finditer(text)]
