"""The shipped data: the folder config/, which is installed as a package."""

from pathlib import Path
from typing import Any

import whyred_config
from yaml12 import parse_yaml

CONFIG_DIR = Path(whyred_config.__file__).parent
APP_MANIFEST = CONFIG_DIR / "app.yml"


def read_shipped_yaml(name: str) -> Any:
    """Not with PyYAML, which would add a sixth to the time that a typical log takes."""
    return parse_yaml((CONFIG_DIR / name).read_bytes().decode())
