"""What a GitHub Actions step is for, judged by its script or its action's name."""

import re

from bot.logs.steps import Layout, Step

# Steps that workflows run after a failure too: they gather, report and clean up.
_AFTERMATH = re.compile(
    r"upload|reporter|[ /-]report\b|codecov|coverall|summar|comment|notif|slack|clean(?:up)?(?![a-z])"
    r"|tear-?down"
    r"|\blogs?\b|\.log\b|\bdown\b"
    r"|\bstop\b|\b(?:p|task)?kill|cache/save|junit|results?\b|annotat|github-script|\bstats?\b|chown"
    r"|\bdump|(?<![a-z/])debug(?!/)|diagnos"
    r"|\bdf\b|prune|\brm -|\bcat\b|\btail\b|\bzip\b|\bfail",
    re.IGNORECASE,
)
_ONLY_PRINTS = re.compile(
    r"\s*(?:$|#|[{}]|Write-|\w+=|(?:echo|printf|exit|if|then|else|elif|fi|set|shopt|ls|cd|export)\b)"
)
_TRANSFER_ACTION = re.compile(r"Run actions/(?:checkout|cache|(?:up|down)load-artifact|setup-)")
_GPU_CHECK = r"(?:rocm|amd|nvidia)-smi|rocminfo"
_TRANSFER_COMMAND = re.compile(
    r"\s*(?:sudo |timeout \S+ |\w+=\S+ )*"
    r"(?:apt(?:-get)? .*(?:update|-y\b)|git (?:clone|fetch|submodule)|docker pull"
    rf"|{_GPU_CHECK})"
)
# How time limits and retry helpers take a command.
_WRAPPED = re.compile(r"[^&;|']* (?:ba)?sh -c '([^']*)'\s*")
_JOB_RESULTS = re.compile(r"""[=~] *\*?["']?(?:success|failure|cancelled)\b|\bjobs? (?:have |has )?failed""")
_GATE_NAME = re.compile(
    r"(?i)\b(?:all|gate|required|conclusion|results?|status|success|summary|green|complete|done"
    r"|pass(?:ed)?)\b"
)


def is_work(step: Step) -> bool:
    """Whether a step looks like one that a workflow skips once something has failed."""
    if step.kind == "action":
        return not _AFTERMATH.search(step.name or "")
    commands = _commands(step) if step.kind == "script" else []
    gathering = sum(bool(_AFTERMATH.search(command.partition(" --")[0])) for command in commands)
    return 2 * gathering < len(commands)


def only_transfers(step: Step) -> bool:
    """Whether a step just moves files or asks after the GPUs, and runs none of the project's code."""
    if step.kind == "script":
        lines = [found[1] if (found := _WRAPPED.fullmatch(line)) else line for line in _commands(step)]
        commands = [part for line in lines for part in re.split(r"&&|;|\|", line)]
        return bool(commands) and all(map(_TRANSFER_COMMAND.match, commands))
    return step.name == "Post job cleanup" or bool(_TRANSFER_ACTION.match(step.name or ""))


def checks_gpus(step: Step) -> bool:
    return bool(re.search(_GPU_CHECK, step.name or ""))


def is_empty(step: Step) -> bool:
    """Whether a script runs no command beyond the shell's own."""
    return step.kind == "script" and not _commands(step)


def only_prints(step: Step) -> bool:
    """Whether a script just prints and exits, whatever the state of the code."""
    decides = any(line.lstrip().startswith("if ") or "$(" in line for line in script_of(step))
    return is_empty(step) and not decides


def is_gate(layout: Layout, step: Step, job: str | None) -> bool:
    """Whether the job does nothing but compare the results of other jobs."""
    if not layout.is_actions or not is_empty(step):
        return False
    if any(is_work(other) and "actions/checkout" not in (other.name or "") for other in layout.steps):
        return False
    script = "\n".join(script_of(step))
    only_fails = script.strip() == "exit 1" and is_named_like_a_gate(job or "")
    return only_fails or bool(_JOB_RESULTS.search(script))


def is_named_like_a_gate(job: str) -> bool:
    return bool(_GATE_NAME.search(job.partition("(")[0].replace("_", " ")))


def title_of(step: Step) -> str | None:
    """The runner names a script after its first line, which is often only `set -e` or a comment."""
    if step.kind != "script" or not step.script:
        return step.name
    return "Run " + (_commands(step) or script_of(step))[0].strip().removesuffix("\\").strip()


def command_of(step: Step) -> str | None:
    """An action's name, or all of a script's commands on one line."""
    if step.kind != "script":
        return (step.name or "").removeprefix("Run ") if step.kind == "action" else None
    commands = "\n".join(line.strip() for line in _commands(step) or script_of(step))
    return re.sub(r" ?\\\n", " ", commands).replace("\n", "; ")


def script_of(step: Step) -> list[str]:
    echoed = "\n" + step.script.decode(errors="replace").removesuffix("##[endgroup]\n")
    lines = echoed.partition("\nshell: ")[0].rstrip().split("\n")[1:]
    return lines or [(step.name or "").removeprefix("Run ")]


def _commands(step: Step) -> list[str]:
    # `cd app && make` is work, though it starts with a word that only talks.
    return [line for line in script_of(step) if not all(map(_ONLY_PRINTS.match, line.split(" && ")))]
