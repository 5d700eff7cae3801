"""Whether a network error may be the project's doing: its own service is down, or a test fakes an outage."""

import re
from functools import lru_cache

from bot.diagnosis.scan.scanner import StepLines, indent
from bot.diagnosis.steps.purpose import script_of

_NEARBY_LINES = 6
_ALIKE_LINES = 50  # others of the step with the same rule. If one is about an own host, all are doubted
_NAME = r"(\[[\da-f:]+\]|::1|\*\*\*|\w[\w.-]{0,200})"
_MENTIONS = (  # compiled on first use, as most logs never need it
    rf"\b(?:https?|wss?|tcp)://(?:[^\s/@]{{1,200}}@)?{_NAME}"
    rf"""|(?:host(?: name)?[= ]|resolving |server at )['"]{_NAME}"""
    rf"|(?:EAI_AGAIN|ETIMEDOUT|UNREACH|resolve host:) {_NAME}"
    rf"|\blookup {_NAME}(?: on |: )"
    rf"|(?:dial tcp |\d->|onnect(?:ing|ion)? to (?:host )?){_NAME}(?::\d| port \d)"
    r"|\b(localhost|127\.0\.0\.1)\b"
)
# A name with no dot is a container's, and a masked one comes from the project's secrets.
_OWN = re.compile(
    r"[\w*-]+|(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.[\d.]+|\[?::1\]?"
    r"|.*\.(?:localhost|local|internal|svc|test)"
)
_MADE_UP = re.compile(r"example|invalid|fake|mock|^[\d.]+$|^\[")
_PRIVATE = re.compile(
    r"-proxy|proxy-|artifactory|nexus|verdaccio|\b(?:corp|intra(?:net)?|internal|private|lan)\b"
)
_CHECKS_A_DEPLOYMENT = re.compile(
    r"(?i)\bhealth(?:z|check)?\b|\bsmoke|readiness|readyz|://[\w.-]*\b(?:preview|staging|pr-?\d+)\b"
    r"|\bdeploy *&& *\S"
)
_RUNS_THE_PROJECT = re.compile(
    r"(?i)(?:(?<![a-z])(?:py|vi|c|unit|nex|go)?|(?-i:(?=T)))test|e2e|wait-(?:on|for)"
    r"|(?:docker|dotnet|go|cargo) run|compose.* up\b"
)
_POSTS = re.compile(r"curl .*(?:-X ?P| -[dF] |--data)")
_GETS_PACKAGES = re.compile(
    r"(?im)\b(?:download|install|pull(?![_ -]?request)|clon(?:e|ing)|registry|rate limit)|^npm "
    r"|^Unable to find image"
    r"|\.(?:conda|whl|tgz|crate|nupkg)\b"
)
_ABOUT_OUTAGES = re.compile(
    r"\b(?:retr(?:y|ie[sd])(?:ing|able)?\b|back ?off|rate ?limit|throttl|time[sd]? ?outs?\b|unavailable"
    r"|offline|outage"
    r"|(?:429|50\d|5xx)\b)|errors?\b"
)
_WORD = re.compile(r"5xx|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FAKES = re.compile(r"(?i)mock|\bresponses\.|\brespx|\bnock\b|httpretty|monkeypatch|side_effect")
_SOURCE_LINES = 40  # above an error, where a runner shows the test's source


def may_be_faked(name: str, error: str, lines: StepLines, line: int) -> bool:
    """Unless a test's error names a real host, and neither the test's name nor its source suggests a mock."""
    end = lines.index_of(line) or 0
    source = (row.bare for row in lines.rows[max(0, end - _SOURCE_LINES) : end] if indent(row.bare))
    hosts = _hosts_in(error)
    is_real = not any(map(_OWN.fullmatch, hosts)) and not all(map(_MADE_UP.search, hosts))
    words = " ".join(_WORD.findall(name)).lower()
    return not is_real or bool(_ABOUT_OUTAGES.search(words)) or any(map(_FAKES.search, source))


def is_about_own_service(lines: StepLines, index: int, rule: str) -> bool:
    """Whether the project may have caused it. Where it names no host, nearby lines and the script decide."""
    line = lines.rows[index].bare
    nearby = _near(lines, index)
    script = "\n".join(script_of(lines.step)) if lines.step.kind == "script" else ""
    gets_packages = _GETS_PACKAGES.search(nearby)
    if not gets_packages and _CHECKS_A_DEPLOYMENT.search(f"{line}\n{script}"):
        return True
    if line.endswith(" 500") and _POSTS.search(script):  # the request may be what is wrong
        return True
    alike = [lines.rows[at].bare for at in lines.indexes_with(rule)[-_ALIKE_LINES:]]
    if any(hosts and all(map(_OWN.fullmatch, hosts)) for hosts in map(_hosts_in, {line, *alike})):
        return True
    if _hosts_in(line):
        return False
    if hosts := _hosts_in(f"{nearby}\n{script}"):
        return any(map(_OWN.fullmatch, hosts))
    return not gets_packages and bool(_RUNS_THE_PROJECT.search(script))


def names_own_host(text: str) -> bool:
    """Whether the text's addresses are the job's own, or those of a deployment that it checks."""
    hosts = _hosts_in(text)
    return bool(hosts) and (all(map(_OWN.fullmatch, hosts)) or bool(_CHECKS_A_DEPLOYMENT.search(text)))


def may_be_private(lines: StepLines, index: int) -> bool:
    """Whether the host is named like a company's own mirror, which a lock file may keep."""
    return any(map(_PRIVATE.search, _hosts_in(lines.rows[index].bare) or _hosts_in(_near(lines, index))))


def _near(lines: StepLines, index: int) -> str:
    return "\n".join(row.bare for row in lines.rows[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES])


@lru_cache(maxsize=2 * _ALIKE_LINES)  # each failure of a step asks about the same lines
def _hosts_in(text: str) -> tuple[str, ...]:
    return tuple(found[found.lastindex or 0].rstrip(".").lower() for found in re.finditer(_MENTIONS, text))
