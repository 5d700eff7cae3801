"""What a job was doing when its time ran out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.diagnosis.beyond_log.running_tests import running_test
from bot.diagnosis.excerpt.select import BRIEF_LINES, EXCERPT_LINES
from bot.diagnosis.model import Diagnosis, Hang, Line
from bot.diagnosis.scan.labels import PREFIXED
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.purpose import command_of
from bot.logs.clean import shown, strip_prefixes
from bot.logs.steps import Step

_LAST_SECONDS = 15  # GitHub interrupts a step, waits up to ten seconds, and only then says so
_LAST_LINES = 500
_STUCK_SECONDS = 60
_CALLED_SLOW = r"\bSLOW \[|has been running for over"
_ECHOED = r"\++ \S|\$ \S|\[command\]"
# What a process, or its wrapper, prints as it is stopped.
_STOPPING = (
    rb"(?i)KeyboardInterrupt|\bSIG(?:INT|TERM|KILL|QUIT)\b|\binterrupt|\bterminat|\bcancell?(?:ed|ing)\b|\bkill"
    rb"|timed out|time.?out of|\bsignal\b|\^C|##\[error\]"
)


def with_hang(found: Diagnosis, scan: Scan) -> Diagnosis:
    """For a diagnosis that has a time-out of the job or of a step."""
    step, limit = _stopped_step(found, scan)
    if step is None:
        return found
    last, last_own = _ending(step, limit, scan)
    test = running_test(_output(step, last_own, scan))
    spoke, stopped = scan.log.time_at(last), scan.log.time_at(limit)
    command = command_of(step)
    hang = Hang(
        test=shown(test.name) if test else None,
        command=command and shown(command),
        silent_seconds=max(0, round((stopped - spoke).total_seconds())) if spoke and stopped else None,
    )
    found = replace(found, hang=hang) if hang != Hang() else found
    started = test.line if test else last
    text = scan.text_at(started) if started >= step.output_line else ""
    began = scan.log.time_at(started)
    # In a job that was merely slow, some test or command has always just begun.
    ran_long = not (began and stopped) or (stopped - began).total_seconds() >= _STUCK_SECONDS
    is_stuck = (ran_long or re.search(_CALLED_SLOW, text)) if test else ran_long and re.match(_ECHOED, text)
    return _caused_by(Line(started, shown(text)), found) if is_stuck else found


def _caused_by(start: Line, found: Diagnosis) -> Diagnosis:
    """The line that started what never ended says more than the one that stopped it."""
    if found.cause is None or found.cause.category != "timeout":
        return found
    cause = replace(
        found.cause, line=start.line, text=start.text.strip(), signals=("it started and never ended",)
    )
    brief, excerpt = _with(start, found.brief, BRIEF_LINES), _with(start, found.excerpt, EXCERPT_LINES)
    return replace(found, cause=cause, brief=brief, excerpt=excerpt, wrapper_only=False)


def _with(line: Line, lines: tuple[Line, ...], limit: int) -> tuple[Line, ...]:
    if any(one.line == line.line for one in lines):
        return lines
    return tuple(sorted([line, *lines[1 - limit :]], key=lambda one: (not one.line, one.line)))


def _stopped_step(found: Diagnosis, scan: Scan) -> tuple[Step | None, int]:
    """With the line that says so, or 0 if the log ends before it."""
    steps = scan.layout.steps
    said = found.cause.line if found.cause and found.cause.category == "timeout" else 0
    if step := next((one for one in steps if one.first_line <= said <= one.last_line), None):
        return step, said
    if step := next((one for one in steps if one.cancel_line), None):
        return step, step.cancel_line
    for step in steps:
        if step.exit_line and any(rule.category == "timeout" for rule in scan.rules_in(step)):
            return step, step.exit_line
    return (steps[-1] if steps and not scan.layout.complete and not scan.is_cut else None), 0


def _ending(step: Step, limit: int, scan: Scan) -> tuple[int, int]:
    """The last line before the step fell silent, and the last before it spoke of being stopped."""
    if not limit:
        return step.last_line, step.last_line
    stopped = scan.log.time_at(limit)
    before = scan.log.timed_lines(max(step.output_line, limit - _LAST_LINES), limit - 1)
    last = [
        (line, text)
        for line, time, text in before
        if time and stopped and (stopped - time).total_seconds() <= _LAST_SECONDS
    ]
    if not last or not stopped:
        return limit - 1, limit - 1
    told = next((line for line, text in last if re.search(_STOPPING, text)), None)
    spoke = scan.log.time_at(last[0][0] - 1)
    was_silent = spoke and (stopped - spoke).total_seconds() > 4 * _LAST_SECONDS
    # A line that was never finished, such as a test's name, reaches the log only when its process dies.
    if was_silent and (told or len(last) == 1):
        return last[0][0] - 1, (told or limit) - 1
    return limit - 1, limit - 1


def _output(step: Step, last: int, scan: Scan) -> Iterator[tuple[int, bytes]]:
    has_prefixes = PREFIXED in scan.hits(step).labels
    for block in scan.log.blocks:
        if block.last_line >= step.output_line and block.first_line <= last:
            text = scan.log.text_of(block)
            if block.first_line < step.output_line or block.last_line > last:
                skip = max(0, step.output_line - block.first_line)
                text = b"\n".join(text.split(b"\n")[skip : last - block.first_line + 1]) + b"\n"
            yield max(block.first_line, step.output_line), strip_prefixes(text) if has_prefixes else text
