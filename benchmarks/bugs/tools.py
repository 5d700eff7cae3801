"""The tools and languages, as read from the two tables beside this file."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml

from benchmarks.bugs.installers import INSTALLERS, Installer


@dataclass(frozen=True)
class Tool:
    name: str
    language: dict
    needs: list[str]
    steps: list[str]
    share: int
    installer: Installer | None
    warm_up: bool = False
    clean_up: str | None = None
    faults: list[str] = field(default_factory=list)
    masks: list[dict] = field(default_factory=list)
    scenarios: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)


def _table(name):
    return yaml.safe_load(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _load():
    languages = _table("languages.yml")
    for name, row in _table("tools.yml").items():
        language = languages[row.pop("language")]
        language = languages.get(language.get("like"), {}) | language
        installer = INSTALLERS[row.pop("installer")] if "installer" in row else None
        yield Tool(name, language, installer=installer, **row)


TOOLS = {tool.name: tool for tool in _load()}
