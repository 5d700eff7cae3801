"""A failed test case's error, place and fingerprint. Every runner fills in the XML its own way."""

import re
from collections.abc import Mapping
from itertools import takewhile
from textwrap import dedent

from junitparser.junitparser import Result
from junitparser.xunit2 import InterimResult, TestCase

from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.frameworks.templates import command
from bot.diagnosis.junit.ids import id_of
from bot.diagnosis.junit.model import ReportedTest
from bot.diagnosis.model import Failure, Line, Place
from bot.diagnosis.places import place_in_trace, project_path
from bot.logs.clean import clean, is_safe_command, shown

_END_CHARS = 16 * 1024  # of a long text, its start and its end are read
_END_LINES = 150
_ERROR_LINES = 12
_CONTEXT_LINES = 6
_FRAME = re.compile(r'\s*(?:at \S|❯ |File ".*", line |# \S+:\d+:in |goroutine \d|stack backtrace:|\.\.\. \d)')
_NOT_THE_ERROR = re.compile(
    r"\s*(?:\S+:\d+(?::\d+)?:?$|unknown file$|=== [A-Z]+ |--- [A-Z]+: |● |thread '.* panicked at [^']\S*$"
    r"|note: run with |>? *\d* \||\W*$|[\w\\]+::\w+(?: with data set .*)?$)"
)
_NAMES_AN_ERROR = re.compile(r"\s*\[?(?:[\w.$\\]*(?:Error|Exception)\b|panic: )")
_INTRODUCES = re.compile(
    r":$|expect\(|left [=!]= right|are (?:identical|equal)\.$|^Assert\.\w+\(.*\)(?: Failure.*)?$"
)
_GO_MESSAGE = re.compile(r"\s+\S+\.go:\d+: ")
_TROUBLE = re.compile(r"(?i)\b(?:error|fatal|failure|assert\w*|panic\w*)\b")
_SAYS_NOTHING = re.compile(
    r"(?i)\W*(?:(?:the|tests?|assertion|collection|failed|failure|error|timeout|exited|with|code|\d+)\b\W*)*"
)


def described(case: TestCase, result: Result, suite: str, attributes: Mapping[str, str]) -> ReportedTest:
    classname, name = (
        shown(" ".join((text or "")[:_END_CHARS].split())) for text in (case.classname, case.name)
    )
    is_pytest = suite == "pytest"
    test = shown(id_of(classname, name, is_pytest)) or "(unnamed)"
    trace = _lines((isinstance(result, InterimResult) and result.stack_trace) or result.text)
    said = _lines(result.message)
    error = _error_in(trace) or _error_in(said)
    if not error:  # CTest has only the test's output
        trace = _lines(case.system_err) + _lines(case.system_out)
        start = next((index for index, line in enumerate(trace) if _TROUBLE.search(line)), len(trace))
        error = _error_in(trace[start:]) if start < len(trace) else []
    error = [shown(line) for line in error]
    message = _message_of(error)
    own_file = attributes.get("file") or test.partition("::")[0] if is_pytest else attributes.get("file")
    place = place_in_trace([*error[:1], *(trace or said)], own_file or classname) or _declared_place(
        attributes
    )
    causes = [shown(line) for line in trace if line.lstrip().startswith("Caused by")][-1:]
    file = place.path.rpartition("/")[2] if place else ""
    at = [f"at {place.path}:{place.line}"] if place and place.line else []
    context = [test, *dict.fromkeys([*error, *causes])][: _CONTEXT_LINES - len(at)] + at
    reproduce = command(["pytest {id}"], {"id": test}) if is_pytest and ".py::" in test else None
    failure = Failure(
        fingerprint=fingerprint(test, *error, *causes, file) if error else None,
        text=shown(f"{test}: {message}") if message else test,
        category="test",
        blame="change",
        test=test,
        context=tuple(Line(0, shown(line)) for line in context),
        reproduce=reproduce if reproduce and "…" not in test and is_safe_command(reproduce, test) else None,
        path=place.path if place else None,
        path_line=place.line if place else None,
    )
    return ReportedTest(test, classname, name, message, failure)


def ends_of(text: str) -> str:
    """A long text is cut at whole lines, as half a secret would not be recognised."""
    if len(text) <= 2 * _END_CHARS:
        return text
    head = text[:_END_CHARS]
    return (head.rpartition("\n")[0] or head) + "\n" + text[-_END_CHARS:].partition("\n")[2]


def _lines(text: str | None) -> list[str]:
    if not text:
        return []
    # pytest spells out the character that starts a colour.
    lines = clean(ends_of(text).replace("#x1B[", "\x1b[").encode(errors="replace")).decode().split("\n")
    lines = [line for line in lines if line.strip()]
    return lines if len(lines) <= 2 * _END_LINES else lines[:_END_LINES] + lines[-_END_LINES:]


def _error_in(lines: list[str]) -> list[str]:
    """The error's own line, and those below it that hold its values. Nothing, if they only say "failed"."""
    lines = _from_the_error(lines)
    told = (line for line in takewhile(lambda line: not _FRAME.match(line), lines))
    error = [line for line in told if not _NOT_THE_ERROR.match(line)][:_ERROR_LINES]
    return [] if all(map(_SAYS_NOTHING.fullmatch, error)) else [error[0].strip(), *error[1:]]


def _from_the_error(lines: list[str]) -> list[str]:
    if marked := [index for index, line in enumerate(lines) if re.match(r"\s*E(?: |$)", line)]:  # pytest
        start = max(index for index in marked if index - 1 not in marked)
        return dedent("\n".join(lines[at].lstrip()[1:] for at in marked if at >= start)).split("\n")
    if frames := [index for index, line in enumerate(lines) if line.lstrip().startswith('File "')]:
        margin = lines[frames[-1]].index("F")
        below = (index for index in range(frames[-1] + 1, len(lines)) if lines[index][:margin].strip())
        return lines[next(below, len(lines)) :]
    named = (index for index, line in enumerate(lines) if _NAMES_AN_ERROR.match(line))
    logged = [index for index, line in enumerate(lines) if _GO_MESSAGE.match(line)]
    first_frame = next((index for index, line in enumerate(lines) if _FRAME.match(line)), len(lines))
    start = next(named, logged[-1] if logged else 0)
    return lines[start if start < first_frame else 0 :]


def _message_of(error: list[str]) -> str:
    """A line that only introduces the values is joined by them."""
    is_heading = error and _INTRODUCES.search(error[0])
    return " | ".join(line.strip() for line in error[: 5 if is_heading else 1])


def _declared_place(attributes: Mapping[str, str]) -> Place | None:
    path, line = project_path(attributes.get("file", "")), attributes.get("line", "")
    return Place(path, int(line) if re.fullmatch(r"[1-9][0-9]{0,8}", line) else None) if path else None
