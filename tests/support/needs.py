"""Outside tools are optional on a contributor's machine, and required in CI."""

import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".tools"


def runs_all():
    return os.environ.get("WHYRED_TEST_ALL") == "1"


def need(found, what):
    """Return `found`. Without it, skip the test, or fail it when WHYRED_TEST_ALL=1."""
    if found:
        return found
    if runs_all():
        pytest.fail(f"WHYRED_TEST_ALL=1, but this is missing: {what}", pytrace=False)
    pytest.skip(f"needs {what}", allow_module_level=True)


def tool(name):
    """The path of a program that .ci/tools installs."""
    return need(shutil.which(name, path=TOOLS / "bin"), f"{name} (run .ci/tools)")
