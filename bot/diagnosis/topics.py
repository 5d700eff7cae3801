"""The category of a cause that no rule knows, from what else its step shows."""

import re

from bot.diagnosis.candidates import Candidate, Kind
from bot.diagnosis.sieve import Sieve
from bot.rules.model import Category

_REACH = 60  # lines between an error and its tool's summary
_COMMANDS: dict[Category, re.Pattern[str]] = {
    "lint": re.compile(
        r"lint|\bfmt\b|format\b|clippy|prettier|\bruff\b|flake8|mypy|pre-commit|rubocop|spell"
    ),
    "test": re.compile(r"(?:\b|_|py|vi|c|unit)tests?\b|\b(?:jest|mocha|rspec|phpunit|tox|e2e)\b"),
    "dependency": re.compile(
        r"\b(?:pip3?|npm|pnpm|yarn|bundle|apt-get|apt|brew|poetry|uv) (?:install|ci|sync)\b"
    ),
    "config": re.compile(r"publish|deploy|release|login|\bgh |\bgit "),
}


def category_near(cause: Candidate, sieve: Sieve) -> Category:
    reading = cause.reading
    if reading.step.cancel_line or cause.kind is Kind.WRAPPER:
        return "other"
    below = reading.rows[cause.index : cause.index + _REACH]
    above = reading.rows[max(0, cause.index - _REACH // 2) : cause.index]
    for row in (*below, *reversed(above)):
        for rule in sieve.rules_among(row.labels, reading.trace.labels):
            if rule.role == "summary" and rule.category != "other":
                return rule.category
    if reading.step.kind == "setup":
        return "runner"
    command = (reading.step.name or "").lower()
    return next((category for category, words in _COMMANDS.items() if words.search(command)), "other")
