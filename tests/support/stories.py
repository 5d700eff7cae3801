"""Reads jobs that are written as transcripts.

`## name` starts one. `+ path: line` is a line that its change adds, and `- path: line` one that it removes.
`$ command` starts a step, `$+` continues its script, and `$ uses name` is an action. The last step fails,
and so does one that starts with `$!`.
"""

import re
from typing import NamedTuple

from bot.verdict.change import Change, ChangedFile
from bot.verdict.facts import Case
from tests.support.cases import GREEN_BASE, judge
from tests.support.joblogs import action, diagnose, job, step

UNRELATED = (ChangedFile("src/colours.py", "modified", "+RED = 1"),)


class Story(NamedTuple):
    name: str
    log: str
    files: tuple[ChangedFile, ...]

    def case(self, **details):
        known = {"base": GREEN_BASE, "workflow_paths": frozenset({".github/workflows/ci.yml"})}
        return Case("test", "", "failure", diagnose(self.log), 0, run_id=1, **known | details)

    def judged(self, config=None, **details):
        return judge(self.case(**details), config, Change(self.files, all_listed=True))


def stories(path):
    return [story(text) for text in re.split(r"(?m)^## ", path.read_text(encoding="utf-8"))[1:]]


def story(text):
    head, *parts = re.split(r"(?m)^\$(!?) ", text.rstrip("\n"))
    steps = []
    for place, (marked, part) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        script, *output = part.replace("\n$+ ", "\0").rstrip("\n").split("\n")
        fails = marked or 2 * place == len(parts)
        is_action = script.startswith("uses ")
        steps.append(
            action(script[5:], output)
            if is_action
            else step(script.replace("\0", "\n"), output, int(bool(fails)))
        )
    edits = re.findall(r"(?m)^([+-]) (\S+): (.*)", head)
    files = tuple(ChangedFile(path, "modified", sign + line) for sign, path, line in edits)
    return Story(head.partition("\n")[0], job(*steps), files or UNRELATED)
