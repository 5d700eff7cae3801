"""The category of a cause that no rule knows: from its words, its tool's summary, or its step's command."""

import re

from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.weights import LineKind
from bot.rules.model import Category

Topics = dict[Category, re.Pattern[str]]

_REACH = 60  # lines between an error and its tool's summary
_WORDS: Topics = {
    "config": re.compile(
        r"(?i:environment variable|not authori[sz]ed|insufficient permissions)|\b[A-Z_]+_(?:TOKEN|KEY)\b"
        r"|^\S+\.sh: line \d+: |^jq: "
    ),
    "network": re.compile(
        r"(?i)(?:failed to|unable to|could(?: not|n.t)) (?:download|fetch|connect|establish)"
        r"|\bHTTP\D{0,9}5\d\d\b|internal server error|while sending the request|network error"
    ),
}
_COMMANDS: Topics = {
    "lint": re.compile(
        r"lint|\bfmt\b|format\b|clippy|prettier|\bruff\b|flake8|mypy|pre-commit|rubocop|spell"
        r"|(?:dart|flutter) analyze|phpstan|psalm|pyright|\b(?:biome|black|knip|credo|vet)\b"
    ),
    "test": re.compile(
        r"(?:\b|_|py|vi|c|unit)tests?\b|\b(?:jest|mocha|rspec|phpunit|tox|e2e|cypress|behave|make check)\b"
    ),
    "dependency": re.compile(
        r"\b(?:pip3?|npm|pnpm|yarn|bun|bundle|composer|pod|apt-get|apt|brew|poetry|uv) (?:install|ci|sync)\b"
        r"|\bgo (?:mod|get)\b|\baudit\b|cargo.deny"
    ),
    "build": re.compile(r"build|compile|assemble|\b(?:c?make|ninja|hugo|mkdocs|tsc)\b"),
    "config": re.compile(r"publish|deploy|release|login|\bgh |\bgit "),
}


def category_near(cause: Candidate, summary: Category | None) -> Category:
    step = cause.lines.step
    if step.cancel_line or cause.kind is LineKind.WRAPPER:
        return "other"
    if category := summary or _topic(_WORDS, cause.row.bare):
        return category
    if step.kind == "setup":
        return "runner"
    if category := _topic(_COMMANDS, (step.name or "").lower()):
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


def _topic(topics: Topics, text: str) -> Category | None:
    return next((category for category, words in topics.items() if words.search(text)), None)
