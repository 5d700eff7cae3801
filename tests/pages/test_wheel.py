import tomllib
from pathlib import Path

from bot.render import templates

ROOT = Path(__file__).parents[2]


def test_the_wheel_takes_every_template_style_and_script():
    patterns = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-data"]["*"]
    folder = Path(templates.__file__).parent
    needed = {path for path in folder.rglob("*.*") if path.suffix not in (".py", ".pyc")}

    assert needed and needed <= {path for pattern in patterns for path in folder.glob(pattern)}
