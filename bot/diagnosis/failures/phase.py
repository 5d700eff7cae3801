"""Whether a failure came while the job was fetching or setting up, and whether its error passes."""

import re
from dataclasses import replace

from bot.diagnosis.categories import CODE, COMPILE_OR_LINT
from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.fallout import is_a_bug
from bot.diagnosis.model import Failure, Phase
from bot.diagnosis.outage import is_about_own_service, names_own_host
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.steps import commands
from bot.diagnosis.steps.purpose import is_empty, script_of
from bot.logs.steps import Layout, Step

_NEARBY_LINES = 4
_SUMMARY_LINES = 15
_LINE_CHARS = 1000

_STATUS = r"\b(?:HTTP|status|code|error|respon[sd]\w*|returned)\W.{0,20}(?<![\w.:/-])"
# A server or the way to it failed.
_OUTAGE = (
    r"(?aim)\b(?:request|connect(?:ion)?|read|download|handshake|socket|network|gateway)\b.{0,40}"
    r"(?<![\w./-])time(?:d |-)?out(?![\w/@=:-])|connect(?:ion)?_?(?:timed_?out|reset)|temporarily"
    r"|try again (?:later|in)|too many requests|rate.limit(?:ed| exceeded| reached)|socket hang up"
    r"|(?:service|server|remote|registry|upstream) (?:is )?(?:currently )?unavailable|bad gateway"
    r"|connection (?:was |unexpectedly )?(?:reset|closed|aborted|lost|interrupted)|closed (?:the )?connection"
    r"|did(?: not|n.t) respond|network (?:error|failure)|(?:internal |^)server error|early EOF"
    r"|^(?:\w*Error: )?(?:aborted|fetch failed|terminated)$|error decoding response body"
    rf"|{_STATUS}(?:5[02]\d|429)(?![\w.-]?\w)|https://\S+ .{{0,80}}(?<![\w.:/-])50[234](?![\w.-]?\w| [kM]i?B)"
)
_MAY_BE_THE_CALLERS = r"(?ai)\b500\b|server error"  # a bad request can get this too
_TRANSIENT = (
    rf"{_OUTAGE}|(?<![\w./'`-])(?:timed? ?out|unavailable|EOF)(?![\w/@'`-])|temporary (?:error|failure)"
    r"|try again\b|connection was|internal error|resource busy|text file busy|used by another process"
    r"|(?:i/o|input/output) error|rate.limit\b"
)
_REFUSED = (
    r"(?ai)unauthori[sz]ed|forbidden|(?<![\w./-])(?:authentication|credentials|expired|quota)(?![\w/-])"
    rf"|token\b.{{0,40}}\b(?:invalid|required)|Not Found - PUT|(?:Commit|Report) creating failed"
    rf"|{_STATUS}E?40[13]\b"
)
_GONE = (
    r"(?ai)(?<![\w.:/-])E?4(?:04|10)\b|resolve (?:host|artifact|dependenc)|manifest unknown"
    r"|not (?:be )?signed|\bsignatures?\b(?! of| for)|\bcertificate\b|no available releases"
)
_GONE_FOR_GOOD = r"(?ai)(?<![\w.:/-])40[0-9]\b|not found|no such|invalid|not exist"
_FETCHING = (
    r"(?ai)\b(?:download|fetch|pull(?![_ -]?request)|clon(?:e|ing)|retriev|upload|transfer|registry|mirror)"
)
_FETCHING += r"|resolve (?:host|artifact|dependenc|source)|\b(?:GET|HEAD) .?https:|\brequest (?:to|for)\b"
_ADDRESS = r"\w://|\w\.(?:com|io|org|net|dev)\b"
_POINTS_TO_DOCS = (
    r"(?ai)\b(?:see|visit|read|learn|more|info(?:rmation)?|help)\b.{0,60}://\S+|(?<!\S)\S+/docs?/\S*"
)
_ABOUT_SECRETS = ("token", "secret", "password", "credential", "key", "by integration", "eneedauth")
_LACKS_SECRET = (
    r"(?ai)(?:token|secret|password|credentials?|api.?key|private.key|_KEY)\W{0,3}(?:\w+ ){0,4}"
    r"(?:required|missing|not (?:set|found|provided|defined|supplied)|empty|unset|could not be loaded)"
    r"|\b(?:not supplied|missing|no|not load|to locate|must provide|requires?)\W{1,3}(?:[\w-]+ ){0,3}"
    r"[\w-]*(?:token|secret|password|credentials?|api.?key|private.key|_KEY)\b"
    r"(?! (?!found|provided|specified|given|set|was|were|is|for|in|to|from|because)\w)"
    r"|not accessible by integration|ENEEDAUTH|ACTIONS_ID_TOKEN_REQUEST"
)
_PARSERS_TOKEN = r"(?ai)(?:unexpected|expected|invalid|next|closing) token|missing token\W*$|token '"
_ABOUT_AN_IMPORT = (
    r"provides package|cannot find package|there is no package called|(?i:\bimport(?:s|ed|ing)?\b)"
)
_FETCHES_A_BUILD = r"download-artifact@|gh run download"  # which another job made from the change
_VERSION_NOT_RAISED = "cannot publish over"  # npm words it as a refused token
_FAILED_A_TEST = r"\bFAIL(?:ED)?\b"
_FROM_OUTSIDE = r"SIGKILL|SIGTERM|SIGBUS|Bus error|Illegal instruction|SIGILL"


