"""A workflow step's outputs and summary, which the runner reads from two files."""

import os

from bot.cli.errors import refuse
from bot.render.comment import MARKER, summary_comment
from bot.render.status import fitted_json, status_of
from bot.verdict.summary import Summary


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
