"""A "Reproduce" command is pasted into a shell, so a test's name must stay one word in it."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.render.entries import Detail, group
from bot.render.explanation import diagnosis_markdown
from bot.render.terminal import diagnosis_text
from bot.rules.config import RepoConfig
from tests.support.cases import case, judge
from tests.support.joblogs import diagnose, failing
from tests.support.markdown import Rendered
from tests.support.needs import need

# Each runner's output, and the words of its command.
RUNNERS = {
    "jest": ("FAIL a.test.js\n  ● §\n\n    Error: bent\nTests: 1 failed", "npx jest a.test.js -t §"),
    "pytest": ("FAILED t.py::test_a[§]", "pytest t.py::test_a[§]"),
    "mocha": ("  1 failing\n\n  1) §:\n     Error: bent", "npx mocha --fgrep §"),
}
PIECES = [
    *"'\"\\`$;&|#*~!<>(){}=\t",
    *(" ", "  ", "é", "\u202e", "\xa0", "a" * 190, "$(echo x)", "; echo INJECTED #", "``", "&amp;", "<!--"),
    *("password=", "token: ", "--password ", "://a:b", "@", "mysql -p", "Bearer ", "x1y2z3", "***"),
]


def diagnosis_of(runner, name):
    return diagnose(failing(RUNNERS[runner][0].replace("§", name).split("\n")))


def commands_shown(diagnosis):
    """As a reader copies them from the comment, from the reply to `explain`, and from the terminal."""
    (entry,) = group([judge(replace(case(), diagnosis=diagnosis), RepoConfig())])
    markdown = (
        f"{entry.in_full(Detail(1), {name: name for name in entry.names})}\n\n{diagnosis_markdown(diagnosis)}"
    )
    commands = [Rendered(line).code for line in re.findall("(?m)^Reproduce: .*", markdown)]
    return commands + re.findall("(?m)^  Reproduce (.*)", diagnosis_text(diagnosis, "job.log").plain)


def words_in_a_shell(command, folder):
    shell = need(shutil.which("sh"), "a POSIX shell")
    done = subprocess.run([shell, "-c", f"printf '%s\\0' {command}"], cwd=folder, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().split("\0")[:-1]


@pytest.mark.parametrize("runner", RUNNERS)
def test_any_name_stays_one_word(runner, tmp_path):
    offered = []

    @settings(max_examples=80)
    @given(st.lists(st.sampled_from(PIECES), max_size=6).map(lambda pieces: f"a{''.join(pieces)}z"))
    def check(name):
        wanted = name.replace("\xa0", " ").replace(" > ", " " if runner == "jest" else " > ")
        for command in set(commands_shown(diagnosis_of(runner, name))):
            words = words_in_a_shell(command, tmp_path)
            if runner == "jest":
                words[-1] = re.sub(r"\\(.)", r"\1", words[-1])
            assert words == [word.replace("§", wanted) for word in RUNNERS[runner][1].split()]
            offered.append(command)

    check()
    assert len(offered) > 20


def test_an_awkward_name_gets_its_command_everywhere():
    assert commands_shown(diagnosis_of("mocha", "a `b` $c")) == ["npx mocha --fgrep 'a `b` $c'"] * 3


@pytest.mark.parametrize(
    "name", ["rejects password=' ; echo INJECTED #", "reads eyJhbGciOiJIUzI1.eyJzdWIiOiIx.c2ln"]
)
def test_a_name_that_redaction_changes_gets_no_command(name):
    found = diagnosis_of("jest", name)
    assert found.failed_tests and not commands_shown(found)


@pytest.mark.parametrize(
    "stored",
    [
        """npx jest a.test.js -t 'rejects password=***"'"' ; echo INJECTED #'""",
        "npx jest a.test.js -t 'docker login -p x'\"'\"' ; echo INJECTED #'",
        "npx jest a.test.js -t 'cut short…",
    ],
)
def test_an_unsafe_command_that_an_older_release_stored_is_not_offered(stored):
    found = diagnosis_of("jest", "rejects")
    found = replace(found, reproduce=stored, failures=(replace(found.failures[0], reproduce=stored),))
    (entry,) = group([judge(replace(case(), diagnosis=found), RepoConfig())])
    assert "Reproduce" not in entry.in_full(
        Detail(1), {name: name for name in entry.names}
    ) + diagnosis_markdown(found)
