"""Fills the templates of ids and commands: `{field}`, or `{field|filter|filter}`."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping

_PLACEHOLDER = re.compile(r"\{(\w+)((?:\|\w+)*)\}")
_TITLE_SEPARATOR = re.compile(r" [›>] ")
_MAX_COMMAND_CHARS = 450


def _escaped(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)


def without_ginkgo_marks(spec: str) -> str:
    return re.sub(r"\[(?:It|\w+Each|\w+All)\] ", "", spec)


_FILTERS: dict[str, Callable[[str], str]] = {
    "regex": _escaped,
    "spaced": lambda title: _TITLE_SEPARATOR.sub(" ", title),
    "dotted": lambda name: _TITLE_SEPARATOR.sub(".", name).replace("::", "."),
    "bare": lambda name: re.split(r"[(\[]| with data set ", name)[0].rstrip(),  # without its parameters
    "levels": lambda name: "/".join(f"^{_escaped(level)}$" for level in name.split("/")),
    "package": lambda path: path if "." in path.split("/")[0] else f"./{path}",  # gotestsum shortens them
    "unseen": lambda _: "",  # for a field that only selects the template
    "nodeless": without_ginkgo_marks,
    "file": lambda place: re.split(r"::|:\d|\[\d[\d:,]*\]$", place)[0],
    "class": lambda name: name.partition("#")[0],
    "top": lambda levels: levels.partition("/")[0],
    "outermost": lambda name: name.split(" ... ")[0],
}


def fill(template: str, fields: Mapping[str, str]) -> str | None:
    """None when a field is missing."""
    filled, *parts = _PLACEHOLDER.split(template)
    for field, filters, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if (text := fields.get(field)) is None:
            return None
        for name in filters.split("|")[1:]:
            text = _FILTERS[name](text)
        filled += text + after
    return filled


def first_filled(templates: Iterable[str], fields: Mapping[str, str]) -> str | None:
    return next(filter(None, (fill(template, fields) for template in templates)), None)


def command(templates: Iterable[str], fields: Mapping[str, str]) -> str | None:
    """Quoted for a POSIX shell. None if the log's text could be taken for an option."""
    for template in templates:
        words = template.split()
        filled = [text for word in words if (text := fill(word, fields))]
        if len(filled) < len(words):
            continue
        if any(word[0] == "{" and text[0] in "-@" for word, text in zip(words, filled, strict=True)):
            return None
        joined = shlex.join(filled)
        return joined if joined.isprintable() and len(joined) <= _MAX_COMMAND_CHARS else None
    return None
