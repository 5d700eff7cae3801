"""Loads and checks `.github/whyred.yml`. The file is untrusted; every mistake is reported with its line."""

import re
from collections.abc import Iterator, Set
from contextlib import contextmanager
from itertools import chain, islice
from time import thread_time

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.logs.clean import clean, strip_prefixes
from bot.rules.breadth import literal_too_broad, pattern_too_broad
from bot.rules.config import Pack, RepoConfig, RuleConfig
from bot.rules.document import MAX_CONFIG_BYTES, Location, Node, read_document
from bot.rules.matcher import PatternSet
from bot.rules.messages import describe, rule_prefix
from bot.rules.packs import builtin_rules
from bot.rules.patterns import Deadline, TooSlow, program_of
from bot.rules.problems import MAX_PROBLEMS, ConfigError, Problem, did_you_mean, in_order, quoted

__all__ = ["MAX_CONFIG_BYTES", "ConfigError", "Problem", "check_config", "load_config"]

MAX_TOTAL_PATTERNS = 500
MAX_TOTAL_EXAMPLES = 1_000
MAX_TOTAL_PROGRAM_SIZE = 60_000  # RE2 instructions; the rules must fit in one matcher
MAX_CASELESS_CLASSES = 1_000  # RE2 folds the case of every letter in a class such as \pL, which is slow

_IGNORES_CASE = re.compile(r"\(\?[a-zA-Z]*i")

Mistakes = Iterator[tuple[Location, str]]


def load_config(data: bytes) -> RepoConfig:
    """Raises ConfigError for a file that cannot be used."""
    with _read_in_time(data) as (document, deadline):
        config = _validated(document, RepoConfig, deadline)
        if problems := _located(_unsafe_rules(config, document, deadline), document):
            raise ConfigError(problems)
    return config


def check_config(
    data: bytes, *, builtin: bool = False, inherited: Set[str] | None = None
) -> tuple[Problem, ...]:
    """What stops the file from loading, and also failing examples and unknown ids in `disable`.

    `inherited` are the ids of its parents' rules, if those are known.
    """
    try:
        with _read_in_time(data) as (document, deadline):
            config = _validated(document, Pack if builtin else RepoConfig, deadline)
            unsafe, failing = _unsafe_rules(config, document, deadline), _failing_examples(config, deadline)
            mistakes = chain(unsafe, failing, _unknown_ids(config, inherited))
            return in_order(_located(mistakes, document))
    except ConfigError as error:
        return error.problems


def line_of_extends(data: bytes) -> int:
    return _read(data).line_of(["extends"])


def size_of(rule: RuleConfig) -> int:
    patterns = sum(program_of(pattern).size for pattern in rule.match + rule.unless_match)
    return patterns + sum(len(text.encode()) for text in rule.contains + rule.unless)


def _read(data: bytes) -> Node:
    """`_extends` is Probot's name for `extends`."""
    document = read_document(data)
    if isinstance(document.value, dict) and (alias := document.children.pop("_extends", None)):
        if "extends" in document.children:
            raise ConfigError([Problem(alias.line, '"_extends" and "extends" are the same key; keep one')])
        document.children["extends"], document.value["extends"] = alias, document.value.pop("_extends")
    return document


@contextmanager
def _read_in_time(data: bytes) -> Iterator[tuple[Node, Deadline]]:
    started, document = thread_time(), _read(data)
    try:
        yield document, Deadline(started)
    except TooSlow as slow:
        message = f"the patterns take too long to compile and try; time ran out at {quoted(slow)}"
        raise ConfigError([Problem(document.line_of(["rules"]), message + "; simplify some")]) from None


def _validated(document: Node, model: type[RepoConfig], deadline: Deadline) -> RepoConfig:
    _check_counts(document)
    try:
        config = model.model_validate({} if document.value is None else document.value, context=deadline)
    except ValidationError as failure:
        errors = _root_causes(failure.errors(include_url=False))
        first = sorted(errors, key=lambda error: document.line_of(error["loc"]))[:MAX_PROBLEMS]
        problems = _located(((error["loc"], describe(error)) for error in first), document)
        raise ConfigError(problems) from None
    return _within_budget(config, document)


