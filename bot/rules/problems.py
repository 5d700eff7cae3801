"""Mistakes in a configuration file, each with its line."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

MAX_PROBLEMS = 50
_MAX_QUOTED_CHARS = 100


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    line: int
    message: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


class ConfigError(ValueError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = in_order(problems)
        super().__init__("; ".join(map(str, self.problems)))


def in_order(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(set(problems))[:MAX_PROBLEMS])


def quoted(text: object) -> str:
    """The file's own text, made short and printable for a message."""
    whole = str(text)
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in whole[:_MAX_QUOTED_CHARS])
    return f'"{shown}…"' if len(whole) > _MAX_QUOTED_CHARS else f'"{shown}"'


def did_you_mean(word: object, choices: Iterable[str]) -> str | None:
    close = get_close_matches(str(word)[:_MAX_QUOTED_CHARS].lower(), list(choices), n=1)
    return f'did you mean "{close[0]}"?' if close else None
