"""What a workflow's step is told by the runner, and its outputs and summary, which it writes to two files."""

import os
from pathlib import Path

from bot.app.standalone.kept import Place
from bot.cli.errors import refuse
from bot.render.comment import MARKER, summary_comment
from bot.render.status import fitted_json, status_of
from bot.verdict.summary import Summary


def place_to_keep(folder: Path) -> Place | None:
    """None under any other trigger, as a pull request may then have written the workflow itself."""
    if os.environ.get("GITHUB_EVENT_NAME") != "workflow_run":
        return None
    # OWNER/REPO/.github/workflows/FILE@REF
    path = os.environ.get("GITHUB_WORKFLOW_REF", "").partition("@")[0].split("/", 2)[-1]
    return (
        Place(folder, path, lambda kind, name: _append("GITHUB_OUTPUT", f"{kind}={name}")) if path else None
    )


def write_for_workflow(summary: Summary, repo: str, pull: int | None, notes: list[str]) -> None:
    status = status_of(summary, repo, pull, notes)
    # The JSON is one line, so no text from a log can add an output.
    _append("GITHUB_OUTPUT", f"state={summary.state}\njson={fitted_json(status)}")
    if summary.sha:
        _append("GITHUB_STEP_SUMMARY", summary_comment(summary, None).removeprefix(MARKER))
    for note in notes:
        _append("GITHUB_STEP_SUMMARY", f"\n> ⚙️ {note}")


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        try:
            with open(path, "a", encoding="utf-8") as file:
                print(text, file=file)
        except OSError as error:
            refuse(f"cannot write {variable}: {error.strerror}")
