"""Where the shipped data is: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

CONFIG_DIR = _ROOT / "config"
APP_MANIFEST = _ROOT / "app.yml"
