"""Builds job logs in the runner's format, for tests of the classifier."""

import io
from pathlib import Path
from textwrap import dedent

from bot.diagnosis.model import JobFacts
from bot.diagnosis.pipeline import diagnose_file, diagnose_job
from bot.rules.book import rulebook

FIXTURES = Path(__file__).parents[1] / "fixtures" / "logs"
STAMP = "2026-03-01T10:00:00.0000000Z "


def step(script, output="", exit_code=0):
    """A `run:` step's lines. `output` is text, or a list of lines."""
    commands = script.split("\n")
    echoed = [f"\x1b[36;1m{command}\x1b[0m" for command in commands]
    ending = [f"##[error]Process completed with exit code {exit_code}."] if exit_code else []
    header = [f"##[group]Run {commands[0]}", *echoed, "shell: /usr/bin/bash -e {0}", "##[endgroup]"]
    return [*header, *_lines(output), *ending]


def action(name, output=""):
    return [f"##[group]Run {name}", "with:", "  token: ***", "##[endgroup]", *_lines(output)]


def job(*steps, post=""):
    lines = ["Current runner version: '2.336.0'", *(line for one in steps for line in one)]
    lines += ["Post job cleanup.", *_lines(post), "Cleaning up orphan processes"]
    return "".join(f"{STAMP}{line}\n" for line in lines)


def failing(output, script="./ci.sh", exit_code=1):
    return job(step(script, output, exit_code))


def work(count):
    return [f"Processing module number {number}" for number in range(count)]


def fixture(name):
    return (FIXTURES / f"{name}.log").read_text(encoding="utf-8")


def output_of(name):
    """What the tool printed in a fixture, without the step around it."""
    lines = [line.removeprefix(STAMP) for line in fixture(name).split("\n")]
    return [line for line in lines[lines.index("##[endgroup]") + 1 :] if "Process completed" not in line]


def diagnose(log, book=None, baseline=None, **facts):
    file = None if log is None else io.BytesIO(log.encode())
    return diagnose_job(file, book or rulebook(), JobFacts(**facts), baseline)


def diagnose_bytes(data):
    return list(diagnose_file(io.BytesIO(data), rulebook()))


def shown_text(lines):
    return "\n".join(line.text for line in lines)


def _lines(output):
    return dedent(output).strip("\n").splitlines() if isinstance(output, str) else list(output)
