"""The text that a runner prints about one failure, kept unparsed and bounded until it is needed."""

from dataclasses import dataclass

HEAD_BYTES = 24 * 1024
TAIL_BYTES = 12 * 1024


@dataclass(frozen=True, slots=True)
class Run:
    """Whole lines that follow one another."""

    text: bytes
    first_line: int

    @property
    def next_line(self) -> int:
        return self.first_line + self.text.count(b"\n")

    def last(self, size: int) -> "Run":
        if len(self.text) <= size:
            return self
        return self.since(self.text.find(b"\n", len(self.text) - size) + 1)

    def since(self, offset: int) -> "Run":
        return Run(self.text[offset:], self.first_line + self.text.count(b"\n", 0, offset))


class Detail:
    """Keeps the start and the end: some runners put the error first, and some last."""

    def __init__(self, first_line: int) -> None:
        self.head = Run(b"", first_line)
        self.tail: Run | None = None

    def add(self, text: bytes) -> None:
        if self.tail is None:
            fits = text.rfind(b"\n", 0, HEAD_BYTES - len(self.head.text)) + 1
            self.head = Run(self.head.text + text[:fits], self.head.first_line)
            if fits == len(text):
                return
            self.tail, text = Run(b"", self.head.next_line), text[fits:]
        self.tail = Run(self.tail.text + text, self.tail.first_line).last(TAIL_BYTES)

    @property
    def runs(self) -> tuple[Run, ...]:
        return (self.head, self.tail) if self.tail else (self.head,)

    @property
    def span(self) -> range:
        return range(self.head.first_line, self.runs[-1].next_line)