def with_phases(findings: list[Finding], layout: Layout) -> list[Finding]:
    steps = {finding.candidate.lines for finding in findings if not finding.failure.test}
    phases = {lines: commands.phase_of_output(lines) for lines in steps}
    of_others = set(filter(commands.built_only_dependencies, steps))

    def phased(failure: Failure, line: Candidate) -> Failure:
        failure = _with_phase(failure, line, phases.get(line.lines), layout)
        is_a_dependencys = line.lines in of_others and not (failure.test or failure.category == "timeout")
        return replace(failure, phase="install", in_code=False) if is_a_dependencys else failure

    return [one._replace(failure=phased(one.failure, one.candidate)) for one in findings]


def is_an_outage(failure: Failure, line: Candidate) -> bool:
    """By its phase and the words of its message, where no rule knows it."""
    said = "\n".join([failure.text, *(row.text for row in failure.context if row.line > line.row.line)])
    if failure.phase in (None, "health") or re.search(_REFUSED, said) or re.search(_GONE_FOR_GOOD, said):
        return False
    is_doubtful = failure.phase == "download" and re.search(_MAY_BE_THE_CALLERS, said)
    return not is_doubtful and bool(re.search(_OUTAGE, said))


def _with_phase(failure: Failure, line: Candidate, of_command: Phase | None, layout: Layout) -> Failure:
    said = failure.with_context
    failure = replace(failure, needs_secret=True) if _lacks_a_secret(said) else failure
    if failure.test:
        return failure
    is_a_compilers = line.is_specific and line.category in COMPILE_OR_LINT  # whatever source it quotes
    on_the_line = line.lines.rules_among(line.row.labels)
    failure = replace(
        failure,
        transient=line.has_infra_rule or (not is_a_compilers and bool(re.search(_TRANSIENT, said))),
        # Bazel words a failed download as it does a failed compile.
        in_compiler=failure.rule != "disk-full"
        and any(
            rule.category in COMPILE_OR_LINT and not (line.has_infra_rule and rule.role == "summary")
            for rule in on_the_line
        ),
        in_code=_reads_like_a_bug(failure, line),
    )
    return replace(
        failure,
        phase=None if _may_be_the_codes(failure, line) else _phase(failure, line, said, of_command, layout),
    )


def _lacks_a_secret(said: str) -> bool:
    lower = said.lower()
    may = any(word in lower for word in _ABOUT_SECRETS)  # the pattern is slow
    return may and bool(re.search(_LACKS_SECRET, said)) and not re.search(_PARSERS_TOKEN, said)


def _reads_like_a_bug(failure: Failure, line: Candidate) -> bool:
    """An action's own code is not the project's, and any program may trip over a bad answer or machine."""
    lines = line.lines
    if lines.step.kind not in ("script", "plain") or re.search(_FROM_OUTSIDE, failure.text):
        return False
    rules = (rule for rule in lines.rules_among(lines.labels) if rule.role == "cause")
    if any(rule.blame != "change" and rule.category not in CODE for rule in rules):
        return False
    if line.rule:
        return line.is_specific and failure.category == "test"
    is_of_a_test = failure.category == "test" and Wording.FALLOUT not in line.row.labels
    return is_a_bug(failure.text) or (is_of_a_test and bool(re.search(_FAILED_A_TEST, failure.text)))


