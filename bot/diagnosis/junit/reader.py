"""Reads JUnit XML as a stream, within limits. junitparser reads each test case that did not simply pass."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import SEEK_END
from typing import IO, BinaryIO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from junitparser import xunit2
from junitparser.junitparser import FinalResult, Skipped

from bot.diagnosis.junit.describe import described
from bot.diagnosis.junit.model import MAX_TESTS, JUnitReport, ReportedTest, UnreadableReport, joined
from bot.logs.archives import members_of
from bot.logs.clean import shown
from bot.logs.encoding import encoding_of
from bot.logs.errors import UnreadableLog
from bot.logs.formats import HEAD_BYTES, archive_kind, is_test_report

MAX_BYTES = 100 * 1024**2  # of a report, of an artifact, and of all the XML in an artifact
MAX_FILES = 5_000
MAX_EXPANDED_BYTES = 4 * 1024**3  # with the files that are not read, such as videos
MAX_CASES = 250_000
MAX_ELEMENTS = 1_000_000
MAX_DEPTH = 100
MAX_TAG_BYTES = 8 * 1024**2  # the parser reads an unfinished tag again with each chunk
_CHUNK = 1024**2
_RESULTS = frozenset(("failure", "error", "skipped", "flakyFailure", "flakyError"))
_EIGHT_BIT = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?:iso-8859-1|windows-1252)["']""", re.IGNORECASE)
# XML forbids these, but runners copy them from a test's output.
_ESCAPE = re.compile(r"\x1b|&#(?:27|x0*1[bB]);")
_CONTROL = re.compile(r"&#(?:[0-8]|1[124-9]|2\d|3[01]|x0*(?:[0-8bcefBCEF]|1[\da-fA-F]));")
_NO_CONTROL = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF])


def read_artifact(file: BinaryIO) -> JUnitReport:
    """All the reports of a seekable zip, or one bare report. Raises `UnreadableReport`."""
    if file.seek(0, SEEK_END) > MAX_BYTES:
        raise UnreadableReport(f"it is larger than {MAX_BYTES // 1024**2} MB")
    if (kind := archive_kind(file)) is None:
        return read_report(file)
    spent = _Spent()
    try:
        with members_of(file, kind, MAX_FILES, MAX_EXPANDED_BYTES) as members:
            paths = sorted(path for path in members if path.lower().endswith(".xml"))
            return joined(_read_member(members[path].open(), spent) for path in paths)
    except (UnreadableLog, OSError, ValueError) as error:
        raise UnreadableReport(shown(str(error))) from error


def read_report(file: IO[bytes]) -> JUnitReport:
    """One XML file. Raises `UnreadableReport`."""
    return _Reader(_Spent()).read(file.read(HEAD_BYTES), file)


@dataclass(slots=True)
class _Spent:
    """The files of an artifact share the limits."""

    size: int = 0
    cases: int = 0
    elements: int = 0
    described: int = 0


def _read_member(file: IO[bytes], spent: _Spent) -> JUnitReport:
    with file:
        head = file.read(HEAD_BYTES)
        return _Reader(spent).read(head, file) if is_test_report(head) else JUnitReport()


@dataclass(slots=True, eq=False)
class _Suite:
    name: str
    counts_failures: bool
    has_cases: bool = False


