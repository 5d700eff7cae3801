"""The words by which an error is found again, whatever its times, numbers and letter case."""

import re

MOST_CHARACTERS = 2000

_COLOURS = re.compile(r"\x1b\[[\d;]*m|##\[\w+\]")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d(?:[.,]\d+)?z?")
_ID = re.compile(r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+\b|\b(?=[a-f]*\d)[\da-f]{7,}\b")
_WORD = re.compile(r"\d+|[^\W\d]+|%")


def split(text: str) -> list[str]:
    """Names and numbers, in order. `_` is a letter, and `%` a word."""
    text = _COLOURS.sub(" ", text[:MOST_CHARACTERS].replace("\0", "")).casefold()
    return _WORD.findall(_ID.sub(" ", _TIMESTAMP.sub(" ", text)))


def words_of(*texts: str | None) -> str:
    """What is stored for a failure, with a space around each word."""
    return f" {' '.join(word for text in dict.fromkeys(texts) if text for word in split(text))} "
