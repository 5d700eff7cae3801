"""The cause found in real tools' output."""

import pytest

from tests.support.joblogs import FIXTURES, diagnose, fixture

CAUSES = {
    "gcc": ("build", "‘checkout’ was not declared"),
    "clang": ("build", "use of undeclared identifier"),
    "ld": ("build", "undefined reference to"),
    "nvcc": ("build", "kernel.cu(1): error:"),
    "rustc": ("build", "error[E0308]"),
    "go-build": ("build", "undefined: checkout"),
    "javac": ("build", "Label.java:2: error"),
    "gradle-compile": ("build", "Label.java:2: error"),
    "maven-compile": ("build", "Label.java:[2,35]"),
    "tsc": ("build", "error TS2322"),
    "csc": ("build", "error CS0103"),
    "cmake": ("build", "CMake Error at"),
    "clippy": ("lint", "unneeded `return`"),
    "go-vet": ("lint", "main.go:5:27: fmt.Printf"),
    "eslint": ("lint", "2:13  error"),
    "prettier": ("lint", "src/untidy.js"),
    "ruff": ("lint", "F401"),
    "ruff-format": ("lint", "unformatted:"),
    "mypy": ("lint", "untidy.py:5: error:"),
    "rubocop": ("lint", "untidy.rb:2:3"),
    "pip-conflict": ("dependency", "ERROR: Cannot install"),
    "pip-no-version": ("dependency", "Could not find a version"),
    "uv-conflict": ("dependency", "No solution found"),
    "npm-conflict": ("dependency", "ERESOLVE unable to resolve"),
    "npm-no-lock": ("dependency", "can only install"),
    "cargo-no-package": ("dependency", "no matching package named"),
    "bundler": ("dependency", "Could not find gem"),
    "composer": ("dependency", "could not be resolved"),
    "pytest-collection": ("dependency", "No module named"),
    "pytest-no-traceback": ("test", "test_discount - assert 35 == 25"),
    "go-test": ("test", "--- FAIL: TestDiscount"),
    "googletest": ("test", "Cart.Discount"),
    "jest": ("test", "applies a discount"),
}


@pytest.mark.parametrize("name", CAUSES)
def test_the_line_that_a_person_wants(name):
    category, text = CAUSES[name]
    cause = diagnose(fixture(name)).cause
    assert text in cause.text
    assert (cause.category, cause.blame) == (category, "change")


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("*.log")))
def test_no_broken_project_is_excused_and_the_cause_is_shown(name):
    log = fixture(name)
    found = diagnose(log)
    if "Process completed with exit code" not in log:
        assert found.cause is None
        return
    assert found.outcome == "failed" and not found.wrapper_only
    assert all(failure.blame != "infra" for failure in found.failures)
    assert found.cause.line in [line.line for line in found.excerpt]
    assert set(found.failed_tests) == {failure.test for failure in found.failures} - {None}
    # An error told in several lines, or twice, is one failure.
    assert not found.failed_tests or all(failure.test for failure in found.failures)
