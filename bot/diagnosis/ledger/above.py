"""The text above a marked line, for runners that print a test's error before they say that it failed."""

from dataclasses import dataclass

from bot.diagnosis.ledger.detail import HEAD_BYTES, Run
from bot.diagnosis.ledger.tools import groups_of, regex

_MAX_LINES = 400
_MAX_MENTIONS = 20


@dataclass(frozen=True, slots=True)
class Above:
    previous: Run | None
    block: Run
    offset: int

    def since_last(self, start: str, line: int) -> Run:
        """The lines between the last one that matches `start` and `line`."""
        lines = self._text(line).text.split(b"\n")[-_MAX_LINES:-1]
        kept = next(
            (count for count, text in enumerate(reversed(lines)) if regex(start).search(text)), len(lines)
        )
        return Run(b"".join(text + b"\n" for text in lines[len(lines) - kept :]), line - kept)

    def output_of(self, name: str, heading: str, ending: str | None, line: int) -> Run | None:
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
                    return Run(text[: stop.start() if stop else None], above.first_line).since(end)
        return None

    def _text(self, line: int) -> Run:
        text = (self.previous.text if self.previous else b"") + self.block.text[: self.offset]
        return Run(text, line - text.count(b"\n")).last(HEAD_BYTES)
