"""JUnit XML's suites and cases. junitparser reads each test case that did not simply pass."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

from junitparser import xunit2
from junitparser.junitparser import FinalResult, Skipped

from bot.diagnosis.junit.describe import described
from bot.diagnosis.junit.model import JUnitReport, ReportedTest, UnreadableReport
from bot.diagnosis.junit.stream import Spent

_SUITES = ("testsuites", "testsuite")
_RESULTS = frozenset(("failure", "error", "skipped", "flakyFailure", "flakyError"))


@dataclass(slots=True, eq=False)
class _Suite:
    name: str
    counts_failures: bool
    has_cases: bool = False


class Suites:
    def __init__(self, spent: Spent) -> None:
        self._spent = spent
        self._cases = 0
        self._more = self._counts_failures = self._shows_errors = False
        self._suites: list[_Suite] = []
        self._failed: list[ReportedTest] = []
        self._flaky: list[ReportedTest] = []
        self._tries: dict[tuple[_Suite, str | None, str | None], list[int]] = {}  # places in `_failed`

    def start(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag in _SUITES:
            counts = attributes.get("failures", "") + attributes.get("errors", "")
            self._suites.append(_Suite(attributes.get("name", ""), bool(counts.strip("0"))))
        elif not self._suites:
            raise UnreadableReport("it is XML, but not a JUnit or TRX report")
        elif tag in ("failure", "error"):  # of a whole suite
            self._more = True
        return tag == "testcase"

    def end(self, tag: str) -> None:
        if tag in _SUITES:
            suite = self._suites.pop()
            self._counts_failures |= suite.counts_failures
            self._more |= suite.counts_failures and not suite.has_cases
            if self._suites:
                self._suites[-1].has_cases |= suite.has_cases

    def take(self, element: Element) -> None:
        suite = self._suites[-1]
        suite.has_cases = True
        self._spent.count_case()
        key = (suite, element.get("classname"), element.get("name"))
        if _RESULTS.isdisjoint(child.tag for child in element):
            self._cases += 1
            for place in self._tries.pop(key, ()):
                self._failed[place] = self._failed[place]._replace(passed_later=True)
            return
        case = xunit2.TestCase.fromelem(element)  # type: ignore[no-untyped-call]
        failures, retries = _failures_of(case), [*case.flaky_failures(), *case.flaky_errors()]
        self._cases += bool(failures or retries)
        self._shows_errors |= bool(retries) or case.is_failure or case.is_error
        kept = self._failed if failures else self._flaky
        if (failures or retries) and self._spent.may_describe(len(kept)):
            kept.append(described(case, (failures or retries)[0], suite.name, element.attrib))
            if failures:
                self._tries.setdefault(key, []).append(len(kept) - 1)
        else:
            self._more |= bool(failures)

    def report(self) -> JUnitReport:
        more = self._more or (self._counts_failures and not self._shows_errors)
        return JUnitReport(tuple(self._failed), tuple(self._flaky), self._cases, more)


def _failures_of(case: xunit2.TestCase) -> list[FinalResult]:
    """Node's tests that are marked "todo" and PHPUnit's risky ones have an error, but fail no run."""
    results = case.result
    if any(result.type == "todo" for result in results):
        return []
    failures = (result for result in results if not isinstance(result, Skipped))
    return [failure for failure in failures if not (failure.type or "").endswith("RiskyTestError")]
