"""Reads `config/inputs.yml`: what kind of file a path is, and which tools a step runs."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cache
from typing import Any

from bot.paths import read_shipped_yaml


def kind_of_file(path: str) -> str:
    """One of `kinds`, the name of the tool whose manifest it is, or `data`."""
    found = _kinds().fullmatch(path)
    return (found and found.lastgroup) or "data"


def tools_among(words: Iterable[str]) -> set[str]:
    found = map(_tool_words().fullmatch, words)
    return {one.lastgroup for one in found if one and one.lastgroup}


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(inputs()["patterns"][name], re.IGNORECASE | re.MULTILINE)


@cache
def inputs() -> Any:
    return read_shipped_yaml("inputs.yml")


@cache
def _kinds() -> re.Pattern[str]:
    kinds = list(inputs()["kinds"].items())
    at = list(inputs()["kinds"]).index("other_ci") + 1
    kinds[at:at] = [(name, tool["manifests"]) for name, tool in inputs()["tools"].items()]
    each = (f"(?P<{kind}>(?:.*/)?(?:{'|'.join(map(_translated, globs))}))" for kind, globs in kinds)
    return re.compile("|".join(each), re.IGNORECASE)


def _translated(glob: str) -> str:
    return translate(glob) if "/" in glob else r"(?=[^/]*\Z)" + translate(glob)


@cache
def _tool_words() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{tool['words']})" for name, tool in inputs()["tools"].items()))
