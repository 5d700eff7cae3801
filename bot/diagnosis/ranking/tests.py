"""Ties a failed test to the log: the line that stands for it, and the rule that explains its error."""

import re
from dataclasses import replace
from functools import lru_cache

from bot.diagnosis.outage import names_a_real_host
from bot.diagnosis.runners import FailedTest, TestResults
from bot.diagnosis.scan.labels import TEST_OUTPUT, Labeller, Wording
from bot.diagnosis.scan.scanner import LabelledLine, StepLines, indent
from bot.rules.model import Rule

_ERROR_LINES = 25
_OUTSIDE_THE_TEST = ("dependency", "gpu", "network", "resource", "runner")
_SAYS_IT_FAILED = re.compile(
    r"(?!___|===)(?:.{0,300}?(?:FAIL|<<<|\*\*\*)|\s*(?:Failed |\(fail\)|not ok|[✖●×✗]))"
)
_SAYS_NOTHING = re.compile(
    r"(?i)\W*(?:error\W+)?(?:the )?(?:tests? )?(?:failed|failure|error|assertion failed)\W*"
)
_ABOUT_OUTAGES = re.compile(
    r"(?i)retr[yi]|back.?off|rate.?limit|throttl|time[sd]?.?out|unavailable|offline|outage|error|429|50\d"
)
_FAKES = re.compile(r"(?i)mock|\bresponses\.|\brespx|\bnock\b|httpretty|monkeypatch|side_effect")
_SOURCE_LINES = 40  # above an error, where a runner shows the test's source


def shows_its_error(test: FailedTest) -> bool:
    return bool(test.message) and not _SAYS_NOTHING.fullmatch(test.message)


def names_a_test(text: str, tests: TestResults) -> bool:
    return any(_last_name(test.id) in text for test in (*tests.failed, *tests.flaky))


@lru_cache(maxsize=1024)
def _last_name(test_id: str) -> str:
    return re.split(r"::|[.#/]| [>›] ", test_id)[-1] or test_id


def row_of_test(test: FailedTest, reading: StepLines) -> int | None:
    """A line with both the test and its error, else one that says it failed, else the error."""
    named, message = reading.index_of(test.line), reading.index_of(test.message_line)
    if named is not None and (message is None or _SAYS_IT_FAILED.match(reading.rows[named].bare)):
        return named
    recaps = [index for index in reading.test_rows if test.id in reading.rows[index].bare]
    both = (index for index in recaps if test.message and test.message[:60] in reading.rows[index].bare)
    # A message such as a doctest's "Expected:" only introduces the lines below it.
    is_heading = message is not None and reading.rows[message].bare.rstrip().endswith(":")
    return next(both, next(iter(recaps), message) if is_heading else message)


def rule_for_test(test: FailedTest, reading: StepLines, labeller: Labeller) -> Rule | None:
    """The rule for something outside the test that made it fail, such as a missing GPU."""
    rows = _error_of(test, reading)
    texts = [test.message, *(row.bare for row in rows)]
    per_line = [labeller.labels_in(test.message.encode(errors="replace")), *(row.labels for row in rows)]
    asserted = any(Wording.ASSERTION in labels for labels in per_line)
    rules = [rule for labels in per_line if (rule := labeller.best_rule(labels, reading.hits.labels))]
    if own := [rule for rule in rules if labeller.is_own(rule)]:
        # Beside an assertion, only a rule that matches the test's own message speaks for it.
        return own[0] if not asserted or own[0].id in per_line[0] else None
    outside = [rule for rule in rules if rule.role == "cause" and rule.category in _OUTSIDE_THE_TEST]
    if asserted or not outside:
        return None
    rule = outside[0]
    if rule.category == "network" and (not any(map(names_a_real_host, texts)) or _may_fake(test, reading)):
        # A test may fake an outage, or fail to start its own server: only a real host's trouble excuses it.
        return replace(rule, category="test", blame="unclear", advice=None)
    return rule


def _may_fake(test: FailedTest, reading: StepLines) -> bool:
    """Whether the test is named after an outage, or its source shows a stand-in for the host."""
    end = reading.index_of(test.message_line) or 0
    source = (row.bare for row in reading.rows[max(0, end - _SOURCE_LINES) : end] if indent(row.bare))
    return bool(_ABOUT_OUTAGES.search(_last_name(test.id))) or any(map(_FAKES.search, source))


def _error_of(test: FailedTest, reading: StepLines) -> list[LabelledLine]:
    """The test's message, with the lines indented under it and its chain of causes."""
    start = reading.index_of(test.message_line) if test.message else None
    if start is None:
        return []
    rows = reading.rows[start : start + _ERROR_LINES]
    margin = indent(rows[0].bare)
    for count, row in enumerate(rows[1:], 1):
        continues = indent(row.bare) > margin or row.bare.lstrip().startswith(("Caused by", "[cause]", "E  "))
        # Another stream's line can land in the middle of a stack trace.
        in_trace = all(Wording.FRAME in one.labels for one in rows[count - 1 : count + 2 : 2])
        if TEST_OUTPUT in row.labels or (row.bare.strip() and not continues and not in_trace):
            return rows[:count]
    return rows
