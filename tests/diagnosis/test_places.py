import pytest

from tests.support.joblogs import action, diagnose, failing, fixture, job, step

ERROR = "src/a.c:3:1: error: no such thing"
NAMED_SHELL = "shell: /usr/bin/bash --noprofile --norc -e -o pipefail {0}"


def place(log):
    failure = diagnose(log).failures[0]
    return failure.path and f"{failure.path}:{failure.path_line}"


def line(log, **facts):
    return diagnose(log, **facts).failures[0].line_in_step


def with_named_shell(lines):
    return [NAMED_SHELL if text.startswith("shell: ") else text for text in lines]


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "cmake": "CMakeLists.txt:4",
        "csc": "Program.cs:3",
        "eslint": "src/untidy.js:2",
        "gcc": "broken.cpp:3",
        "go-build": "broken/main.go:3",
        "go-test": "cart_test.go:12",
        "jest": "jest/cart.test.js:7",
        "maven": "CartTest.java:14",
        "maven-compile": "src/test/java/Label.java:2",
        "prettier": "src/untidy.js:None",
        "pytest-no-traceback": "tests/test_shop.py:None",
        "pytest-native": "tests/test_shop.py:7",
        "ruff": "untidy.py:1",
        "rustc": "src/lib.rs:10",
        "tsc": "src/label.ts:2",
        "pip-conflict": None,
    }.items(),
)
def test_real_tools(name, expected):
    assert place(fixture(name)) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (r"D:\a\app\app\src\cart.cpp(12,3): error C2065: 'x': undeclared identifier", "src/cart.cpp:12"),
        ("e: file:///home/runner/work/app/app/src/Cart.kt:7:1 Unresolved reference: x", "src/Cart.kt:7"),
        ("internal/cart/cart.go:5:2: undefined: x", "internal/cart/cart.go:5"),
        ("./app/[id]/page.tsx:9:3\nType error: Property 'x' does not exist", "app/[id]/page.tsx:9"),
        (
            ">>> Lint for cart/a.py:\n\n  Error (RUFF) F821\n    Undefined name\n\n    >>>  4  |x",
            "cart/a.py:4",
        ),
        (
            'Traceback (most recent call last):\n  File "run.py", line 2, in <module>\n'
            '  File "/home/runner/work/app/app/cart.py", line 8, in load\n'
            '  File "/usr/lib/python3.12/json/decoder.py", line 3, in decode\nValueError: no such cart',
            "cart.py:8",
        ),
        (
            "TypeError: cart is not a function\n    at f (/x/node_modules/a/index.js:1:2)\n"
            "    at run (node:internal/main.js:3:4)\n    at file:///home/runner/work/app/app/b.mjs:5:6",
            "b.mjs:5",
        ),
        ("/usr/include/stdio.h:3:1: error: unknown type name", None),
        ("error: no such cart in https://example.com/carts/a.js:3", None),
        ("/home/runner/work/_temp/1f.sh: line 3: carts: command not found", None),
        (f"ghp_{'a1B2' * 9}/a.c:3:1: error: no such thing", None),
    ],
)
def test_other_output(output, expected):
    assert place(failing(output.split("\n"))) == expected


def test_lines_count_from_the_steps_header_without_the_ends_of_groups():
    output = ["##[group]Build", "compiling", "##[endgroup]", ERROR, "##[endgroup]", "src/b.c:1:1: error: nor"]
    found = diagnose(job(action("actions/checkout@v4", "fetching"), step("make", output, 2)))
    assert [failure.line_in_step for failure in found.failures] == [6, 7]


def test_a_step_that_may_be_inside_a_composite_action_is_not_counted():
    head, inner = action("./.github/actions/build"), with_named_shell(step("make", ERROR, 2))
    start, end = "##[start-action display=Make;id=a]", "##[end-action id=a;outcome=success]"
    assert line(job(inner)) == 4
    assert line(job(head, inner)) is None
    assert line(job(head, [start], inner)) is None
    assert line(job(head, [start], step("true"), [end], inner)) == 4
    assert line(job(head, step("true"), step("make", ERROR, 2))) == 4
    assert line(job(head, inner), steps=(("Build", "failure"),)) is None
    assert line(job(head, inner), steps=(("Prepare", "success"), ("Build", "failure"))) == 4


def test_nor_is_one_whose_start_is_in_doubt():
    assert line(failing(ERROR), truncated=True) is None
    assert line(job(["##[debug]Loading env"], step("make", ERROR, 2))) is None
    assert line(f"{ERROR}\n") is None
