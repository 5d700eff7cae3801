"""Decides whether a failure is blamed on infrastructure or on the change. Nothing else overrides a rule."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.diagnosis.beyond_log.timeouts import is_stalled_transfer
from bot.diagnosis.excerpt.select import text_of
from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.failures.phase import is_an_outage
from bot.diagnosis.faults import Fault, faults_behind
from bot.diagnosis.model import Diagnosis, Failure, JobFacts, cause_from
from bot.diagnosis.outage import is_about_own_service, may_be_private
from bot.diagnosis.ranking.candidates import OUTWEIGHED, SURVIVED, Candidate
from bot.diagnosis.ranking.score import why_it_won
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.purpose import checks_gpus, script_of
from bot.diagnosis.weights import Feature, LineKind
from bot.rules.book import RuleBook

_LAST_LINES = 15
_HEAD_BYTES = 4096
_NEVER_ANSWERED = ("connection-timed-out", "network-unreachable", "pip-index-unreachable")


class Evidence(NamedTuple):
    """What a veto may look at."""

    line: Candidate
    log_is_cut: bool
    is_cause: bool
    beside: Sequence[Failure] = ()  # when the job's cause is judged: the failures of its step

    def has(self, *features: Feature) -> bool:
        return any(feature in self.line.features for feature in features)


# A rule's "infra" becomes "unclear" if one of these holds. The first that does is given as the reason.
VETOES: dict[str, Callable[[Evidence], bool]] = {
    "the test may fake this error, or the host may be its own": lambda seen: seen.line.may_be_faked,
    "the passing log has this error too": lambda seen: seen.has(Feature.IN_BASELINE),
    "the step went on after this error": lambda seen: seen.has(*SURVIVED),
    "this error is not what stopped the step": lambda seen: seen.has(*OUTWEIGHED),
    "the host may be a service of the project's own": lambda seen: _is_own_service(seen.line),
    "the host may be a private one that this runner can never reach": lambda seen: _is_private(seen.line),
    "the project's own program may have caused it": lambda seen: _is_own_program(seen.line),
    "a part of the log is missing, and may hold a real failure": lambda seen: seen.log_is_cut,
    "the step has another failure, which a re-run would not mend": lambda seen: _has_another_failure(seen),
}


def with_blame(found: Diagnosis, findings: list[Finding], scan: Scan, has_baseline: bool) -> Diagnosis:
    """Gives the diagnosis its failures and its cause, which is the first of them."""
    winner, failures, beside = findings[0].candidate, [], []
    faults = faults_behind(findings, scan)
    for finding, fault in zip(findings, faults, strict=True):
        line, proposed = finding.candidate, _proposed(finding, fault, scan)
        failures.append(_vetoed(proposed, Evidence(line, found.truncated, line is winner)))
        beside += failures[-1:] if line.lines is winner.lines else []
    as_shown = replace(failures[0], text=text_of(winner))
    first = _vetoed(as_shown, Evidence(winner, found.truncated, True, beside))
    cause = cause_from(first, winner.named_by, winner.row.line, why_it_won(winner, has_baseline))
    if fault := faults[0]:
        advice = f"The log shows a fault that may be the reason: “{fault.rule.title}”. A re-run will tell."
        category = fault.rule.category if fault.rule.blame == "infra" else cause.category
        cause = replace(cause, advice=advice, category=category)
    elif cause.blame == "infra" and cause.advice is None:
        cause = replace(cause, advice="Re-run the job.")
    return replace(found, failures=tuple(failures), cause=cause, reproduce=first.reproduce)


def _proposed(finding: Finding, fault: Fault | None, scan: Scan) -> Failure:
    failure, line, summary = finding
    if fault:
        return replace(failure, blame="unclear", transient=fault.rule.blame == "infra", in_code=False)
    if line.lines.step.end_line - line.row.line <= _LAST_LINES and not failure.test:
        if line.rule is None and is_an_outage(failure, line):
            is_runners = failure.category == "runner"
            return replace(failure, blame="infra", category="runner" if is_runners else "network")
        is_installing = failure.phase or "Could not install packages" in failure.text
        if failure.rule == "disk-full" and is_installing and _is_self_hosted(scan):
            return replace(failure, blame="infra")
    # An error that no rule knows is the change's only if it stopped a compiler or a linter.
    is_lint = failure.category == "lint" and line.is_unknown_error
    if line.rule is None and (is_lint or failure.category == "build" == summary):
        return replace(failure, blame="change")
    return replace(failure, blame="unclear") if line.may_be_faked and failure.blame == "change" else failure


def _vetoed(failure: Failure, seen: Evidence) -> Failure:
    reasons = (reason for reason, holds in VETOES.items() if failure.blame == "infra" and holds(seen))
    return replace(failure, blame="unclear", veto=reason) if (reason := next(reasons, None)) else failure


def _is_own_service(line: Candidate) -> bool:
    """A repository's own rule knows its hosts, so only a built-in one is doubted."""
    is_doubted = line.kind is LineKind.RULE and line.category == "network"
    return is_doubted and line.rule is not None and is_about_own_service(line.lines, line.index, line.rule.id)


def _is_private(line: Candidate) -> bool:
    never_answered = line.rule is not None and line.rule.id in _NEVER_ANSWERED
    return never_answered and may_be_private(line.lines, line.index)


def _is_own_program(line: Candidate) -> bool:
    """A test can hide a GPU that others use, and a library of the project's can stop a program starting."""
    rule, rows = line.rule and line.rule.id, line.lines.rows
    if rule == "rocm-no-gpu" and line.test:
        return any(re.search(r"\bPASSED\b|\b[1-9]\d* passed", row.bare) for row in rows)
    if rule == "process-not-started" and "Process completed" in line.row.bare:
        script = "\n".join(script_of(line.lines.step))
        return line.index > 0 or bool(re.search(r"[/\\]|\.exe|python|node ", script))
    return False


def _is_self_hosted(scan: Scan) -> bool:
    head = scan.log.text_of(scan.log.blocks[0])[:_HEAD_BYTES]
    return b"\nMachine name: '" in head and b"Runner Image" not in head


def _has_another_failure(seen: Evidence) -> bool:
    is_outweighed = seen.is_cause and seen.has(Feature.BESIDE_REAL_FAILURE)
    return is_outweighed or any(failure.blame == "change" for failure in seen.beside)


def rules_for(facts: JobFacts, book: RuleBook) -> RuleBook:
    """A full disk is the infrastructure's on a self-hosted runner, as another machine may have room."""
    if not facts.self_hosted:
        return book
    rules = (replace(rule, blame="infra") if rule.id == "disk-full" else rule for rule in book.builtin)
    return replace(book, builtin=tuple(rules))


def with_stall_excused(found: Diagnosis, scan: Scan) -> Diagnosis:
    """A time-out is the network's doing if much of the job's time went on only transferring files."""
    only_timed_out = found.cause and found.cause.category == "timeout" and len(found.failures) == 1
    if not (found.cause and only_timed_out and is_stalled_transfer(scan)):
        return found
    is_of_gpus = any(checks_gpus(step) for step in scan.layout.steps if step.failed)
    advice = f"{'The GPU check' if is_of_gpus else 'A download or upload'} stalled. Re-run the job."
    cause = replace(found.cause, blame="infra", veto=None, advice=advice)
    return replace(found, cause=cause, failures=(replace(found.failures[0], blame="infra", veto=None),))
