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


@dataclass(slots=True)
class Suspect:
    step: Step
    signals: dict[Signal, float] = field(default_factory=dict)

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
    steps = layout.steps
    failed = [step for step in steps if step.failed and not step.tolerated]
    if named := _named_by_api(steps, facts):
        return [Suspect(step, {Signal.LATER_STEP: -30} if place else {}) for place, step in enumerate(named)]
    if not failed:
        working = [step for step in steps if step.kind != "post"] or steps
        marked = [step for step in working if step.name] or working
        last = [step for step in working if step.first_line >= marked[-1].first_line] if marked else []
        earlier = [] if layout.is_actions else [step for step in marked[::-1] if step not in last]
        found = [Suspect(step) for step in last[:1]]
        return [*found, *(Suspect(step, {Signal.OTHER_STEP: -30}) for step in earlier)][:MAX_SUSPECTS]
    ordinary = [step for step in steps if _is_ordinary(step)] if len(failed) > 1 else []
    found = [_weigh(step, failed, ordinary if layout.is_actions else None) for step in failed]
    return sorted(found, key=lambda suspect: -sum(suspect.signals.values()))[:MAX_SUSPECTS]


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
    if step.kind != "script":
        return False
    script = step.script.decode(errors="replace").partition("\nshell: ")[0].removesuffix("##[endgroup]\n")
    lines = script.splitlines() or [(step.name or "").removeprefix("Run ")]
    commands = [line for line in lines if not _ONLY_TALKS.match(line)]
    return bool(commands) and not any(_AFTERMATH.search(command.partition(" --")[0]) for command in commands)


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
