"""Whether a failure came while the job was fetching or setting up, and whether its error passes."""

import re
from dataclasses import replace

from bot.diagnosis.categories import CODE, COMPILE_OR_LINT
from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.model import Failure, Phase
from bot.diagnosis.outage import is_about_own_service
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.steps.commands import only_builds, phase_of_script, phase_of_step
from bot.diagnosis.steps.purpose import is_empty
from bot.logs.steps import Layout, Step

_NEARBY_LINES = 4
# An installer says these of a remote source, in whatever script it runs.
_INSTALLERS_RULES = ("pip-no-version", "package-not-found", "apt-index-stale", "image-not-found")
# These come of the code or of what it built, also in a step that only installs.
_NEVER_RULES = (
    "lockfile-stale",
    "service-unhealthy",
    "python-import-failed",
    "module-missing",
    "artifact-missing",
)

_TRANSIENT = (
    r"(?i)timed? ?out|temporar|try again|unavailable|connection (?:reset|closed|aborted|lost|was)|\bEOF\b"
    r"|rate.?limit|too many requests|bad gateway|internal (?:server )?error|socket hang up|resource busy"
    r"|(?:\bHTTP|status|code|error|respon[sd]\w*|returned)\W.{0,20}(?<![\w.:/-])(?:5[02]\d|429)(?![\w.-]\w)"
)
_REFUSED = (
    r"(?i)unauthori[sz]ed|forbidden|authentication|credentials|\bexpired|quota|token\b.{0,40}\b(?:invalid|required)"
    r"|(?:\bHTTP|status|code|error|respon[sd]\w*|returned)\W.{0,20}(?<![\w.:/-])E?40[13]\b"
)
_GONE = r"(?i)\bE?4(?:04|10)\b|resolve (?:host|artifact|dependenc)"
_GONE += r"|not (?:be )?signed|signature|certificate|manifest unknown"
_FETCHING = r"(?i)\b(?:download|fetch|pull|clon|retriev|upload|transfer|registry|mirror|resolv|cache)"
_LACKS_SECRET = (
    r"(?i)(?:token|secret|password|credentials?|api.?key|private.key|_KEY)\W{0,3}(?:\w+ ){0,4}"
    r"(?:required|missing|not (?:set|found|provided|defined|supplied)|empty|unset|could not be loaded)"
    r"|(?:not supplied|missing|no|not load|to locate|must provide|requires?)\W{1,3}(?:[\w-]+ ){0,3}"
    r"[\w-]*(?:token|secret|password|credentials?|api.?key|private.key|_KEY)\b"
    r"|not accessible by integration|ENEEDAUTH|ACTIONS_ID_TOKEN_REQUEST"
)
_ABOUT_AN_IMPORT = r"provides package|cannot find package|(?i:\bimport(?:s|ed|ing)?\b)"
# An installer ran a script of the project's, or compiled something.
_RAN_CODE = (
    r"(?m)^(?:> \S+ |\S* ?)(?:(?:pre|post)?install|prepare|prepack|prepublish\w*)(?:\$ .*|: .*)?$|^\$ \S"
    r"|npm (?:error|ERR!) command (?:sh|C:)|ELIFECYCLE|error Command failed|couldn't be built successfully"
    r"|did not run successfully|subprocess-exited-with-error|Failed (?:to )?build|[Bb]uild backend|setup\.py"
    r"|handling the \S+ event|custom build command|\.gemspec|script from \S+ exited|Podfile` file|hook of"
)
_FAILED_INSTRUCTION = r'process "/bin/\w*sh(?: -\w+(?: pipefail)?)* (.*)" did not complete'


def with_phases(findings: list[Finding], layout: Layout) -> list[Finding]:
    steps = {finding.candidate.lines for finding in findings if not finding.failure.test}
    phases = {lines: _phase_of_command(lines) for lines in steps}
    return [
        one._replace(failure=_with_phase(one.failure, one.candidate, phases.get(one.candidate.lines), layout))
        for one in findings
    ]


def _with_phase(failure: Failure, line: Candidate, of_command: Phase | None, layout: Layout) -> Failure:
    said = "\n".join([failure.text, *(row.text for row in failure.context)])
    failure = replace(failure, needs_secret=bool(re.search(_LACKS_SECRET, said)))
    if failure.test:
        return failure
    on_the_line = line.lines.rules_among(line.row.labels)
    failure = replace(
        failure,
        transient=line.has_infra_rule or bool(re.search(_TRANSIENT, said)),
        in_compiler=any(rule.category in COMPILE_OR_LINT for rule in on_the_line),
    )
    return replace(
        failure,
        phase=None if _may_be_the_codes(failure, line) else _phase(failure, line, said, of_command, layout),
    )


def _may_be_the_codes(failure: Failure, line: Candidate) -> bool:
    rule, tests = line.rule, line.lines.tests
    if tests.failed or failure.in_compiler or failure.category == "timeout" or failure.rule in _NEVER_RULES:
        return True
    if rule and rule.category == "network" and is_about_own_service(line.lines, line.index, rule.id):
        return True
    return (rule is not None and rule.category in CODE) or bool(re.search(_ABOUT_AN_IMPORT, failure.text))


def _phase(
    failure: Failure, line: Candidate, said: str, of_command: Phase | None, layout: Layout
) -> Phase | None:
    step, rows = line.lines.step, line.lines.rows
    is_denied = failure.needs_secret or bool(re.search(_REFUSED, said))
    is_remote = failure.transient or is_denied
    if of_command:
        # What the job built before may be what cannot be installed or uploaded.
        is_first = of_command != "transfer" and not _follows_code(step, layout)
        is_gone = of_command != "transfer" and (failure.rule in _INSTALLERS_RULES or re.search(_GONE, said))
        return of_command if is_first or is_remote or is_gone else None
    if (
        line.is_dismissed
        or line.is_code_error
        or is_about_own_service(line.lines, line.index, failure.rule or "")
    ):
        return None
    if failure.rule in _INSTALLERS_RULES:
        return "pull" if failure.rule == "image-not-found" else "install"
    if failure.needs_secret and step.kind == "action":
        return "login"
    nearby = "\n".join(
        row.bare for row in rows[max(0, line.index - _NEARBY_LINES) : line.index + _NEARBY_LINES]
    )
    if not (
        re.search(_FETCHING, f"{said}\n{nearby}") and re.search(r"\w://|\w\.(?:com|io|org|net|dev)\b", nearby)
    ):
        return None
    # The project's own script may have asked for the wrong thing, so there only a server's fault counts.
    is_refused = is_denied or re.search(_GONE, said)
    return "download" if failure.transient or (is_refused and only_builds(step)) else None


def _phase_of_command(lines: StepLines) -> Phase | None:
    """Of the whole step, or of the instruction that an image's build stopped at."""
    output = "\n".join(row.bare for row in lines.rows)
    if "did not complete" in output and (instruction := re.search(_FAILED_INSTRUCTION, output)):
        phase = phase_of_script([instruction[1].replace('\\"', '"')])
    else:
        phase = phase_of_step(lines.step)
    if phase is None or any(rule.category in CODE for rule in lines.rules_among(lines.labels)):
        return None
    return None if phase in ("install", "setup") and re.search(_RAN_CODE, output) else phase


def _follows_code(step: Step, layout: Layout) -> bool:
    before = layout.steps[: layout.steps.index(step)]
    return any(
        other.kind in ("script", "action") and not (is_empty(other) or phase_of_step(other))
        for other in before
    )
