"""The comment's excerpt holds what the author needs, and the cause is never a line that explains nothing."""

from dataclasses import replace

import pytest

from bot.diagnosis.model import Annotation
from bot.diagnosis.scan.labels import wording
from bot.diagnosis.scan.notices import KINDS, kinds_of
from bot.render.entries import Detail, group
from bot.rules.config import RepoConfig
from tests.support.cases import case, judge
from tests.support.joblogs import action, diagnose, failing, job, output_of, shown_text, step, work

SHUTDOWN = (
    "##[error]The runner has received a shutdown signal. This can happen when the runner service is stopped."
)
LOST = Annotation("failure", "The self-hosted runner lost communication with the server.")
LINTRUNNER = [">>> Lint for shop/cart.py:", "", "  Error (RUFF) F401", "    `os` imported but unused."]
PYTORCH = """
=== FAILURES ===
___ TestCart.test_total ___
Traceback (most recent call last):
  File "test/test_cart.py", line 4, in test_total
AssertionError: Scalars are not close!

Expected 0.25 but got 0.35.

To execute this test, run the following from the base repo dir:
    §
=== short test summary info ===
FAILED test_cart.py::TestCart::test_total - AssertionError: Scalars are not close!
"""


def brief(output):
    return shown_text(diagnose(failing(output)).brief)


def comment(output):
    (entry,) = group([judge(replace(case(), diagnosis=diagnose(failing(output))), RepoConfig())])
    return entry.in_full(Detail(1), {name: name for name in entry.names})


@pytest.mark.parametrize("kind", KINDS)
def test_notices_are_true_to_their_examples(kind):
    assert all(kind in kinds_of(line) for line in wording()[kind]["examples"])


def test_npm_shows_the_peer_and_not_the_tree():
    tree = [
        f'npm error   peer react@"*" from widget-{n}@1.0.0\nnpm error   node_modules/widget-{n}'
        for n in range(9)
    ]
    wanted = [
        "npm error Found: react@18.2.0",
        "npm error Could not resolve dependency:",
        'npm error peer react@"^17" from old@1.0.0',
    ]
    text = brief(
        "\n".join(["npm error ERESOLVE could not resolve", wanted[0], *tree, "npm error", *wanted[1:]])
    )
    assert text.split("\n")[1:] == wanted


@pytest.mark.parametrize(
    "output",
    [
        LINTRUNNER,
        [
            "FILE: src/Cart.php",
            "-" * 20,
            "FOUND 1 ERROR AFFECTING 1 LINE",
            "-" * 20,
            " 12 | ERROR | Missing doc comment",
        ],
        ["In ci.sh line 3:", "rm $name", "   ^---^ SC2086 (info): Double quote to prevent globbing."],
        [
            "src/my cart.js",
            *["  1:1  warning  No console  no-console"] * 20,
            "  2:3  error  Unused  no-unused-vars",
        ],
        ["./app/page.tsx:4:9", "Type error: Cannot find name 'total'."],
    ],
    ids=["lintrunner", "phpcs", "shellcheck", "eslint", "next"],
)
def test_the_file_above_a_linters_error(output):
    assert brief([*work(5), *output]).split("\n")[0] == output[0]


def test_many_errors_are_counted_though_they_read_alike():
    errors = [f"E402 Module level import not at top of file\n --> cart.py:{n}:1\n  |\n" for n in range(1, 18)]
    text = comment("\n".join([*errors, "Found 17 errors."]))
    assert "Found 17 errors." in text and "16 more errors of this kind" in text


def test_errors_that_a_tool_repeats_count_once():
    errors = [f"would reformat f{n}.py" for n in range(8)]
    text = comment(errors * 2)
    assert "f4.py" in text and "3 more errors of this kind" in text


def test_the_compared_values_are_shown():
    assert "Expected 0.25 but got 0.35." in brief(PYTORCH)


def test_a_test_that_ran_a_program_shows_that_programs_error():
    def of(message):
        report = ["=== FAILURES ===", "___ test_a ___", f"E   AssertionError: {message}"]
        return brief([*report, "--- Captured stderr call ---", "error: no such shelf", "FAILED t.py::test_a"])

    assert "no such shelf" in of("exit code 2") and "no such shelf" not in of("35 is not 25")


