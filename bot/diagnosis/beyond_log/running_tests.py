"""Which test a step had started and not ended, by `config/hangs.yml`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from bot.paths import read_shipped_yaml
from bot.rules.matcher import PatternSet

_MAX_RUNNING = 1_000
_MAX_LINE_BYTES = 1_000
_XDIST = (b"\n[gw", b"scheduling tests via ")


class Running(NamedTuple):
    name: str  # not yet redacted
    line: int  # that started it


@dataclass(slots=True)
class _Framework:
    patterns: dict[str, re.Pattern[bytes]]
    serial: bool
    tests: dict[bytes, int] = field(default_factory=dict)  # those running, and the lines that started them
    in_recap: bool = False
    is_stopped: bool = False

    def follow(self, line: bytes, number: int) -> None:
        if switch := self.patterns.get("begins" if self.in_recap else "recap"):
            self.in_recap ^= bool(switch.match(line))
        if not self.in_recap and (started := self.patterns["started"].match(line)):
            self.is_stopped = False
            if self.serial:
                self.tests.clear()
            if len(self.tests) < _MAX_RUNNING:
                self.tests.setdefault(started["name"], number)
        if self.tests and "stopped" in self.patterns:
            self.is_stopped |= bool(self.patterns["stopped"].match(line))
        if self.tests and not self.is_stopped and (ended := self.patterns["ended"].match(line)):
            if name := ended.groupdict().get("name"):
                self.tests.pop(name, None)
            else:
                self.tests.clear()


def running_test(blocks: Iterable[tuple[int, bytes]]) -> Running | None:
    """`blocks` hold a step's output, in whole lines without prefixes, each with its first line's number."""
    patterns, triggers = _patterns()
    runners = {name: _Framework(its, serial) for name, (its, serial) in patterns.items()}
    for first, block in blocks:
        if "pytest" in runners and any(sign in block for sign in _XDIST):  # its tests run side by side
            del runners["pytest"]
        triggered = triggers.labels_in(block)
        awake = [runner for name, runner in runners.items() if runner.tests or name in triggered]
        for number, line in enumerate(map(_shortened, block.split(b"\n") if awake else ()), first):
            for runner in awake:
                runner.follow(line, number)
    if "pytest" in runners:
        del runners["pytest-xdist"]
    # The runner that spoke last is the innermost, as GoogleTest is under CTest.
    tests = max((one.tests for one in runners.values()), key=lambda tests: max(tests.values(), default=0))
    # The oldest has run longest. A Go test waits for its subtests.
    parents = {name[: slash.start()] for name in tests for slash in re.finditer(b"/", name)}
    return next(
        (Running(name.decode(errors="replace"), tests[name]) for name in tests if name not in parents), None
    )


def _shortened(line: bytes) -> bytes:
    """A result stands at a line's end. Half a word is left out, as it may be half a secret."""
    if len(line) <= 2 * _MAX_LINE_BYTES:
        return line
    return line[:_MAX_LINE_BYTES].rpartition(b" ")[0] + b" " + line[-_MAX_LINE_BYTES:].partition(b" ")[2]


@cache
def _patterns() -> tuple[dict[str, tuple[dict[str, re.Pattern[bytes]], bool]], PatternSet]:
    """Each runner's patterns and whether it is serial, and what wakes each."""
    listed = read_shipped_yaml("hangs.yml")
    compiled = {
        name: ({key: re.compile(one[key].encode()) for key in one if key != "serial"}, "serial" in one)
        for name, one in listed.items()
    }
    waking = ((name, one.get(key)) for name, one in listed.items() for key in ("started", "recap", "begins"))
    return compiled, PatternSet((name, "^" + pattern) for name, pattern in waking if pattern)
