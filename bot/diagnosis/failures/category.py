"""The category of a cause that no rule knows: from its words, its tool's summary, or its step's command."""

import re

from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.weights import LineKind
from bot.paths import read_shipped_yaml
from bot.rules.model import Category

_REACH = 60  # lines between an error and its tool's summary
_PATTERNS: dict[str, dict[Category, str]] = read_shipped_yaml("categories.yml")


def category_near(cause: Candidate, summary: Category | None) -> Category:
    step = cause.lines.step
    if step.cancel_line or cause.kind is LineKind.WRAPPER:
        return "other"
    if category := summary or _category_by("words", cause.row.bare):
        return category
    if step.kind == "setup":
        return "runner"
    if category := _category_by("commands", (step.name or "").lower()):
        return category
    if cause.kind is LineKind.DIAGNOSTIC and Wording.ASSERTION in cause.row.labels:
        return "test"
    # An action runs little of the project's code, so it mostly fails on its inputs or its token.
    return "config" if step.kind == "action" else "other"


def category_of_summary(cause: Candidate) -> Category | None:
    lines = cause.lines
    below = lines.rows[cause.index : cause.index + _REACH]
    above = lines.rows[max(0, cause.index - _REACH // 2) : cause.index]
    for row in (*below, *reversed(above)):
        for rule in lines.rules_among(row.labels) if row.labels else ():
            if rule.role == "summary" and rule.category != "other":
                return rule.category
    return None


def _category_by(table: str, text: str) -> Category | None:
    return next((category for category, words in _PATTERNS[table].items() if re.search(words, text)), None)
