"""Loads and checks `.github/whyred.yml`. The file is untrusted; every mistake is reported with its line."""

from collections.abc import Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.rules.breadth import literal_too_broad, pattern_too_broad
from bot.rules.config import RepoConfig, RuleConfig
from bot.rules.document import MAX_CONFIG_BYTES, Location, Node, read_document
from bot.rules.patterns import compile_pattern
from bot.rules.problems import ConfigError, Problem, did_you_mean, in_order, quoted
from bot.rules.wording import describe, rule_prefix

__all__ = ["MAX_CONFIG_BYTES", "ConfigError", "Problem", "check_config", "load_config"]

MAX_TOTAL_PATTERNS = 500

Mistakes = Iterator[tuple[Location, str]]


def load_config(data: bytes) -> RepoConfig:
    """Raises ConfigError for a file that cannot be used."""
    document = read_document(data)
    config = _validated(document)
    if problems := _located(_unsafe_rules(config, document), document):
        raise ConfigError(problems)
    return config


def check_config(data: bytes) -> tuple[Problem, ...]:
    """What stops the file from loading, and also failing examples and unknown ids in `disable`."""
    try:
        document = read_document(data)
        config = _validated(document)
    except ConfigError as error:
        return error.problems
    checks = (_unsafe_rules(config, document), _failing_examples(config), _unknown_ids(config))
    return in_order(problem for mistakes in checks for problem in _located(mistakes, document))


def _validated(document: Node) -> RepoConfig:
    if _count_patterns(document) > MAX_TOTAL_PATTERNS:  # before any is compiled
        message = f"the rules hold more patterns than the limit of {MAX_TOTAL_PATTERNS}"
        raise ConfigError([Problem(document.line_of(["rules"]), message)])
    try:
        return RepoConfig.model_validate({} if document.value is None else document.value)
    except ValidationError as failure:
        errors = _root_causes(failure.errors(include_url=False))
        raise ConfigError(
            Problem(document.line_of(error["loc"]), describe(error, document.value)) for error in errors
        ) from None


def _root_causes(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """A misspelt key is one mistake, not also a missing key."""
    misspelt = {error["loc"][:-1] for error in errors if error["type"] == "extra_forbidden"}
    return [error for error in errors if error["type"] != "missing" or error["loc"][:-1] not in misspelt]


def _count_patterns(document: Node) -> int:
    rules = document.children.get("rules", Node(1)).children.values()
    keys = ("match", "unless_match")
    return sum(
        len(rule.children[key].children) or 1 for rule in rules for key in keys if key in rule.children
    )


def _located(mistakes: Mistakes, document: Node) -> list[Problem]:
    return [
        Problem(document.line_of(location), rule_prefix(location, document.value) + message)
        for location, message in mistakes
    ]


def _unsafe_rules(config: RepoConfig, document: Node) -> Mistakes:
    first_use: dict[str, int] = {}
    for index, rule in enumerate(config.rules):
        if (first := first_use.setdefault(rule.id.lower(), index)) != index:
            line = document.line_of(("rules", first, "id"))
            yield ("rules", index, "id"), f"duplicate id: it is already used on line {line}"
        for key, too_broad in (("contains", literal_too_broad), ("match", pattern_too_broad)):
            for position, text in enumerate(getattr(rule, key)):
                if reason := too_broad(text, rule.blame):
                    yield ("rules", index, key, position), reason


def _failing_examples(config: RepoConfig) -> Mistakes:
    for index, rule in enumerate(config.rules):
        examples = ("rules", index, "examples")
        for position, example in enumerate(rule.examples.match):
            if not _fires(rule, example):
                vetoed = _occurs(rule.contains, rule.match, example)
                verb = "is vetoed by unless" if vetoed else "does not match"
                yield (*examples, "match", position), f"the example {quoted(example)} {verb}"
        for position, example in enumerate(rule.examples.no_match):
            if _fires(rule, example):
                yield (*examples, "no_match", position), f"the no_match example {quoted(example)} matches"


def _fires(rule: RuleConfig, step: str) -> bool:
    return _occurs(rule.contains, rule.match, step) and not _occurs(rule.unless, rule.unless_match, step)


def _occurs(literals: tuple[str, ...], patterns: tuple[str, ...], step: str) -> bool:
    return any(literal in step for literal in literals) or any(
        compile_pattern(pattern).search(line) for pattern in patterns for line in step.split("\n")
    )


def _unknown_ids(config: RepoConfig) -> Mistakes:
    if not config.disable:
        return
    from bot.rules.packs import builtin_rules

    known = {rule.id for rule in builtin_rules()} | {rule.id.lower() for rule in config.rules}
    for position, name in enumerate(config.disable):
        if name.lower() not in known:
            hint = did_you_mean(name, known) or "`whyred rules list` shows the ids"
            yield ("disable", position), f"disable: no rule has the id {quoted(name)}; {hint}"
