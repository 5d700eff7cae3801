"""A workflow may tolerate its test step, and let a later step fail the job for the tests that count."""

import re
from collections.abc import Iterator

from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.purpose import only_prints
from bot.logs.steps import Step

_STEPS_BACK = 6
_OUTPUT_LINES = 60
_JUDGES_TESTS = re.compile(
    r"(?i)quarantin|flaky|flakes|(?:known|expected|allowed)[-_ ]?fail|analytics-uploader|junit|\.trx\b"
    r"|tests?[-_ ]?(?:results?|report|outcome|summary)|[=:] *[\"']?failure\b"
)
_QUARANTINE = re.compile(r"(?i)quarantin|known (?:fail|flak)")
_DENIES = re.compile(r"(?i)(?:\b(?:not|no|non|un|outside)|n't)(?:\W+\w+){0,2}?\W*(?:quarantin|known)")


def tests_judged_by(gate: Step, name: str | None, scan: Scan) -> Step | None:
    """The earlier step whose failed tests are the reason that this one failed."""
    has_own_error = any(rule.role == "cause" and rule.category != "test" for rule in scan.rules_in(gate))
    if has_own_error or scan.hits(gate).tests.failed:
        return None
    steps = scan.layout.steps
    before = steps[: steps.index(gate)][: -_STEPS_BACK - 1 : -1]
    tested = next((step for step in before if _has_failed_tests(step, scan)), None)
    if tested is None:
        return None
    purpose = f"{name} {gate.name} {gate.script.decode(errors='replace').partition('env:')[0]}"
    is_gate = _JUDGES_TESTS.search(purpose) or any(map(_QUARANTINE.search, _output_of(gate, scan)))
    return tested if is_gate or (tested.failed and only_prints(gate)) else None


def quarantine_list(gate: Step, scan: Scan) -> str:
    """The gate's lines that call a test quarantined, or stand under such a heading."""
    listed, is_listing = [], False
    for line in _output_of(gate, scan):
        if _QUARANTINE.search(line):
            is_listing = not _DENIES.search(line)
        elif line[:1].isalnum() or line.startswith("##["):
            is_listing = False
        if is_listing:
            listed.append(line)
    return "\n".join(listed)


def _has_failed_tests(step: Step, scan: Scan) -> bool:
    return bool(scan.hits(step).tests.failed) or any(
        (rule.category, rule.blame) == ("test", "change") for rule in scan.rules_in(step)
    )


def _output_of(step: Step, scan: Scan) -> Iterator[str]:
    first = max(step.output_line, step.end_line - _OUTPUT_LINES)
    return (scan.text_at(line)[:500] for line in range(first, step.end_line + 1))
