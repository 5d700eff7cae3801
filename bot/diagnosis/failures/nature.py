"""A failure's nature: deterministic or intermittent, and whether the project's code was running."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from bot.diagnosis.categories import CODE, COMPILE_OR_LINT, MACHINE
from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.failures.phase import phase_of
from bot.diagnosis.model import Failure, Kind
from bot.diagnosis.nature_data import is_a_bug, is_listed, kind_of_rule, says
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import LabelledLine, Scan
from bot.diagnosis.weights import LineKind
from bot.logs.steps import Step
from bot.rules.model import Rule

_NEAR = 40  # lines around a test's error, where its own output is
_LAST_LINES = 15
_STEPS_BACK = 3
_MOST_FAULTS = 10  # more are what passing tests print
_SURVIVED = frozenset({Wording.HARMLESS, Wording.RETRY})


def with_nature(finding: Finding, scan: Scan, is_cause: bool) -> Finding:
    failure, line = finding.failure, finding.candidate
    failure = replace(failure, needs_secret=_lacks_a_secret(failure), in_compiler=_is_a_compilers(finding))
    # A line that only names a place, beside another cause, may be a warning that the step survived.
    is_an_error = is_cause or line.is_specific or Wording.ERROR in line.row.labels
    kind = _kind(failure, line) if is_an_error else "unknown"
    fault = _fault_near(failure, line, scan) if kind != "intermittent" else None
    failure = replace(failure, in_code=_shows_code(failure, line)).of_kind("unknown" if fault else kind)
    return finding._replace(failure=replace(failure, phase=phase_of(failure, line, scan)), fault=fault)


def _kind(failure: Failure, line: Candidate) -> Kind:
    if line.rule and line.rule.role == "cause":
        return kind_of_rule(line.rule)
    if failure.test:
        return "intermittent" if says(_own_error(failure), "intermittent_test") else "deterministic"
    if says(failure.with_context, "outage", "intermittent") and not failure.in_compiler:
        return "intermittent"
    if line.rule:
        return kind_of_rule(line.rule) if line.rule.role == "summary" else "unknown"
    return "deterministic" if _shows_code(failure, line) else "unknown"


def _own_error(failure: Failure) -> str:
    """A test's name may speak of time-outs, and an assertion may compare their messages."""
    error = failure.text.removeprefix(failure.test or "")
    return "" if " == " in error or "Expected" in error else error


def _is_a_compilers(finding: Finding) -> bool:
    """Whatever a repository's rule calls it. Bazel words a failed download as it does a failed compile."""
    failure, line = finding.failure, finding.candidate
    roles = {r.role for r in line.lines.rules_among(line.row.labels) if r.category in COMPILE_OR_LINT}
    is_summed_up = (
        finding.summary in COMPILE_OR_LINT and line.is_unknown_error and not says(failure.text, "outage")
    )
    is_named = bool(roles - {"summary"} if line.has_infra_rule else roles)
    return not failure.test and failure.category not in MACHINE and (is_named or is_summed_up)


def _shows_code(failure: Failure, line: Candidate) -> bool:
    """Whether the error shows that the code was compiled, linted or run. An action's code is not ours."""
    if failure.test or failure.in_compiler or (line.rule and line.rule.category in CODE):
        return True
    if line.lines.step.kind not in ("script", "plain") or line.kind is LineKind.WRAPPER:
        return False
    is_a_verdict = line.kind is LineKind.DIAGNOSTIC or says(failure.text, "failed_test")
    is_of_a_tool = is_a_verdict and failure.category in CODE and Wording.FALLOUT not in line.row.labels
    return is_of_a_tool or is_a_bug(failure.text)


def _lacks_a_secret(failure: Failure) -> bool:
    said = failure.with_context
    return says(said, "about_a_secret") and says(said, "lacks_secret") and not says(said, "parsers_token")


def _fault_near(failure: Failure, line: Candidate, scan: Scan) -> Rule | None:
    """An outage or a fault of the machine that may explain a failed test, or a missing file or command."""
    lines, is_missing = line.lines, is_listed(failure.rule, "missing")
    if not (is_missing or failure.category == "test") or (line.rule and lines.labeller.is_own(line.rule)):
        return None
    at, others = line.error_index, {test.message_line for test in lines.tests.failed if test is not line.test}
    near = (
        row
        for row in lines.rows[max(0, at - _NEAR) : at + _NEAR * (not is_missing)]
        if row.line not in others
    )
    found = chain(
        ((row, lines.best_rule(row.labels)) for row in near if row.labels),
        _earlier(failure, lines.step, scan),
    )
    faults = [
        rule
        for row, rule in found
        if row and rule and _is_a_fault(row, rule) and not lines.labeller.is_own(rule)
    ]
    return faults[0] if 0 < len(faults) <= _MOST_FAULTS else None


def _earlier(failure: Failure, own: Step, scan: Scan) -> Iterator[tuple[LabelledLine | None, Rule]]:
    """A GPU's fault anywhere before an error about one, or a failed download at a recent step's end."""
    steps = scan.layout.steps[: scan.layout.steps.index(own) + 1]
    for step in steps if says(failure.with_context, "about_a_gpu") else ():
        yield from (
            (scan.first_row(step, rule.id), rule) for rule in scan.rules_in(step) if rule.category == "gpu"
        )
    for step in steps[-_STEPS_BACK - 1 : -1] if is_listed(failure.rule, "missing") else ():
        rows = ((scan.first_row(step, rule.id), rule) for rule in scan.rules_in(step))
        yield from ((row, rule) for row, rule in rows if row and step.last_line - row.line <= _LAST_LINES)


def _is_a_fault(row: LabelledLine, rule: Rule) -> bool:
    is_outside = rule.blame == "infra" or (rule.category in MACHINE and kind_of_rule(rule) != "deterministic")
    is_survived = not _SURVIVED.isdisjoint(row.labels)
    return is_outside and rule.role == "cause" and not (is_survived or says(row.bare, "own_host"))
