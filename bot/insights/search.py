"""The words by which an error is found again, whatever its times, numbers, paths and letter case."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

MOST_CHARACTERS = 2000
# Of each stored text. PostgreSQL can index four of them together.
MOST_BYTES = 600
# The share of a query's letters that a similar error has, or of a stored error's that a longer query has.
SIMILAR = 0.6

_COLOURS = re.compile(r"\x1b\[[\d;]*m|##\[\w+\]")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d(?:[.,]\d+)?z?")
_ID = re.compile(r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+\b|\b(?=[a-f]*\d)[\da-f]{7,}\b")
_WORD = re.compile(r"\d+|[^\W\d]+|%")
_FOLDERS = re.compile(r"(?<![\w.@~:/\\-])(?!\w+://)(?:[A-Za-z]:)?[\w.@~/\\-]*[/\\]")
_NUMBER = re.compile(r" \d+(?= )")


def split(text: str) -> list[str]:
    """Names and numbers, in order. `_` is a letter, and `%` a word."""
    text = _COLOURS.sub(" ", text[:MOST_CHARACTERS].replace("\0", "")).casefold()
    return _WORD.findall(_ID.sub(" ", _TIMESTAMP.sub(" ", text)))


def words_of(*texts: str | None) -> str:
    """What is stored for a failure, with a space around each word. Each is kept once, to be read quickly."""
    each = (" ".join(split(text)).encode()[:MOST_BYTES] for text in dict.fromkeys(texts) if text)
    return f" {' '.join(dict.fromkeys(b' '.join(each).decode(errors='ignore').split()))} "


@dataclass(frozen=True, slots=True)
class Query:
    """Words are looked for inside words too, and come longest first, as a long one is rare."""

    words: tuple[str, ...]
    needed: tuple[str, ...]  # without the numbers and folders, unless it has nothing else

    @classmethod
    def of(cls, text: str) -> "Query":
        text = text[:MOST_CHARACTERS]
        names = [word for word in split(_FOLDERS.sub(" ", text)) if not word.isdecimal()]
        return cls(_longest_first(split(text)), _longest_first(names or split(text)))


class Hit(NamedTuple):
    repository_id: int
    at: float
    words: str


@dataclass(frozen=True, slots=True)
class Match:
    """Failures that differ only in their numbers."""

    best: Hit  # the newest of those that are nearest to the query
    is_exact: bool  # it has every word that is needed
    times: int
    first_at: float
    last_at: float
    repository_ids: frozenset[int]


def matches(query: Query, hits: Iterable[Hit]) -> list[Match]:
    """The nearest first, and then the newest."""
    by_words, alike = defaultdict[str, list[Hit]](list), defaultdict[str, list[str]](list)
    for hit in hits:
        by_words[hit.words].append(hit)
    for words in by_words:
        alike[_NUMBER.sub("", words)].append(words)
    found = []
    for without_numbers, texts in alike.items():
        likeness = _share(query.needed, texts[0])
        is_in_the_query = _share(without_numbers.split(), " ".join(query.words)) >= (1 + SIMILAR) / 2
        if likeness >= SIMILAR or is_in_the_query:
            its = [hit for words in texts for hit in by_words[words]]
            near = {words: sum(f" {word} " in words for word in query.words) for words in texts}
            best, times = max(its, key=lambda hit: (near[hit.words], hit.at)), [hit.at for hit in its]
            repository_ids = frozenset(hit.repository_id for hit in its)
            match = Match(best, likeness == 1, len(its), min(times), max(times), repository_ids)
            found.append(((likeness, near[best.words], match.last_at), match))
    return [match for _, match in sorted(found, key=lambda one: one[0], reverse=True)]


def _share(words: Iterable[str], text: str) -> float:
    letters = {word: len(word) for word in words}
    return sum(size for word, size in letters.items() if word in text) / (sum(letters.values()) or 1)


def _longest_first(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(dict.fromkeys(words), key=len, reverse=True))
