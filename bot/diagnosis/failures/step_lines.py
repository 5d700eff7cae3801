"""A failure's line as GitHub's page counts it: the L of `#step:N:L`."""

import re
from bisect import bisect_left
from dataclasses import replace

from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.model import JobFacts
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.ranking.score import Ranking
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.failed import failed_step_names, own_step_names
from bot.logs.steps import Step

# A composite action's script must name its shell, and would then show other options.
_DEFAULT_SHELL = rb"\nshell: \S*\bbash -e \{0\}\n"
_NEVER_COMPOSITE = r"Run actions/(?:checkout|cache|setup-\w+|(?:up|down)load-artifact)[@/]"
_PREPARING_LINES = 40  # the runner's own, between a composite action's header and its first step's


def with_step_lines(findings: list[Finding], ranking: Ranking, scan: Scan, facts: JobFacts) -> list[Finding]:
    """Only for the failures in the cause's step, which is the one that the diagnosis names."""
    step = ranking.winner.lines.step
    if not (_is_the_named_step(step, ranking, scan, facts) and _starts_a_step(step, scan, facts)):
        return findings
    lines = [_line_of(one.candidate, ranking.winner) for one in findings]
    in_order = sorted({line for line in lines if line})
    hidden = [0] * len(in_order)  # the page shows no line for the end of a group
    for end in scan.log.lines_holding(b"##[endgroup]", step.first_line, in_order[-1]):
        hidden[bisect_left(in_order, end)] += 1
    counted = {line: line - step.first_line + 1 - sum(hidden[: at + 1]) for at, line in enumerate(in_order)}
    return [
        one._replace(failure=replace(one.failure, line_in_step=counted[line])) if line else one
        for one, line in zip(findings, lines, strict=True)
    ]


def _line_of(candidate: Candidate, winner: Candidate) -> int | None:
    if candidate.lines.step is not winner.lines.step:
        return None
    # The other tests may lie in a part of the step that was not read line by line.
    return candidate.test.message_line if candidate.test and candidate is not winner else candidate.row.line


def _is_the_named_step(step: Step, ranking: Ranking, scan: Scan, facts: JobFacts) -> bool:
    names = failed_step_names(facts)
    failed = [other for other in scan.layout.steps if other.failed]
    return bool(ranking.step_name or not names or (len(names) == 1 and failed == [step]))


def _starts_a_step(step: Step, scan: Scan, facts: JobFacts) -> bool:
    """Whether the page counts from the step's first line. A composite action is one step there."""
    log, first = scan.log, step.first_line
    if scan.is_cut or not scan.layout.is_actions:
        return False
    if step.kind not in ("script", "action"):
        return step.name == "Set up job"
    if any(log.lines_holding(b"##[debug]", first - 1, first - 1)):  # the step then starts above its header
        return False
    if re.search(_DEFAULT_SHELL, step.script):
        return True
    if (name := log.step_name_at(first)) is not None:
        return (first, name) in log.step_names
    return not _may_be_inside_a_composite(step, scan, facts)


def _may_be_inside_a_composite(step: Step, scan: Scan, facts: JobFacts) -> bool:
    steps = scan.layout.steps
    logged = [other for other in steps if other.kind in ("script", "action")]
    if len(logged) == len(own_step_names(facts)):
        return False
    heads = [other for other in logged[: logged.index(step)] if _may_be_composite(other)]
    if not heads:
        return steps[0].name != "Set up job"  # or the log starts in the middle
    # Newer runners mark where each step of a composite action starts and ends.
    started, ended = (
        sum(1 for _ in scan.log.lines_holding(mark, heads[0].first_line, step.first_line))
        for mark in (b"##[start-action ", b"##[end-action ")
    )
    return started > ended or not (started or step.name in dict(facts.steps))


def _may_be_composite(step: Step) -> bool:
    name = step.name or ""
    is_action = step.kind == "action" or (name.startswith("Run ./") and b"\nshell: " not in step.script)
    is_quiet = step.last_line - step.output_line < _PREPARING_LINES
    return is_action and is_quiet and not re.match(_NEVER_COMPOSITE, name)
