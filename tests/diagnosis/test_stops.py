"""Whether a failed step gave up before it had done all its work."""

import pytest
import yaml

from tests.support.joblogs import FIXTURES, diagnose, failing, fixture
from tests.support.outputs import BUG, NETWORK

COMMANDS = yaml.safe_load((FIXTURES.parent / "projects" / "runs.yml").read_text(encoding="utf-8"))["stops"]
LEFT = {
    "pytest-x": "the tests after pytest's last failure",
    "pytest-collection": "the tests, as pytest could not collect them",
    "pytest-first": "python -m pytest -q tests/test_sizes.py",
    "unittest-f": "the tests after the failure",
    "lint-first": "python -m pytest tests",
    "lint-then-lint": "mypy tests",
    "cargo": "the test binaries after the one that failed",
    "cargo-compile": "cargo test --features broken",
    "make-check": "what make had left after lint",
    "ninja": "the rest of the build",
    "npm": "node --test",
    "maven": "the modules that Maven skipped",
}
UNUSED_IMPORT = "shop/dates.py:1:1: F401 'os' imported but unused"


@pytest.mark.parametrize("path", COMMANDS)
def test_real_tools_say_what_they_left(path):
    output = (FIXTURES.parent / path).read_text(encoding="utf-8").splitlines()

    found = diagnose(failing(output, COMMANDS[path]))

    assert found.cause
    assert found.stopped_early == LEFT.get(path.removeprefix("stops/").removesuffix(".txt"))


@pytest.mark.parametrize(
    "name", ["maven-compile", "gradle-compile", "unittest-import", "jest", "vitest", "go-test"]
)
def test_tests_behind_a_compile_error_an_import_error_or_a_panic_did_not_run(name):
    assert diagnose(fixture(name)).stopped_early


@pytest.mark.parametrize(
    "name", ["maven", "gradle", "rspec", "mocha", "phpunit", "ctest", "googletest", "clippy", "tsc"]
)
def test_a_tool_that_ran_to_its_end_left_nothing(name):
    assert diagnose(fixture(name)).stopped_early is None


@pytest.mark.parametrize(
    ("script", "output", "left"),
    [
        ("flake8 shop tests\npytest", UNUSED_IMPORT, "pytest"),
        ("flake8 shop &&\n  ./run_tests.sh", UNUSED_IMPORT, "./run_tests.sh"),
        ("./prepare.sh\npytest", "Error: no such schema", "pytest"),
        ("git fetch origin\npytest", NETWORK, "pytest"),
        ("pytest\nmypy \\\n  shop", BUG, "mypy shop"),
        ("flake8 shop tests", UNUSED_IMPORT, None),
        ("pip install pytest\npytest\ncoverage xml\necho 'tests && lint done'", BUG, None),
        ("set +e\npytest\nmypy shop", BUG, None),
        ("rc=0\npytest || rc=1\nmypy shop || rc=1\nexit $rc", BUG, None),
        ('if [ -n "$FULL" ]; then\n  pytest --slow\nelse\n  pytest\nfi', BUG, None),
        ("pytest\ncat <<EOF\nrun the tests again\nEOF", BUG, None),
    ],
)
def test_a_script_stops_at_the_first_command_that_fails(script, output, left):
    assert diagnose(failing(output, script)).stopped_early == left
