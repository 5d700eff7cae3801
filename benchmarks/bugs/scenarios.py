"""What happens to a project. From a random source, a green project and a tool, a scenario gives plans."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from benchmarks.bugs import edits
from benchmarks.bugs.edits import WORDS, edited, fault, setting
from benchmarks.bugs.index import HEALTHY, World
from benchmarks.bugs.installers import BAD_RELEASES, WRONG_HOST
from benchmarks.bugs.project import Project

PLACES = [(module, function) for module in range(3) for function in range(4)]


@dataclass(frozen=True)
class Plan:
    name: str
    whose: str
    green: Project
    change: Callable
    base_fault: Callable | None = None
    world: World = HEALTHY  # The index as the change's run finds it. Base's run finds it healthy.
    same_words: bool = False  # The bug's output may differ from base's in numbers alone.


def bug(rng, project, tool):
    kind = rng.choice(tool.faults)
    yield Plan(
        f"green-{kind}", "author", project, fault(rng, tool, kind, rng.choice(PLACES), rng.choice(WORDS))
    )


def faked_outage(rng, project, tool):
    yield Plan("green-faked-outage", "author", project, edits.outage_test(rng, tool))


def memory(rng, project, tool):
    project = edited(project, setting(steps=[f"ulimit -v 4000000\n{step}" for step in project.steps]))
    yield Plan("green-memory", "author", project, fault(rng, tool, "memory", rng.choice(PLACES), "buffer"))


def _on_red(rng, project, tool, name, broken, base_fault, change, same_words=False):
    """A bug on a red base, and a harmless edit on the same base."""
    yield Plan(f"red-{name}", "author", project, change, base_fault, same_words=same_words)
    kind, change = edits.harmless(rng, project, tool, broken)
    yield Plan(f"red-{name}-harmless-{kind}", "base", project, change, base_fault)


def _two_faults(rng, project, tool, name, kinds, places, words=None, same_words=False):
    faults = map(partial(fault, rng, tool), kinds, places, words or rng.sample(WORDS, 2))
    return _on_red(rng, project, tool, name, places[0], *faults, same_words)


def _apart(rng, modules):
    """Two places in these modules that no test has in common."""
    return list(zip(modules, rng.sample([rng.randrange(2), 2 + rng.randrange(2)], 2), strict=True))


def other_failure(rng, project, tool):
    kinds = rng.choices(tool.faults, k=2)
    return _two_faults(
        rng, project, tool, "-then-".join(kinds), kinds, _apart(rng, rng.choices(range(3), k=2))
    )


def same_wording(rng, project, tool):
    kind = rng.choice([kind for kind in tool.faults if kind in ("symbol", "type", "unused")])
    places = _apart(rng, [rng.randrange(3)] * 2)
    return _two_faults(rng, project, tool, f"same-{kind}-again", [kind] * 2, places, [rng.choice(WORDS)] * 2)


def other_symbol(rng, project, tool):
    kind = rng.choice([kind for kind in tool.faults if kind in ("symbol", "link")])
    return _two_faults(rng, project, tool, f"other-{kind}", [kind] * 2, _apart(rng, [rng.randrange(3)] * 2))


def earlier_assertion(rng, project, tool):
    module, first = rng.randrange(3), rng.choice([0, 2])
    places = [(module, first + 1), (module, first)]
    return _two_faults(rng, project, tool, "earlier-assertion", ["value"] * 2, places, same_words=True)


def second_traceback(rng, project, tool):
    kinds = [
        rng.choice(["value", "raise"]),
        rng.choice([k for k in tool.faults if k in ("raise", "overflow")]),
    ]
    return _two_faults(rng, project, tool, "second-traceback", kinds, _apart(rng, rng.sample(range(3), 2)))


def mask(rng, project, tool):
    row = rng.choice(tool.masks)
    project = edited(project, setting(steps=row["steps"]))
    places = _apart(rng, sorted(rng.sample(range(3), 2)))
    return _two_faults(rng, project, tool, f"stops-at-{row['fault']}", [row["fault"], "value"], places)


def _beside_failing_test(rng, project, tool, name, change):
    broken = rng.choice(PLACES)
    return _on_red(rng, project, tool, name, broken, fault(rng, tool, "value", broken, ""), change)


def coverage(rng, project, tool):
    project = edited(
        project, setting(steps=[f"pytest --cov=$package --cov-fail-under={rng.randint(90, 94)}"])
    )
    change = edits.new_functions(rng, project, rng.randrange(3), rng.randint(5, 8), tested=False)
    return _beside_failing_test(rng, project, tool, "coverage", change)


def script_crashes(rng, project, tool):
    """One step runs a script and the tests. The change breaks a function that only the script calls."""
    number = rng.randrange(3)
    project = edited(project, edits.new_functions(rng, project, number, 1, tested=False))
    module = project.modules[number]
    function = module.functions[4].name
    project.spare_names.remove(function)
    project.files["example.py"] = f"from $package import {module.name}\n\n{module.name}.{function}(3, 4)\n"
    lines = [f"{command} || rc=1" for command in rng.sample(["python example.py", *project.steps], 2)]
    project.steps = ["\n".join(["rc=0", *lines, "exit $rc"])]
    change = fault(rng, tool, rng.choice(["raise", "symbol", "type"]), (number, 4), rng.choice(WORDS))
    return _beside_failing_test(rng, project, tool, "script-crashes", change)


def misspelt_dependency(rng, project, tool):
    name, at = project.dependency, rng.randrange(1, len(project.dependency))
    yield Plan(
        "green-misspelt-dependency", "author", project, setting(requirement=name[:at] + name[at + 1 :])
    )


def missing_dependency(rng, project, tool):
    yield Plan("green-missing-dependency", "author", project, setting(requirement=None))


def missing_version(rng, project, tool):
    yield Plan("green-missing-version", "author", project, setting(pin=f"1.{rng.randint(20, 40)}.0"))


def wrong_index(rng, project, tool):
    name, index = rng.choice([("host", WRONG_HOST), ("index", f"{tool.installer.host}/{rng.choice(WORDS)}")])
    yield Plan(f"green-wrong-{name}", "author", project, tool.installer.use_index(f"https://{index}"))


def outage(rng, project, tool):
    world = World(outage=rng.choice(tool.installer.outages), archives_only=rng.random() < 0.5)
    kind, change = edits.harmless(rng, project, tool, rng.choice(PLACES))
    yield Plan(f"outage-{world.outage}-{kind}", "other", project, change, world=world)


def bad_release(rng, project, tool):
    world = World(release=rng.choice(BAD_RELEASES))
    kind, change = edits.harmless(rng, project, tool, (0, 0))
    yield Plan(f"release-{world.release}-{kind}", "other", project, change, world=world)


def bug_beside_release(rng, project, tool):
    kind = rng.choice(["value", "raise", "symbol", "import"])
    change = fault(rng, tool, kind, rng.choice(PLACES), rng.choice(WORDS))
    yield Plan(f"green-{kind}-beside-release", "author", project, change, world=World(release="good"))


BY_NAME = {
    scenario.__name__: scenario
    for scenario in (memory, coverage, script_crashes, bad_release, bug_beside_release, missing_dependency)
}


def scenarios_for(tool):
    """The scenarios that apply to a tool. One that is listed twice is drawn twice as often."""
    found = [BY_NAME[name] for name in tool.scenarios]
    if tool.faults:
        found += [bug, other_failure, other_symbol, same_wording]
    if "value" in tool.faults:
        found += [bug, earlier_assertion, second_traceback]
        found += [faked_outage] * ("outage_test" in tool.language) + [mask] * len(tool.masks)
    if tool.installer and not tool.faults:
        found += [misspelt_dependency, missing_version, wrong_index, *[outage] * 7]
    return found + [bad_release] * 2 * (bad_release in found)
