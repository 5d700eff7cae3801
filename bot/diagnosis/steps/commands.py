"""The commands of a step's script, and whether they only fetch and set up, by `config/phases.yml`."""

import re
import shlex
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, islice
from typing import Any, Literal, cast

from bot.diagnosis.categories import CODE
from bot.diagnosis.model import Phase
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
# An installer ran a script of the project's, or compiled something.
_RAN_CODE = (
    r"(?m)^(?:> \S+ |\S* ?)(?:(?:pre|post)?install|prepare|prepack|prepublish\w*)(?:\$ .*|: .*)?$|^\$ \S"
    r"|npm (?:error|ERR!) command (?:sh|C:)|ELIFECYCLE|error Command failed|couldn't be built successfully"
    r"|did not run successfully|subprocess-exited-with-error|Failed (?:to )?build|[Bb]uild backend|setup\.py"
    r"|handling the \S+ event|custom build command|\.gemspec|script from \S+ exited|Podfile` file|hook of"
    r"|^Generating (?:optimized )?autoload files\n.|Generating synthetic localizations"
    r"|\(Code\.LoadError\)|\bconanfile\.py|current project could not be installed|Execution failed for task"
    r"|Constraint check failed"
    r"|^ +(?:at |File \")(?!.*(?:node_modules|-packages|/_actions/|/_temp/|venv/)).*/(?:_?work|__w)/"
)
_BUILT_A_DEPENDENCY = (
    r"(?m)^ *(?:Downloading|Using cached) \S+\.tar\.gz|^npm (?:error|ERR!) path \S+node_modules"
    r"|^error \S{1,300}node_modules\S{1,300} Command failed"
)
_BUILT_THE_PROJECT = r"(?m)^ *(?:Obtaining|Processing) |file://|^npm (?:error|ERR!) path (?!.*node_modules)"
IMAGE_FAILED = "docker-build-failed"
_FAILED_INSTRUCTION = r'process "/bin/\w*sh(?: -\w+(?: pipefail)?)* (.*)" did not complete'


def phase_of_output(lines: StepLines) -> Phase | None:
    """The phase of the command that failed, unless its output shows that code was run."""
    phase = _phase_of_failed_command(lines)
    if phase is None or any(rule.category in CODE for rule in lines.rules_among(lines.labels)):
        return None
    return (
        None if phase in ("install", "setup", "transfer") and re.search(_RAN_CODE, _output(lines)) else phase
    )


def built_only_dependencies(lines: StepLines) -> bool:
    """Whether the code that an installer ran was all other people's."""
    output = _output(lines) if _phase_of_failed_command(lines) == "install" else ""
    has_built = re.search(_BUILT_A_DEPENDENCY, output) and re.search(_RAN_CODE, output)
    return bool(has_built) and not re.search(_BUILT_THE_PROJECT, output)


def installs_the_project(lines: StepLines) -> bool:
    """By its command, or by what pip says, as a requirements file or a Dockerfile may ask for it."""
    said = (row.bare.startswith(("Obtaining file:", "Processing /", "Processing .")) for row in lines.rows)
    return runs(lines.step, "own_package") or any(said)


def _phase_of_failed_command(lines: StepLines) -> Phase | None:
    """Of the whole step, or of the instruction that an image's build stopped at."""
    indexes = lines.indexes_with(IMAGE_FAILED) if IMAGE_FAILED in lines.labels else []
    stopped = "\n".join(lines.rows[index].bare for index in indexes)
    found = re.search(_FAILED_INSTRUCTION, stopped)
    return phase_of_script(found[1].replace('\\"', '"')) if found else phase_of_step(lines.step)


def _output(lines: StepLines) -> str:
    return "\n".join(row.bare for row in lines.rows)


def phase_of_rule(rule: str | None) -> Phase | None:
    return next((phase for phase, rules in _data()["rules"].items() if rule in rules), None)


def is_listed(rule: str | None, section: Literal["from_code", "from_surroundings"]) -> bool:
    return rule in _data()[section]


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


@lru_cache(maxsize=32)  # several stages ask about the same steps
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


def paths_in(failed: list[Step], steps: list[Step]) -> tuple[str, ...]:
    """Any word of a command, or of an action's inputs, may be a file or a folder.

    An earlier command counts too if it saves its output, as a failed step may have read that.
    """
    texts = (f"{step.name}\n" + "\n".join(script_of(step)).partition("\nenv:")[0] for step in failed)
    earlier = (step for step in steps if step.kind == "script" and step.first_line < failed[0].first_line)
    saving = (line for step in earlier for line in script_of(step) if _SAVES_OUTPUT.search(line))
    lines = chain((line for text in texts for line in text.split("\n")), islice(saving, MAX_PATHS))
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
