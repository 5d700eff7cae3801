import io
import json
import random
import zipfile
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest

from bot.diagnosis.beyond_log.reports import diagnose_report, with_test_report
from bot.diagnosis.junit import reader, stream
from bot.diagnosis.junit.model import MAX_TESTS, UnreadableReport
from bot.diagnosis.junit.reader import read_artifact
from bot.rules.book import rulebook
from bot.rules.loader import load_config
from tests.support.joblogs import FIXTURES, diagnose, failing, fixture, job, step

REPORTS = FIXTURES.parent / "reports"
PUBLIC = Path(__file__).parents[3] / "shared" / "reports"
OUTAGE = "curl: (28) Failed to connect to downloads.example.com port 443: Connection timed out"

# A test of each real runner's report: its id, a part of its error, and its place.
REAL = {
    "ctest": ("export", "column 3 is missing", None),
    "go-test": ("example.com/app/cart.TestDiscount", "total = 35, want 25", "cart_test.go:12"),
    "googletest": ("Cart.Discount", "Which is: 35", "cart_test.cpp:9"),
    "gotestsum": ("example.com/app/queue.TestNever", "want idle", "queue_test.go:15"),
    "jest": ("cart applies a discount (5)", "Received: 35", "jest/cart.test.js:7"),
    "maven": ("com.example.CartTest.parses", "NumberFormatException", "CartTest.java:14"),
    "maven-rerun": ("com.example.CartTest.discount", "but was:<35>", "CartTest.java:12"),
    "mocha": ("cart with a coupon › applies a discount", "35 !== 25", "mocha/cart.spec.js:8"),
    "nextest": ("app.tests::discount", "left: 35", "src/lib.rs:20"),
    "node-spec": ("applies a discount", "35 !== 25", "builtin/cart.test.js:7"),
    "phpunit": ("App.CartTest.testOwner", "no owner", "tests/CartTest.php:10"),
    "pytest": ("tests/test_shop.py::test_chained", "ValueError: milk", "tests/test_shop.py:33"),
    "pytest-collection": ("tests.test_import", "No module named", "tests/test_import.py:1"),
    "pytest-reruns": ("tests/test_retry.py::test_never", "assert 3 == 4", "tests/test_retry.py:11"),
    "unittest": ("unit.test_cart.CartTest.test_price", "KeyError: 'milk'", "unit/test_cart.py:15"),
    "vitest": ("vitest/cart.test.mjs > cart > has owner 1", "TypeError", "vitest/cart.test.mjs:9"),
}


def case(name, error=None, classname="tests.test_a", tag="failure"):
    result = "" if error is None else f"<{tag}>{escape(error)}</{tag}>"
    return f"<testcase classname={quoteattr(classname)} name={quoteattr(name)}>{result}</testcase>"


def xml(*cases):
    return f'<testsuites><testsuite name="pytest">{"".join(cases)}</testsuite></testsuites>'


def read(data):
    return read_artifact(io.BytesIO(data.encode() if isinstance(data, str) else data))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def alone(data):
    return diagnose_report(read(data), rulebook())


def together(log, *cases, book=None):
    return with_test_report(diagnose(log), read(xml(*cases)), book or rulebook())


@pytest.mark.parametrize("name", REAL)
def test_a_real_runners_report(name):
    test, error, place = REAL[name]
    found = alone((REPORTS / f"{name}.xml").read_bytes())
    (failure,) = (one for one in found.failures if one.test == test)
    assert found.outcome == "failed" and failure.fingerprint
    assert error in failure.text
    assert (failure.path and f"{failure.path}:{failure.path_line}") == place


