"""The built-in rules. Tests validate the packs, so loading them needs no schema."""

from functools import cache
from typing import Any

from bot.paths import CONFIG_DIR, read_shipped_yaml
from bot.rules.model import Rule

_LISTS = ("contains", "match", "unless", "unless_match", "jobs")


@cache
def builtin_rules() -> tuple[Rule, ...]:
    packs = sorted(pack.name for pack in (CONFIG_DIR / "rules").iterdir() if pack.name.endswith(".yml"))
    return tuple(_rule(entry) for pack in packs for entry in read_shipped_yaml(f"rules/{pack}")["rules"])


def _rule(entry: dict[str, Any]) -> Rule:
    examples = entry.pop("examples", {})
    fields: dict[str, Any] = entry | {key: _as_tuple(entry[key]) for key in _LISTS if key in entry}
    matching, not_matching = (_as_tuple(examples.get(key, ())) for key in ("match", "no_match"))
    return Rule(**fields, examples_match=matching, examples_no_match=not_matching)


def _as_tuple(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)
