"""What a report says about a job's tests. Every text in here is already redacted and bounded."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.diagnosis.model import Failure
from bot.logs.errors import UnreadableLog

MAX_TESTS = 500  # that failed, and as many that passed on a retry


class UnreadableReport(UnreadableLog):
    """A report or an artifact is broken, or past a limit; the message says which."""


class ReportedTest(NamedTuple):
    id: str
    classname: str
    name: str
    message: str  # empty if the report does not show the error
    failure: Failure
    passed_later: bool = False  # its suite lists it again, as passed: a retry, or only a namesake


class JUnitReport(NamedTuple):
    failed: tuple[ReportedTest, ...] = ()
    flaky: tuple[ReportedTest, ...] = ()  # the runner says that they passed when tried again
    cases: int = 0  # of any result but skipped
    more: bool = False  # it tells of failures that `failed` does not hold


def joined(reports: Iterable[JUnitReport]) -> JUnitReport:
    """Of the several files or artifacts of one job."""
    whole = JUnitReport()
    for report in reports:
        failed = (*whole.failed, *report.failed)
        whole = JUnitReport(
            failed[:MAX_TESTS],
            (*whole.flaky, *report.flaky)[:MAX_TESTS],
            whole.cases + report.cases,
            whole.more or report.more or len(failed) > MAX_TESTS,
        )
    return whole