@pytest.mark.parametrize("name", REAL)
def test_it_adds_nothing_to_the_log_of_the_same_run(name):
    before = diagnose(fixture(name))
    after = with_test_report(before, read((REPORTS / f"{name}.xml").read_bytes()), rulebook())
    assert [one.fingerprint for one in after.failures] == [one.fingerprint for one in before.failures]
    assert (after.failed_tests, after.flaky_tests) == (before.failed_tests, before.flaky_tests)
    assert after.cause == before.cause


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="needs the public reports")
def test_public_reports_give_their_failed_tests():
    for label in map(json.loads, (PUBLIC / "expected.jsonl").read_text().splitlines()):
        report = read((PUBLIC / label["file"]).read_bytes())
        named = diagnose_report(report, rulebook()).failed_tests
        assert {test.name for test in report.failed} == set(label["failed"]), label["file"]
        assert all(any(test.endswith(name) for test in named) for name in label["failed"]), label["file"]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (xml(case("test_x")), "passed"),
        (xml(case("test_x", "busy", tag="flakyFailure")), "passed"),
        (xml(case("test_x", "busy"), case("test_x")), "failed"),  # perhaps only a namesake
        (xml(), "unknown"),
        (xml(case("test_x", "later", tag="skipped")), "unknown"),
        (f'<testsuite failures="1">{case("test_x")}</testsuite>', "unknown"),
        (xml(case("test_x"), "<error>the browser crashed</error>"), "unknown"),
    ],
)
def test_outcomes(text, outcome):
    assert alone(text).outcome == outcome


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "iso-8859-1"])
def test_encodings_blank_lines_and_characters_that_xml_forbids(encoding):
    text = xml(case("test_café", "\x1b[31mboom\x00 X")).replace(" X", "&#27;[0m&#7;")
    declared = f'\r\n<?xml version="1.0" encoding="{encoding}"?>\r\n{text}'
    assert alone(declared.encode(encoding)).cause.text == "tests/test_a.py::test_café: boom"


def test_an_artifact_joins_its_reports_and_passes_over_other_files():
    files = {"b/TEST-b.XML": xml(case("b", "x")), "a.xml": xml(case("a", "y")), "shot.png": "png"}
    report = read(zipped(files | {"coverage.xml": '<?xml version="1.0"?><coverage/>'}))
    assert [test.name for test in report.failed] == ["a", "b"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not valid XML"),
        (xml(case("test_x", "boom"))[:-30], "cut short"),
        (zipped({"a.xml": xml(), "b.xml": "<testsuite><testcase"}), "cut short"),
        (zipped({"a.xml": xml()})[:-9], "zip cannot be read"),
        ("<coverage/>", "not a JUnit or TRX report"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><testsuite name="&b;"/>', "defines XML entities"),
        (zipped({"a.xml": '<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>'}), "defines XML entities"),
        ("<testsuite>" * 101, "nested"),
    ],
    ids=range(8),
)
def test_what_is_refused(data, message):
    with pytest.raises(UnreadableReport, match=message):
        read(data)


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_BYTES", 10, "larger than"),
        ("MAX_BYTES", 10_000, "MB of XML"),
        ("MAX_FILES", 1, "more than 1 files"),
        ("MAX_EXPANDED_BYTES", 10_000, "expands to"),
        ("MAX_CASES", 150, "test cases"),
        ("MAX_ELEMENTS", 150, "elements"),
    ],
)
def test_the_files_of_an_artifact_share_its_limits(monkeypatch, limit, value, message):
    for module in (one for one in (reader, stream) if hasattr(one, limit)):
        monkeypatch.setattr(module, limit, value)
    with pytest.raises(UnreadableReport, match=message):
        read(zipped(dict.fromkeys(("a.xml", "b.xml"), xml(*[case("test_x")] * 100))))


def test_a_damaged_artifact_raises_nothing_else():
    chance, whole = random.Random(1), zipped({"a.xml": xml(case("test_x", "boom"))})
    for _ in range(500):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(UnreadableReport):
            assert len(read(bytes(data)).failed) <= 1


def test_text_is_redacted_and_bounded():
    token = "ghp_" + "a1B2" * 9
    many = (case(f"test_{number}", "boom") for number in range(MAX_TESTS))
    found = alone(xml(case(f"test_x[{token}]", f"bad {token} " + "x " * 50_000), *many))
    assert token not in repr(found) and "***" in found.cause.text
    assert max(len(line.text) for line in found.excerpt) <= 500
    assert (len(found.failures), len(found.failed_tests), found.more_failures) == (50, MAX_TESTS, True)


