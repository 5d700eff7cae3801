"""Ties a failed test to the log: the line that stands for it, and the rule that explains its error."""

import re
from functools import lru_cache

from bot.diagnosis.categories import MACHINE
from bot.diagnosis.frameworks.model import FailedTest, TestResults
from bot.diagnosis.scan.labels import TEST_OUTPUT, Wording
from bot.diagnosis.scan.scanner import LabelledLine, StepLines, indent
from bot.rules.model import Rule

_ERROR_LINES = 25
_LAST_OUTPUT_LINES = 60
_NOT_A_FAULT = frozenset({Wording.HARMLESS, Wording.WARNING, Wording.RETRY})
_OUTSIDE_THE_TEST = ("dependency", "network", "runner", *MACHINE)
_SAYS_IT_FAILED = re.compile(r"(?!___|===)(?:.{0,300}?(?:FAIL|<<<)|\s*(?:Failed |\(fail\)|not ok|[✖●×✗]))")
# RSpec puts an exception's message on the line below its class.
BARE_EXCEPTION = re.compile(r"(?:[A-Z]\w*::)+[A-Z]\w*:|[A-Z]\w*[a-z](?:Error|Exception):")
_SAYS_NOTHING = re.compile(
    r"(?i)\W*(?:error\W+)?(?:the )?(?:tests? )?(?:failed|failure|error|assertion failed)\W*"
)


def shows_its_error(test: FailedTest) -> bool:
    return bool(test.message) and not _SAYS_NOTHING.fullmatch(test.message)


def names_a_test(text: str, tests: TestResults) -> bool:
    return any(_last_name(test.id) in text for test in (*tests.failed, *tests.flaky))


def is_named_in(test: FailedTest, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(_last_name(test.id))}(?!\w)", text))


@lru_cache(maxsize=1024)
def _last_name(test_id: str) -> str:
    return re.split(r"::|[.#/]| [>›] ", test_id)[-1] or test_id


def row_of_test(test: FailedTest, lines: StepLines) -> int | None:
    """A line with both the test and its error, else one that says it failed, else the error."""
    if (fault := _fault_that_ended(test, lines)) is not None:
        return fault
    named, message = lines.index_of(test.line), lines.index_of(test.message_line)
    if named is not None and (message is None or _SAYS_IT_FAILED.match(lines.rows[named].bare)):
        return named
    recaps = [index for index in lines.test_rows if test.id in lines.rows[index].bare]
    both = (index for index in recaps if test.message and test.message[:60] in lines.rows[index].bare)
    # A message such as a doctest's "Expected:" only introduces the lines below it.
    said = "" if message is None else lines.rows[message].bare.strip()
    is_heading = said.endswith(":") and not BARE_EXCEPTION.fullmatch(said)
    return next(both, next(iter(recaps), message) if is_heading else message)


def rule_for_test(test: FailedTest, lines: StepLines) -> Rule | None:
    """The rule for something outside the test that made it fail."""
    rows = _error_of(test, lines)
    in_message = lines.labeller.labels_in(test.message.encode(errors="replace"))
    per_line = [in_message, *(row.labels for row in rows)]
    asserted = any(Wording.ASSERTION in labels for labels in per_line)
    rules = [rule for labels in per_line if (rule := lines.best_rule(labels))]
    if own := [rule for rule in rules if lines.labeller.is_own(rule)]:
        # Beside an assertion, only a rule that matches the test's own message speaks for it.
        return own[0] if not asserted or own[0].id in per_line[0] else None
    outside = [rule for rule in rules if rule.role == "cause" and rule.category in _OUTSIDE_THE_TEST]
    return None if asserted else next(iter(outside), None)


def _fault_that_ended(test: FailedTest, lines: StepLines) -> int | None:
    """Where the runner says only that a test crashed or hung: a fault of the machine in its output."""
    if not test.message or test.message_line != test.line or not test.output:
        return None
    for index in filter(None, map(lines.index_of, test.output[-_LAST_OUTPUT_LINES:])):
        labels = lines.rows[index].labels
        rule = lines.best_rule(labels) if labels and _NOT_A_FAULT.isdisjoint(labels) else None
        if rule and rule.role == "cause" and rule.category in MACHINE:
            return index
    return None


def _error_of(test: FailedTest, lines: StepLines) -> list[LabelledLine]:
    """The test's message, with the lines indented under it and its chain of causes."""
    if (fault := _fault_that_ended(test, lines)) is not None:
        # The test may have crashed for a reason of its own, so its output is never its excuse.
        rule = lines.best_rule(lines.rows[fault].labels)
        return [] if rule and rule.blame == "infra" else [lines.rows[fault]]
    start = lines.index_of(test.message_line) if test.message else None
    if start is None:
        return []
    rows = lines.rows[start : start + _ERROR_LINES]
    margin = indent(rows[0].bare)
    for count, row in enumerate(rows[1:], 1):
        continues = indent(row.bare) > margin or row.bare.lstrip().startswith(("Caused by", "[cause]", "E  "))
        # Another stream's line can land in the middle of a stack trace.
        in_trace = all(Wording.FRAME in one.labels for one in rows[count - 1 : count + 2 : 2])
        if TEST_OUTPUT in row.labels or (row.bare.strip() and not continues and not in_trace):
            return rows[:count]
    return rows
