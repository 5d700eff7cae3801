"""The commands of a step's script, and whether they only fetch and set up, by `config/phases.yml`."""

import re
import shlex
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, Literal, cast
from weakref import WeakKeyDictionary

from bot.diagnosis.categories import CODE
from bot.diagnosis.model import Phase
from bot.diagnosis.nature_data import is_listed, says, wording
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.steps.purpose import script_of
from bot.logs.clean import shown
from bot.logs.steps import SCRIPT_BYTES, Step
from bot.paths import read_shipped_yaml

MAX_PATHS = 200

_LEADING = re.compile(
    r"(?:(?:if|then|else|elif|do|while|until|!|time|env|retry|travis_retry|exec|timeout \S+|sudo(?: -\w+)*"
    r"|\w+=\S*)(?: |$))*"
    r"(?:\S*/s?bin/|\./(?=gradlew|mvnw))?"
)
_SUBSTITUTION = re.compile(r"\$\(([^()]*)\)|`([^`]*)`")
_ACTION = re.compile(r"Run ([\w-][\w.-]*/[\w./-]+)@")
_PATH = re.compile(r"[\w.*@+/\\-]+")
_SAVES_OUTPUT = re.compile(r" >>? *(?!/dev/)[^\s&>]|\| *tee ")

_READ: WeakKeyDictionary[StepLines, tuple[Phase | None, bool]] = WeakKeyDictionary()


def read_step(lines: StepLines) -> tuple[Phase | None, bool]:
    """The failed command's phase, unless code was run, and whether that code was all a dependency's."""
    if lines not in _READ:
        phase = _phase_of_failed_command(lines)
        output = (
            "\n".join(row.bare for row in lines.rows) if phase in ("install", "setup", "transfer") else ""
        )
        ran_code = says(output, "ran_code")
        is_others = ran_code and says(output, "built_a_dependency") and not says(output, "built_the_project")
        ran_code |= any(rule.category in CODE for rule in lines.rules_among(lines.labels))
        _READ[lines] = None if ran_code else phase, is_others and phase == "install"
    return _READ[lines]


def reads_the_project(lines: StepLines) -> bool:
    """By its command, or by what pip says, as a requirements file or a Dockerfile may ask for it."""
    said = (row.bare.startswith(("Obtaining file:", "Processing /", "Processing .")) for row in lines.rows)
    return runs(lines.step, "checks") or runs(lines.step, "own_package") or any(said)


def _phase_of_failed_command(lines: StepLines) -> Phase | None:
    """Of the whole step, or of the instruction that an image's build stopped at."""
    rules = (rule for rule in lines.labels if is_listed(rule, "image_build"))
    stopped = "\n".join(lines.rows[index].bare for rule in rules for index in lines.indexes_with(rule))
    found = wording("failed_instruction").search(stopped) if stopped else None
    return phase_of_script(found[1].replace('\\"', '"')) if found else phase_of_step(lines.step)


def runs(step: Step, section: Literal["checks", "own_package", "docker"]) -> bool:
    script = script_of(step) if step.kind == "script" else []
    return any(_fits(section, part.strip()) for line in script for part in re.split(r"&&|\|\||;", line))


def asks_for_own_build(step: Step, error: str) -> bool:
    script = script_of(step) if step.kind == "script" else []
    pattern = "|".join(_data()["own_build"])
    return bool(script) and any(re.search(pattern, line[:SCRIPT_BYTES]) for line in (error, *script))


def phase_of_step(step: Step) -> Phase | None:
    if step.kind == "setup":
        return "runner"
    if step.name == "Post job cleanup":
        return "transfer"
    if action := _ACTION.match(step.name or ""):
        return _phase("actions", action[1].lower())
    is_whole = step.kind == "script" and len(step.script) < SCRIPT_BYTES
    return phase_of_script("\n".join(script_of(step))) if is_whole else None


def phase_of_script(script: str) -> Phase | None:
    """None unless each command fetches, sets up or is harmless. Of several phases, the last."""
    last = None
    for command, is_piped in _commands(script):
        phase = _phase("commands", command)
        if not (phase or _fits("plain", command) or (is_piped and _fits("filters", command))):
            return None
        last = phase or last
    return last


def only_builds(step: Step) -> bool:
    """Whether all that the step fetches is fetched by a build tool or an installer, not by the project."""
    if step.kind != "script":
        return "docker/" in (step.name or "")
    commands = _commands("\n".join(script_of(step)))
    return all(
        _fits("builders", c) or _fits("plain", c) or _phase("commands", c) or piped for c, piped in commands
    )


def words_in(steps: list[Step]) -> tuple[str, ...]:
    """Any word of a command, or of an action's inputs, may be a tool, a file or a folder."""
    texts = (f"{step.name}\n" + "\n".join(script_of(step)).partition("\nenv:")[0] for step in steps)
    return _words(line for text in texts for line in text.split("\n"))


def saved_words(steps: list[Step]) -> tuple[str, ...]:
    """Of the commands that save their output, which a later step may read."""
    lines = (line for step in steps if step.kind == "script" for line in script_of(step))
    return _words(islice(filter(_SAVES_OUTPUT.search, lines), MAX_PATHS))


def _words(lines: Iterator[str]) -> tuple[str, ...]:
    words = (word for line in lines for word in _PATH.findall(shown(line)))
    plain = (word.replace("\\", "/").removeprefix("./").rstrip("/") for word in words)
    return tuple(dict.fromkeys(word for word in plain if word.strip(".*") and word[0] != "-"))[:MAX_PATHS]


def _commands(script: str) -> Iterator[tuple[str, bool]]:
    """Each simple command, with whether it reads from a pipe. One that writes to a pipe ends in `|`."""
    text = re.sub(r"\\\n", " ", script)
    inner = ["".join(found) for found in _SUBSTITUTION.findall(text)]
    for line in (*_SUBSTITUTION.sub("x", text).split("\n"), *inner):
        try:
            lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
            lexer.whitespace_split = True
            tokens = list(lexer)
        except ValueError:  # a quote that spans lines, which is then an unknown command
            tokens = ["?"]
        words: list[str] = []
        is_piped = False
        for token in (*tokens, ";"):
            if token.strip(";&|()"):
                words.append(token)
                continue
            if command := _LEADING.sub("", " ".join(words), count=1):
                yield command + " |" * (token == "|"), is_piped
            words, is_piped = [], token == "|"


def _phase(section: str, text: str) -> Phase | None:
    # Compiling them all slows every start, so only those that hold the program's first letters are tried.
    start = re.split(r"[^A-Za-z]", text[:3])[0] if section == "commands" else ""
    for phase, patterns in _data()[section].items():
        if any(start in pattern and re.match(pattern, text) for pattern in patterns):
            return cast(Phase, phase)
    return None


def _fits(section: str, command: str) -> bool:
    return re.match("|".join(_data()[section]), command) is not None


@cache
def _data() -> Any:
    return read_shipped_yaml("phases.yml")
