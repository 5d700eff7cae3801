"""Numbered lines of a log, fit to show: by range or by search."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import re2

from bot.logs.blocks import JobLog
from bot.logs.clean import printable
from bot.logs.redact import redact

LINE_CHARS = 2000


def lines_in(log: JobLog, spans: Iterable[range]) -> Iterator[tuple[int, str]]:
    """Not yet redacted, as most are only looked at. Of an overlong line, the first piece."""
    spans, last = list(spans), 0
    for block, text in log.read():
        if block.first_line >= max((span.stop for span in spans), default=0):
            return
        near = [span for span in spans if span.start <= block.last_line and block.first_line < span.stop]
        for number, line in enumerate(text.decode().split("\n")[:-1] if near else (), block.first_line):
            if number > last and any(number in span for span in near):
                yield (last := number), line


def lines_with(log: JobLog, wanted: str, span: range) -> Iterator[tuple[int, str]]:
    """Only redacted text is searched, or searches could spell a secret out."""
    finds, last = _finder(wanted), 0
    for block, text in log.read():
        if block.last_line >= span.start and block.first_line < span.stop:
            lines = [redact(printable(line)) for line in text.decode().split("\n")[:-1]]
            for number, line in enumerate(lines if finds("\n".join(lines)) else (), block.first_line):
                if number > last and number in span and finds(line):
                    yield (last := number), line


def count_lines(log: JobLog) -> int:
    return max((block.last_line for block, _ in log.read()), default=0)


def safe(line: str) -> str:
    text = redact(printable(line))
    return text if len(text) <= LINE_CHARS else text[: LINE_CHARS - 1] + "…"


def _finder(wanted: str) -> Callable[[str], object]:
    """As plain text, and also as a pattern if it is one. Case does not matter."""
    options = re2.Options()
    options.log_errors = options.case_sensitive = False
    patterns = [re2.compile(re2.escape(wanted), options)]
    with suppress(re2.error):
        patterns.append(re2.compile(f"(?m){wanted}", options))
    return lambda text: any(pattern.search(text) for pattern in patterns)
