"""Drafts a rule for a failure that no rule knows."""

import re
from textwrap import indent

import yaml

from bot.logs.clean import printable
from bot.rules.breadth import literal_too_broad
from bot.rules.loader import check_config
from bot.rules.model import Category

_MAX_LINE_CHARS = 500
_MAX_LITERAL_CHARS = 100
_MIN_LITERAL_CHARS = 12
_MAX_ID_WORDS = 5
# Words that differ from run to run: numbers, ids, paths, addresses, and what was cut or masked.
_VOLATILE_WORD = re.compile(r"[\d/\\@…]|\*\*\*|(?i:redacted)|^\W*[a-f]{8,}\W*$")
_ERROR_CODE = re.compile(r"\W*(?:error\[)?[A-Z]{1,8}-?\d{2,5}\W*")  # TS2322, ORA-12541: digits that stay
_PREFIX_WORD = re.compile(r"(?i)\W*(?:error|fatal|warning|e)?\W*")


def suggest_rule(text: str, category: Category) -> str | None:
    """A whole configuration file that passes `rules check`. None if the line is too generic for a rule."""
    line = printable(text.strip().partition("\n")[0])[:_MAX_LINE_CHARS].strip()
    for literal in sorted(_stable_parts(line), key=len, reverse=True):
        # The next thing people do is to blame infra, so the text must be fit for that too.
        if len(literal) < _MIN_LITERAL_CHARS or " " not in literal or literal_too_broad(literal, "infra"):
            continue
        words = re.findall(r"[a-z\d]+", literal.lower())
        rule = {
            "id": "-".join(words[:_MAX_ID_WORDS])[:60] or "new-rule",
            "title": literal[0].upper() + literal[1:],
            "contains": literal,
            "category": category,
            "blame": "unclear",
            "examples": {"match": [line]},
        }
        dumped = yaml.safe_dump([rule], sort_keys=False, allow_unicode=True, width=float("inf"))
        draft = "rules:\n" + indent(dumped, "  ")
        if not check_config(draft.encode(errors="replace")):
            return draft
    return None


def _stable_parts(line: str) -> list[str]:
    """Stretches of the line that should recur, without a leading "error:" and cut at a word."""
    parts: list[list[re.Match[str]]] = [[]]
    for word in re.finditer(r"\S+", line):
        part = parts[-1]
        if _VOLATILE_WORD.search(word[0]) and not _ERROR_CODE.fullmatch(word[0]):
            parts.append([])
        elif part and word.end() - part[0].start() > _MAX_LITERAL_CHARS:
            parts.append([word])
        elif part or not _PREFIX_WORD.fullmatch(word[0]):
            part.append(word)
    return [line[part[0].start() : part[-1].end()].rstrip(" :;,.-") for part in parts if part]
