"""Reads `config/nature.yml`."""

import re
from functools import cache
from typing import Any

from bot.diagnosis.categories import INTERMITTENT
from bot.diagnosis.model import Kind
from bot.paths import read_shipped_yaml
from bot.rules.model import Rule


def is_listed(rule: str | None, *lists: str) -> bool:
    return any(rule in _data()["rules"][name] for name in lists)


def kind_of_rule(rule: Rule) -> Kind:
    if is_listed(rule.id, "either"):
        return "unknown"
    if rule.blame == "infra" or rule.category in INTERMITTENT or is_listed(rule.id, "intermittent"):
        return "intermittent"
    return "deterministic" if rule.blame == "change" or is_listed(rule.id, "deterministic") else "unknown"


def says(text: str, *kinds: str) -> bool:
    return any(wording(kind).search(text) for kind in kinds)


def service_at(host: str) -> str:
    return next((name for name, hosts in _data()["services"].items() if re.fullmatch(hosts, host)), host)


def is_a_bug(text: str) -> bool:
    return says(text, "bug") and not says(text, "bad_answer")


@cache
def wording(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(_data()["wording"][kind]), re.ASCII | re.MULTILINE)


@cache
def _data() -> Any:
    return read_shipped_yaml("nature.yml")
