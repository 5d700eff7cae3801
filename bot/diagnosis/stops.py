"""Whether a failed step gave up before it had done all its work, by `config/stops.yml`."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import re2

from bot.diagnosis.categories import COMPILE_OR_LINT
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.steps.purpose import script_of
from bot.logs.clean import shown
from bot.logs.steps import Step
from bot.paths import read_shipped_yaml
from bot.rules.matcher import PatternSet
from bot.rules.model import Category

_LAST_LINES = 5_000
_LINE_CHARS = 300
_MOST_COMMANDS = 100
_BEFORE_TESTS = (*COMPILE_OR_LINT, "dependency", "network")
_HERE_DOCUMENT = re.compile(r"(?ms)<<-? ?['\"]?(\w+)['\"]?.*?^\s*\1$")
_QUOTED = re.compile(r"'[^'\n]*'|\"[^\"\n]*\"")


def stopped_early(failed_steps: Iterable[StepLines], category: Category) -> str | None:
    """What did not run, in words or as a command. `category` is that of the job's cause."""
    for lines in failed_steps:
        output = "\n".join(row.bare[:_LINE_CHARS] for row in lines.rows[-_LAST_LINES:])
        script = _script(lines.step)
        commands = [command for command, _ in _commands(script, exits_on_error=True)]
        found = (
            _announced(output, commands)
            or _left_by_make(output, commands)
            or _left_by_script(lines, category, output, script)
        )
        if found:
            return shown(found)
    return None


def _announced(output: str, commands: Sequence[str]) -> str | None:
    in_output, in_commands = _stop_patterns()
    seen = in_output.labels_in(output.encode()) | in_commands.labels_in("\n".join(commands).encode())
    for place, stop in enumerate(_table()["stops"]):
        conditions = (key for key in stop if key != "says")
        if all((f"{place}:{key}" in seen) != key.startswith("unless_") for key in conditions):
            return str(stop["says"])
    return None


def _left_by_make(output: str, commands: Sequence[str]) -> str | None:
    make = _table()["make"]
    if "make: *** " not in output or not (failed := _all(make["failed"], output)):
        return None
    calls = [call.split() for command in commands for call in _all(make["command"], command)]
    if any({"-k", "--keep-going"} & set(words) for words in calls):
        return None
    goals = [[word for word in words if re.fullmatch(r"[a-zA-Z_][\w./-]*", word)] for words in calls]
    last_goals = [named[-1] for named in goals if named] if calls else make["usual_goals"]
    return None if failed[-1] in last_goals else f"what make had left after {failed[-1]}"


def _left_by_script(lines: StepLines, category: Category, output: str, script: str) -> str | None:
    shell = re.search(rb"(?m)^shell: .*", lines.step.script)
    exits = (shell is None or b" -e" in shell[0]) and not re.search(r"\bset \+e", script)
    exits |= bool(re.search(r"\bset -[a-z]*e", script)) and "set +e" not in script
    echoed = _all(_table()["scripts"]["echoed"], output)[-1:] if " && " in output else []
    for commands in (*(_commands(text, exits_on_error=True) for text in echoed), _commands(script, exits)):
        work = [(command, stops) for command, stops in commands if not _is("not_work", command)]
        if left := _first_not_run(work, lines, category, output):
            return left[:100]
    return None


def _first_not_run(
    work: Sequence[tuple[str, bool]], lines: StepLines, category: Category, output: str
) -> str | None:
    commands, scripts = [command for command, _ in work], _table()["scripts"]
    tests = [place for place, command in enumerate(commands) if _runs_tests(command)]
    if lines.tests.failed:
        if len(commands) < 2 or not tests:
            return None
        runs = len(_all(scripts["summary"], output))
        failed: int | None = tests[min(max(runs, 1), len(tests)) - 1]
    else:
        failed = _failed_linter(commands, output) if len(commands) > 1 else None
    if failed is not None:
        later = (command for command in commands[failed + 1 :] if _runs_tests(command) or _checks(command))
        return next(later, None) if work[failed][1] else None
    if not tests or _is("summary", output) or _is("other_test_output", output):
        return None
    follows_other_work = tests[0] > 0 and _is("frameworks", commands[tests[0]])
    return commands[tests[0]] if category in _BEFORE_TESTS or follows_other_work else None


def _failed_linter(commands: Sequence[str], output: str) -> int | None:
    """The last that complained, as the script went on after any before it."""
    places = []
    for tool, complaint in _table()["scripts"]["linters"].items():
        calls = [place for place, command in enumerate(commands) if _pattern(tool).search(command)]
        places += calls[:1] if calls and _pattern(complaint).search(output) else []
    return max(places, default=None)


def _runs_tests(command: str) -> bool:
    """`flake8 src tests` only names them."""
    return _is("tests", command) and not (_is_linter(command) or _is("compilers", command))


def _checks(command: str) -> bool:
    return _is_linter(command) or _is("other_checks", command)


def _is_linter(command: str) -> bool:
    return bool(_pattern("|".join(_table()["scripts"]["linters"])).search(command))


def _script(step: Step) -> str:
    return "\n".join(script_of(step)) if step.kind == "script" else ""


def _commands(script: str, exits_on_error: bool) -> list[tuple[str, bool]]:
    """Each command, and whether its failure keeps the next from running."""
    script = re.sub(r"\s*\\\n\s*|(?<=&&)\s*\n\s*", " ", _HERE_DOCUMENT.sub("", script))
    script = _QUOTED.sub(lambda quoted: re.sub(r"[;&|]", " ", quoted[0]), script)
    # Of two branches only one runs, so the second is not work that follows the first.
    script = re.sub(r"(?ms)^\s*(?:else|elif)\b.*?^\s*fi\b", "", script)
    commands = []
    for line in re.split(r"[\n;]", script)[:_MOST_COMMANDS]:
        chain = [command.strip() for command in line.split("&&")]
        for place, command in enumerate(chain, 1):
            stops = "||" not in command and (exits_on_error or place < len(chain))
            commands += [(command.partition("||")[0].strip(), stops)] if command else []
    return commands


def _is(kind: str, text: str) -> bool:
    return bool(_pattern(_table()["scripts"][kind]).search(text))


def _all(pattern: str, text: str) -> list[str]:
    return list(_pattern(pattern).findall(text))


@cache
def _pattern(pattern: str) -> Any:
    options = re2.Options()
    options.never_nl = True
    return re2.compile("(?m)" + pattern, options)


@cache
def _stop_patterns() -> tuple[PatternSet, PatternSet]:
    def of(kind: str) -> PatternSet:
        stops = enumerate(_table()["stops"])
        return PatternSet((f"{at}:{key}", stop[key]) for at, stop in stops for key in stop if kind in key)

    return of("output"), of("command")


@cache
def _table() -> Any:
    return read_shipped_yaml("stops.yml")
