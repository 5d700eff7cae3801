"""Decides how a job ended, and which of its steps may have failed it."""

import re
from typing import NamedTuple

from bot.diagnosis.model import JobFacts, Outcome
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.purpose import is_empty, is_work, only_prints
from bot.diagnosis.steps.quarantine import quarantine_list, tests_judged_by
from bot.diagnosis.weights import Feature
from bot.logs.steps import Layout, Step

MAX_FAILED_STEPS = 5

_OUTCOMES: dict[str | None, Outcome] = {
    **dict.fromkeys(("success", "neutral", "skipped"), "passed"),
    **dict.fromkeys(("failure", "timed_out", "startup_failure", "action_required"), "failed"),
    **dict.fromkeys(("cancelled", "stale"), "cancelled"),
}
_FAILED_STEP = ("failure", "timed_out")
_RUNNERS_OWN = re.compile(
    r"Set up (job|runner)|Initialize containers|Stop containers|Complete (job|runner)|Post |Pre "
)
_MAIN_STEP_LINES = 50


class FailedStep(NamedTuple):
    step: Step
    feature: Feature | None = None  # why it is less likely than another, if it is
    name: str | None = None  # the API's
    specific_only: bool = False  # it did not fail, so only a known signature in it counts
    quarantined: str = ""  # a later step's lines on which of this one's tests may fail

    @property
    def tolerated(self) -> bool:
        return self.feature is Feature.OTHER_STEP or self.specific_only


def outcome_of(layout: Layout, facts: JobFacts) -> Outcome:
    if stated := _OUTCOMES.get(facts.conclusion) or layout.verdict:
        return stated
    if any(step.cancel_line for step in layout.steps):
        return "cancelled"
    failed = [step for step in layout.steps if step.failed and not step.tolerated]
    if failed:
        work_followed = any(map(is_work, layout.steps[layout.steps.index(failed[-1]) + 1 :][:1]))
        return "passed" if layout.cache_saved and work_followed else "failed"
    return "passed" if layout.complete else "unknown"


def failed_step_names(facts: JobFacts) -> list[str]:
    failed = [name for name, conclusion in facts.steps if conclusion in _FAILED_STEP]
    return failed or [name for name, conclusion in facts.steps if conclusion == "cancelled"][:1]


def own_step_names(facts: JobFacts) -> list[str]:
    """Of the workflow's steps that ran."""
    ran = [name for name, conclusion in facts.steps if conclusion not in (None, "skipped")]
    return [name for name in ran if not _RUNNERS_OWN.match(name)]


def failed_steps(scan: Scan, facts: JobFacts, outcome: Outcome, has_baseline: bool) -> list[FailedStep]:
    """The likeliest first. There is more than one, as a log does not say which failures were tolerated."""
    layout = scan.layout
    if outcome == "passed" and not (has_baseline and facts.conclusion is None and layout.is_actions):
        return []  # only a baseline can show a failure that left no mark
    roles = (rule.role for step in layout.steps for rule in scan.rules_in(step))
    if not layout.is_ci and "format" in roles:
        return []
    found = _failed_steps(layout, facts)
    if found and layout.is_actions:
        found = [one for one in found if not _only_lacks_output(one, scan)]
        found = _with_tests_first(found, scan)
        found += _reported_on(found[0].step, layout.steps)
    return found


def _with_tests_first(found: list[FailedStep], scan: Scan) -> list[FailedStep]:
    """A step that judges a tolerated step's tests only speaks for it."""
    first = found[0]
    for gate in (one for one in found if not one.tolerated):
        tested = tests_judged_by(gate.step, gate.name, scan)
        if tested and (gate is first or tested is first.step):
            lead = first if tested is first.step else FailedStep(tested)
            rest = (one for one in found if one.step is not tested)
            return [
                lead._replace(quarantined=quarantine_list(gate.step, scan)),
                *(one._replace(feature=one.feature or Feature.LATER_STEP) for one in rest),
            ]
    return found


def _only_lacks_output(failed: FailedStep, scan: Scan) -> bool:
    """Whether a step that gathers or reports failed only for want of what an earlier one never made."""
    rules = {rule.id for rule in scan.rules_in(failed.step) if rule.role in ("cause", "summary")}
    return failed.feature is Feature.LATER_STEP and rules == {"file-missing"} and not is_work(failed.step)


def _failed_steps(layout: Layout, facts: JobFacts) -> list[FailedStep]:
    steps = layout.steps
    failed = [step for step in steps if step.failed and not step.tolerated]
    if named := _named_by_api(steps, facts):
        return [named[0], *(one._replace(feature=Feature.LATER_STEP) for one in named[1:])]
    if not failed:
        return _last_steps(layout)
    if not layout.is_actions or len(failed_step_names(facts)) > 1:  # none of them was tolerated
        after = (FailedStep(step, Feature.LATER_STEP) for step in failed[1:MAX_FAILED_STEPS])
        return [FailedStep(failed[0]), *after]
    failed = failed[-4 * MAX_FAILED_STEPS :]
    tolerated = [step for step in failed if _job_went_on(step, failed, steps)]
    first, *later = (step for step in failed if step not in tolerated)
    return [
        FailedStep(first),
        *(FailedStep(step, Feature.OTHER_STEP) for step in tolerated[:-3:-1]),
        *(FailedStep(step, Feature.LATER_STEP) for step in later[: MAX_FAILED_STEPS - 3]),
    ]


def _last_steps(layout: Layout) -> list[FailedStep]:
    """Where no step is marked as failed: the last that worked, and in a pipeline those before it."""
    working = [step for step in layout.steps if step.kind != "post"] or layout.steps
    named = [step for step in working if step.name] or working
    latest = named[: -2 if layout.is_actions else -MAX_FAILED_STEPS - 1 : -1]
    return [FailedStep(step, Feature.OTHER_STEP if place else None) for place, step in enumerate(latest)]


def _job_went_on(step: Step, failed: list[Step], steps: list[Step]) -> bool:
    """Whether ordinary work followed a failure, or a much longer step ran and failed too."""
    after = steps[steps.index(step) + 1 : steps.index(failed[-1]) + 1]
    working = [is_work(other) for other in after[:30] if other.failed or not is_empty(other)]
    if working and all(working[:2]):
        return True
    longer = max(_MAIN_STEP_LINES, 4 * _length(step))
    return any(other.failed and _length(other) > longer and is_work(other) for other in after)


def _length(step: Step) -> int:
    return step.last_line - step.output_line + 1


def _reported_on(step: Step, steps: list[Step]) -> list[FailedStep]:
    """A step that only says "fail" speaks for those before it, whose own failure was held back."""
    if not only_prints(step):
        return []
    before = [other for other in steps[: steps.index(step)] if other.kind in ("script", "action")]
    return [FailedStep(other, specific_only=True) for other in before[:-3:-1] if not other.failed]


def _named_by_api(steps: list[Step], facts: JobFacts) -> list[FailedStep]:
    """The log's steps that the API calls failed, if they can be told: by name, or else by position."""
    names = failed_step_names(facts)
    own = own_step_names(facts)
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
        found.append(FailedStep(fits[-1], name=name))
    return found[:MAX_FAILED_STEPS]