def test_also_failing_holds_no_warning_and_no_bare_path():
    folder = "app/build/intermediates/" * 5
    text = comment(
        [
            f"{folder}values.xml:3:4: Several substitutions in one string",
            f"{folder}layout.xml:3:4: error: no such colour",
            "e: file:///src/Cart.kt:4:9 Unresolved reference: total",
        ]
    )
    assert "Also failing: `…/layout.xml:3:4: error: no such colour`." in text
    warning = "stats.py:9: UserWarning: no upload: Unable to locate credentials"
    assert "Also failing" not in comment([*PYTORCH.split("\n"), warning])


@pytest.mark.parametrize(
    "last",
    [
        "[INFO] You have 0 Checkstyle violations.",
        "Tests run: 4, Failures: 0, Errors: 0",
        "# FAIL: 0",
        "12 files inspected, 0 offenses detected",
        "found 0 vulnerabilities",
        "    0 Error(s)",
        "(See full trace by running task with --trace)",
        "Try 'pack --help' for more information.",
        "> Run with --info or --debug option to get more log output.",
        "[notice] A new release of pip is available: 23 -> 25\n[notice] To update, run: pip install -U pip",
        "WARNING: You are using pip version 20.1; however, version 21.0 is available.",
        "A new release of gh is available: 2.1.0 → 2.2.0",
    ],
)
def test_never_the_cause(last):
    assert diagnose(failing(["the shelf is empty", *last.split("\n")])).cause.text == "the shelf is empty"


@pytest.mark.parametrize(
    "line",
    [
        "3 failures, 0 errors",
        "Error: 0 is not a size",
        "Error: lint ended with 0 errors, 3 warnings",
        "AssertionError: wanted 0 errors.",
    ],
)
def test_a_zero_does_not_hide_a_failure(line):
    assert diagnose(failing([line, "Bye now"])).cause.text == line


@pytest.mark.parametrize(
    "expected",
    [
        ["t.py::test_a compiling", "a.c:1:1: error: bent", "XFAIL [ 50%]"],
        ["test_a (t.Cart.test_a) ... compiling", "a.c:1:1: error: bent", "expected failure"],
        ["=== XFAILURES ===", "___ test_a ___", "E   AssertionError: bent", "=== 1 xfailed in 0.1s ==="],
        ["thread 'a' panicked at src/lib.rs:2:5:", "assertion failed: bent", "test a - should panic ... ok"],
    ],
    ids=["pytest", "unittest", "pytest's report", "cargo"],
)
def test_an_expected_failure_is_no_failure(expected):
    found = diagnose(failing([*expected, "the shelf is empty"]))
    assert [failure.text for failure in found.failures] == ["the shelf is empty"]


def test_an_error_before_an_expected_failure_still_counts():
    output = [
        "t.py::test_a PASSED",
        "a.c:1:1: error: bent",
        "XFAIL [ 50%]",
        "curl: (56) Recv failure: Connection reset by peer",
    ]
    assert diagnose(failing(output)).cause.rule == "c-compile-error"


@pytest.mark.parametrize(
    ("name", "report", "first"),
    [
        ("vitest", "Failed ", "vitest/cart.test.mjs > cart > applies a discount"),
        ("playwright", "  1) ", "[chromium] › e2e/cart.spec.js › cart › shows the total"),
        ("pytest-verbose", "== ", None),
        ("cargo-test", "failures:", None),
    ],
)
def test_failed_tests_count_when_the_runner_dies_before_their_summary(name, report, first):
    lines = output_of(name)
    end = next(at for at, line in enumerate(lines) if report in line and "session starts" not in line)
    found = diagnose(failing([*lines[:end], SHUTDOWN], exit_code=143))
    whole = diagnose(failing(lines)).failed_tests
    assert (
        found.failed_tests
        and set(found.failed_tests) <= set(whole)
        and first in (None, found.failed_tests[0])
    )
    assert any(failure.blame == "change" for failure in found.failures)


def test_rspec_names_a_failed_test_as_it_goes():
    found = diagnose(failing(["Cart", "  applies a discount (FAILED - 1)", SHUTDOWN]))
    assert found.failed_tests == ("applies a discount",)


@pytest.mark.parametrize("progress", ["tests/test_cart.py ..F..     [ 10%]", "..F..E.   63 / 200 ( 31%)"])
def test_a_failure_that_is_only_a_letter_keeps_a_dead_runner_from_excusing(progress):
    assert diagnose(failing([progress, SHUTDOWN])).cause.blame == "change"
    lost = diagnose(job(step("./ci.sh", [progress])), conclusion="failure", annotations=(LOST,))
    assert [failure.category for failure in lost.failures] == ["runner", "test"]


