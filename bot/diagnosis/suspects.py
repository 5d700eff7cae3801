"""Decides how a job ended, and which of its steps may have failed it."""

import re
from dataclasses import dataclass, field

from bot.diagnosis.model import JobFacts, Outcome
from bot.diagnosis.signals import Signal
from bot.logs.steps import Layout, Step

MAX_SUSPECTS = 5

_OUTCOMES: dict[str | None, Outcome] = {
    **dict.fromkeys(("success", "neutral", "skipped"), "passed"),
    **dict.fromkeys(("failure", "timed_out", "startup_failure", "action_required"), "failed"),
    **dict.fromkeys(("cancelled", "stale"), "cancelled"),
}
_FAILED_STEP = ("failure", "timed_out")
_RUNNERS_OWN = re.compile(
    r"Set up (job|runner)|Initialize containers|Stop containers|Complete (job|runner)|Post |Pre "
)
# Steps that workflows run after a failure too: they gather, report and clean up.
_AFTERMATH = re.compile(
    r"upload|artifact|report|codecov|coverall|summar|comment|notif|slack|clean|tear-?down|\blogs?\b|\.log\b"
    r"|\bdown\b|\bstop\b|kill|cache|junit|results?\b|annotat|github-script|\bstats?\b|chown|\bdump|debug"
    r"|diagnos|\bdf\b|prune|\brm -|\bcat\b|\btail\b|\bzip\b|credentials|\bfail",
    re.IGNORECASE,
)
_ONLY_TALKS = re.compile(
    r"\s*(?:$|#|echo\b|printf\b|exit\b|if\b|then\b|else\b|elif\b|fi\b|set\b|[{}]|Write-|ls\b|\w+=)"
)
_JOB_RESULTS = re.compile(r"""[=~] *\*?["']?(?:success|failure|cancelled)\b|\bjobs? (?:have |has )?failed""")
_GATE_NAME = re.compile(
    r"\b(?:all|required|gate|green|status|success|results?|conclusion|complete)\b", re.IGNORECASE
)


@dataclass(slots=True)
class Suspect:
    step: Step
    signals: dict[Signal, float] = field(default_factory=dict)
    specific_only: bool = False  # it did not fail, so only a known signature in it counts

    @property
    def tolerated(self) -> bool:
        return Signal.JOB_WENT_ON in self.signals or Signal.OTHER_STEP in self.signals


def outcome_of(layout: Layout, facts: JobFacts) -> Outcome:
    if stated := _OUTCOMES.get(facts.conclusion) or layout.verdict:
        return stated
    if any(step.cancel_line for step in layout.steps):
        return "cancelled"
    failed = [step for step in layout.steps if step.failed and not step.tolerated]
    if failed and not (layout.cache_saved and failed[-1].kind != "post"):
        return "failed"
    return "passed" if layout.complete else "unknown"


def failed_step_names(facts: JobFacts) -> list[str]:
    failed = [name for name, conclusion in facts.steps if conclusion in _FAILED_STEP]
    return failed or [name for name, conclusion in facts.steps if conclusion == "cancelled"][:1]


def suspects_in(layout: Layout, facts: JobFacts) -> list[Suspect]:
    """The likeliest first. There is more than one, as a log does not say which failures were tolerated."""
    found = _failed_steps(layout, facts)
    if found and layout.is_actions:
        found += _reported_on(found[0].step, layout.steps)
    return found


def _failed_steps(layout: Layout, facts: JobFacts) -> list[Suspect]:
    steps = layout.steps
    failed = [step for step in steps if step.failed and not step.tolerated]
    if named := _named_by_api(steps, facts):
        return [Suspect(step, {Signal.LATER_STEP: -30} if place else {}) for place, step in enumerate(named)]
    if not failed:
        return _last_steps(layout)
    ordinary = [step for step in steps if _is_ordinary(step)] if len(failed) > 1 else []
    may_tolerate = layout.is_actions and len(failed_step_names(facts)) < 2
    found = [_weigh(step, failed, ordinary if may_tolerate else None) for step in failed]
    return sorted(found, key=lambda suspect: -sum(suspect.signals.values()))[:MAX_SUSPECTS]


