"""The shipped data: the folder config/, which is installed as a package."""

from importlib.resources import files
from typing import Any

import yaml

CONFIG_DIR = files("whyred_config")
APP_MANIFEST = CONFIG_DIR / "app.yml"


def read_shipped_yaml(name: str) -> Any:
    return yaml.load((CONFIG_DIR / name).read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