class _Reader:
    def __init__(self, spent: _Spent) -> None:
        self._spent = spent
        self._depth = self._cases = 0
        self._more = self._counts_failures = self._shows_errors = False
        self._suites: list[_Suite] = []
        self._case: TreeBuilder | None = None
        self._case_depth = 0
        self._failed: list[ReportedTest] = []
        self._flaky: list[ReportedTest] = []
        self._tries: dict[tuple[_Suite, str | None, str | None], list[int]] = {}  # places in `_failed`

    def read(self, head: bytes, rest: IO[bytes]) -> JUnitReport:
        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text, _refuse_definitions
        fed = 0
        try:
            for chunk in _as_legal_utf8(head, self._chunks(head, rest)):
                parser.Parse(chunk)
                fed += len(chunk)
                if fed - parser.CurrentByteIndex > MAX_TAG_BYTES:
                    raise UnreadableReport(f"the report has a tag of more than {MAX_TAG_BYTES // 1024**2} MB")
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise UnreadableReport(f"the report is cut short or is not valid XML: {error}") from error
        more = self._more or (self._counts_failures and not self._shows_errors)
        return JUnitReport(tuple(self._failed), tuple(self._flaky), self._cases, more)

    def _chunks(self, chunk: bytes, rest: IO[bytes]) -> Iterator[bytes]:
        while chunk:
            self._spent.size += len(chunk)
            if self._spent.size > MAX_BYTES:
                raise UnreadableReport(f"it holds more than {MAX_BYTES // 1024**2} MB of XML")
            yield chunk
            chunk = rest.read(_CHUNK)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._spent.elements += 1
        if self._depth > MAX_DEPTH:
            raise UnreadableReport(f"the report is nested more than {MAX_DEPTH} deep")
        if self._spent.elements > MAX_ELEMENTS:
            raise UnreadableReport(f"it holds more than {MAX_ELEMENTS:,} XML elements")
        if self._case is None:
            if tag in ("testsuites", "testsuite"):
                counts = attributes.get("failures", "") + attributes.get("errors", "")
                self._suites.append(_Suite(attributes.get("name", ""), bool(counts.strip("0"))))
            elif self._depth == 1:
                raise UnreadableReport("it is XML, but not a JUnit report")
            elif tag == "testcase":
                self._case, self._case_depth = TreeBuilder(), self._depth
            elif tag in ("failure", "error"):  # of a whole suite
                self._more = True
        if self._case:
            self._case.start(tag, attributes)

    def _text(self, text: str) -> None:
        if self._case:
            self._case.data(text)

    def _end(self, tag: str) -> None:
        if self._case:
            element = self._case.end(tag)
            if self._depth == self._case_depth:
                self._case = None
                self._take(element, self._suites[-1])
        elif tag in ("testsuites", "testsuite"):
            suite = self._suites.pop()
            self._counts_failures |= suite.counts_failures
            self._more |= suite.counts_failures and not suite.has_cases
            if self._suites:
                self._suites[-1].has_cases |= suite.has_cases
        self._depth -= 1

    def _take(self, element: Element, suite: _Suite) -> None:
        suite.has_cases = True
        self._spent.cases += 1
        if self._spent.cases > MAX_CASES:
            raise UnreadableReport(f"it holds more than {MAX_CASES:,} test cases")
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
        if len(kept) == MAX_TESTS or self._spent.described == 4 * MAX_TESTS:
            self._more |= bool(failures)
        elif failures or retries:
            self._spent.described += 1
            kept.append(described(case, (failures or retries)[0], suite.name, element.attrib))
            if failures:
                self._tries.setdefault(key, []).append(len(kept) - 1)


def _failures_of(case: xunit2.TestCase) -> list[FinalResult]:
    """Node's tests that are marked "todo" and PHPUnit's risky ones have an error, but fail no run."""
    results = case.result
    if any(result.type == "todo" for result in results):
        return []
    failures = (result for result in results if not isinstance(result, Skipped))
    return [failure for failure in failures if not (failure.type or "").endswith("RiskyTestError")]


def _refuse_definitions(name: str, system: str | None, public: str | None, has_own: int) -> None:
    if has_own:
        raise UnreadableReport("the report defines XML entities, which no test runner does")


def _as_legal_utf8(head: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    encoding = "cp1252" if _EIGHT_BIT.match(head) else encoding_of(head)
    held = ""  # a character reference may straddle two chunks
    for count, text in enumerate(codecs.iterdecode(chunks, encoding, errors="replace")):
        text = held + text if count else text.lstrip()
        cut = text.rfind("&", -8)
        text, held = (text[:cut], text[cut:]) if cut >= 0 else (text, "")
        yield _CONTROL.sub("", _ESCAPE.sub("^[", text)).translate(_NO_CONTROL).encode()
    yield held.encode()
