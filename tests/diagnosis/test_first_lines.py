"""Kinds of output in which a heading, a notice or a harmless error stands beside the cause."""

import re

import pytest

from tests.support.joblogs import action, diagnose, failing, fixture, job, output_of, step, work

REAL = "error: the manifest lists widget twice"
NO_TAGS = "fatal: No names found, cannot describe anything."

CAUSES = {
    "go-test-killed": "*** Test killed with quit: ran too long (1m1s).",
    "go-test-no-tool": 'go: no such tool "covdata"',
    "ctest-gpu-hang": "reason :GPU Hang",
    "ctest-gpu-hang-verbose": "reason :GPU Hang",
    "rspec-load-error": "NameError: uninitialized constant Coupon",
    "rspec-helper-error": "NameError: uninitialized constant Shop",
    "rspec-hook-error": "NameError: uninitialized constant Seeds",
    "rspec-name-error": "NameError: uninitialized constant Invoice",
    "git-describe": "the archive is larger than 2 MB",
    "mocha-killed": "1) counts what was sold",
}


@pytest.mark.parametrize("name", CAUSES)
def test_the_first_line_in_a_real_tools_output(name):
    assert diagnose(fixture(name)).cause.text.endswith(CAUSES[name])


def test_a_gpu_hang_stays_with_the_test_that_it_ended():
    (failure,) = diagnose(fixture("ctest-gpu-hang")).failures
    assert (failure.test, failure.category) == ("reduce", "gpu")


@pytest.mark.parametrize("ending", ["***Failed", "***Timeout"])
def test_it_is_the_cause_however_the_test_ended(ending):
    log = fixture("ctest-gpu-hang").replace("Subprocess aborted***Exception:", ending)
    assert diagnose(log).cause.text.endswith("GPU Hang")


def test_a_crashed_tests_output_is_shown_but_does_not_excuse_it():
    full = "write: No space left on device"
    found = diagnose(re.sub("HW Exception.*", full, fixture("ctest-gpu-hang")), self_hosted=True)
    assert found.cause.text == full and found.cause.blame != "infra"


def test_a_fault_in_one_tests_output_does_not_explain_another():
    crash = [
        "    Start 3: sort",
        "3/3 Test #3: sort ...........................***Exception: SegFault  0.02 sec",
    ]
    output = output_of("ctest-gpu-hang")
    end = output.index("50% tests passed, 1 tests failed out of 2")
    found = diagnose(failing([*output[:end], *crash, *output[end:]]))
    assert {one.test: one.category for one in found.failures} == {"reduce": "gpu", "sort": "test"}


def test_go_tests_with_one_clean_up_and_two_errors_are_told_apart():
    log = fixture("go-test-clean-up")
    other = log.replace("Count() = 2, want 3", "Count() = 0, want 3")
    assert diagnose(log).failures[0].fingerprint != diagnose(other).failures[0].fingerprint


@pytest.mark.parametrize(
    "last", ["removing an order: got 3, want 2", "closed = false, want true", "cleanup() = 3, want 2"]
)
def test_a_go_assertion_about_cleaning_up_is_still_the_error(last):
    output = ["--- FAIL: TestA (0.00s)", "    a_test.go:5: the first try failed", f"    a_test.go:9: {last}"]
    assert diagnose(failing(output)).failures[0].text == f"TestA: {last}"


@pytest.mark.parametrize(
    "passed", ["ok  \texample.com/app/cart\t(cached)", "  ✓ totals a cart", "ok 4 - adds"]
)
def test_a_step_that_ends_on_a_pass_shows_what_came_before(passed):
    assert diagnose(failing(["the stock list is stale", passed])).cause.text == "the stock list is stale"


def test_a_scanners_findings_outrank_its_notice():
    output = [
        "If you're an OSS maintainer and the findings are not exploitable, consider issuing a statement.",
        "To disable this notice, set the TRIVY_DISABLE_VEX_NOTICE environment variable.",
        "app/server (gobinary)",
        "Total: 2 (HIGH: 2, CRITICAL: 0)",
        "│ example.com/parse │ CVE-2026-0001 │ HIGH │ fixed │",
    ]
    cause = diagnose(failing(output)).cause
    assert (cause.text, cause.category) == (output[3], "dependency")
    assert diagnose(failing(["2 images are too old", *output[:2]])).cause.text == "2 images are too old"


def test_gradles_worker_only_introduces_the_error():
    output = [
        "* What went wrong:",
        "Execution failed for task ':app:pack'.",
        "> A failure occurred while executing com.example.PackTask$Worker",
        "   > The key store has no password.",
    ]
    assert diagnose(failing(output)).cause.text == "> The key store has no password."


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ([NO_TAGS, REAL], REAL),
        (["fatal: not a git repository (or any of the parent directories): .git", *work(3), REAL], REAL),
        (["fatal: bad revision 'main'", *work(50), REAL], REAL),
        ([*work(3), NO_TAGS], NO_TAGS),
        ([NO_TAGS, *work(3), "Error: Command failed: git describe --tags"], NO_TAGS),
        ([NO_TAGS, *work(3), "make: *** [Makefile:3: version] Error 128"], NO_TAGS),
        (["fatal: bad revision 'main'", *work(3), REAL], "fatal: bad revision 'main'"),
    ],
    ids=range(7),
)
def test_gits_fatal_is_the_cause_unless_its_caller_went_on(output, cause):
    assert diagnose(failing(output)).cause.text == cause


def test_a_numbered_list_is_not_mochas_progress():
    found = diagnose(failing([REAL, "  To mend it:", "    1) open the manifest", "    2) drop one"]))
    assert (found.cause.text, found.failed_tests) == (REAL, ())


GATE = ["Quarantined:", "  - TestCount", "Not quarantined:", "  - TestLoad", "error: 3 tests block the merge"]


def gated(gate, exit_code, with_api):
    tests = step("go test ./...", output_of("go-test-clean-up"), exit_code)
    log = job(tests, step("make docs", work(3)), step("make site", work(3)), gate)
    steps = (("Test", "success"), ("Docs", "success"), ("Site", "success"), ("Judge", "failure"))
    return diagnose(log, **({"conclusion": "failure", "steps": steps} if with_api else {}))


@pytest.mark.parametrize("with_api", [False, True])
@pytest.mark.parametrize("exit_code", [0, 1], ids=["or-true", "continue-on-error"])
def test_a_quarantine_gate_speaks_for_the_tests_that_it_does_not_excuse(exit_code, with_api):
    found = gated(step("./judge.py", GATE, 1), exit_code, with_api)
    assert found.cause.text == "--- FAIL: TestLoad (0.00s)"
    assert len(found.failed_tests) == 4


@pytest.mark.parametrize("with_api", [False, True])
@pytest.mark.parametrize(
    "gate",
    [step("exit 1", "", 1), action("acme/junit-report@v1", "##[error]4 of 4 did not pass")],
    ids=["exit", "action"],
)
def test_so_does_any_step_that_only_passes_on_their_result(gate, with_api):
    assert gated(gate, 1, with_api).cause.text == "--- FAIL: TestCount (0.00s)"


@pytest.mark.parametrize("with_api", [False, True])
@pytest.mark.parametrize(
    ("script", "error"),
    [("./pack", REAL), ("./quarantine.py", "ModuleNotFoundError: No module named 'yaml'")],
)
def test_a_later_step_with_a_failure_of_its_own_is_the_cause(script, error, with_api):
    assert gated(step(script, error, 1), 1, with_api).cause.text == error
