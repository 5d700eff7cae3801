"""What the jobs of the demo's organisation print."""

from bot.cli.demo.outputs import pytest_output
from bot.sandbox import Step

GOOD_NUMPY, BAD_NUMPY = "1.26.4", "2.0.0"
_REGISTRY = "packages.acme.example"


def passing(numpy: str = GOOD_NUMPY) -> list[Step]:
    return [_install(numpy), Step("Run", run="./ci.sh", output="All checks passed")]


def failed_test(file: str, test: str, statement: str, error: str, numpy: str = GOOD_NUMPY) -> list[Step]:
    output = pytest_output(file, 12, test, statement, error)
    return [_install(numpy), Step("Run tests", "failure", run="pytest --tb=short", output=output)]


def removed_from_numpy(module: str) -> list[Step]:
    error = "AttributeError: `np.float_` was removed in the NumPy 2.0 release. Use `np.float64` instead."
    frames = (
        f"load(sample)\n{module}/arrays.py:8: in load\n    return values.astype(np.float_)\n"
        ".venv/lib/python3.12/site-packages/numpy/__init__.py:397: in __getattr__\n    raise AttributeError("
    )
    return failed_test(f"tests/test_{module}.py", f"test_load_{module}", frames, error, BAD_NUMPY)


def registry_down(installer: str) -> list[Step]:
    if installer == "npm":
        output = f"npm error code E503\nnpm error 503 Service Unavailable - GET https://{_REGISTRY}/npm/react"
        return [Step("Install", "failure", run="npm ci", output=output)]
    output = (
        "ERROR: Could not install packages due to an OSError: "
        f"HTTPSConnectionPool(host='{_REGISTRY}', port=443): Max retries exceeded with url: /simple/numpy/ "
        "(Caused by ResponseError('too many 503 error responses'))"
    )
    return [Step("Install", "failure", run="pip install .", output=output)]


def lint_error(file: str, name: str) -> list[Step]:
    output = f"{file}:1:8: F401 [*] `{name}` imported but unused\nFound 1 error."
    return [_install(GOOD_NUMPY), Step("Lint", "failure", run="ruff check", output=output)]


def _install(numpy: str) -> Step:
    return Step("Install", run="pip install .", output=f"Successfully installed numpy-{numpy} pytest-8.3.4")


LATE_WEBHOOK = failed_test(
    "tests/test_webhooks.py",
    "test_webhook_is_delivered",
    'assert delivery.state == "delivered"',
    "AssertionError: assert 'pending' == 'delivered'",
)
STALE_INDEX = failed_test(
    "tests/test_index.py",
    "test_new_document_is_found",
    'assert search("invoice") == [document]',
    "AssertionError: assert [] == [Document('invoice')]",
)
WRONG_TAX = failed_test(
    "tests/test_invoices.py",
    "test_total_includes_tax",
    "assert invoice.total == 11900",
    "AssertionError: assert 11899 == 11900",
)
NO_SETTING = failed_test(
    "tests/test_settings.py", "test_defaults", "load_settings()", "KeyError: 'retry_limit'"
)
NO_GPU = [
    Step(
        "Check the GPU",
        "failure",
        run="nvidia-smi",
        output="Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error",
    )
]