def test_fingerprints_hold_between_runs_and_tell_errors_apart():
    def named(values, folder="home/runner/work/app/app", line=7):
        error = f"Error: expect(received).toBe(expected)\n{values}\n    at f (/{folder}/a.test.js:{line}:3)"
        return alone(xml(case("x", error))).failures[0].fingerprint

    assert named("Received: 35") == named("Received: 35", "builds/x7f", 9) != named("Received: 36")
    assert alone(xml(case("x", "Test failed"))).failures[0].fingerprint is None


@pytest.mark.parametrize("output", ["", "=== 1 failed, 2 passed in 0.1s ==="])
def test_it_takes_the_place_of_a_wrapper_or_a_tally(output):
    found = together(failing(output), case("test_x[1]", "E   assert 1 == 2", "tests.test_a.T"))
    assert [one.text for one in found.failures] == ["tests/test_a.py::T::test_x[1]: assert 1 == 2"]
    assert (found.cause.text, found.cause.blame) == (found.failures[0].text, "change")
    assert found.reproduce == "pytest 'tests/test_a.py::T::test_x[1]'"
    assert not found.wrapper_only


@pytest.mark.parametrize(
    "log",
    [
        failing("=== 3 failed, 2 passed in 0.1s ==="),
        failing("error: the widget is bent"),
        failing("", exit_code=137),
        failing(OUTAGE),
        fixture("rustc"),
    ],
    ids=range(5),
)
def test_any_other_failure_of_the_log_stays(log):
    found = together(log, case("test_x", "boom"))
    assert set(diagnose(log).failures) < set(found.failures)
    assert found.cause.blame != "infra"


@pytest.mark.parametrize(
    ("classname", "name", "is_new"),
    [
        ("tests.test_a.T", "test_x[1]", False),
        ("test_a.T", "test_x[1]", False),
        ("tests.test_a.T", "test_x[2]", True),
        ("tests.test_b.T", "test_x[1]", True),
        ("tests.test_a.U", "test_x[1]", True),
        ("other.test_a.T", "test_x[1]", True),
    ],
)
def test_which_test_the_log_already_names(classname, name, is_new):
    found = together(failing("FAILED tests/test_a.py::T::test_x[1] - boom"), case(name, "boom", classname))
    assert len(found.failed_tests) == len(found.failures) == 1 + is_new


def test_one_test_of_the_log_stands_for_one_of_the_report():
    cases = (case(name, "boom") for name in ("test_x[-1]", "test_x[1]"))
    assert len(together(failing("FAILED tests/test_a.py::test_x[1] - boom"), *cases).failures) == 2


@pytest.mark.parametrize("rules", ["", "rules:\n- {id: slow, title: Slow, blame: infra, contains: port 443}"])
def test_it_never_excuses(rules):
    found = together(failing(""), case("test_x", OUTAGE), book=load_config(rules.encode()).book())
    (failure,) = found.failures
    assert failure.rule and (failure.blame, failure.phase, failure.only_in_report) == ("unclear", None, True)


def test_a_retried_test_clears_no_failure():
    retried = [case(name, "busy", tag="flakyFailure") for name in ("test_x", "test_y")]
    log = failing("FAILED tests/test_a.py::test_x - boom")
    found = together(log, *retried)
    assert found.failures == diagnose(log).failures
    assert found.flaky_tests == (found.recovered[0].test,) == ("tests/test_a.py::test_y",)
    assert together(failing(""), *retried).wrapper_only


def test_a_job_that_passed_gains_only_retried_tests():
    found = together(job(step("make")), case("test_x", "boom"), case("test_y", "busy"), case("test_y"))
    assert (found.outcome, found.failures, found.flaky_tests) == ("passed", (), ("tests/test_a.py::test_y",))
