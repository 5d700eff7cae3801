"""What a step's test runners reported. The text is the log's own: the caller redacts it."""

from typing import NamedTuple


class FailedTest(NamedTuple):
    id: str
    tool: str
    line: int  # names the test
    message: str  # the test's own error; empty when the log does not show it
    message_line: int
    location: str | None  # file:line
    context: tuple[tuple[int, str], ...]  # at most 6 lines that show the failure
    reproduce: str | None
    output: range = range(0)  # the lines that the runner printed for it


class TestResults(NamedTuple):
    failed: tuple[FailedTest, ...] = ()
    flaky: tuple[FailedTest, ...] = ()  # failed, and the runner says that they passed when tried again
    more: bool = False  # more tests failed than `failed` holds
