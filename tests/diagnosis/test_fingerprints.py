import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.examples import examples
from tests.support.joblogs import diagnose, failing

SEEDED = examples(40)
HEX = "0123456789abcdef"
CHECKOUTS = [
    "/home/runner/work/app/app/",
    "/Users/runner/work/app/app/",
    "D:\\a\\app\\app\\",
    "/__w/app/app/",
    "",
]
words = st.text("ghijklmnopqrstuvwxyz", min_size=3, max_size=8)
runs = st.fixed_dictionaries(
    {
        "root": st.sampled_from(CHECKOUTS),
        "line": st.integers(1, 9999),
        "time": st.datetimes().map(lambda time: time.isoformat()),
        "seconds": st.floats(0, 999).map("{:.2f}".format),
        "uuid": st.uuids(),
        "address": st.text(HEX, min_size=12, max_size=12),
        "temp": words,
        "port": st.integers(1024, 65535),
    }
)
TEMPLATES = [
    "{root}src/cart.c:{line}:3: error: unknown type name 'total'",
    "FAILED tests/test_a.py::test_b - OSError: cannot lock /tmp/tmp{temp}/db at {time} for job {uuid}",
    "FAILED tests/test_a.py::test_b - TypeError: <Cart object at 0x{address}> has no total",
    "FAILED tests/test_a.py::test_b - RuntimeError: no answer from 127.0.0.1:{port} after {seconds}s",
    "/home/runner/work/_temp/{uuid}.sh: line {line}: md5sum: command not found",
    'Traceback:\n  File "{root}tools/pack.py", line {line}, in pack\nKeyError: bent widget',
    "read tcp 10.1.0.4:{port}->203.0.113.9:443: read: connection reset by peer",
    "--- FAIL: TestTotal ({seconds}s)\n    cart_test.go:{line}: got 3, want 4\nFAIL",
]


def fingerprint_of(output):
    return diagnose(failing(output.split("\n"))).failures[0].fingerprint


@pytest.mark.parametrize("template", TEMPLATES)
@SEEDED
@given(runs, runs)
def test_the_same_failure_keeps_its_fingerprint(template, one, other):
    assert fingerprint_of(template.format(**one)) == fingerprint_of(template.format(**other)) is not None


@pytest.mark.parametrize(
    "template",
    [
        "FAILED tests/test_a.py::test_{} - assert 1 == 2",
        "FAILED tests/test_{}.py::test_b - assert 1 == 2",
        "FAILED tests/test_a.py::test_b - KeyError: '{}'",
        "src/{}.c:1:3: error: unknown type name 'total'",
        "error[E0308]: mismatched types\n --> src/{}.rs:2:5",
        "error[E0308]: mismatched types\n --> src/a.rs:2:5\n  |\n2 |  a\n  |  ^ expected `u8`, found `{}`",
        "/src/{}.js\n  2:13  error  'a' is not defined  no-undef",
        "CMake Error at CMakeLists.txt:4 (message):\n  The {} is bent",
        "Traceback (most recent call last):\n  File \"{}.py\", line 3, in pack\nKeyError: 'bent widget'",
    ],
)
@SEEDED
@given(st.lists(words, min_size=2, max_size=2, unique=True))
def test_different_failures_do_not_share_one(template, names):
    assert len({fingerprint_of(template.format(name)) for name in names} - {None}) == 2


@pytest.mark.parametrize(
    "values",
    [
        st.integers(0, 10**12),
        st.dates().map("'{}'".format),
        st.datetimes().map(lambda time: f"'{time.isoformat()}'"),
        st.uuids().map("'{}'".format),
        st.text(HEX, min_size=16, max_size=16).map("'{}'".format),
    ],
)
@SEEDED
@given(st.data())
def test_asserted_values_tell_failures_apart(values, data):
    pair = data.draw(st.lists(values, min_size=2, max_size=2, unique=True))
    assert (
        len({fingerprint_of(f"FAILED tests/test_a.py::test_b - assert {value} == 1") for value in pair}) == 2
    )


@pytest.mark.parametrize(
    "line",
    [
        "Error: Command failed with exit code 2",
        "ERROR: build failed",
        "make: *** [all] Error 2",
        "Found 3 errors.",
        "##[error]The action 'Test' has timed out after 10 minutes.",
        "##[error]Process completed with exit code 137.",
        "Segmentation fault (core dumped)",
        "FAILED tests/test_a.py::test_b",
    ],
)
def test_a_generic_line_has_none(line):
    assert fingerprint_of(line) is None
