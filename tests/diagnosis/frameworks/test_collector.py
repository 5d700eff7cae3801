"""What holds for every runner: no false flake, no lost failure, bounded work, safe commands."""

import shlex
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.frameworks.collector import TestCollector as Collector
from tests.support.examples import examples
from tests.support.frameworks import read_tests

FIXTURES = Path(__file__).parents[2] / "fixtures"
PYTEST_FAILED = "t.py::test_a FAILED\n=== 1 failed in 1s ===\n"
SECOND_RUN = "run-last-failure: rerun previous 1 failure\n"


def ids(tests):
    return [test.id for test in tests]


def messages(tests):
    return [test.message for test in tests]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(
            PYTEST_FAILED + "t.py::test_a PASSED\n=== 1 passed in 1s ===", id="another tox environment"
        ),
        pytest.param(
            PYTEST_FAILED + "t.py::test_a RERUN\n=== 1 passed, 1 rerun in 1s ===", id="flaky elsewhere"
        ),
        pytest.param(
            "t.py::test_a RERUN\n=== 1 passed, 1 rerun in 1s ===\n" + PYTEST_FAILED, id="flaky, then failed"
        ),
        pytest.param("t.py::test_a RERUN\nSegmentation fault", id="died in the retry"),
        pytest.param(
            "t.py::test_a RERUN\n!!! KeyboardInterrupt !!!\n=== 3 passed in 1s ===", id="interrupted"
        ),
        pytest.param("RERUN t.py::test_a\n=== 1 failed, 1 rerun in 1s ===", id="counted but not named"),
        pytest.param(PYTEST_FAILED + SECOND_RUN + PYTEST_FAILED, id="failed in the second run"),
        pytest.param(
            PYTEST_FAILED + SECOND_RUN + "!!! Interrupted: 1 error !!!\n== 1 error in 1s ==",
            id="never run again",
        ),
        pytest.param("A > b FAILED\nA > b PASSED\nBUILD FAILED in 1s", id="another Gradle variant"),
        pytest.param("A > b FAILED\nBUILD SUCCESSFUL in 1s", id="Gradle ignoring failures"),
        pytest.param(
            "--- FAIL: TestA (0s)\nFAIL\ta\t1s\n--- PASS: TestA (0s)\nok  \tb\t1s", id="another Go package"
        ),
        pytest.param("Command completed after 2 attempt(s).\n" + PYTEST_FAILED, id="after a retried command"),
        pytest.param(
            " LOGGING RETRY ERRORS  a\nFAIL a.test.js\n  ● a\nTests: 1 failed", id="Jest's last try"
        ),
        pytest.param(
            "  1) a.spec.js:1:1 › b\n  1 interrupted\n    a.spec.js:1:1 › b", id="Playwright interrupted"
        ),
    ],
)
def test_a_test_that_was_not_seen_to_recover_is_never_flaky(text):
    result = read_tests(text)

    assert (len(result.failed), result.flaky) == (1, ())


def test_a_retried_command_that_passed_makes_its_failures_flaky():
    result = read_tests(PYTEST_FAILED + "Command completed after 2 attempt(s).")

    assert (result.failed, ids(result.flaky)) == ((), ["t.py::test_a"])


def test_the_error_is_that_of_the_last_try():
    text = (
        "=== RERUNS ===\n___ test_a ___\nE   TimeoutError: slow\n"
        "=== FAILURES ===\n___ test_a ___\nE   assert 1 == 2\n=== 1 failed, 1 rerun in 1s ==="
    )

    assert messages(read_tests(text).failed) == ["assert 1 == 2"]


def test_namesakes_in_two_files_keep_their_own_errors():
    text = (
        "=== FAILURES ===\n___ test_a ___\nE   KeyError: 1\n___ test_a ___\nE   KeyError: 2\n"
        "=== short test summary info ===\nFAILED one.py::test_a\nFAILED two.py::test_a"
    )

    assert [(test.id, test.message) for test in read_tests(text).failed] == [
        ("one.py::test_a", "KeyError: 1"),
        ("two.py::test_a", "KeyError: 2"),
    ]