def _may_be_the_codes(failure: Failure, line: Candidate) -> bool:
    rule, lines = line.rule, line.lines
    if lines.tests.failed or failure.in_compiler or failure.in_code or failure.category == "timeout":
        return True
    if commands.is_listed(failure.rule, "from_code") or (rule is not None and rule.category in CODE):
        return True
    if _VERSION_NOT_RAISED in failure.with_context:
        return True
    if rule and rule.category == "network":
        return is_about_own_service(lines, line.index, rule.id)
    asked = "\n".join(script_of(lines.step)) if lines.step.kind == "script" else ""
    is_own = names_own_host(failure.text) or names_own_host(asked)
    return is_own or bool(re.search(_ABOUT_AN_IMPORT, failure.text))


def _phase(
    failure: Failure, line: Candidate, said: str, of_command: Phase | None, layout: Layout
) -> Phase | None:
    step = line.lines.step
    of_rule = commands.phase_of_rule(failure.rule)
    is_denied = failure.needs_secret or bool(re.search(_REFUSED, said))
    if not (failure.transient or is_denied) and _is_of_own_build(failure, step, of_command):
        return None
    if of_command:
        # What the job built before may be what cannot be installed or uploaded.
        is_apart = of_command in ("checkout", "setup", "login")
        is_first = is_apart or (of_command != "transfer" and not _follows_code(step, layout))
        is_checking = of_command != "health" and _reads_the_project(line.lines, failure)
        is_gone = of_command != "transfer" and re.search(_GONE, said)
        is_remote = failure.transient or is_denied or is_gone or of_rule
        return of_command if is_remote or (is_first and not is_checking) else None
    if line.is_dismissed or line.is_code_error:
        return None
    if failure.rule == "docker-daemon-down":  # a script or a build rule may have come to need it
        return "setup" if commands.runs(step, "docker") else None
    if "pull access denied" in failure.text and _follows_code(step, layout):
        return None  # Docker looks for an image that was not built here in its registry
    if phase := of_rule or _phase_of_summary(line):
        return phase
    if is_about_own_service(line.lines, line.index, failure.rule or ""):
        return None
    if failure.needs_secret and step.kind == "action":
        return "login"
    # The project's own script may have asked for the wrong thing, so there only a server's fault counts.
    is_unfetched = is_denied or failure.transient or failure.category == "network" or re.search(_GONE, said)
    is_refused = is_unfetched and commands.only_builds(step)
    is_worded_so = re.search(_OUTAGE, said) and not re.search(_MAY_BE_THE_CALLERS, said)
    is_outage = line.has_infra_rule or is_worded_so or failure.rule == "certificate-rejected"
    return "download" if (is_outage or is_refused) and _is_a_transfer(line, said) else None


def _is_a_transfer(line: Candidate, said: str) -> bool:
    rows = line.lines.rows[max(0, line.index - _NEARBY_LINES) : line.index + _NEARBY_LINES]
    nearby = re.sub(_POINTS_TO_DOCS, "", "\n".join(row.bare[:_LINE_CHARS] for row in rows))
    return bool(re.search(_FETCHING, f"{said}\n{nearby}") and re.search(_ADDRESS, nearby))


def _phase_of_summary(line: Candidate) -> Phase | None:
    rows = line.lines.rows[max(0, line.index - _SUMMARY_LINES) : line.index + 1]
    rules = (rule for row in rows for rule in line.lines.rules_among(row.labels) if rule.role == "summary")
    return next(filter(None, (commands.phase_of_rule(rule.id) for rule in rules)), None)


def _is_of_own_build(failure: Failure, step: Step, of_command: Phase | None) -> bool:
    """What CI built from the change can be missing or broken through the change's fault."""
    is_missing = failure.category == "dependency" or re.search(_GONE_FOR_GOOD, failure.with_context)
    is_fetched = of_command in ("install", "download") or (is_missing and of_command != "checkout")
    return bool(is_fetched) and commands.asks_for_own_build(step, failure.text)


def _reads_the_project(lines: StepLines, failure: Failure) -> bool:
    if commands.runs(lines.step, "checks"):
        return True
    is_known = failure.rule not in (None, commands.IMAGE_FAILED)  # that rule does not say what went wrong
    return not (is_known and failure.category == "dependency") and commands.installs_the_project(lines)


def _follows_code(step: Step, layout: Layout) -> bool:
    before = layout.steps[: layout.steps.index(step)]
    return any(
        re.search(_FETCHES_A_BUILD, one.name or "") or not (is_empty(one) or commands.phase_of_step(one))
        for one in before
        if one.kind in ("script", "action")
    )
