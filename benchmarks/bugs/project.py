"""A small project that is drawn from a seed, and its files in a tool's language."""

import difflib
from dataclasses import dataclass, field
from string import Template

PACKAGES = ["shop", "depot", "kiosk", "bazaar", "harbor", "orchard", "bakery", "garage"]
MODULES = ["cart", "billing", "stock", "shipping", "refunds", "coupons", "ledger", "orders", "rates", "wages"]
DEPENDENCIES = ["frobnicate", "quuxify", "zorbler", "snarfle", "wibbler", "plonkit"]
ADJECTIVES = ["net", "gross", "daily", "yearly", "lowest", "highest", "extra", "final", "early", "late"]
NOUNS = ["price", "fee", "tax", "margin", "weight", "bonus", "deposit", "volume", "credit", "toll"]
PARAMETERS = [("count", "rate"), ("units", "cost"), ("days", "amount"), ("size", "level")]


@dataclass
class Function:
    name: str
    factor: int
    offset: int
    statements: list[str] = field(default_factory=list)
    reordered: bool = False


@dataclass
class Module:
    name: str
    functions: list[Function]
    # A test is a list of checks, and a check is a function's name, its arguments and the right result.
    tests: list[list[tuple[str, tuple[int, int], int]]]
    header: list[str] = field(default_factory=list)
    written_tests: list[str] = field(default_factory=list)


@dataclass
class Project:
    package: str
    parameters: tuple[str, str]
    modules: list[Module]
    steps: list[str]
    spare_names: list[str]
    dependency: str
    version: str
    requirement: str | None  # The dependency as the manifest spells it.
    pin: str | None = None
    index: str | None = None  # In place of the usual one.
    files: dict[str, str] = field(default_factory=dict)


def draw_project(rng, tool):
    """Three modules of four functions. Each test checks two functions, and each function has one test."""
    names = rng.sample([f"{adjective}_{noun}" for adjective in ADJECTIVES for noun in NOUNS], 24)
    modules = []
    for name in sorted(rng.sample(MODULES, 3)):
        functions = [draw_function(rng, names.pop()) for _ in range(4)]
        checks = [draw_check(rng, function) for function in functions]
        modules.append(Module(name, functions, [checks[:2], checks[2:]]))
    package, dependency = rng.choice(PACKAGES), rng.choice(DEPENDENCIES)
    return Project(
        package,
        rng.choice(PARAMETERS),
        modules,
        steps=tool.steps,
        spare_names=names,
        dependency=dependency,
        version=f"1.{rng.randint(1, 8)}.{rng.randint(0, 9)}",
        requirement=dependency,
        files={"README.md": f"# {package}\n\nWorks out what an order costs.\n"},
    )


def draw_function(rng, name):
    return Function(name, rng.randint(2, 60), rng.randint(1, 99))


def draw_check(rng, function):
    a, b = rng.randint(2, 40), rng.randint(1, 99)
    return function.name, (a, b), a * function.factor + b + function.offset


def fill(template, project, language, **values):
    """Fill a template. `$module`, `$name` and `$word` also come capitalised, as `$Module` and so on."""
    a, b = project.parameters
    values = {"package": project.package, "dependency": project.dependency, "a": a, "b": b} | values
    if "name" in values and language.get("camel_case"):
        first, *rest = values["name"].split("_")
        values["name"] = first + "".join(map(str.title, rest))
    for key in values.keys() & {"module", "name", "word"}:
        values[key.title()] = values[key][0].upper() + values[key][1:]
    return Template(template).safe_substitute(values)


def render(project, tool):
    """The project's files, by path."""
    language = tool.language
    listing = "".join(
        fill(language.get("listing", ""), project, language, module=module.name) for module in project.modules
    )
    files = {
        fill(path, project, language): fill(text, project, language, listing=listing)
        for path, text in (language.get("files", {}) | tool.files | project.files).items()
    }
    for module in project.modules:
        path = fill(language["source_path"], project, language, module=module.name)
        files[path] = _source(project, module, tool)
        if "test_path" in language:
            path = fill(language["test_path"], project, language, module=module.name)
            files[path] = _tests(project, module, language)
    if tool.installer:
        files |= tool.installer.manifest(project)
    return files


def commands(project, tool):
    return [fill(step, project, tool.language) for step in project.steps]


def _source(project, module, tool):
    language = tool.language
    a, b = project.parameters
    uses_dependency = tool.installer and "call" in language and module is project.modules[0]
    functions = []
    for function in module.functions:
        terms = [f"{a} * {function.factor}", b, str(function.offset)]
        value = " + ".join(reversed(terms) if function.reordered else terms)
        if uses_dependency and function is module.functions[0]:
            value = fill(language["call"], project, language, value=value)
        statements = "".join(f"{' ' * language['indent']}{line}\n" for line in function.statements)
        text = language["function"]
        functions.append(
            fill(text, project, language, name=function.name, statements=statements, value=value)
        )
    return fill(
        language["source"] + language.get("footer", ""),
        project,
        language,
        module=module.name,
        header="".join(f"{language['comment']} {line}\n" for line in module.header),
        imports=fill(language["import"], project, language) if uses_dependency else "",
        functions=language.get("gap", "\n").join(functions),
    )


def _tests(project, module, language):
    def part(key, **values):
        return fill(language[key], project, language, module=module.name, **values)

    tests = [
        part(
            "test",
            name="_and_".join(name for name, _, _ in test) + "_add_up",
            checks="".join(
                part("check", name=name, arguments=f"{a}, {b}", expected=expected)
                for name, (a, b), expected in test
            ),
        )
        for test in module.tests
    ]
    return part("test_file", tests=language.get("gap", "\n").join(tests + module.written_tests))


def changed_files(before, after):
    """The difference between two sets of files, as GitHub lists a pull request's."""
    listed = []
    for path in sorted(before.keys() | after.keys()):
        old, new = before.get(path, "").splitlines(), after.get(path, "").splitlines()
        lines = list(difflib.unified_diff(old, new, lineterm=""))[2:]
        if lines:
            additions, deletions = (sum(line.startswith(sign) for line in lines) for sign in "+-")
            listed.append(
                {
                    "filename": path,
                    "status": "added" if path not in before else "modified" if path in after else "removed",
                    "patch": "\n".join(lines),
                    "additions": additions,
                    "deletions": deletions,
                    "changes": additions + deletions,
                }
            )
    return listed
