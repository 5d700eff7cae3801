"""Turns plans into cases, and checks by running the tool that each is what it claims to be."""

import random
import re

from benchmarks.bugs.edits import edited
from benchmarks.bugs.project import changed_files, draw_project, render
from benchmarks.bugs.runner import UnusableError, open_runner
from benchmarks.bugs.scenarios import scenarios_for

MAX_LEFT_OUT_IN_A_ROW = 5
_NOISE = re.compile(r"\(?\d[\d.]* ?(?:m?s|seconds)\b\)?|0x[0-9a-f]+|/tmp/cc\w+|\d\d:\d\d:\d\d")


def generate(tool, seed, count, warn):
    """Yield `count` cases, or fewer if the tool keeps doing something else than was planned."""
    made = left_out = 0
    with open_runner(tool) as runner:
        for plan in plans(tool, seed):
            if made == count:
                return
            try:
                case = realise(plan, tool, runner)
            except UnusableError as error:
                warn(f"{tool.name}: left out {plan.name}: {error}")
                left_out += 1
                if left_out == MAX_LEFT_OUT_IN_A_ROW:
                    warn(f"{tool.name}: given up after {made} cases")
                    return
            else:
                made, left_out = made + 1, 0
                yield case | {"id": f"{case['id']}-{seed}-{made}"}


def plans(tool, seed):
    """Every scenario once on one project, in a random order, and then again on another project."""
    rng = random.Random(f"{seed} {tool.name}")
    scenarios = scenarios_for(tool)
    while True:
        project = draw_project(rng, tool)
        for scenario in rng.sample(scenarios, len(scenarios)):
            yield from scenario(rng, project, tool)


def realise(plan, tool, runner):
    def expect(passes, what, project, *world):
        steps = runner.run(project, *world)
        if all(step["exit"] == 0 for step in steps) != passes:
            ending = "".join(step["output"] for step in steps)[-600:]
            raise UnusableError(f"{what} fails:\n{ending}" if passes else f"{what} passes")
        return steps

    expect(True, "the green project", plan.green)
    expect(plan.whose != "author", "the change alone", edited(plan.green, plan.change))
    if plan.world.release == "good":
        expect(True, "the new release alone", plan.green, plan.world)
    before = edited(plan.green, plan.base_fault) if plan.base_fault else plan.green
    after = edited(before, plan.change)
    base = expect(not plan.base_fault, "base", before)
    head = expect(False, "the change on base", after, plan.world)
    masked = plan.whose == "author" and _wording(base, plan.same_words) == _wording(head, plan.same_words)
    return {
        "id": f"{'masked-' if masked else ''}{tool.name}-{plan.name}",
        "whose": plan.whose,
        "files": changed_files(render(before, tool), render(after, tool)),
        "base": base,
        "head": head,
    }


def _wording(steps, with_numbers):
    """What a job said, less what differs between two runs of one failure: times, order and line numbers."""
    text = _NOISE.sub("", "\n".join(step["output"] for step in steps))
    lines = (text if with_numbers else re.sub(r"\d+", "", text)).splitlines()
    return sorted(filter(None, (re.sub(r"[\s=_-]+", "", line) for line in lines)))
