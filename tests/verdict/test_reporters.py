"""A test reporter's red check is left out only if it names the very tests that a job's log names."""

import pytest

from bot.diagnosis.model import Annotation
from bot.verdict.model import Verdict
from bot.verdict.reporters import only_repeats
from tests.support.cases import case, failure, judge_all

PYTEST = "tests/unit/test_cart.py::test_total"


def note(title, path=None):
    return Annotation("failure", "assert 1 == 2", title, path)


@pytest.mark.parametrize(
    ("test", "title", "path"),
    [
        (PYTEST, "test_total (tests.unit.test_cart) failed", None),
        (PYTEST, "All 3 runs failed: test_total (tests.unit.test_cart)", "tests.unit.test_cart"),
        (PYTEST, "pytest ► tests.unit.test_cart ► test_total", "junit.xml"),
        (PYTEST, "test_cart.test_total", "tests/unit/test_cart.py"),
        (PYTEST, "test_total", "tests/unit/test_cart.py"),
        (PYTEST, PYTEST, None),
        ("tests/test_a.py::test_ip[::1]", "test_ip[::1] (tests.test_a) with error", None),
        ("com.acme.CartTest#total", "CartTest.total", "src/test/java/com/acme/CartTest.java"),
        ("src/cart.test.js › Cart › adds up", "Cart adds up (Cart adds up) failed", None),
        ("TestTotal", "TestTotal (acme/cart) failed", None),
    ],
)
def test_the_same_test_in_a_reporters_words(test, title, path):
    assert only_repeats([note(title, path)], [test])


@pytest.mark.parametrize(
    ("test", "title", "path"),
    [
        (PYTEST, "test_total (tests.unit.test_invoice) failed", None),
        (PYTEST, "test_total (tests.e2e.test_cart) failed", None),
        (PYTEST, "test_total (tests.unit.test_cart.TestEmpty) failed", None),
        (PYTEST, "test_total[eur] (tests.unit.test_cart) failed", None),
        (PYTEST, "test_cart.test_total", "tests/e2e/test_cart.py"),
        (PYTEST, "test_total", "tests/unit/test_invoice.py"),
        (PYTEST, "test_total", None),
        ("com.acme.CartTest#total", "InvoiceTest.total", None),
        ("src/cart.test.js › Cart › adds up", "Cart adds up twice", None),
        ("src/cart.test.js › Cart › adds up", "Invoice adds up", None),
    ],
)
def test_another_test_with_the_same_last_name(test, title, path):
    assert not only_repeats([note(title, path)], [test])


def test_one_test_in_the_log_does_not_stand_for_two():
    assert not only_repeats([note("TestTotal (acme/cart)"), note("TestTotal (acme/invoice)")], ["TestTotal"])


def test_a_reporter_that_names_no_test_is_not_left_out():
    assert not only_repeats([], [PYTEST])


@pytest.mark.parametrize(("sha", "is_left_out"), [("head", True), ("queue", False)])
def test_only_a_job_of_its_own_commit_stands_for_it(sha, is_left_out):
    job = case(failure(test=PYTEST), diagnosis={"failed_tests": (PYTEST,)}, sha="head")
    reporter = case(failure(), name="Results", run_id=None, reported_tests=(note(PYTEST),), sha=sha)

    assert (judge_all([job, reporter])[1].verdict is Verdict.LEFT_OUT) is is_left_out
