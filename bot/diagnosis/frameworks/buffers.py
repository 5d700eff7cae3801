"""The text that a runner prints above and below a marked line, kept unparsed and bounded."""

from typing import NamedTuple

from bot.diagnosis.frameworks.spec import groups_of, regex

HEAD_BYTES = 24 * 1024
TAIL_BYTES = 12 * 1024
_MAX_LINES = 400
_MAX_MENTIONS = 20


class Chunk(NamedTuple):
    """Whole lines that follow one another."""

    text: bytes
    first_line: int

    @property
    def next_line(self) -> int:
        return self.first_line + self.text.count(b"\n")

    def last(self, size: int) -> "Chunk":
        if len(self.text) <= size:
            return self
        return self.since(self.text.find(b"\n", len(self.text) - size) + 1)

    def since(self, offset: int) -> "Chunk":
        return Chunk(self.text[offset:], self.first_line + self.text.count(b"\n", 0, offset))


class FailureText:
    """Keeps the start and the end: some runners put the error first, and some last."""

    def __init__(self, first_line: int) -> None:
        self.head = Chunk(b"", first_line)
        self.tail: Chunk | None = None

    def add(self, text: bytes) -> None:
        if self.tail is None:
            fits = text.rfind(b"\n", 0, HEAD_BYTES - len(self.head.text)) + 1
            self.head = Chunk(self.head.text + text[:fits], self.head.first_line)
            if fits == len(text):
                return
            self.tail, text = Chunk(b"", self.head.next_line), text[fits:]
        self.tail = Chunk(self.tail.text + text, self.tail.first_line).last(TAIL_BYTES)

    @property
    def chunks(self) -> tuple[Chunk, ...]:
        return (self.head, self.tail) if self.tail else (self.head,)

    @property
    def span(self) -> range:
        return range(self.head.first_line, self.chunks[-1].next_line)


class LookBehind(NamedTuple):
    """For runners that print a test's error before they say that it failed."""

    previous: Chunk | None
    block: Chunk
    offset: int

    def since_last(self, start: str, line: int) -> Chunk:
        """The lines between the last one that matches `start` and `line`."""
        lines = self._text(line).text.split(b"\n")[-_MAX_LINES:-1]
        starts = (count for count, text in enumerate(reversed(lines)) if regex(start).search(text))
        kept = next(starts, len(lines))
        return Chunk(b"".join(text + b"\n" for text in lines[len(lines) - kept :]), line - kept)

    def output_of(self, name: str, heading: str, ending: str | None, line: int) -> Chunk | None:
        """The last stretch of output under a `heading` with this name. Parallel tests take turns to print."""
        above = self._text(line)
        text, end = above.text, len(above.text)
        for _ in range(_MAX_MENTIONS):
            if (mention := text.rfind(name.encode(), 0, end)) < 0:
                break
            end = text.rfind(b"\n", 0, mention) + 1
            body = text.find(b"\n", mention) + 1
            found = regex(heading).search(text[end:body])
            if found and groups_of(found)["name"] == name:
                stop = regex(f"{heading}|{ending}" if ending else heading).search(text, body)
                if not stop or stop.start() > body:
                    return Chunk(text[: stop.start() if stop else None], above.first_line).since(end)
        return None

    def _text(self, line: int) -> Chunk:
        text = (self.previous.text if self.previous else b"") + self.block.text[: self.offset]
        return Chunk(text, line - text.count(b"\n")).last(HEAD_BYTES)