def test_namesakes_in_two_go_packages_are_two_failures():
    text = "".join(
        f"--- FAIL: TestA (0s)\n    a_test.go:1: {name}\nFAIL\t{name}\t1s\n" for name in ("one", "two")
    )

    assert messages(read_tests(text).failed) == ["one", "two"]


def test_parallel_go_tests_keep_their_own_output():
    text = (
        "=== RUN   TestA\n    a_test.go:1: from a\n=== CONT  TestAB\n    a_test.go:2: from ab\n"
        "--- FAIL: TestA (0s)\n--- FAIL: TestAB (0s)"
    )

    assert messages(read_tests(text).failed) == ["from a", "from ab"]


def test_a_playwright_report_that_names_a_step_is_the_same_test():
    result = read_tests(
        "  1) a.spec.js:1:1 › b › log in ───\n    Error: slow\n  1 flaky\n    a.spec.js:1:1 › b ──"
    )

    assert (result.failed, ids(result.flaky), messages(result.flaky)) == (
        (),
        ["a.spec.js › b"],
        ["Error: slow"],
    )


def test_bazel_targets_are_told_apart_by_their_own_errors():
    text = (FIXTURES / "written/bazel.log").read_text()

    first, other = (
        read_tests(text.replace("column 3", thing)).failed[0] for thing in ("column 3", "the header")
    )

    assert first.id == other.id == "//cart:export_test"
    assert (first.message, other.message) == ("error: column 3 is missing", "error: the header is missing")


def test_a_generic_assertion_carries_its_values():
    text = "=== FAILURES ===\n___ test_a ___\nE   assert False\nE    +  where False = is_open('cart')"

    assert messages(read_tests(text).failed) == ["assert False | + where False = is_open('cart')"]


def test_the_error_at_the_end_of_a_huge_traceback_is_found():
    text = "=== FAILURES ===\n___ test_a ___\n" + "    recurse()\n" * 50_000 + "E   RecursionError: too deep"

    (test,) = read_tests(text, lines_per_block=2_000).failed

    assert (test.message, test.message_line) == ("RecursionError: too deep", 50_003)


def test_failures_that_the_runner_counts_but_does_not_name_are_admitted():
    assert read_tests("FAILED t.py::test_a\n=== 2 failed in 1s ===").more


def test_it_wants_no_more_once_a_run_is_over():
    collector = Collector()
    collector.feed(b"=== FAILURES ===\n___ test_a ___\n", 1)
    assert collector.wants_more

    collector.feed(b"E   assert 0\n=== 1 failed in 1s ===\n", 3)
    assert not collector.wants_more


