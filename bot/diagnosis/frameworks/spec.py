"""Loads `config/tools/`. Only the index is read at start-up; a tool's file waits for its trigger."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple

import re2

from bot.paths import read_shipped_yaml
from bot.rules.matcher import PatternSet

TRIGGER_OF: dict[str, str] = read_shipped_yaml("tools/index.yml")
TRIGGERS = tuple(TRIGGER_OF.values())
_ADDED_TO = ("messages", "locations", "generic", "values")  # a family's lists follow the tool's own

Meaning = Literal[
    "failed", "mentioned", "detailed", "retried", "repeated", "passed", "flaky",  # about one test
    "scope", "started", "rerunning", "aborted", "stopped", "finished", "recovered", "section",  # the run
]  # fmt: skip


class Mark(NamedTuple):
    """A kind of line that a runner prints."""

    match: str
    means: Meaning = "section"
    within: str | None = None
    section: str | None = None
    detail: Literal["after", "before", "around"] | None = None
    each: str | None = None
    name: str | None = None
    distinct: bool = False
    inherits_scope: bool = False
    longer_scope: bool = False
    shorter_name: bool = False
    cut_short: bool = False
    interim: bool = False
    says: str | None = None

    @property
    def names_tests(self) -> bool:
        return bool(self.each or self.name) or "(?P<name>" in self.match


class Pick(NamedTuple):
    """How to choose one line of a failure's detail."""

    match: str
    pick: Literal["first", "last", "last-run"] = "first"
    after: str | None = None
    before: str | None = None
    weak: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Tool:
    name: str
    marks: tuple[Mark, ...]
    id: list[str] = field(default_factory=list)
    reproduce: list[str] = field(default_factory=list)
    own_command: Pick | None = None
    messages: tuple[Pick, ...] = ()
    locations: tuple[Pick, ...] = ()
    clean_up: tuple[Pick, ...] = ()
    generic: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    values_end: str | None = None
    source: str | None = None
    detail_starts: str | None = None
    detail_ends: str | None = None
    own_output: str | None = None
    not_a_test: str | None = None
    title_ends: str | None = None
    subtest_separator: str | None = None
    replaces: str | None = None
    scope_follows: bool = False
    shares_detail: bool = False
    follows: bool = False
    wraps: bool = False


@cache
def load_tool(name: str) -> Tool:
    data = read_shipped_yaml(f"tools/{name}.yml")
    if family := data.pop("extends", None):
        shared = read_shipped_yaml(f"tools/families/{family}.yml")
        data = shared | data | {key: data.get(key, []) + shared.get(key, []) for key in _ADDED_TO}
    return Tool(
        name=name,
        marks=tuple(Mark(**mark) for mark in data.pop("marks")),
        own_command=Pick(**data.pop("own_command")) if "own_command" in data else None,
        messages=tuple(Pick(**pick) for pick in data.pop("messages", ())),
        locations=tuple(Pick(**pick) for pick in data.pop("locations", ())),
        clean_up=tuple(Pick(**pick) for pick in data.pop("clean_up", ())),
        **data,
    )


@cache
def trigger_set() -> PatternSet:
    return PatternSet(TRIGGER_OF.items())


@cache
def marks_within(tool: Tool, section: str, with_tests: bool) -> tuple[Any, tuple[Mark, ...]]:
    """The marks that count in a section, and one pattern that finds the next line holding any of them."""
    wanted = (mark for mark in tool.marks if with_tests or not mark.names_tests)
    marks = tuple(mark for mark in wanted if mark.within in (None, section))
    return regex("|".join(re.sub(r"\(\?P<\w+>", "(?:", f"(?:{mark.match})") for mark in marks)), marks


@cache
def regex(pattern: str) -> Any:
    """An RE2 pattern over bytes that matches within one line."""
    options = re2.Options()
    options.never_nl = True
    return re2.compile(f"(?m){pattern}".encode(), options)


def groups_of(found: Any) -> dict[str, str]:
    """The named groups that matched. A trailing digit lets one pattern use a name twice."""
    groups = ((name.decode(), text) for name, text in found.groupdict().items() if text)
    return {name.rstrip("0123456789"): text.decode(errors="replace") for name, text in groups}
