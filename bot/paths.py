"""Where the shipped data is."""

from importlib.resources import files

CONFIG_DIR = files("whyred_config")
APP_MANIFEST = CONFIG_DIR / "app.yml"
