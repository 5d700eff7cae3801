"""Seeded logs of any size for the speed benchmark: one like a real job's, and the awkward shapes."""

import random
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

_CAUSE = "src/cart.cpp:7:3: error: 'total' was not declared in this scope"
_STAMP = "2026-03-01T10:00:00.0000000Z "
_START = f"{_STAMP}##[group]Run make check\n{_STAMP}shell: /usr/bin/bash -e {{0}}\n{_STAMP}##[endgroup]\n"
_END = f"{_STAMP}{_CAUSE}\n{_STAMP}##[error]Process completed with exit code 2.\n"
_WORDS = (
    "error tensor cache index parse retry socket kernel graph fail layout buffer stream timeout device "
    "module export linear sparse config network memory killed fatal test build lock permission"
)
_TEMPLATES = (
    "[{n}/9000] Building CXX object src/{a}/CMakeFiles/{b}.dir/{c}_{a}.cpp.o",
    "/usr/bin/c++ -DUSE_{a} -I/work/{b}/include -isystem /opt/{c} -Werror=format -o {a}.o -c {b}.cpp",
    "tests/{a}/test_{b}.py::Test{c}::test_{a}_{c}[{n}] \x1b[32mPASSED\x1b[0m [0.{n}s] [ 42%]",
    "tests/{a}/test_{b}.py::Test{c}::test_{b}_{n} SKIPPED (needs a {c}) [ 57%]",
    "src/{a}/{b}.h:{n}:9: warning: unused variable '{c}' [-Wunused-variable]",
    "  inflating: build/{a}/{b}/{c}_{n}.py",
    "copying {a}/{b}/{c}.py -> build/lib.linux-x86_64-cpython-312/{a}/{b}",
    "Requirement already satisfied: {a}-{b}>=1.{n} in /opt/venv/lib/python3.12/site-packages (from {c})",
    "   Compiling {a}-{b} v0.{n}.1",
    "INFO {a}.{b}: {c} {n} finished in 0.{n}s with id {n:08x}",
    "+ export {a}_{b}={c}",
    "  ✓ reports a {a} {b} when the {c} is missing ({n} ms)",
)


def _like_a_real_job() -> Iterator[str]:
    chance, words = random.Random(1), _WORDS.split()
    for number in count():
        a, b, c = chance.choices(words, k=3)
        line = chance.choice(_TEMPLATES).format(a=a, b=b, c=c, n=chance.randrange(9000))
        minute, second = divmod(number // 1000 % 3600, 60)
        yield f"2026-03-01T10:{minute:02}:{second:02}.{number % 10**7:07}Z {line}\n"


SHAPES: dict[str, Callable[[], Iterator[str]]] = {
    "like a real job": _like_a_real_job,
    "every line a compile error": lambda: (
        f"{_STAMP}##[error]src/f{n}.c:{n}:1: error: unknown type name 't{n}'\n" for n in count()
    ),
    "every line a failed test": lambda: (
        f"{_STAMP}FAILED tests/test_a.py::test_{n} - assert {n} == 0\n" for n in count()
    ),
    "no newline": lambda: (f"error: item {n} is not valid; " for n in count()),
    "newlines lost": lambda: (line.replace("\n", " ") for line in _like_a_real_job()),
}


def write_log(path: Path, megabytes: int, shape: str = "like a real job") -> Path:
    has_newlines = "newline" not in shape
    with path.open("w", encoding="utf-8", newline="") as file:
        size = file.write(_START if has_newlines else "")
        for line in SHAPES[shape]():
            size += file.write(line)
            if size >= megabytes * 10**6:
                break
        file.write(_END if has_newlines else "")
    return path
