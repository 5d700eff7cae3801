"""Loads and checks `.github/whyred.yml`. The file is untrusted; every mistake is reported with its line."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.rules.breadth import literal_too_broad, pattern_too_broad
from bot.rules.config import Pack, RepoConfig
from bot.rules.document import MAX_CONFIG_BYTES, Location, Node, read_document
from bot.rules.matcher import rule_matches
from bot.rules.packs import builtin_rules
from bot.rules.patterns import compile_pattern
from bot.rules.problems import ConfigError, Problem, did_you_mean, in_order, quoted
from bot.rules.wording import describe, rule_prefix

__all__ = ["MAX_CONFIG_BYTES", "ConfigError", "Problem", "check_config", "load_config"]

MAX_TOTAL_PATTERNS = 500
MAX_TOTAL_EXAMPLES = 1_000
MAX_TOTAL_PROGRAM_SIZE = 60_000  # RE2 instructions; the rules must fit in one matcher

Mistakes = Iterator[tuple[Location, str]]


def load_config(data: bytes) -> RepoConfig:
    """Raises ConfigError for a file that cannot be used."""
    document = read_document(data)
    config = _validated(document, RepoConfig)
    if problems := _located(_unsafe_rules(config, document), document):
        raise ConfigError(problems)
    return config


def check_config(data: bytes, *, builtin: bool = False) -> tuple[Problem, ...]:
    """What stops the file from loading, and also failing examples and unknown ids in `disable`."""
    try:
        document = read_document(data)
        config = _validated(document, Pack if builtin else RepoConfig)
    except ConfigError as error:
        return error.problems
    checks = (_unsafe_rules(config, document), _failing_examples(config), _unknown_ids(config))
    return in_order(problem for mistakes in checks for problem in _located(mistakes, document))


def _validated(document: Node, model: type[RepoConfig]) -> RepoConfig:
    rules = list(document.children.get("rules", Node(1)).children.values())
    examples = [rule.children["examples"] for rule in rules if "examples" in rule.children]
    for what, count, limit in (  # before any pattern is compiled
        ("patterns", _count(rules, "match", "unless_match"), MAX_TOTAL_PATTERNS),
        ("examples", _count(examples, "match", "no_match"), MAX_TOTAL_EXAMPLES),
    ):
        if count > limit:
            message = f"the rules hold more {what} than the limit of {limit}"
            raise ConfigError([Problem(document.line_of(["rules"]), message)])
    try:
        config = model.model_validate({} if document.value is None else document.value)
    except ValidationError as failure:
        errors = _root_causes(failure.errors(include_url=False))
        raise ConfigError(
            Problem(document.line_of(error["loc"]), describe(error, document.value)) for error in errors
        ) from None
    return _within_budget(config, document)


def _within_budget(config: RepoConfig, document: Node) -> RepoConfig:
    size = 0
    for index, rule in enumerate(config.rules):
        size += sum(compile_pattern(pattern).programsize for pattern in rule.match + rule.unless_match)
        size += sum(len(text.encode()) for text in rule.contains + rule.unless)
        if size > MAX_TOTAL_PROGRAM_SIZE:
            message = "with this rule the patterns are too complex to match together; shorten or remove some"
            raise ConfigError(_located(iter([(("rules", index), message)]), document))
    return config


def _root_causes(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """A misspelt key is one mistake, not also a missing key."""
    misspelt = {error["loc"][:-1] for error in errors if error["type"] == "extra_forbidden"}
    return [error for error in errors if error["type"] != "missing" or error["loc"][:-1] not in misspelt]


def _count(sections: list[Node], *keys: str) -> int:
    lists = (section.children[key] for section in sections for key in keys if key in section.children)
    return sum(len(node.children) or 1 for node in lists)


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
        if getattr(rule, "role", "cause") != "cause":  # such built-in rules exist to name the generic lines
            continue
        for key, too_broad in (("contains", literal_too_broad), ("match", pattern_too_broad)):
            for position, text in enumerate(getattr(rule, key)):
                if reason := too_broad(text, rule.blame):
                    yield ("rules", index, key, position), reason


def _failing_examples(config: RepoConfig) -> Mistakes:
    for index, rule in enumerate(entry.rule() for entry in config.rules):
        examples = ("rules", index, "examples")
        for position, example in enumerate(rule.examples_match):
            if not rule_matches(rule, example):
                vetoed = rule_matches(replace(rule, unless=(), unless_match=()), example)
                verb = "is vetoed by unless" if vetoed else "does not match"
                yield (*examples, "match", position), f"the example {quoted(example)} {verb}"
        for position, example in enumerate(rule.examples_no_match):
            if rule_matches(rule, example):
                yield (*examples, "no_match", position), f"the no_match example {quoted(example)} matches"


def _unknown_ids(config: RepoConfig) -> Mistakes:
    if not config.disable:
        return
    known = {rule.id for rule in builtin_rules()} | {rule.id.lower() for rule in config.rules}
    for position, name in enumerate(config.disable):
        if name.lower() not in known:
            hint = did_you_mean(name, known) or "`whyred rules list` shows the ids"
            yield ("disable", position), f"disable: no rule has the id {quoted(name)}; {hint}"
