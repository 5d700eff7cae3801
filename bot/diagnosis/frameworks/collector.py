"""Hands a step's blocks to the parsers of the runners seen in it, and joins what they found."""

from dataclasses import dataclass

from bot.diagnosis.frameworks.buffers import Chunk
from bot.diagnosis.frameworks.messages import describe
from bot.diagnosis.frameworks.model import FailedTest, TestResults
from bot.diagnosis.frameworks.parser import FrameworkParser
from bot.diagnosis.frameworks.spec import Tool, load_tool, trigger_set
from bot.diagnosis.frameworks.states import MAX_FLAKY_TESTS, MAX_TESTS, TestState


@dataclass(slots=True, eq=False)
class _Found:
    tool: Tool
    entry: TestState
    test: FailedTest
    flaky: bool


class TestCollector:
    """Feed it, in order, each block in which one of `TRIGGERS` hits, and every block while it `wants_more`.

    Feeding the block before a triggered one too lets it find an error printed above the test's name.
    """

    def __init__(self) -> None:
        self._parsers: dict[str, FrameworkParser] = {}
        self._previous: Chunk | None = None

    @property
    def wants_more(self) -> bool:
        return not self._gave_up and any(parser.wants_more for parser in self._parsers.values())

    @property
    def _gave_up(self) -> bool:
        return any(parser.exhausted for parser in self._parsers.values())

    def feed(self, block: bytes, first_line: int) -> None:
        if self._gave_up:
            return
        run = Chunk(block, first_line)
        previous = self._previous if self._previous and self._previous.next_line == first_line else None
        triggered = trigger_set().labels_in(block)
        for name in sorted(triggered - self._parsers.keys()):
            self._parsers[name] = FrameworkParser(load_tool(name))
        for name, parser in self._parsers.items():
            if name in triggered or parser.wants_more:
                parser.feed(run, previous)
        self._previous = run

    def result(self) -> TestResults:
        replaced = {parser.tool.replaces for parser in self._parsers.values()}
        parsers = [parser for name, parser in self._parsers.items() if name not in replaced]
        found = _unwrapped([test for parser in parsers for test in _tests_of(parser)])
        found.sort(key=lambda one: one.entry.first.line)
        recovered_at = max((parser.recovered_at for parser in parsers), default=0)
        failed = _unique([one for one in found if not one.flaky and one.entry.first.line > recovered_at])
        flaky = _unique([one for one in found if one.flaky or one.entry.first.line <= recovered_at])
        failed_ids = {test.id for test in failed}
        incomplete = any(parser.tests.overflowed or parser.unnamed_failures for parser in parsers)
        # In text that was not read, a flaky test may have failed again.
        unread = self._gave_up or any(parser.skipped_tests for parser in parsers)
        trusted = [] if unread else [test for test in flaky if test.id not in failed_ids]
        more = self._gave_up or incomplete or len(failed) > MAX_TESTS
        return TestResults(tuple(failed[:MAX_TESTS]), tuple(trusted[:MAX_FLAKY_TESTS]), more)


def _tests_of(parser: FrameworkParser) -> list[_Found]:
    tool = parser.tool
    described = ((entry, describe(tool, entry)) for entry in parser.tests)
    found = [_Found(tool, entry, test, entry.state == "flaky") for entry, test in described if test]
    return [one for one in found if not _failed_through_subtests(one, found)]


def _failed_through_subtests(parent: _Found, found: list[_Found]) -> bool:
    separator = parent.tool.subtest_separator
    if separator is None:
        return False
    subtests = [one for one in found if one.test.id.startswith(parent.test.id + separator)]
    for subtest in subtests:
        if not subtest.test.message:  # the runner printed its error under the parent's name
            subtest.test = parent.test._replace(id=subtest.test.id, reproduce=subtest.test.reproduce)
    return any(one.entry.scope == parent.entry.scope and one.flaky <= parent.flaky for one in subtests)


def _unwrapped(found: list[_Found]) -> list[_Found]:
    """CTest and the like print other runners' output. The inner test is kept, with the outer's fate."""
    wrappers = set()
    for outer in (one for one in found if one.tool.wraps):
        spans = [mention.detail.span for mention in outer.entry.evidence if mention.detail]
        for inner in found:
            if inner.tool is not outer.tool and any(inner.entry.failed_at in span for span in spans):
                shown = inner.test if inner.test.message else outer.test
                inner.test = shown._replace(
                    id=inner.test.id, tool=outer.tool.name, reproduce=outer.test.reproduce
                )
                inner.flaky = outer.flaky
                wrappers.add(outer)
    return [one for one in found if one not in wrappers]


def _unique(found: list[_Found]) -> list[FailedTest]:
    """Namesakes stay apart when their errors differ."""
    return list({(one.test.id, one.test.message): one.test for one in found}.values())
