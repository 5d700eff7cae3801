"""The built-in rules. Tests validate the packs, so loading them needs no schema."""

from functools import cache
from typing import Any

import yaml

from bot.paths import CONFIG_DIR
from bot.rules.model import Rule

_LISTS = ("contains", "match", "unless", "unless_match", "jobs")


def read_shipped_yaml(name: str) -> Any:
    return yaml.load((CONFIG_DIR / name).read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def builtin_rules() -> tuple[Rule, ...]:
    packs = sorted(pack.name for pack in (CONFIG_DIR / "rules").iterdir() if pack.name.endswith(".yml"))
    return tuple(_rule(entry) for pack in packs for entry in read_shipped_yaml(f"rules/{pack}")["rules"])


def _rule(entry: dict[str, Any]) -> Rule:
    examples = entry.pop("examples", {})
    fields: dict[str, Any] = entry | {key: _as_tuple(entry[key]) for key in _LISTS if key in entry}
    return Rule(
        **fields,
        examples_match=_as_tuple(examples.get("match", ())),
        examples_no_match=_as_tuple(examples.get("no_match", ())),
    )


def _as_tuple(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)
