"""The action's steps in this process, which is quick. tests/hosting/test_action.py runs action.yml itself."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bot.sandbox.shapes import accounts, actions
from tests.support.process import QUICK, whyred


@dataclass
class Ran:
    outputs: dict
    printed: str
    calls: list
    uploaded: dict

    @property
    def status(self):
        return json.loads(self.outputs["json"])

    @property
    def logs_read(self):
        return sum(call.path.endswith("/logs") for call in self.calls)


def runner_env(ended, folder):
    repo = ended.repo
    event = {"workflow_run": actions.run(ended), "repository": accounts.repository(repo)}
    (folder / "event.json").write_text(json.dumps(event))
    (folder / "output").touch()
    return QUICK | {
        "GH_API_URL": repo.github.api_url,
        "GH_TOKEN": repo.github.workflow_token(repo),
        "GITHUB_REPOSITORY": repo.full_name,
        "GITHUB_EVENT_PATH": str(folder / "event.json"),
        "GITHUB_OUTPUT": str(folder / "output"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
    }


def outputs_in(folder):
    return dict(line.split("=", 1) for line in (folder / "output").read_text().splitlines())


async def comment_on(ended, trigger="workflow_run"):
    """The step that comments, and those that upload."""
    repo, requests = ended.repo, ended.repo.github.requests
    own, before = await repo.start_run("whyred", event=trigger), len(requests)
    with tempfile.TemporaryDirectory() as scratch:
        env = runner_env(ended, folder := Path(scratch)) | {
            "GITHUB_EVENT_NAME": trigger,
            "GITHUB_WORKFLOW_REF": f"{repo.full_name}/{own.workflow.path}@refs/heads/main",
        }
        status, out, error = await whyred("comment", "--keep", "kept", env=env, cwd=folder)
        assert status == 0, error
        outputs = outputs_in(folder)
        uploaded = {
            kind: own.upload(
                outputs[kind], {file.name: file.read_bytes() for file in (folder / "kept" / kind).iterdir()}
            )
            for kind in ("diagnoses", "flakes")
            if kind in outputs
        }
    await own.finish()
    return Ran(outputs, out + error, [call for call in requests[before:] if call.status != 304], uploaded)
