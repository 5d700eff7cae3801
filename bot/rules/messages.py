"""pydantic's validation errors, in the words of someone editing the file."""

from typing import get_args

from pydantic_core import ErrorDetails

from bot.rules.config import (
    Acceptable,
    CheckConfig,
    Examples,
    IssuesConfig,
    RepoConfig,
    RerunConfig,
    RuleConfig,
    Section,
)
from bot.rules.document import Location
from bot.rules.model import Blame, Category, Role
from bot.rules.problems import did_you_mean, quoted

_SECTIONS: dict[str, type[Section]] = {
    "rules": RuleConfig,
    "examples": Examples,
    "rerun": RerunConfig,
    "check": CheckConfig,
    "issues": IssuesConfig,
}
_CHOICES = {
    "category": get_args(Category),
    "blame": get_args(Blame),
    "role": get_args(Role),
    "accept": get_args(Acceptable),
}
# Words that people reach for, too unlike the right one for a spelling match.
_SYNONYMS = {
    **dict.fromkeys(("regex", "regexp", "pattern", "patterns"), "match"),
    **dict.fromkeys(("flaky", "flake", "infrastructure"), "infra"),
    **dict.fromkeys(("code", "user", "author"), "change"),
    "name": "id",
    "url": "link",
    "description": "title",
    "unknown": "unclear",
    "retry": "rerun",
    **dict.fromkeys(("include", "import", "inherit", "inherits", "parent"), "extends"),
}


def rule_prefix(location: Location, data: object) -> str:
    """Names the rule that `location` lies in, if any."""
    match location, data:
        case ["rules", int(index), *_], {"rules": list(rules)}:
            name = rules[index].get("id") if isinstance(rules[index], dict) else None
            return f"rule {quoted(name) if isinstance(name, str) else index + 1}: "
    return ""


def describe(error: ErrorDetails) -> str:
    keys = [part for part in error["loc"] if isinstance(part, str)]
    given, limits = error["input"], error.get("ctx", {})
    whole_rule = keys == ["rules"] and len(error["loc"]) > 1
    subject = "it" if whole_rule else quoted(keys[-1]) if keys else "the file"
    match error["type"]:
        case "extra_forbidden":
            section = _SECTIONS[keys[-2]] if len(keys) > 1 else RepoConfig
            return f"unknown key {subject}; {_hint(keys[-1], tuple(section.model_fields))}"
        case "literal_error":
            return f"unknown {keys[-1]} {quoted(given)}; {_hint(str(given), _CHOICES[keys[-1]])}"
        case "value_error":
            return str(limits["error"]) if whole_rule else f"{keys[-1]}: {limits['error']}"
        case "missing":
            return f"{subject} is missing"
        case "model_type":
            example = ", such as {enabled: true}" if keys in (["rerun"], ["check"], ["issues"]) else ""
            return f"{subject} must hold keys with values{example}, not {_kind(given)}"
        case "string_type" | "tuple_type" if isinstance(given, dict) and keys != ["rules"]:
            return f'{subject} must be text; put quotes around text that holds ": " or starts with {{'
        case "string_type":
            return f"{subject} must be text, not {_kind(given)}"
        case "tuple_type":
            return f'{subject} must be a list; start each item with "- "'
        case "bool_parsing" | "bool_type":
            return f"{subject} must be true or false, not {_kind(given)}"
        case "int_parsing" | "int_type" | "int_parsing_size":
            return f"{subject} must be a whole number, not {_kind(given)}"
        case "greater_than_equal":
            return f"{subject} must be at least {limits['ge']}"
        case "less_than_equal":
            return f"{subject} must be at most {limits['le']}"
        case "too_long":
            return f"{subject} has more items than the limit of {limits['max_length']}"
        case "string_too_long":
            return f"{subject} is longer than the limit of {limits['max_length']} characters"
    return f"{subject}: {error['msg']}"


def _hint(word: str, choices: tuple[str, ...]) -> str:
    if _SYNONYMS.get(word) in choices:
        word = _SYNONYMS[word]
    return did_you_mean(word, choices) or f"choose from {', '.join(choices)}"


def _kind(value: object) -> str:
    return "a list" if isinstance(value, list) else "a mapping" if isinstance(value, dict) else quoted(value)
