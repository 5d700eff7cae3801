"""Sets up `.venv` if need be, then runs the demo, the tests or the linters. It needs only Python.

python3 scripts/dev.py demo [--log FILE]
python3 scripts/dev.py test [PYTEST ARGUMENTS]
python3 scripts/dev.py lint
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")

# What each task installs, and the commands it runs. Extra arguments go to the last.
TASKS = {
    "demo": (".", [["whyred", "demo"]]),
    "test": (".[test]", [["pytest", "-n", "auto", "--maxprocesses", "8", "--dist", "worksteal"]]),
    "lint": (".[test,lint]", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]),
}


def install(requirement: str) -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(wanted + requirement.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing into {VENV}", file=sys.stderr)
    quietly_pinned = ["--quiet", "--constraint", "constraints.txt"]
    if not shutil.which("uv", path=PROGRAMS):  # with it, the rest takes a tenth of pip's time
        venv.create(VENV, with_pip=True)
        run(["python", "-m", "pip", "install", "--disable-pip-version-check", *quietly_pinned, "uv"], ROOT)
    uv = ["uv", "pip", "install", "--system-certs", "--python", str(VENV)]
    run([*uv, *quietly_pinned, "--editable", requirement], ROOT)
    stamp.touch()


def run(command: list[str], folder: Path) -> None:
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    # Many containers turn Python's cache of bytecode off, and then each process compiles whyred anew.
    env = {**os.environ, "PATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    program, *arguments = command
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=folder, env=env):
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything has checked)
        sys.exit("whyred needs Python 3.11 or later")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    task, *arguments = sys.argv[1:]
    requirement, commands = TASKS[task]
    install(requirement)
    for command in [*commands[:-1], commands[-1] + arguments]:
        run(command, Path.cwd() if task == "demo" else ROOT)


if __name__ == "__main__":
    main()
