"""Writes a job log as the Actions runner does."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from bot.sandbox.state import Step

_START = datetime(2026, 1, 5, 12, tzinfo=UTC)
_SET_UP = [
    "Current runner version: '2.336.0'",
    "##[group]GITHUB_TOKEN Permissions",
    "Contents: read",
    "##[endgroup]",
    "Prepare workflow directory",
]
_CLEAN_UP = ["Post job cleanup.", "Cleaning up orphan processes"]


def runner_log(steps: Iterable[Step], *, start: datetime = _START) -> str:
    lines = [*_SET_UP, *(line for step in steps for line in _step_lines(step)), *_CLEAN_UP]
    return "\ufeff" + "".join(
        f"{start + timedelta(milliseconds=37 * index):%Y-%m-%dT%H:%M:%S.%f}0Z {line}\n"
        for index, line in enumerate(lines)
    )


def _step_lines(step: Step) -> Iterator[str]:
    if step.conclusion == "skipped":
        return
    script = _lines(step.run or step.name)
    yield f"##[group]Run {script[0]}"
    yield from (f"\x1b[36;1m{line}\x1b[0m" for line in script)
    yield "shell: /usr/bin/bash -e {0}"
    yield "##[endgroup]"
    yield from _lines(step.output)
    exit_code = int(step.conclusion == "failure") if step.exit_code is None else step.exit_code
    if step.conclusion == "cancelled":
        yield "##[error]The operation was canceled."
    elif exit_code:
        yield f"##[error]Process completed with exit code {exit_code}."


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
