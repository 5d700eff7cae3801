"""Runs the steps of an action.yml against the sandbox, as a runner would. For the benchmark and the tests."""

import asyncio
import json
import os
import re
import resource
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from bot.sandbox import RecordedRequest, Run, Sandbox
from bot.sandbox.shapes import accounts, actions

ROOT = Path(__file__).parents[1]
WORKFLOW_QUOTA = 1000


@dataclass
class Result:
    outputs: dict[str, str] = field(default_factory=dict)
    printed: str = ""
    summary: str = ""
    failed: bool = False
    seconds: dict[str, float] = field(default_factory=dict)  # of each step that ran, by its name
    cpu_seconds: dict[str, float] = field(default_factory=dict)
    calls: list[RecordedRequest] = field(default_factory=list)  # those that count against the quota


@dataclass
class Runner:
    """Each run has a new token, a new temporary folder and the example workflow's permissions."""

    github: Sandbox
    folder: Path = ROOT  # the action's
    installed: Path | None = None  # an environment that takes the place of the step that installs
    env: Mapping[str, str] = field(default_factory=dict)
    temp: Path | None = None  # a temporary folder that is left behind, with what was installed in it

    async def run(self, ended: Run, trigger: str = "workflow_run", **inputs: str) -> Result:
        repo, action = ended.repo, yaml.safe_load((self.folder / "action.yml").read_bytes())
        own = await self.github.repository(repo.full_name).start_run("whyred", event=trigger)
        granted = yaml.safe_load((self.folder / "docs/examples/whyred.yml").read_bytes())["permissions"]
        token = self.github.workflow_token(repo, **{k.replace("-", "_"): v for k, v in granted.items()})
        result, before = Result(), len(self.github.requests)
        with nullcontext(str(self.temp)) if self.temp else tempfile.TemporaryDirectory() as temp:
            event = {"workflow_run": actions.run(ended), "repository": accounts.repository(repo)}
            Path(temp, "event.json").write_text(json.dumps(event))
            Path(temp, "summary.md").touch()
            if self.installed:
                Path(temp, "whyred").symlink_to(self.installed)
            context = {
                "github.action_path": str(self.folder),
                "github.api_url": self.github.api_url,
                "github.token": token,
                "runner.temp": temp,
            }
            for name, declared in action["inputs"].items():
                context[f"inputs.{name}"] = inputs.get(
                    name.replace("-", "_"), _expand(declared["default"], context)
                )
            env = {
                **os.environ,
                "PATH": f"{Path(sys.base_prefix, 'bin')}:{os.environ['PATH']}",
                "RUNNER_TEMP": temp,
                "RUNNER_TOOL_CACHE": f"{temp}/tools",
                "GITHUB_API_URL": self.github.api_url,
                "GITHUB_EVENT_NAME": trigger,
                "GITHUB_EVENT_PATH": f"{temp}/event.json",
                "GITHUB_OUTPUT": f"{temp}/output",
                "GITHUB_REPOSITORY": repo.full_name,
                "GITHUB_STEP_SUMMARY": f"{temp}/summary.md",
                "GITHUB_WORKFLOW_REF": f"{repo.full_name}/{own.workflow.path}@refs/heads/{own.branch}",
                **self.env,
            }
            for step in action["runs"]["steps"]:
                condition = step.get("if", "true").removeprefix("${{").removesuffix("}}")
                if (result.failed and "cancelled()" not in condition) or not _evaluate(condition, context):
                    continue
                began, cpu = time.monotonic(), _cpu_seconds()
                if "uses" in step:
                    _use_action(step, context, own)
                elif not (self.installed and step["id"] == "install"):
                    await _run_script(step, context, env, result)
                title = step.get("name") or step["uses"]
                result.seconds[title] = time.monotonic() - began
                result.cpu_seconds[title] = _cpu_seconds() - cpu
            result.summary = Path(temp, "summary.md").read_text()
        await own.finish_job("comment", "failure" if result.failed else "success")
        await own.finish()
        result.outputs = {name: _expand(one["value"], context) for name, one in action["outputs"].items()}
        result.calls = [request for request in self.github.requests[before:] if request.status != 304]
        return result


async def _run_script(step: Any, context: dict[str, str], env: dict[str, str], result: Result) -> None:
    (output := Path(env["GITHUB_OUTPUT"])).write_text("")
    process = await asyncio.create_subprocess_exec(
        *("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", _expand(step["run"], context)),
        env=env | {name: _expand(value, context) for name, value in step.get("env", {}).items()},
        cwd=_expand(step["working-directory"], context),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    result.printed += (await process.communicate())[0].decode()
    result.failed |= process.returncode != 0
    for line in output.read_text().splitlines():
        name, value = line.split("=", 1)
        context[f"steps.{step['id']}.outputs.{name}"] = value


def _use_action(step: Any, context: dict[str, str], own: Run) -> None:
    match step["uses"].partition("@")[0]:
        case "actions/setup-python":  # in release 0.2.0
            context[f"steps.{step['id']}.outputs.python-path"] = str(Path(sys.base_prefix, "bin/python3"))
        case "actions/upload-artifact":
            folder = Path(_expand(step["with"]["path"], context))
            files = {path.name: path.read_bytes() for path in folder.iterdir()}
            own.upload(_expand(step["with"]["name"], context), files)
        case other:
            raise NotImplementedError(other)


def _expand(text: str, context: Mapping[str, str]) -> str:
    return re.sub(r"\$\{\{(.+?)\}\}", lambda found: str(_evaluate(found[1], context)), text)


def _evaluate(expression: str, context: Mapping[str, str]) -> str | bool:
    """As much of the language as the action uses."""
    if "||" in expression:
        return next(filter(None, (_evaluate(part, context) for part in expression.split("||"))), "")
    if "&&" in expression:
        return all(_evaluate(part, context) for part in expression.split("&&"))
    match expression.split():
        case ["true" | "!cancelled()"]:
            return True
        case [name, "==" | "!=" as operator, "''"]:
            return (_evaluate(name, context) == "") == (operator == "==")
        case [name]:
            return context.get(name, "") if name.startswith("steps.") else context[name]
    raise NotImplementedError(expression)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
