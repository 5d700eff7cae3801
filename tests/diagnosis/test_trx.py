import re

import pytest

from bot.diagnosis.beyond_log.reports import with_test_report
from bot.diagnosis.junit import stream
from bot.diagnosis.junit.model import MAX_TESTS, UnreadableReport
from bot.rules.book import rulebook
from tests.diagnosis.test_junit import REPORTS, alone, case, read, xml, zipped
from tests.support.joblogs import diagnose, failing, fixture

REAL = (REPORTS / "dotnet-test.trx").read_text(encoding="utf-8-sig")
FAILED = (
    "Shop.CartTests.AppliesADiscount",
    "Shop.CartTests.HasAnOwner",
    "Shop.ExportTests.AppliesADiscount",
)


def result(name, outcome="Failed", error="boom", rows=""):
    output = f"<Output><ErrorInfo><Message>{error}</Message></ErrorInfo></Output>"
    inner = rows and f"<InnerResults>{rows}</InnerResults>"
    return (
        f'<UnitTestResult testId="1" testName="{name}" outcome="{outcome}">{output}{inner}</UnitTestResult>'
    )


def trx(*results, summary=""):
    return f"<TestRun><Results>{''.join(results)}</Results>{summary}</TestRun>"


def test_a_real_report_names_each_test_with_its_class_error_place_and_command():
    found = alone(REAL)
    assert (found.outcome, found.failed_tests, found.more_failures) == ("failed", FAILED, False)
    assert [(one.path, one.path_line) for one in found.failures] == [("CartTests.cs", n) for n in (6, 7, 13)]
    assert "Expected: 25" in found.cause.text and "KeyNotFoundException" in found.failures[1].text
    assert found.failures[2].reproduce == f"dotnet test --filter 'FullyQualifiedName~{FAILED[2]}'"
    assert len({one.fingerprint for one in found.failures} - {None}) == 3


def test_it_adds_nothing_to_the_log_of_the_same_run():
    before = diagnose(fixture("dotnet-test"))
    after = with_test_report(before, read(REAL), rulebook())
    assert (after.failed_tests, after.cause) == (before.failed_tests, before.cause)


def test_it_names_the_tests_of_a_quiet_log():
    assert with_test_report(diagnose(failing("")), read(REAL), rulebook()).failed_tests == FAILED


def test_the_classes_may_be_listed_before_the_results():
    swapped = re.sub(r"(?s)(<Results>.*</Results>)\s*(<TestDefinitions>.*</TestDefinitions>)", r"\2\1", REAL)
    assert swapped != REAL and read(swapped) == read(REAL)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_and_line_ends_make_no_difference(encoding):
    assert read(REAL.replace("\n", "\r\n").encode(encoding)) == read(REAL)


def test_an_artifact_may_hold_both_kinds():
    report = read(zipped({"a.xml": xml(case("test_a", "x")), "TestResults/b.TRX": REAL}))
    assert len(report.failed) == 4


def test_a_run_whose_host_crashed_did_not_pass():
    found = alone((REPORTS / "dotnet-crash.trx").read_bytes())
    assert (found.outcome, found.failed_tests) == ("unknown", ()) and found.warnings


def info(text):
    entry = f'<RunInfos><RunInfo outcome="Error"><Text>{text}</Text></RunInfo></RunInfos>'
    return f'<ResultSummary outcome="Failed">{entry}</ResultSummary>'


@pytest.mark.parametrize(
    ("report", "more"),
    [
        (trx(result("a"), summary=info("[xUnit.net 00:00:00.41]     a [FAIL]")), False),
        (trx(result("a"), summary=info("The active test run was aborted.")), True),
        (
            trx(
                result("a"), summary='<ResultSummary outcome="Failed"><Counters failed="2"/></ResultSummary>'
            ),
            True,
        ),
        (trx(result("a", "Passed"), summary='<ResultSummary outcome="Failed"/>'), True),
        (trx(result("a", "Passed"), result("b", "NotRunnable")), True),
        (trx(*(result(f"t{number}") for number in range(MAX_TESTS + 1))), True),
    ],
    ids=range(6),
)
def test_failures_that_it_does_not_name_are_noticed(report, more):
    assert read(report).more is more


@pytest.mark.parametrize(
    ("outcome", "expected"), [("Passed", "passed"), ("NotExecuted", "unknown"), ("Timeout", "failed")]
)
def test_outcomes(outcome, expected):
    assert alone(trx(result("a", outcome))).outcome == expected


def test_a_test_with_rows_of_data_fails_through_them():
    rows = result("Adds (1)", "Passed") + result("Adds (2)")
    report = read(trx(result("Adds", rows=rows)))
    assert ([test.id for test in report.failed], report.cases) == (["Adds (2)"], 2)


def test_text_is_redacted_and_bounded():
    token = "ghp_" + "a1B2" * 9
    found = alone(REAL.replace("HasAnOwner", token).replace("Values differ", f"{token} " + "x " * 50_000))
    assert token not in repr(found)
    assert max(len(line.text) for line in found.excerpt) <= 500


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (REAL[:-400], "cut short"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><TestRun name="&b;"/>', "defines XML entities"),
        ("<TestRun>" * 101, "nested"),
        (trx(*[result("a", "Passed")] * 11), "test cases"),
    ],
    ids=range(4),
)
def test_it_has_the_limits_of_junit_xml(monkeypatch, data, message):
    monkeypatch.setattr(stream, "MAX_CASES", 10)
    with pytest.raises(UnreadableReport, match=message):
        read(data)