def test_the_logs_own_command_is_offered():
    command = "PYTORCH_TEST_WITH_ROCM=1 python test/test_cart.py TestCart.test_total"
    assert diagnose(failing(PYTORCH.replace("§", command))).reproduce == command
    offer = "You can reproduce these results locally by using `lintrunner -m origin/main`."
    assert diagnose(failing([*LINTRUNNER, offer])).reproduce == "lintrunner -m origin/main"


@pytest.mark.parametrize(
    "command",
    [
        "python test/test_cart.py TestCart.test_total; echo x",
        "PYTHONSTARTUP=1 python test/test_cart.py TestCart.test_total",
        "PYTORCH_TEST_WITH_ROCM=$(echo) python test/test_cart.py TestCart.test_total",
        "python -c test_cart.py TestCart.test_total",
        "python ../test_cart.py TestCart.test_total",
        "python setup.py TestCart.test_total",
        "python test/test_cart.py TestCart.test_other",
    ],
)
def test_any_other_command_for_a_test_is_not(command):
    assert (
        diagnose(failing(PYTORCH.replace("§", command))).reproduce
        == "pytest test_cart.py::TestCart::test_total"
    )


@pytest.mark.parametrize(
    "command", ["lintrunner --config x.toml", "lintrunner -m a|b", "lintrunner -m --x", "./lint"]
)
def test_any_other_command_for_a_linter_is_not(command):
    offer = f"You can reproduce these results locally by using `{command}`."
    assert diagnose(failing([*LINTRUNNER, offer])).reproduce is None


def test_a_sanitizers_report_is_shown_with_the_test_that_it_stopped():
    assert "SEGV" in brief(["==1==ERROR: AddressSanitizer: SEGV", *work(300), "[FAIL] cart totals"])


def test_a_count_of_one_module_is_not_shown_for_all():
    errors = [f"[ERROR] /src/Cart.java:[{n},9] cannot find symbol" for n in range(1, 20)]
    assert "2 errors" not in brief([*errors, "[INFO] 2 errors"])


@pytest.mark.parametrize("ending", ["Some tests failed", "--- FAIL: TestCart (0.1s)"])
def test_a_line_that_says_only_what_failed_gets_the_nearest_compared_values(ending):
    assert "but got 35" in brief(["checked: expected 25 but got 35", *work(20), ending])


def test_mavens_class_path_is_neither_shown_nor_listed():
    dump = ["[ERROR] realm =    plugin>a:b:1", *(f"[ERROR] urls[{n}] = file:/lib/{n}.jar" for n in range(40))]
    text = comment(["[ERROR] java.lang.UnsupportedClassVersionError: Cart", *dump])
    assert "Cart" in text and "jar" not in text


def test_a_cmake_script_that_reports_failed_tests_is_no_configuration_error():
    output = [
        "==1==ERROR: AddressSanitizer: SEGV",
        *work(300),
        "CMake Error at Run.cmake:8 (message):",
        "  unit tests failed",
    ]
    assert diagnose(failing(output)).cause.rule == "sanitizer-report"


def test_a_go_tests_earlier_comparison_is_shown():
    first = [
        "--- FAIL: TestCart (0.0s)",
        "    cart_test.go:5: wrong total",
        "        got: 35",
        "        want: 25",
    ]
    assert "want: 25" in brief([*first, "    cart_test.go:9: no owner"])


def test_a_killed_process_does_not_hide_what_a_test_compared():
    output = ["checked: expected 25 but got 35", *work(20), "--- FAIL: TestCart (0.1s)", "signal: killed"]
    assert "but got 35" in brief(output)


def test_an_action_that_crashed_failed_its_job():
    crash = ["Error: the state file is locked", *["    at main (index.js:1:1)"] * 12, "", "Node.js v24.5.0"]
    assert diagnose(job(action("acme/setup@v1", crash))).cause.text == crash[0]
    assert diagnose(job(action("acme/setup@v1", crash)), conclusion="success").cause is None
    assert diagnose(job(action("acme/setup@v1", [*crash, "Going on without it"]))).cause is None
    assert diagnose(job(step("node tool.js || true", crash))).cause is None
