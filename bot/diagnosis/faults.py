"""Finds an outage or a fault of the machine that may explain a failure which would be the change's."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bot.diagnosis.categories import MACHINE
from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.outage import is_about_own_service, may_be_faked
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import Scan, StepLines
from bot.logs.steps import Step
from bot.rules.model import Rule

_TEST_LINES = 40  # around a test's error, where its own output is
_LAST_LINES = 15
_STEPS_BACK = 3
_NEAREST = 10
_PER_TEST = 20
_MAX_FAULTS = 500
_MISSES_SOMETHING = ("file-missing", "command-missing")
_NO_FAULTS = ("runner-hook-failed", "gpu-kernel-fault", "gpu-wrong-architecture")
_SURVIVED = frozenset({Wording.HARMLESS, Wording.RETRY})
_COMPLAINS = frozenset({Wording.ERROR, Wording.TROUBLE})
_PASSED = re.compile(r"[✓✔√]|\b(?:ok|OK|PASS(?:ED)?|[Pp]ass(?:ed)?)\b")
_ABOUT_A_GPU = re.compile(r"(?i)(?<![a-z])(?:gpus?|devices?|hip|rocm|cuda|hsa)(?![a-z])")


class Fault(NamedTuple):
    line: int
    rule: Rule


def faults_behind(findings: list[Finding], scan: Scan) -> list[Fault | None]:
    """For each finding. None of these excuses it: they only make its blame unclear."""
    in_step, before = cache(_faults_in), cache(lambda step: list(_faults_before(step, scan)))

    def behind(finding: Finding) -> Fault | None:
        failure, lines, rule = finding.failure, finding.candidate.lines, finding.candidate.rule
        if failure.blame != "change" or (rule and lines.labeller.is_own(rule)):
            return None
        if failure.category == "test":
            return _behind_a_test(finding, in_step(lines), before(lines.step))
        if failure.rule in _MISSES_SOMETHING:
            return _behind_a_gap(finding, in_step(lines), before(lines.step))
        return None

    return list(map(behind, findings))


def _behind_a_test(finding: Finding, own: list[Fault], earlier: list[tuple[Fault, Step]]) -> Fault | None:
    lines, index = finding.candidate.lines, _index_of_error(finding)
    at = lines.rows[index].line
    near_it = [fault for fault in own if abs(fault.line - at) <= _TEST_LINES][-_NEAREST:]
    if inside := next((fault for fault in near_it if not _is_another_matter(fault, finding)), None):
        return inside
    faults = (*(fault for fault in own if fault.line < at), *(fault for fault, _ in earlier))
    of_gpus = (one for one in faults if (one.rule.category, one.rule.blame) == ("gpu", "infra"))
    if no_gpu := next(of_gpus, None):
        near = lines.rows[max(0, index - _TEST_LINES) : index + _TEST_LINES]
        # A machine with no GPU says so too, and its tests do not care.
        if any(_ABOUT_A_GPU.search(row.bare) and not _COMPLAINS.isdisjoint(row.labels) for row in near):
            return no_gpu
    return None


def _index_of_error(finding: Finding) -> int:
    line, test = finding.candidate, finding.candidate.test
    index = line.lines.index_of(test.message_line or test.line) if test else None
    return line.index if index is None else index


def _is_another_matter(fault: Fault, finding: Finding) -> bool:
    """Whether it is another test's error or output, or an outage that the test staged."""
    lines, test = finding.candidate.lines, finding.candidate.test
    if any(fault.line in (one.line, one.message_line) for one in lines.tests.failed if one is not test):
        return True
    start, end = sorted((lines.index_of(fault.line) or 0, _index_of_error(finding)))
    if any(Wording.HARMLESS in row.labels and _PASSED.search(row.bare) for row in lines.rows[start:end]):
        return True
    name, said = finding.failure.test or "", lines.rows[lines.index_of(fault.line) or 0].bare
    return fault.rule.category == "network" and may_be_faked(name, said, lines, fault.line)


def _behind_a_gap(finding: Finding, own: list[Fault], earlier: list[tuple[Fault, Step]]) -> Fault | None:
    """A file or a command is missing just after a download failed without stopping the job."""
    line = finding.candidate
    for fault in own:
        is_near, index = 0 < line.row.line - fault.line <= _LAST_LINES, line.lines.index_of(fault.line) or 0
        if is_near and not is_about_own_service(line.lines, index, fault.rule.id):
            return fault
    return next((fault for fault, step in earlier if step.last_line - fault.line <= _LAST_LINES), None)


def _faults_in(lines: StepLines) -> list[Fault]:
    ids = {rule.id for rule in lines.rules_among(lines.labels) if _is_fault(rule)}
    rows = (row for row in lines.rows if not ids.isdisjoint(row.labels)) if ids else ()
    found = ((row.line, lines.best_rule(row.labels)) for row in rows if _SURVIVED.isdisjoint(row.labels))
    faults = [Fault(line, rule) for line, rule in found if rule and rule.id in ids]
    # Many more of them than there are failed tests are what passing tests print.
    return faults[-_MAX_FAULTS:] if len(faults) <= _PER_TEST * max(1, len(lines.tests.failed)) else []


def _faults_before(step: Step, scan: Scan) -> Iterator[tuple[Fault, Step]]:
    steps = scan.layout.steps[: scan.layout.steps.index(step)]
    for back, other in enumerate(reversed(steps)):
        for rule in filter(_is_fault, scan.rules_in(other)):
            row = scan.first_row(other, rule.id) if back < _STEPS_BACK or rule.category == "gpu" else None
            if row and _SURVIVED.isdisjoint(row.labels):
                yield Fault(row.line, rule), other


def _is_fault(rule: Rule) -> bool:
    is_outside = rule.blame == "infra" or rule.category in MACHINE
    return is_outside and rule.role == "cause" and rule.id not in _NO_FAULTS
