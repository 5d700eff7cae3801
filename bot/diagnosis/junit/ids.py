"""A report's name for a test, and which of a log's tests it is."""

import re
from collections.abc import Iterable, Sequence

from bot.diagnosis.junit.model import ReportedTest

_EXTENSION = re.compile(r"\.(?:py|[cm]?[jt]sx?|rb|php|exs|dart)(?![\w.])")
_DOTTED = re.compile(r"[\w.$/\\+-]+")
_PYTHON_CLASS = re.compile(r"((?:\w+\.)*?[a-z_]\w*)((?:\.[A-Z]\w*)*)")
_SUBTEST = re.compile(r" [(\[].*")
_NODES_CLASS = "test"  # for every test


def id_of(classname: str, name: str, is_pytest: bool) -> str:
    """As the runner's own output has it, where the report tells enough."""
    if is_pytest and (parts := _PYTHON_CLASS.fullmatch(classname)):
        return f"{parts[1].replace('.', '/')}.py{parts[2].replace('.', '::')}::{name}"
    if not _qualifies(classname, name):
        return name or classname
    if _EXTENSION.search(classname):
        return f"{classname} > {name}"
    return f"{classname}.{name}" if _DOTTED.fullmatch(classname) else f"{classname} › {name}"


def paired(logged: Iterable[str], reported: Sequence[ReportedTest]) -> dict[str, str]:
    """The log's id for each id of the report that it has too. One of the log's stands for one test only."""
    ids = {test.id for test in reported}
    logged = list(dict.fromkeys(logged))
    pairs = {one: one for one in logged if one in ids}
    by_last_word: dict[str, list[tuple[str, list[str]]]] = {}
    for one in (one for one in logged if one not in pairs):
        for words in filter(None, (_words(one), _words(_SUBTEST.sub("", one)))):
            by_last_word.setdefault(words[-1], []).append((one, words))
    taken = set(pairs)
    for test in reported:
        name = _words(test.name)
        scope = _words(test.classname) if _qualifies(test.classname, test.name) else []
        for one, words in by_last_word.get(name[-1], ()) if name and test.id not in pairs else ():
            if one not in taken and words[-len(name) :] == name and _agree(words[: -len(name)], scope):
                pairs[test.id] = one
                taken.add(one)
                break
    return pairs


def _qualifies(classname: str, name: str) -> bool:
    """Jest, Mocha and others repeat the name, or a part of it."""
    repeats = re.search(rf"(?:^| ){re.escape(classname)}(?:$|[ .:])", name) if classname in name else None
    return bool(name) and classname not in ("", _NODES_CLASS) and not repeats


def _agree(logged: list[str], reported: list[str]) -> bool:
    """Either may lack the outer folders or packages, and a report may lack the inner groups."""
    shared = min(len(logged), len(reported))
    return (
        logged[len(logged) - shared :] == reported[len(reported) - shared :]
        or logged[: len(reported)] == reported
        or logged[0] == reported[-1]
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", _EXTENSION.sub("", text).lower())
