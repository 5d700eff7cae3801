"""`extends`: a file laid over those that it inherits from. Rules go by id, lists join, or the nearer wins."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import TypeVar

from bot.rules.config import MAX_RULES, RepoConfig, RuleConfig, Section
from bot.rules.loader import MAX_TOTAL_PROGRAM_SIZE, check_config, line_of_extends, load_config, size_of
from bot.rules.packs import builtin_rules
from bot.rules.problems import ConfigError, Problem, in_order
from bot.rules.reference import CONFIG_PATHS, PRIVATE_ORIGIN, Reference, parse_reference

MAX_PARENTS = 4

S = TypeVar("S", bound=Section)


@dataclass(frozen=True, slots=True)
class Layer:
    repo: str
    path: str
    data: bytes
    is_secret: bool = False  # it is private, and what is made from it is public
    is_quotable: bool = True  # its mistakes may be shown

    @property
    def name(self) -> str:
        return self.repo if self.path in CONFIG_PATHS else f"{self.repo}:{self.path}"


@dataclass(frozen=True, slots=True)
class Chain:
    layers: tuple[Layer, ...]  # the nearest first
    failure: str | None = None  # why the last one's parent is not among them


@dataclass(frozen=True, slots=True)
class Layered:
    config: RepoConfig
    origins: Mapping[str, str]  # from a rule's id to the name of its layer


def parent_of(data: bytes) -> Reference | None:
    """None also for a file that cannot be used."""
    with suppress(ConfigError):
        if extends := _load(data).extends:
            return parse_reference(extends)
    return None


def combine(chain: Chain) -> Layered:
    """Raises ConfigError. What is wrong with a parent is a mistake on the first file's line of `extends`."""
    configs = _loaded(chain)
    if len(configs) == 1:
        return Layered(configs[0], {rule.id: chain.layers[0].name for rule in configs[0].rules})
    config = reduce(_over, configs)
    if len(config.rules) > MAX_RULES or sum(map(size_of, config.rules)) > MAX_TOTAL_PROGRAM_SIZE:
        limit = f"more than {MAX_RULES} rules, or patterns too complex to match together"
        raise _error(chain, [f"with what it inherits, the file has {limit}"])
    pairs = list(zip(chain.layers, configs, strict=True))
    layer_of = {rule.id.lower(): layer for layer, its in reversed(pairs) for rule in its.rules}
    disabled, rules, origins = {name.lower() for name in config.disable}, [], {}
    for rule in config.rules:
        if rule.id.lower() not in disabled:
            layer = layer_of[rule.id.lower()]
            rules.append(_inherited(rule, layer, is_elsewhere=layer.repo != chain.layers[0].repo))
            origins[rules[-1].id] = PRIVATE_ORIGIN if layer.is_secret else layer.name
    public = {glob for layer, its in pairs if not layer.is_secret for glob in its.check.expect}
    check = config.check.hiding(set(config.check.expect) - public)
    return Layered(config.model_copy(update={"rules": tuple(rules), "check": check}), origins)


def check_chain(chain: Chain) -> tuple[Problem, ...]:
    """`check_config` for the first file, with what its parents add."""
    data = chain.layers[0].data
    try:
        combine(chain)
    except ConfigError as error:
        return in_order([*check_config(data), *error.problems])
    return check_config(data, inherited={r.id for layer in chain.layers for r in _load(layer.data).rules})


def usable_part(chain: Chain) -> RepoConfig:
    """What the files say up to the first that cannot be used."""
    config = RepoConfig()
    with suppress(ConfigError):
        for layer in chain.layers:
            config = _over(config, _load(layer.data))
    return config


def _load(data: bytes) -> RepoConfig:
    if isinstance(loaded := _load_once(data), RepoConfig):
        return loaded
    raise ConfigError(loaded)


@lru_cache(maxsize=64)
def _load_once(data: bytes) -> RepoConfig | tuple[Problem, ...]:
    try:
        return load_config(data)
    except ConfigError as error:
        return error.problems


def _loaded(chain: Chain) -> list[RepoConfig]:
    configs = [_load(chain.layers[0].data)]
    for layer in chain.layers[1:]:
        try:
            configs.append(_load(layer.data))
        except ConfigError as error:
            mistakes = [f"{layer.repo}/{layer.path}, {problem}" for problem in error.problems]
            raise _error(chain, mistakes if layer.is_quotable else [f"{layer.name} has a mistake"]) from None
    if chain.failure:
        through = f"in {chain.layers[-1].name}: " if len(chain.layers) > 1 else ""
        raise _error(chain, [through + chain.failure])
    return configs


def _error(chain: Chain, messages: Sequence[str]) -> ConfigError:
    if any(layer.is_secret for layer in chain.layers):
        messages = [
            "a file in a private repository cannot be used; `whyred rules check` tells its readers why"
        ]
    line = line_of_extends(chain.layers[0].data)
    return ConfigError(Problem(line, f"extends: {message}") for message in messages)


def _over(near: RepoConfig, far: RepoConfig) -> RepoConfig:
    """A rule that the nearer file defines is in force, even if the farther one disables its id."""
    own = {rule.id.lower() for rule in near.rules}
    kept = {
        "rules": tuple(rule for rule in far.rules if rule.id.lower() not in own),
        "disable": tuple(name for name in far.disable if name.lower() not in own),
    }
    return _merged(near, far.model_copy(update=kept))


def _merged(near: S, far: S) -> S:
    """Only what a file says counts: a default neither overrides a value nor joins a list."""
    values = {key: getattr(far, key) for key in far.model_fields_set}
    for key in near.model_fields_set:
        value = getattr(near, key)
        if key in values and isinstance(value, Section):
            value = _merged(value, values[key])
        elif key in values and isinstance(value, tuple):
            value = tuple(dict.fromkeys(value + values[key]))
        values[key] = value
    return near.model_copy(update=values)


def _inherited(rule: RuleConfig, layer: Layer, *, is_elsewhere: bool) -> RuleConfig:
    if is_elsewhere:  # here the number would be that of some other issue, and excuse by it
        rule = rule.model_copy(update={"issue": None})
    if not layer.is_secret:
        return rule
    is_builtin = any(rule.id == builtin.id for builtin in builtin_rules())
    digest = hashlib.sha256(f"{layer.name}\n{rule.id}".lower().encode()).hexdigest()
    name = rule.id if is_builtin else f"shared-{digest[:8]}"
    return rule.model_copy(
        update={"id": name, "title": "A shared rule matched", "advice": None, "link": None}
    )