def _last_steps(layout: Layout) -> list[Suspect]:
    """Where no step is marked as failed: the last that worked, and in a pipeline those before it."""
    working = [step for step in layout.steps if step.kind != "post"] or layout.steps
    named = [step for step in working if step.name] or working
    latest = named[: -2 if layout.is_actions else -MAX_SUSPECTS - 1 : -1]
    return [Suspect(step, {Signal.OTHER_STEP: -30} if place else {}) for place, step in enumerate(latest)]


def _weigh(step: Step, failed: list[Step], ordinary: list[Step] | None) -> Suspect:
    suspect = Suspect(step)
    if step is not failed[0]:
        is_aftermath = ordinary is not None and step not in ordinary
        suspect.signals[Signal.LATER_STEP] = -30 if is_aftermath else -10
    went_on = sum(later.first_line > step.first_line for later in ordinary or ())
    if went_on and step is not failed[-1]:
        suspect.signals[Signal.JOB_WENT_ON] = -min(30 + 15 * went_on, 75)
    return suspect


def _is_ordinary(step: Step) -> bool:
    """Whether a step looks like work, which a workflow skips once something has failed."""
    if step.kind == "action":
        return not _AFTERMATH.search(step.name or "")
    commands = _commands(step) if step.kind == "script" else []
    return bool(commands) and not any(_AFTERMATH.search(command.partition(" --")[0]) for command in commands)


def _script(step: Step) -> list[str]:
    script = step.script.decode(errors="replace").partition("\nshell: ")[0].removesuffix("##[endgroup]\n")
    lines = [] if script.startswith("shell: ") else script.splitlines()
    return lines or [(step.name or "").removeprefix("Run ")]


def _commands(step: Step) -> list[str]:
    return [line for line in _script(step) if not _ONLY_TALKS.match(line)]


def only_talks(step: Step) -> bool:
    """Whether a script just prints and exits, whatever the state of the code."""
    decides = any(line.lstrip().startswith("if ") or "$(" in line for line in _script(step))
    return step.kind == "script" and not _commands(step) and not decides


def is_gate(layout: Layout, step: Step, job: str | None) -> bool:
    """Whether the job does nothing but compare the results of other jobs."""
    if not layout.is_actions or step.kind != "script" or _commands(step):
        return False
    if any(_is_ordinary(other) and "actions/checkout" not in (other.name or "") for other in layout.steps):
        return False
    script = "\n".join(_script(step))
    return bool(_JOB_RESULTS.search(script)) or (
        script.strip() == "exit 1" and bool(_GATE_NAME.search(job or ""))
    )


def _reported_on(step: Step, steps: list[Step]) -> list[Suspect]:
    """A step that only says "fail" speaks for those before it, whose own failure was held back."""
    if not only_talks(step):
        return []
    before = [other for other in steps[: steps.index(step)] if other.kind in ("script", "action")]
    return [
        Suspect(other, {Signal.OTHER_STEP: -5}, specific_only=True)
        for other in before[:-3:-1]
        if not other.failed
    ]


def _named_by_api(steps: list[Step], facts: JobFacts) -> list[Step]:
    """The log's steps that the API calls failed, if they can be told: by name, or else by position."""
    names = failed_step_names(facts)
    ran = [name for name, conclusion in facts.steps if conclusion not in (None, "skipped")]
    own = [name for name in ran if not _RUNNERS_OWN.match(name)]
    logged = [step for step in steps if step.kind in ("script", "action")]
    found = []
    for name in names:
        fits = [step for step in steps if step.name == name and step.failed]
        if name.startswith("Post "):
            fits = [step for step in steps if step.kind == "post" and step.failed]
        elif not fits and name in own:
            # A composite action is one step in the API and several in the log.
            place = own.index(name)
            window = logged[place : max(0, len(logged) - (len(own) - place - 1))]
            fits = [step for step in window if step.failed and not step.tolerated]
            fits = fits or (window if len(window) == 1 and not any(step.failed for step in steps) else [])
        if not fits or (len(fits) > 1 and fits[0].name != name):
            return []
        found.append(fits[-1])
    return found[:MAX_SUSPECTS]
