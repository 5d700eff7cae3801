import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.needs import tool
from tests.support.outputs import BUG
from tests.support.process import QUICK
from tests.support.world import failed_run, green_run, heading, summaries

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
EXAMPLE = (ROOT / "docs/examples/whyred.yml").read_text()


@pytest.fixture
def comment_step(github, repo, tmp_path):
    """Runs the action's last step as a runner would, with the example workflow's permissions."""
    step = ACTION["runs"]["steps"][-1]
    (tmp_path / "whyred").symlink_to(sys.prefix)  # in place of the step that installs
    (tmp_path / "action").mkdir()
    # Were the step to read the workspace's settings, it would stop at this one.
    (tmp_path / ".env").write_text("WHYRED_CONCURRENCY=none\n")
    granted = {
        name.replace("-", "_"): level for name, level in yaml.safe_load(EXAMPLE)["permissions"].items()
    }
    github.webhook_url = None

    async def run(workflow_run, dry_run="false"):
        context = {
            "github.api_url": github.api_url,
            "github.action_path": str(tmp_path / "action"),
            "inputs.token": github.workflow_token(repo, **granted),
            "steps.python.outputs.python-path": sys.executable,
            "inputs.dry-run": dry_run,
        }

        def expand(value):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], value)

        event = tmp_path / "event.json"
        event.write_text(json.dumps({"workflow_run": {"id": workflow_run.id}}))
        runner = {
            "RUNNER_TEMP": str(tmp_path),
            "GITHUB_EVENT_PATH": str(event),
            "GITHUB_REPOSITORY": "acme/app",
            "GITHUB_OUTPUT": str(tmp_path / "output"),
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        }
        process = await asyncio.create_subprocess_exec(
            *("bash", "-eo", "pipefail", "-c", step["run"]),
            env=os.environ | QUICK | runner | {name: expand(value) for name, value in step["env"].items()},
            cwd=expand(step.get("working-directory", str(tmp_path))),
            stdout=subprocess.PIPE,
        )
        out, _ = await process.communicate()
        assert process.returncode == 0
        return out.decode().splitlines()

    return run


async def test_the_action_keeps_one_comment_on_a_forks_pull_request(repo, comment_step):
    await green_run(repo)
    pr = await repo.open_pull(fork=True)
    run = await failed_run(pr, BUG)

    first, *printed, last = await comment_step(run, dry_run="true")
    assert pr.comments == []
    assert "test_parse_dates" in "".join(printed)
    assert last == "::{}::".format(re.fullmatch(r"::stop-commands::([0-9a-f]{32})", first)[1])

    await comment_step(run)
    (comment,) = summaries(pr)
    assert comment.user == "github-actions[bot]"
    assert heading(comment.body) == "### ❌ 1 failure probably needs a fix"
    assert "passed on `main`" in comment.body
    assert "explain" not in comment.body

    await pr.push()
    await comment_step(await green_run(pr))
    assert summaries(pr) == [comment]
    assert "❌" not in comment.body


@pytest.mark.parametrize("pull", [1, None])
async def test_outputs_and_a_step_summary_also_on_the_default_branch(repo, comment_step, tmp_path, pull):
    await green_run(repo)
    await repo.commit()

    await comment_step(await failed_run(await repo.open_pull() if pull else repo, BUG))

    outputs = dict(line.split("=", 1) for line in (tmp_path / "output").read_text().splitlines())
    assert outputs.keys() == ACTION["outputs"].keys()
    assert (outputs["state"], json.loads(outputs["json"])["pull"]) == ("needs_fix", pull)
    assert "**`test_parse_dates` fails**" in (tmp_path / "summary.md").read_text()


async def test_the_action_weighs_the_diff(repo, comment_step):
    await green_run(repo)
    pr = await repo.open_pull(files={"README.md": "Hello"})

    await comment_step(await failed_run(pr, "E: the depot is closed", command="sudo apt-get install -y jq"))

    assert "Outside this change" in summaries(pr)[0].body


def test_the_action_checks_nothing_out_and_puts_no_expression_in_a_script():
    for step in ACTION["runs"]["steps"]:
        assert "${{" not in step["run"]
        assert step["working-directory"] == "${{ github.action_path }}"


def test_the_action_uses_no_other_so_it_starts_where_actions_must_be_pinned():
    assert [step for step in ACTION["runs"]["steps"] if "uses" in step] == []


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
    """setup-python's builds look for it where GitHub's own runners keep it."""
    python = tmp_path / "tools/Python/x64/bin/python"
    for program in (python, tmp_path / "whyred/bin/pip", tmp_path / "whyred/bin/whyred"):
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = {python.parents[1]}/lib:/mine ]\n')
        program.chmod(0o755)
    env = os.environ | {"PYTHON": str(python), "RUNNER_TEMP": str(tmp_path), "LD_LIBRARY_PATH": "/mine"}

    for step in ACTION["runs"]["steps"][1:]:
        assert step["env"]["PYTHON"] == "${{ steps.python.outputs.python-path }}"
        assert subprocess.run(["bash", "-ec", step["run"]], env=env, capture_output=True).returncode == 0