def test_a_flood_of_failures_is_bounded_and_vouches_for_no_flake():
    collector = Collector()
    collector.feed(b"RERUN t.py::test_flaky\n=== 1 passed, 1 rerun in 1s ===\n", 1)
    block = b"".join(b"FAILED t.py::test_%d - assert 0\n" % number for number in range(1000))
    tracemalloc.start()
    for count in range(1_600):  # 50 MB
        collector.feed(block, 3 + count * 1000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    result = collector.result()

    assert (len(result.failed), result.flaky, result.more, collector.wants_more) == (100, (), True, False)
    assert peak < 5_000_000


def test_the_first_of_very_many_failures_keep_their_files_and_errors():
    numbers = range(20_000)
    text = (
        "=== FAILURES ===\n"
        + "".join(f"___ test_{number} ___\nE   KeyError: {number}\n" for number in numbers)
        + "=== short test summary info ===\n"
        + "".join(f"FAILED t.py::test_{number}\n" for number in numbers)
    )

    result = read_tests(text, lines_per_block=1_000)

    assert result.more
    assert (result.failed[-1].id, result.failed[-1].message) == ("t.py::test_99", "KeyError: 99")


def test_one_failure_repeated_without_end_is_given_up_on():
    collector = Collector()
    for count in range(100):
        collector.feed((b"t.py::test_a RERUN" + b" " * 2_000 + b"\n") * 100, 1 + count * 100)

    assert (ids(collector.result().failed), collector.result().more, collector.wants_more) == (
        ["t.py::test_a"],
        True,
        False,
    )


@pytest.mark.parametrize("parameter", ["$(reboot)", "`id`; ls", "it's", 'a "b" & c'])
def test_a_command_keeps_the_id_as_one_word(parameter):
    (test,) = read_tests(f"FAILED t.py::test_a[{parameter}] - assert 0").failed

    assert shlex.split(test.reproduce) == ["pytest", f"t.py::test_a[{parameter}]"]
    assert test.reproduce.startswith("pytest '")


@pytest.mark.parametrize(
    "name", ["-pplugin.py::test_a", "t.py::test_a[\x07]", f"t.py::test_{'a' * 600}"], ids=range(3)
)
def test_an_id_unfit_for_a_command_gets_none(name):
    (test,) = read_tests(f"FAILED {name} - assert 0").failed

    assert test.reproduce is None


LOGS = [path.read_text(encoding="utf-8").split("\n") for path in sorted(FIXTURES.glob("*/*.log"))]
stretches = st.builds(
    lambda number, start, length: LOGS[number][start : start + length],
    st.integers(0, len(LOGS) - 1),
    st.integers(0, 60),
    st.integers(1, 40),
)


@examples(200)
@given(st.lists(stretches, max_size=8), st.integers(1, 50))
def test_cut_and_mixed_output_gives_a_consistent_result(parts, lines_per_block):
    lines = [line for part in parts for line in part]

    result = read_tests("\n".join(lines), lines_per_block)

    assert not set(ids(result.failed)) & set(ids(result.flaky))
    for test in result.failed + result.flaky:
        assert all(lines[number - 1] == text for number, text in test.context)


@pytest.mark.parametrize(
    ("text", "test_id", "message"),
    [
        pytest.param(
            "--- FAIL: TestA (0s)\n    a_test.go:1: init: exit status 1\n        |\n        | no such table",
            "TestA",
            "init: exit status 1 | | no such table",
            id="a Go message of several lines",
        ),
        pytest.param(
            "--- FAIL: TestA (0s)\n    a_test.go:1: wrong cart\n"
            "          Cart{\n        - \t25,\n        + \t35,",
            "TestA",
            "wrong cart | - 25, | + 35,",
            id="a Go diff",
        ),
        pytest.param(
            "A > b() FAILED\nFAILURE: Build failed with an exception.\n    java.io.EOFException at A.java:3",
            "A > b()",
            "java.io.EOFException at A.java:3",
            id="Gradle's streams mixed",
        ),
        pytest.param(
            "[ERROR] Tests run: 1, Failures: 1 <<< FAILURE! - in shop.CartTest\n"
            "[ERROR] sizes{int}[2]  Time elapsed: 0.1 s  <<< FAILURE!\njava.io.EOFException: cut short",
            "shop.CartTest.sizes{int}[2]",
            "java.io.EOFException: cut short",
            id="JUnit 5 on Surefire 2",
        ),
        pytest.param(
            "not ok 1 adds\n  ---\n    operator: equal\n    expected: 25\n    actual:   35\n  ...",
            "adds",
            "expected: 25 | actual: 35",
            id="tape",
        ),
        pytest.param(
            "✖ failing tests:\n\n✖ cart.js (9ms)\n  'test failed'\nError: from the next command",
            "cart.js",
            "",
            id="node:test with no error of its own",
        ),
        pytest.param(
            'FAIL: tests.cart.test_a\n-----\n  File "cart.py", line 1, in test_a\nKeyError: 1',
            "tests.cart.test_a",
            "KeyError: 1",
            id="nose",
        ),
    ],
)
def test_less_common_spellings(text, test_id, message):
    (test,) = read_tests(text).failed

    assert (test.id, test.message) == (test_id, message)
