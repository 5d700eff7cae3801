"""What a job was fetching or setting up when it failed. Nothing, if the project's code may have run."""

from bot.diagnosis.model import Failure, Phase
from bot.diagnosis.nature_data import is_listed, says, wording
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps import commands
from bot.diagnosis.steps.purpose import is_empty, script_of
from bot.logs.steps import Step

_NEARBY_LINES = 6
_SUMMARY_LINES = 15
_LINE_CHARS = 1000
_BY_RULE: tuple[Phase, ...] = ("install", "pull", "setup", "download", "transfer")


def phase_of(failure: Failure, line: Candidate, scan: Scan) -> Phase | None:
    if is_listed(failure.rule, "machine") and not (line.is_dismissed or _other_tests_pass(failure, line)):
        return "health" if failure.category == "gpu" else "setup"
    if failure.test or failure.category == "timeout":
        return None
    of_command, built_a_dependency = commands.read_step(line.lines)
    if built_a_dependency:
        return "install"
    if _may_come_of_the_code(failure, line):
        return None
    earlier = scan.layout.steps[: scan.layout.steps.index(line.lines.step)]
    if of_command:
        return of_command if _is_from_afar(failure) or _reads_no_code(line, of_command, earlier) else None
    return None if line.is_dismissed or line.is_code_error else _phase_of_error(failure, line, earlier)


def _other_tests_pass(failure: Failure, line: Candidate) -> bool:
    """Then the machine may be sound, and this test may have hidden it."""
    return bool(failure.test) and any(says(row.bare, "passed_test") for row in line.lines.rows if row.labels)


def _may_come_of_the_code(failure: Failure, line: Candidate) -> bool:
    if failure.in_code or line.lines.tests.failed or is_listed(failure.rule, "from_code"):
        return True
    step = line.lines.step
    script = "\n".join(script_of(step)) if step.kind == "script" else ""
    if (says(failure.text, "from_code") and not line.has_infra_rule) or says(
        f"{failure.with_context}\n{script}", "own_host"
    ):
        return True
    # What CI built from the change can be missing or broken through the change's fault.
    is_unavailable = failure.transient or says(failure.with_context, "refused")
    return not is_unavailable and commands.asks_for_own_build(step, failure.text)


def _is_from_afar(failure: Failure) -> bool:
    is_unanswered = failure.transient and failure.category not in ("resource", "gpu")
    is_refused = failure.needs_secret or says(failure.with_context, "refused", "gone")
    return is_unanswered or is_refused or _phase_of_rule(failure.rule) is not None


def _reads_no_code(line: Candidate, phase: Phase, earlier: list[Step]) -> bool:
    """What the job built before may be what cannot be installed or uploaded."""
    is_first = phase in ("checkout", "setup", "login") or (phase != "transfer" and not _ran_code(earlier))
    return is_first and not commands.reads_the_project(line.lines)


def _phase_of_error(failure: Failure, line: Candidate, earlier: list[Step]) -> Phase | None:
    """In a step that does more than fetch, the error must say what was being fetched."""
    lines = line.lines
    above = lines.rows[max(0, line.index - _SUMMARY_LINES) : line.index + 1]
    summaries = (rule.id for row in above for rule in lines.rules_among(row.labels) if rule.role == "summary")
    if phase := next(filter(None, map(_phase_of_rule, (failure.rule, *summaries))), None):
        # Docker looks in its registry for an image that was not built here.
        return None if phase == "pull" and _ran_code(earlier) else phase
    if failure.needs_secret and (lines.step.kind == "action" or commands.only_builds(lines.step)):
        return "login"
    if is_listed(failure.rule, "needs_docker"):  # a script or a build rule may have come to need it
        return "setup" if commands.runs(lines.step, "docker") else None
    return "download" if _is_a_download(failure, line) else None


def _is_a_download(failure: Failure, line: Candidate) -> bool:
    rows, step = (
        line.lines.rows[max(0, line.index - _NEARBY_LINES) : line.index + _NEARBY_LINES],
        line.lines.step,
    )
    said = "\n".join([failure.with_context, *(row.bare[:_LINE_CHARS] for row in rows)])
    is_an_installers, said = says(said, "installer_failed"), wording("link_to_docs").sub("", said)
    is_a_transfer = says(said, "fetching") and says(said, "address")
    if is_an_installers or (is_a_transfer and commands.only_builds(step)):
        return _is_from_afar(failure) or failure.category == "network"
    command = "\n".join(script_of(step)) if step.kind == "script" else step.name or ""
    if failure.trace or says(said, "own_host") or says(command, "runs_the_project"):
        return False
    # A script may have asked for the wrong thing, so there only a server's fault counts.
    is_worded_so = says(failure.with_context, "outage") and not says(failure.with_context, "callers_fault")
    is_an_outage = line.has_infra_rule and failure.category == "network"
    return is_an_outage or (is_a_transfer and (is_worded_so or "certificate" in failure.text))


def _phase_of_rule(rule: str | None) -> Phase | None:
    return next((phase for phase in _BY_RULE if is_listed(rule, phase)), None)


def _ran_code(steps: list[Step]) -> bool:
    return any(
        says(step.name or "", "fetches_a_build") or not (is_empty(step) or commands.phase_of_step(step))
        for step in steps
        if step.kind in ("script", "action")
    )
