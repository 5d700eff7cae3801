"""One command for all the failed tests, made from each test's own as config/reproduce.yml says."""

import re
import shlex
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from bot.diagnosis.frameworks.templates import fill
from bot.diagnosis.model import Diagnosis, Failure
from bot.logs.clean import is_safe_command
from bot.paths import read_shipped_yaml

MAX_CHARS = 400  # the most that a comment shows
_JOINED = re.compile(r"([^{]*)(.+)\{([|,])\}(.*)")


class _Form(NamedTuple):
    one: list[str]
    all: list[str]
    same: str = ""  # a field that takes only one value in a command


class _Test(NamedTuple):
    command: str
    form: int  # its place among the forms
    fields: dict[str, str]


def command_of_job(found: Diagnosis) -> str | None:
    return command_for(found.failures) or found.reproduce


def command_for(failures: Sequence[Failure]) -> str | None:
    """The first failure's test, and as many of the others as fit. Each framework has its own command."""
    for first in failures[:1]:
        if not first.test and (first.reproduce or first.category in ("build", "lint")):
            return first.reproduce  # no test would show this failure
    usable = (one for one in failures if one.test and is_safe_command(one.reproduce or "", one.test))
    commands = list(dict.fromkeys(one.reproduce for one in usable if one.reproduce))
    tests = list(map(_parsed, commands)) if len(commands) > 1 else []
    for count in range(len(tests), 1, -1):
        if joined := _joined(tests[:count]):
            return joined
    return next(iter(commands), None)


def _joined(tests: list[_Test]) -> str | None:
    """As exact as the limit allows."""
    groups: dict[tuple[int, str], list[_Test]] = {}
    for test in tests:
        key = test.fields.get(_forms()[test.form].same, "") if test.fields else test.command
        groups.setdefault((test.form, key), []).append(test)
    choices = [_choices(_forms()[place], alike) for (place, _), alike in groups.items()]
    for width in range(max(map(len, choices))):
        joined = "; ".join(each[min(width, len(each) - 1)] for each in choices)
        if len(joined) <= MAX_CHARS and is_safe_command(joined, None):
            return joined
    return None


def _choices(form: _Form, tests: list[_Test]) -> list[str]:
    filled = (_filled(template, tests) for template in form.all) if len(tests) > 1 else ()
    return list(filter(None, filled)) or ["; ".join(test.command for test in tests)]


def _filled(template: str, tests: list[_Test]) -> str | None:
    words: list[str] = []
    for word in template.split():
        joined = _JOINED.fullmatch(word)
        values = _distinct(fill(joined[2] if joined else word, test.fields) for test in tests)
        if not values:
            return None
        words += [joined[1] + joined[3].join(values) + joined[4]] if joined else values
    return shlex.join(words)


def _distinct(values: Iterable[str | None]) -> list[str]:
    """Nothing, if one is missing."""
    found = list(dict.fromkeys(values))
    return [value for value in found if value] if all(found) else []


def _parsed(command: str) -> _Test:
    """It has no fields if no form fits."""
    words = "\n".join(shlex.split(command))
    for place, form in enumerate(_forms()):
        for template in form.one:
            if found := _pattern(template).fullmatch(words):
                return _Test(command, place, found.groupdict())
    return _Test(command, 0, {})


@cache
def _pattern(template: str) -> re.Pattern[str]:
    return re.compile(
        re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^-\\n].*)", "\n".join(map(re.escape, template.split())))
    )


@cache
def _forms() -> list[_Form]:
    return [_Form(**form) for form in read_shipped_yaml("reproduce.yml")]
