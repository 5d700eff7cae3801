"""One runner's tests and their states. A runner names a test several times, often in several spellings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.diagnosis.frameworks.buffers import FailureText
from bot.diagnosis.frameworks.spec import Mark

MAX_TESTS = 100  # not known to be flaky, per runner and step
MAX_FLAKY_TESTS = 100
_MAX_MENTIONS = 3
_SEPARATORS = re.compile(r" [›>] |::|[.#]")

State = Literal["failed", "retried", "flaky"]  # a test left "retried" counts as failed


class Mention(NamedTuple):
    line: int
    text: str
    message: str | None = None  # given on the line itself
    detail: FailureText | None = None


@dataclass(slots=True, eq=False)
class TestState:
    """One test. Its scope is the file, package or binary that tells it from others of its name."""

    scope: str | None
    first: Mention
    state: State = "retried"
    fields: dict[str, str] = field(default_factory=dict)
    evidence: list[Mention] = field(default_factory=list)
    failed_at: int = 0
    listed_in: int = -1  # the last section in which a `distinct` mark named it

    def note(self, mention: Mention) -> None:
        if mention.detail or mention.message:
            self.evidence = [*self.evidence[1 - _MAX_MENTIONS :], mention]


class TestStates:
    def __init__(self, scope_follows: bool) -> None:
        self._scope_follows = scope_follows
        self._by_name: dict[str, list[TestState]] = {}
        self._counts = {"failed": 0, "retried": 0, "flaky": 0}
        self.overflowed = False

    def __iter__(self) -> Iterator[TestState]:
        return (entry for namesakes in self._by_name.values() for entry in namesakes)

    def count(self, state: State) -> int:
        return self._counts[state]

    def find(self, name: str, scope: str | None, mark: Mark, section: int) -> TestState | None:
        namesakes = self._by_name.get(_key(name), [])
        if mark.shorter_name and not namesakes:
            longer = f"{name} › "
            namesakes = [entry for entry in self if entry.fields["name"].startswith(longer)]
        if mark.cut_short and not any(not entry.evidence for entry in namesakes):
            namesakes = [one for one in self if not one.evidence and _starts_alike(one.fields["name"], name)]
        if mark.distinct:
            namesakes = [entry for entry in namesakes if entry.listed_in != section]
        if scope is None and not self._scope_follows:
            # The one still waiting for its detail, else the one that failed last.
            waiting = (entry for entry in namesakes if not entry.evidence)
            return next(waiting, None) or max(namesakes, key=lambda entry: entry.failed_at, default=None)
        for entry in namesakes:
            if entry.scope == scope or (mark.longer_scope and f"/{scope}".endswith(f"/{entry.scope}")):
                return entry
        unscoped = next((entry for entry in namesakes if entry.scope is None), None)
        if unscoped:
            unscoped.scope = scope
        return unscoped

    def add(self, name: str, scope: str | None, first: Mention) -> TestState | None:
        room = MAX_TESTS + min(0, MAX_FLAKY_TESTS - self.count("flaky"))
        if self.count("failed") + self.count("retried") >= room:
            self.overflowed = True
            return None
        entry = TestState(scope, first)
        self._by_name.setdefault(_key(name), []).append(entry)
        self._counts[entry.state] += 1
        return entry

    def remove(self, entry: TestState) -> None:
        key = _key(entry.fields["name"])
        self._by_name[key].remove(entry)
        if not self._by_name[key]:
            del self._by_name[key]
        self._counts[entry.state] -= 1

    def set_state(self, entry: TestState, state: State) -> None:
        self._counts[entry.state] -= 1
        self._counts[state] += 1
        entry.state = state

    def change_all(self, old: State, new: State) -> None:
        if self.count(old):
            for entry in self:
                if entry.state == old:
                    self.set_state(entry, new)

    def assign_scope(self, scope: str) -> None:
        """For runners that name the scope after its tests. A test's new try replaces its old one."""
        for namesakes in self._by_name.values():
            if namesakes[-1].scope is not None:
                continue
            for old in [entry for entry in namesakes if entry.scope == scope]:
                namesakes.remove(old)
                self._counts[old.state] -= 1
            for entry in namesakes:
                if entry.scope is None:
                    entry.scope = entry.fields["scope"] = scope


def _starts_alike(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return shorter.endswith("…") and longer.startswith(shorter[:-1])


def _key(name: str) -> str:
    return _SEPARATORS.sub(" ", name)
