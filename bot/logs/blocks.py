"""Reads a log in blocks of whole lines, each of which can be read again later."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import BinaryIO, NamedTuple

from bot.logs import limits
from bot.logs.clean import clean
from bot.logs.private_keys import start_of_open_key

_RECENT_BLOCKS = 128
_TIME = re.compile(rb"(?:\xef\xbb\xbf)?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z)")


class Block(NamedTuple):
    offset: int
    size: int
    first_line: int
    last_line: int


@dataclass(slots=True)
class JobLog:
    """One job's lines, in a seekable file."""

    file: BinaryIO
    name: str | None = None
    first_line: int = 1
    step_names: list[tuple[int, str]] = field(default_factory=list)  # (first line, name), as `gh` gives them
    truncated: bool = False
    blocks: list[Block] = field(default_factory=list)
    _recent: dict[Block, bytes] = field(default_factory=dict)  # the end of a log is usually read twice

    def read(self) -> Iterator[tuple[Block, bytes]]:
        """Every block with its clean text. The pieces of an overlong line share its number."""
        self.blocks.clear()
        offset, line = 0, self.first_line
        while True:
            self.file.seek(offset)
            raw = self.file.read(limits.BLOCK_BYTES)
            if not raw:
                return
            if offset >= limits.MAX_LOG_BYTES:
                self.truncated = True
                return
            if len(raw) == limits.BLOCK_BYTES:
                raw = raw[: raw.rfind(b"\n") + 1 or raw.rfind(b" ", len(raw) // 2) + 1 or len(raw)]
                raw = raw[: start_of_open_key(raw) or len(raw)]  # a key is masked by the lines around it
            newlines = raw.count(b"\n")
            block = Block(offset, len(raw), line, line + newlines - raw.endswith(b"\n"))
            self.blocks.append(block)
            self._recent[block] = _text(raw)
            if len(self.blocks) > _RECENT_BLOCKS:
                self._recent.pop(self.blocks[-_RECENT_BLOCKS - 1])
            yield block, self._recent[block]
            offset += len(raw)
            line += newlines

    def text_of(self, block: Block) -> bytes:
        return self._recent.get(block) or _text(self._raw(block))

    def time_at(self, line: int) -> datetime | None:
        for block in self.blocks:
            if block.first_line <= line <= block.last_line:
                found = _TIME.match(self._raw(block).split(b"\n")[line - block.first_line])
                try:
                    return datetime.fromisoformat(found[1].decode()) if found else None
                except ValueError:
                    return None
        return None

    def step_name_at(self, line: int) -> str | None:
        return next((name for start, name in reversed(self.step_names) if start <= line), None) or None

    def _raw(self, block: Block) -> bytes:
        self.file.seek(block.offset)
        return self.file.read(block.size)


def _text(raw: bytes) -> bytes:
    return clean(raw if raw.endswith(b"\n") else raw + b"\n")
