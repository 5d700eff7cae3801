"""Edits of a project. Each is drawn once, as a function that can be applied to a green or a red base."""

from copy import deepcopy

from benchmarks.bugs.project import draw_check, draw_function, fill

WORDS = [
    "surcharge",
    "rebate",
    "quota",
    "ceiling",
    "backlog",
    "markup",
    "tariff",
    "premium",
    "subsidy",
    "levy",
]
MESSAGES = ["{} is out of range", "no {} was given", "cannot apply the {}", "unknown kind of {}"]
OUTAGES = [
    "503 Server Error: Service Unavailable for url: https://api.example.com/{}",
    "429 Too Many Requests: https://api.example.com/{}",
    "read tcp 192.0.2.7:443: connection reset by peer while fetching {}",
    "getaddrinfo EAI_AGAIN {}.example.com",
    "Could not resolve host: {}.example.com",
]
REMARKS = [
    "Amounts are in cents.",
    "Rounding is left to the caller.",
    "The rates are reviewed each spring.",
    "Refunds follow the same rules.",
    "An error here is reported to the customer.",
    "Packages come from https://pypi.example.org and https://npm.example.org.",
]
PROSE = ["README.md", "CHANGELOG.md", "docs/REQUIREMENTS.md", "docs/install.md", "CONTRIBUTING.md"]


def edited(project, *edits):
    project = deepcopy(project)
    for edit in edits:
        edit(project)
    return project


def setting(**fields):
    return lambda project: vars(project).update(fields)


def _function(project, place):
    module, position = place
    return project.modules[module].functions[position]


def fault(rng, tool, kind, place, word):
    """Break the function at `place`, which is a module's number and the function's number in it."""
    shift = rng.randint(1, 9)
    message = rng.choice(MESSAGES).format(word)

    def edit(project):
        function = _function(project, place)
        if kind == "value":
            function.factor += shift
        else:
            template, values = tool.language["faults"][kind], {"word": word, "message": message}
            function.statements.append(fill(template, project, tool.language, name=function.name, **values))

    return edit


def outage_test(rng, tool):
    """Add a test whose own stub raises a network error that nothing catches."""
    number, word, outage = rng.randrange(3), rng.choice(WORDS), rng.choice(OUTAGES)

    def edit(project):
        module = project.modules[number]
        values = {"module": module.name, "name": module.functions[0].name, "word": word}
        template = tool.language["outage_test"]
        module.written_tests.append(
            fill(template, project, tool.language, message=outage.format(word), **values)
        )

    return edit


def new_functions(rng, project, module, count, tested):
    functions = [draw_function(rng, name) for name in rng.sample(project.spare_names, count)]
    tests = [[draw_check(rng, function)] for function in functions if tested]

    def edit(project):
        project.modules[module].functions += functions
        project.modules[module].tests += tests

    return edit


def harmless(rng, project, tool, broken):
    """An edit that changes no result, and its name. `broken` is the place of the function that fails."""
    kind = rng.choice(["prose", "comment", "function", "moved", "reordered"])
    remarks = rng.sample(REMARKS, rng.randint(1, 4))
    path = rng.choice(PROSE)
    place = rng.choice([(m, f) for m in range(3) for f in range(4) if (m, f) != broken])

    def prose(project):
        project.files[path] = project.files.get(path, "# Notes\n") + "\n" + "\n".join(remarks) + "\n"

    def comment(project):
        _function(project, place).statements.append(f"{tool.language['comment']} {remarks[0]}")

    def moved(project):
        project.modules[broken[0]].header += remarks

    def reordered(project):
        _function(project, place).reordered = True

    function = new_functions(rng, project, place[0], 1, tested=True)
    edits = {"prose": prose, "comment": comment, "function": function, "moved": moved, "reordered": reordered}
    return kind, edits[kind]
