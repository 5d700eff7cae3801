import json
import os
import random
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from benchmarks.bugs import scenarios
from benchmarks.bugs.__main__ import main
from benchmarks.bugs.cases import plans, realise
from benchmarks.bugs.edits import edited
from benchmarks.bugs.project import draw_project, render
from benchmarks.bugs.runner import Runner, UnusableError, open_runner
from benchmarks.bugs.tools import TOOLS

PYTEST = replace(TOOLS["pytest"], needs=["pytest"], masks=[{"steps": ["pytest -x"], "fault": "value"}])


@pytest.mark.slow
def test_real_runs_give_cases_and_refute_a_false_label(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    environment = Runner._environment
    without_plugins = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # Loading ours takes seconds for each run.
    monkeypatch.setattr(Runner, "_environment", lambda *args: environment(*args) | without_plugins)
    rng = random.Random(1)
    bug, harmless = scenarios.mask(rng, draw_project(rng, PYTEST), PYTEST)

    with open_runner(PYTEST) as runner:
        cases = [realise(plan, PYTEST, runner) for plan in (bug, harmless, replace(bug, base_fault=None))]
        with pytest.raises(UnusableError, match="the change alone fails"):
            realise(replace(bug, whose="base"), PYTEST, runner)
        with pytest.raises(UnusableError, match="the change alone passes"):
            realise(replace(harmless, whose="author"), PYTEST, runner)

    assert [
        (case["whose"], case["id"].startswith("masked-"), case["base"][0]["exit"], case["head"][0]["exit"])
        for case in cases
    ] == [("author", True, 1, 1), ("base", False, 1, 1), ("author", False, 0, 1)]
    (file,) = cases[0]["files"]
    assert (file["status"], file["additions"], file["deletions"]) == ("modified", 1, 1)
    assert file["patch"].startswith("@@ -")
    assert "rootdir: /home/runner/work/widget/widget\n" in cases[0]["head"][0]["output"]
    assert str(runner.home) not in json.dumps(cases)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_the_seed_decides_the_changes(tool):
    def changes(seed):
        return [render(edited(plan.green, plan.change), tool) for plan in islice(plans(tool, seed), 20)]

    first = changes(1)

    assert first == changes(1)
    assert not any(files in first for files in changes(2))


def test_a_missing_tool_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(SystemExit):
        main(["--seed", "1", "--tool", "rspec", str(tmp_path / "cases.jsonl")])

    assert "rspec: skipped, because rspec is not on PATH" in capsys.readouterr().err
