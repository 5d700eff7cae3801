"""Failed jobs with the diffs that they tested and a label that says whose fault each was."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from bot.sandbox import Step, runner_log

TIMED_OUT = "The job has exceeded the maximum execution time of 6h0m0s"


@dataclass
class JobRun:
    conclusion: str
    log: bytes
    steps: list = field(default_factory=list)

    @property
    def annotations(self):
        return [TIMED_OUT] if self.conclusion == "cancelled" else []


@dataclass
class Sample:
    id: str
    whose: str  # author, other or base
    job: str
    files: list  # as GitHub lists them
    head: JobRun
    base: JobRun | None
    config: str = ""
    runner: str | None = None
    label: dict = field(default_factory=dict)


def samples_in(path: Path):
    """A file of bugs, a folder of stories, or a folder in which the real changes are laid out."""
    if (
        path.is_file()
        or (path := path / "cases.jsonl" if (path / "cases.jsonl").exists() else path).is_file()
    ):
        return [_bug(label) for label in _labels(path)]
    labels = [label for label in _labels(path / "labels.jsonl") if label["whose"] != "unknown"]
    return [_logged(label, path) for label in labels]


def _labels(path):
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def _bug(label):
    head, base = _run_of(label["head"]), _run_of(label["base"])
    return Sample(
        label["id"],
        label["whose"],
        "test",
        label["files"],
        head,
        base,
        label.get("config", ""),
        label.get("runner"),
    )


def _run_of(recorded):
    ends = {0: "success", None: "skipped", "timeout": "cancelled"}
    steps = [
        Step(
            "Run " + step["run"].partition("\n")[0],
            ends.get(step["exit"], "failure"),
            run=step["run"],
            output=step.get("output") or "",
            exit_code=step["exit"] if isinstance(step["exit"], int) else None,
        )
        for step in recorded
    ]
    worst = next(
        (end for end in ("cancelled", "failure") if any(s.conclusion == end for s in steps)), "success"
    )
    return JobRun(worst, runner_log(steps).encode(), steps)


def _logged(label, folder):
    """A failure that was there before gets no run on base, which is the hard case."""
    log, diff, passing = (folder / f"{label['id']}{end}" for end in (".log", ".diff", ".passing.log"))
    if diff.exists():
        files = _files_in(diff.read_text(encoding="utf-8"))
    else:
        label |= json.loads((folder / f"{label['id']}.json").read_bytes())
        files = label["files"]
    base = JobRun("success", passing.read_bytes() if passing.exists() else b"done\n")
    head = JobRun("failure", log.read_bytes())
    whose = label["whose"]
    return Sample(
        label["id"],
        whose,
        label.get("job") or "ci",
        files,
        head,
        None if whose == "base" else base,
        label=label,
    )


def _files_in(diff):
    found = re.findall(
        r"(?ms)^--- (?:a/)?([^\n]+)\n\+\+\+ (?:b/)?([^\n]+)\n(.*?)(?=^diff --git |^--- [a/]|\Z)", diff
    )
    return [
        {
            "filename": old if new == "/dev/null" else new,
            "status": "added" if old == "/dev/null" else "removed" if new == "/dev/null" else "modified",
            "patch": patch.rstrip("\n"),
        }
        for old, new, patch in found
    ]