def _check_counts(document: Node) -> None:
    """Refuses too much work before any pattern is compiled."""
    rules = _values([document], "rules")
    patterns = _values(rules, "match", "unless_match")
    sections = [rule.children["examples"] for rule in rules if "examples" in rule.children]
    examples = _values(sections, "match", "no_match")
    refs = {str(node.value) for node in _values([document], "pull_request_refs")}
    texts = [*(str(node.value) for node in patterns), *refs]
    classes = sum(text.lower().count(r"\p") for text in texts if _IGNORES_CASE.search(text))
    for what, count, limit in (
        ("patterns", len(patterns), MAX_TOTAL_PATTERNS),
        ("examples", len(examples), MAX_TOTAL_EXAMPLES),
        (r"Unicode classes (\p or \P) under (?i)", classes, MAX_CASELESS_CLASSES),
    ):
        if count > limit:
            message = f"the rules hold more {what} than the limit of {limit}"
            raise ConfigError([Problem(document.line_of(["rules"]), message)])


def _within_budget(config: RepoConfig, document: Node) -> RepoConfig:
    size = 0
    for index, rule in enumerate(config.rules):
        size += size_of(rule)
        if size > MAX_TOTAL_PROGRAM_SIZE:
            message = "with this rule the patterns are too complex to match together; shorten or remove some"
            raise ConfigError(_located(iter([(("rules", index), message)]), document))
    return config


def _root_causes(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """A misspelt key is one mistake, not also a missing key."""
    misspelt = {error["loc"][:-1] for error in errors if error["type"] == "extra_forbidden"}
    return [error for error in errors if error["type"] != "missing" or error["loc"][:-1] not in misspelt]


def _values(sections: list[Node], *keys: str) -> list[Node]:
    """What stands under the keys, each of which holds one value or a list."""
    lists = (section.children[key] for section in sections for key in keys if key in section.children)
    return [value for node in lists for value in node.children.values() or [node]]


def _located(mistakes: Mistakes, document: Node) -> list[Problem]:
    shown = islice(mistakes, MAX_PROBLEMS)
    return [Problem(document.line_of(at), rule_prefix(at, document.value) + text) for at, text in shown]


def _unsafe_rules(config: RepoConfig, document: Node, deadline: Deadline) -> Mistakes:
    first_use: dict[str, int] = {}
    for index, rule in enumerate(config.rules):
        if (first := first_use.setdefault(rule.id.lower(), index)) != index:
            line = document.line_of(("rules", first, "id"))
            yield ("rules", index, "id"), f"duplicate id: it is already used on line {line}"
        if getattr(rule, "role", "cause") != "cause":  # such built-in rules exist to name the generic lines
            continue
        for key, too_broad in (("contains", literal_too_broad), ("match", pattern_too_broad)):
            for position, text in enumerate(getattr(rule, key)):
                deadline.check(text)
                if reason := too_broad(text, "infra" if rule.issue else rule.blame):
                    yield ("rules", index, key, position), reason


def _failing_examples(config: RepoConfig, deadline: Deadline) -> Mistakes:
    for index, rule in enumerate(config.rules):
        examples = rule.examples.match + rule.examples.no_match
        found = _holding(examples, rule.contains, rule.match, deadline)
        vetoed = _holding(tuple(found), rule.unless, rule.unless_match, deadline)
        place = ("rules", index, "examples")
        for position, example in enumerate(rule.examples.match):
            if example not in found or example in vetoed:
                verb = "is vetoed by unless" if example in vetoed else "does not match"
                yield (*place, "match", position), f"the example {quoted(example)} {verb}"
        for position, example in enumerate(rule.examples.no_match):
            if example in found and example not in vetoed:
                yield (*place, "no_match", position), f"the no_match example {quoted(example)} matches"


def _holding(
    examples: tuple[str, ...], literals: tuple[str, ...], patterns: tuple[str, ...], deadline: Deadline
) -> set[str]:
    """The examples that hold any of these. Each step tries one pattern on one example, to keep it short."""
    cleaned = {example: clean(example.encode()) for example in examples}
    texts = {example: text + b"\n" + strip_prefixes(text) for example, text in cleaned.items()}
    found = {example for example in texts if any(literal.encode() in texts[example] for literal in literals)}
    for pattern in patterns if examples else ():
        compiled = PatternSet([("found", pattern)])
        for example in texts:
            deadline.check(pattern)
            if example not in found and compiled.labels_in(texts[example]):
                found.add(example)
    return found


def _unknown_ids(config: RepoConfig, inherited: Set[str] | None) -> Mistakes:
    if not config.disable or (config.extends and inherited is None):
        return
    builtin = {rule.id for rule in builtin_rules()}
    known = builtin | {rule.id.lower() for rule in config.rules} | {name.lower() for name in inherited or ()}
    for position, name in enumerate(config.disable):
        if name.lower() not in known:
            hint = did_you_mean(name, builtin) or "`whyred rules list` shows the ids"
            yield ("disable", position), f"disable: no rule has the id {quoted(name)}; {hint}"
