"""Hands a step's blocks to the readers of the runners seen in it, and joins what they found."""

from dataclasses import dataclass, replace

from bot.diagnosis.ledger.detail import Run
from bot.diagnosis.ledger.entries import MAX_FLAKY_TESTS, MAX_TESTS, Entry
from bot.diagnosis.ledger.evidence import describe
from bot.diagnosis.ledger.model import FailedTest, LedgerResult
from bot.diagnosis.ledger.reader import Reader
from bot.diagnosis.ledger.tools import Tool, load_tool, trigger_set


@dataclass(slots=True, eq=False)
class _Found:
    tool: Tool
    entry: Entry
    test: FailedTest
    flaky: bool


class Ledger:
    """Feed it, in order, each block in which one of `TRIGGERS` hits, and every block while it is `hungry`.

    Feeding the block before a triggered one too lets it find an error printed above the test's name.
    """

    def __init__(self) -> None:
        self._readers: dict[str, Reader] = {}
        self._previous: Run | None = None

    @property
    def hungry(self) -> bool:
        return not self._gave_up and any(reader.hungry for reader in self._readers.values())

    @property
    def _gave_up(self) -> bool:
        return any(reader.exhausted for reader in self._readers.values())

    def feed(self, block: bytes, first_line: int) -> None:
        if self._gave_up:
            return
        run = Run(block, first_line)
        previous = self._previous if self._previous and self._previous.next_line == first_line else None
        triggered = trigger_set().labels_in(block)
        for name in sorted(triggered - self._readers.keys()):
            self._readers[name] = Reader(load_tool(name))
        for name, reader in self._readers.items():
            if name in triggered or reader.hungry:
                reader.feed(run, previous)
        self._previous = run

    def result(self) -> LedgerResult:
        replaced = {reader.tool.replaces for reader in self._readers.values()}
        readers = [reader for name, reader in self._readers.items() if name not in replaced]
        found = _unwrapped([test for reader in readers for test in _tests_of(reader)])
        found.sort(key=lambda one: one.entry.first.line)
        recovered_at = max((reader.recovered_at for reader in readers), default=0)
        failed = _unique([one for one in found if not one.flaky and one.entry.first.line > recovered_at])
        flaky = _unique([one for one in found if one.flaky or one.entry.first.line <= recovered_at])
        failed_ids = {test.id for test in failed}
        incomplete = any(reader.entries.overflowed or reader.unnamed_failures for reader in readers)
        # In text that was not read, a flaky test may have failed again.
        unread = self._gave_up or any(reader.skipped_tests for reader in readers)
        trusted = [] if unread else [test for test in flaky if test.id not in failed_ids]
        return LedgerResult(
            failed=tuple(failed[:MAX_TESTS]),
            flaky=tuple(trusted[:MAX_FLAKY_TESTS]),
            more=self._gave_up or incomplete or len(failed) > MAX_TESTS,
        )


def _tests_of(reader: Reader) -> list[_Found]:
    tool = reader.tool
    found = [
        _Found(tool, entry, test, entry.state == "flaky")
        for entry in reader.entries
        if (test := describe(tool, entry))
    ]
    return [one for one in found if not _failed_through_subtests(one, found)]


def _failed_through_subtests(parent: _Found, found: list[_Found]) -> bool:
    separator = parent.tool.subtest_separator
    if separator is None:
        return False
    subtests = [one for one in found if one.test.id.startswith(parent.test.id + separator)]
    for subtest in subtests:
        if not subtest.test.message:  # the runner printed its error under the parent's name
            subtest.test = replace(parent.test, id=subtest.test.id, reproduce=subtest.test.reproduce)
    return any(one.entry.scope == parent.entry.scope and one.flaky <= parent.flaky for one in subtests)


def _unwrapped(found: list[_Found]) -> list[_Found]:
    """CTest and the like print other runners' output. The inner test is kept, with the outer's fate."""
    wrappers = set()
    for outer in (one for one in found if one.tool.wraps):
        spans = [sighting.detail.span for sighting in outer.entry.evidence if sighting.detail]
        for inner in found:
            if inner.tool is not outer.tool and any(inner.entry.failed_at in span for span in spans):
                shown = inner.test if inner.test.message else outer.test
                inner.test = replace(
                    shown, id=inner.test.id, tool=outer.tool.name, reproduce=outer.test.reproduce
                )
                inner.flaky = outer.flaky
                wrappers.add(outer)
    return [one for one in found if one not in wrappers]


def _unique(found: list[_Found]) -> list[FailedTest]:
    """Namesakes stay apart when their errors differ."""
    return list({(one.test.id, one.test.message): one.test for one in found}.values())
