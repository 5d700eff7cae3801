"""Reads a report's XML as a stream, within limits. Only one test's elements are held at a time."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Protocol
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bot.diagnosis.junit.model import MAX_TESTS, JUnitReport, UnreadableReport
from bot.logs.encoding import encoding_of

MAX_BYTES = 100 * 1024**2  # of a report, of an artifact, and of all the XML in an artifact
MAX_CASES = 250_000
MAX_ELEMENTS = 1_000_000
MAX_CASE_ELEMENTS = 20_000  # only these are held at once
MAX_DEPTH = 100
MAX_TAG_BYTES = 8 * 1024**2  # the parser reads an unfinished tag again with each chunk
_CHUNK = 1024**2
_EIGHT_BIT = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?:iso-8859-1|windows-1252)["']""", re.IGNORECASE)
# XML forbids these, but runners copy them from a test's output.
_ESCAPE = re.compile(r"&#(?:27|x0*1[bB]);")
_CONTROL = re.compile(r"&#(?:[0-8]|1[124-9]|2\d|3[01]|x0*(?:[0-8bcefBCEF]|1[\da-fA-F]));")
_NO_CONTROL = bytes([*range(9), 11, 12, *range(14, 32)])


@dataclass(slots=True)
class Spent:
    """The files of an artifact share the limits."""

    size: int = 0
    cases: int = 0
    elements: int = 0
    described: int = 0

    def count_case(self) -> None:
        self.cases += 1
        if self.cases > MAX_CASES:
            raise UnreadableReport(f"it holds more than {MAX_CASES:,} test cases")

    def may_describe(self, kept: int) -> bool:
        """Whether one more test may join the `kept` ones of its kind. If so, it is counted."""
        has_room = kept < MAX_TESTS and self.described < 4 * MAX_TESTS
        self.described += has_room
        return has_room


class Format(Protocol):
    """What one kind of report makes of the elements."""

    def start(self, tag: str, attributes: dict[str, str]) -> bool:
        """True to be given the whole element by `take`, in place of its parts and its `end`."""

    def take(self, element: Element) -> None: ...

    def end(self, tag: str) -> None: ...

    def report(self) -> JUnitReport: ...


class Stream:
    def __init__(self, kind: Format, spent: Spent) -> None:
        self._format = kind
        self._spent = spent
        self._held: TreeBuilder | None = None
        self._depth = self._held_depth = self._held_start = 0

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
        return self._format.report()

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
        if self._held is None:
            if self._format.start(tag, attributes):
                self._held = TreeBuilder()
                self._held_depth, self._held_start = self._depth, self._spent.elements
        elif self._spent.elements - self._held_start > MAX_CASE_ELEMENTS:
            raise UnreadableReport(f"a test case has more than {MAX_CASE_ELEMENTS:,} XML elements")
        if self._held:
            self._held.start(tag, attributes)

    def _text(self, text: str) -> None:
        if self._held:
            self._held.data(text)

    def _end(self, tag: str) -> None:
        if self._held:
            element = self._held.end(tag)
            if self._depth == self._held_depth:
                self._held = None
                self._format.take(element)
        else:
            self._format.end(tag)
        self._depth -= 1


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
        text = _ESCAPE.sub("^[", text.replace("\x1b", "^[")).replace("\ufffe", "").replace("\uffff", "")
        yield _CONTROL.sub("", text).encode().translate(None, _NO_CONTROL)
    yield held.encode()
