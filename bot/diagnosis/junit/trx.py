"""TRX, the report of `dotnet test`. It lists the results apart from the tests' classes, in either order."""

import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from junitparser import xunit2
from junitparser.junitparser import Failure

from bot.diagnosis.frameworks.spec import load_tool
from bot.diagnosis.frameworks.templates import command
from bot.diagnosis.junit.describe import described, ends_of
from bot.diagnosis.junit.model import JUnitReport, ReportedTest
from bot.diagnosis.junit.stream import Spent
from bot.logs.clean import is_safe_command

_RESULTS = ("UnitTestResult", "TestResult", "TestResultAggregation", "WebTestResult", "GenericTestResult")
_PASSED = ("Passed", "PassedButRunAborted", "Completed", "Warning")
_SKIPPED = ("NotExecuted", "Inconclusive")
_FAILED = ("Failed", "Error", "Timeout", "Aborted")
_MAX_NAME_CHARS = 16 * 1024


@dataclass(slots=True)
class _Result:
    test_id: str
    name: str
    outcome: str
    error: str = ""
    output: str = ""
    has_rows: bool = False  # of data, each with a result of its own
    has_failed_rows: bool = False
    passed_later: bool = False


class TestRun:
    def __init__(self, spent: Spent) -> None:
        self._spent = spent
        self._cases = self._failures = self._counted = 0
        self._more = self._run_failed = False
        self._open: list[_Result] = []
        self._failed: list[_Result] = []
        self._by_id: dict[str, list[_Result]] = {}
        self._has_results = False
        self._defining = ""
        self._methods: dict[str, tuple[str, str]] = {}  # each test's class and method

    def start(self, tag: str, attributes: dict[str, str]) -> bool:
        test_id, name, outcome = (
            attributes.get(key, "")[:_MAX_NAME_CHARS] for key in ("testId", "testName", "outcome")
        )
        if tag in _RESULTS:
            self._spent.count_case()
            self._has_results = True
            self._open.append(_Result(test_id, name, outcome or "Error"))  # the default is left out
        elif tag == "UnitTest":
            self._defining = attributes.get("id", "")
        elif tag == "TestMethod" and (self._defining in self._by_id or not self._has_results):
            classname = attributes.get("className", "").partition(", ")[0]  # MSTest once added the assembly
            self._methods[self._defining] = classname, attributes.get("name", "")
        elif tag == "ResultSummary":
            self._run_failed = outcome not in (*_PASSED, *_SKIPPED)
            self._more |= outcome in ("Aborted", "Timeout")
        elif tag == "Counters":
            counts = (attributes.get(kind.lower(), "") for kind in _FAILED)
            self._counted = sum(int(count) for count in counts if re.fullmatch("[0-9]{1,9}", count))
        if tag == "Output":
            return bool(self._open) and self._open[-1].outcome in _FAILED
        return tag == "RunInfo" and outcome in _FAILED

    def take(self, element: Element) -> None:
        if element.tag == "RunInfo":  # such as a crash of the host. xUnit also repeats each failed test here
            self._more |= not element.findtext("Text", "").rstrip().endswith("[FAIL]")
            return
        message, trace, errors, output = (
            ends_of(element.findtext(path, ""))
            for path in ("ErrorInfo/Message", "ErrorInfo/StackTrace", "StdErr", "StdOut")
        )
        self._open[-1].error, self._open[-1].output = f"{message}\n{trace}", f"{errors}\n{output}"

    def end(self, tag: str) -> None:
        if tag not in _RESULTS:
            return
        result = self._open.pop()
        has_failed = result.outcome in _FAILED
        for parent in self._open[-1:]:
            parent.has_rows = True
            parent.has_failed_rows |= has_failed or result.has_failed_rows
        self._failures += has_failed
        if has_failed and not result.has_failed_rows:
            self._cases += 1
            self._keep(result)
        elif result.outcome in _PASSED:
            self._cases += not result.has_rows
            for earlier in self._by_id.get(result.test_id, ()):
                earlier.passed_later |= earlier.name == result.name
        elif not has_failed and result.outcome not in _SKIPPED:  # it could not start, or never ended
            self._more = True

    def _keep(self, result: _Result) -> None:
        if self._spent.may_describe(len(self._failed)):
            self._failed.append(result)
            self._by_id.setdefault(result.test_id, []).append(result)
        else:
            self._more = True

    def report(self) -> JUnitReport:
        # The file's order changes from run to run.
        failed = sorted(map(self._described, self._failed), key=lambda test: test.id)
        more = self._more or self._counted > self._failures or (self._run_failed and not self._failures)
        return JUnitReport(tuple(failed), (), self._cases, more)

    def _described(self, result: _Result) -> ReportedTest:
        classname, method = self._methods.get(result.test_id, ("", ""))
        case = xunit2.TestCase(result.name or method, classname)
        case.system_out = result.output
        error = Failure()
        error.text = result.error
        test = described(case, error, "", {})
        # A name that is shown may be any sentence, but a filter needs the method's.
        in_full = method if method.startswith(f"{classname}.") else f"{classname}.{method}"
        rerun = (
            command(load_tool("dotnet-test").reproduce, {"name": in_full}) if classname and method else None
        )
        safe = rerun if rerun and is_safe_command(rerun, in_full) else None
        return test._replace(failure=replace(test.failure, reproduce=safe), passed_later=result.passed_later)
