"""action.yml's own steps. tests/action has the details of what they do."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from benchmarks.action_runner import Runner
from bot.sandbox import Sandbox
from tests.support.needs import tool
from tests.support.outputs import BUG
from tests.support.process import QUICK
from tests.support.world import failed_run, green_run, heading, rerun_passes, summaries

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
EXAMPLE = (ROOT / "docs/examples/whyred.yml").read_text()
SCRIPTS = {step["id"]: step for step in ACTION["runs"]["steps"] if "run" in step}


async def run_action(ended, **inputs):
    result = await Runner(ended.repo.github, installed=Path(sys.prefix), env=QUICK).run(ended, **inputs)
    assert not result.failed, result.printed
    return result


async def test_the_action_keeps_one_comment_on_a_forks_pull_request(repo):
    await green_run(repo)
    pr = await repo.open_pull(fork=True)
    run = await failed_run(pr, BUG)

    printed = (await run_action(run, dry_run="true")).printed
    assert pr.comments == []
    assert re.search(
        r"^::stop-commands::([0-9a-f]{32})$.*test_parse_dates.*^::\1::\n\Z", printed, re.M | re.S
    )

    again = await run_action(run)
    (comment,) = summaries(pr)
    assert comment.user == "github-actions[bot]"
    assert heading(comment.body) == "### ❌ 1 failure probably needs a fix"
    assert "passed on `main`" in comment.body
    assert "explain" not in comment.body
    assert not [call for call in again.calls if call.path.endswith("/logs")]

    await rerun_passes(run)
    await run_action(run)
    assert summaries(pr) == [comment]
    assert "❌" not in comment.body
    assert [one.name for one in repo.artifacts.values()][-1] == "whyred-flakes"


@pytest.mark.parametrize("pull", [1, None])
async def test_outputs_and_a_step_summary_also_on_the_default_branch(repo, pull):
    await green_run(repo)
    await repo.commit()

    result = await run_action(await failed_run(await repo.open_pull() if pull else repo, BUG), keep="false")

    assert (result.outputs["state"], json.loads(result.outputs["json"])["pull"]) == ("needs_fix", pull)
    assert "**`test_parse_dates` fails**" in result.summary
    assert not repo.artifacts


async def test_a_green_run_installs_nothing(repo):
    result = await run_action(await green_run(await repo.open_pull(branch="$(touch${IFS}x)")))

    assert list(result.seconds) == [SCRIPTS["python"]["name"], SCRIPTS["early"]["name"]]
    assert result.outputs["state"] == json.loads(result.outputs["json"])["state"] == "green"


async def test_on_enterprise_server_it_keeps_nothing():
    async with Sandbox(api_prefix="/api/v3") as github:
        repo = github.repository("acme/app")
        await run_action(await failed_run(pr := await repo.open_pull(), BUG))

    assert "knows no flakes" in summaries(pr)[0].body
    assert not repo.artifacts


def test_the_action_checks_nothing_out_and_puts_no_expression_in_a_script():
    for step in SCRIPTS.values():
        assert "${{" not in step["run"]
        assert step["working-directory"] == "${{ github.action_path }}"


def test_what_it_uses_is_pinned_and_cannot_fail_it():
    for step in (step for step in ACTION["runs"]["steps"] if "uses" in step):
        assert re.fullmatch(r"actions/upload-artifact@[0-9a-f]{40}", step["uses"])
        assert step["continue-on-error"] is True
    assert re.search(r"^uv==", (ROOT / "constraints.txt").read_text(), re.M)


@pytest.mark.parametrize("usable", ["tools/Python/3.12.9/x64/bin/python", "bin/python3.11", None])
def test_the_action_finds_a_python_that_is_new_enough(tmp_path, usable):
    for name in filter(None, ("bin/python3", "tools/Python/3.10.4/x64/bin/python", usable)):
        (program := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        program.write_text(
            f'#!/bin/sh\nexec {sys.executable} "$@"' if name == usable else "#!/bin/sh\nexit 1"
        )
        program.chmod(0o755)
    env = {"PATH": f"{tmp_path}/bin", "RUNNER_TOOL_CACHE": f"{tmp_path}/tools", "GITHUB_OUTPUT": "output"}

    command = [shutil.which("bash"), "-eo", "pipefail", "-c", ACTION["runs"]["steps"][0]["run"]]
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    if usable:
        assert (tmp_path / "output").read_text() == f"python-path={tmp_path / usable}\n"
    else:
        assert (done.returncode, "Run actions/setup-python before it" in done.stdout) == (1, True)


@pytest.mark.parametrize(("uses", "is_valid"), [("OWNER/whyred@main", True), ("./", True), ("whyred", False)])
def test_actionlint_accepts_the_example_and_the_action(tmp_path, uses, is_valid):
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    (tmp_path / "action.yml").write_bytes((ROOT / "action.yml").read_bytes())
    (workflows / "whyred.yml").write_text(EXAMPLE.replace("OWNER/whyred@main", uses))

    result = subprocess.run([tool("actionlint")], cwd=tmp_path, capture_output=True, text=True)

    assert (result.returncode == 0) == is_valid, result.stdout + result.stderr


def test_the_actions_python_finds_its_library_on_a_self_hosted_runner(tmp_path):
    """setup-python's builds look for it where GitHub's own runners keep it. With no uv, pip installs."""
    python, venv = tmp_path / "tools/Python/x64/bin/python", tmp_path / "whyred/bin"
    python.parent.mkdir(parents=True)
    python.write_text(
        f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = {python.parents[1]}/lib:/mine ] || echo no library\n'
        f'if [ "$2" = venv ]; then mkdir -p {venv} && cp "$0" {venv}; fi\n'
    )
    python.chmod(0o755)
    env = os.environ | {"PYTHON": str(python), "RUNNER_TEMP": str(tmp_path), "LD_LIBRARY_PATH": "/mine"}

    for step in (SCRIPTS[name] for name in ("early", "install", "comment")):
        assert step["env"]["PYTHON"] == "${{ steps.python.outputs.python-path }}"
        done = subprocess.run(["bash", "-ec", step["run"]], env=env, capture_output=True, text=True)
        assert (done.returncode, "no library" in done.stdout) == (0, False)
