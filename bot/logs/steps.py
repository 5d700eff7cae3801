"""Splits a job's text into steps, by the marks that each CI system leaves in its log."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple

import re2

from bot.logs.limits import MAX_STEPS

# plain: no CI system marks it; post: clean-up that runs whatever happened.
StepKind = Literal["plain", "setup", "script", "action", "post"]

# Each matches from the start of a line. Of two that match, the first counts.
_MARKS = {
    "setup": r"Current runner version: ",
    "hook": r"A job started hook has been configured",
    "containers": r"##\[group\]Checking docker version",
    "run": r"##\[group\]Run ",
    "post": r"Post job cleanup\.|A job completed hook has been configured|Stop and remove container: "
    r"|Print service container logs: |Running after[_ ]script|Uploading artifacts for \w+ job"
    r"|Cleaning up (?:project directory and )?file based variables",
    "end": r"Cleaning up orphan processes",
    "cache_saved": r"Cache (?:saved with (?:the )?key|hit occurred on the primary key)",
    "tolerated": r"##\[end-action [^\n]*outcome=failure;conclusion=success",
    "exit": r"(?:##\[error\]|Error: )(?:Process completed with exit code|\w+(?:\.exe)? exited with code)"
    r"|##\[error\](?:The action [^\n]*has timed out|An error occurred trying to start"
    r"|The template is not valid|Unable to process file command|The runner has received a shutdown"
    r"|Executing the custom container)",
    "cancel": r"(?:##\[error\]|Error: )The operation was canceled",
    "command": r"##\[step\]|##\[section\]Starting: ",
    "stage": r"\[Pipeline\] \{ \(",
    "skipped": r'Stage "[^\n]*" skipped due to',
    "check": r"Error in `?\w+`? step",
    "command_ok": r'The command "[^\n]*" exited with 0\.',
    "command_failed": r'The command "[^\n]*" (?:failed and )?exited with [1-9]'
    r"|Build step '[^\n]*' (?:marked build as failure|changed build result to FAILURE)"
    r"|Exited with code (?:exit status )?[1-9]|🚨 Error: The command exited with status"
    r"|No output has been received in the last |The job exceeded the maximum (?:time limit|log length)",
    "job_failed": r"ERROR: Job failed|ERROR: script returned exit code|Finished: (?:FAILURE|UNSTABLE)"
    r"|Done\. Your build exited with [1-9]|Your build has been stopped",
    "job_passed": r"Job succeeded$|Finished: SUCCESS|Done\. Your build exited with 0",
    "job_cancelled": r"Finished: ABORTED|Done: Job Cancelled",
    "cut": r"[*_`]*(?:Output|Build log) truncated\.|Job's log exceeded limit of",
}
_KINDS = tuple(_MARKS)
MARKS = tuple(f"^(?:{mark})" for mark in _MARKS.values())
# Led by a literal newline, so that RE2 can skip from line to line.
_FINDS_MARK = re2.compile(("(?m)\n(?:" + "|".join(_MARKS.values()) + ")").encode())
_ACTION = re.compile(rb"(?:[\w.-]+/[\w./-]+@\S+|docker://\S+|\./\.github/actions/\S+|\./)$")
_ERROR_TAG = b"##[error]"
_END_GROUP = b"##[endgroup]\n"
SCRIPT_BYTES = 4096


class _Mark(NamedTuple):
    kind: str
    text: bytes  # its whole line
    block: bytes
    start: int
    end: int

    @property
    def title(self) -> bytes:
        return re.sub(_MARKS[self.kind].encode(), b"", self.text, count=1).strip()


@dataclass(slots=True, eq=False)
class Step:
    kind: StepKind
    name: str | None
    first_line: int
    output_line: int  # the first after the echoed script
    last_line: int
    script: bytes = b""
    exit_line: int = 0  # where the CI system says that it failed
    error_line: int = 0  # its last `##[error]`
    cancel_line: int = 0
    tolerated: bool = False
    listed_as_failed: bool = False  # by a check run, which has no line for where it ended

    @property
    def failed(self) -> bool:
        """A script can print errors and pass; an action that reports one has failed."""
        reported_error = self.error_line and self.kind != "script"
        return bool(self.exit_line or self.cancel_line or reported_error or self.listed_as_failed)

    @property
    def end_line(self) -> int:
        """Where the step stopped working."""
        return self.cancel_line or self.exit_line or (self.failed and self.error_line) or self.last_line


@dataclass(slots=True)
class Layout:
    """The steps seen so far, and what the CI system said about the job as a whole."""

    steps: list[Step] = field(default_factory=list)
    verdict: Literal["failed", "passed", "cancelled"] | None = None
    is_actions: bool = False
    is_ci: bool = False
    complete: bool = False  # the job's last lines are there
    cut: bool = False  # the log says that a part is missing
    cache_saved: bool = False  # actions save their caches only when the job has passed
    _echoing: bool = False

    def split(self, text: bytes, line: int, last_line: int) -> Iterator[tuple[Step, bytes, int]]:
        """(step, its output, first line) for each part of a block. Echoed scripts are left out."""
        if not self.steps:
            self._open("plain", None, line)
        marks = _marks_in(text)
        start, mark = 0, next(marks, None)
        while start < len(text):
            step = self.steps[-1]
            while mark and mark.start < start:
                mark = next(marks, None)
            if self._echoing:
                end = self._end_of_echo(text, start, mark)
                step.script += text[start:end][: SCRIPT_BYTES - len(step.script)]
                line += text.count(b"\n", start, end)
                step.output_line, step.last_line = line, line - 1
            elif mark and mark.start == start:
                end = mark.end
                self._take(mark, line)
                self.steps[-1].last_line = line
                if not self._echoing:
                    yield self.steps[-1], mark.text, line
                if mark.kind in ("command_ok", "command_failed"):
                    self._open("plain", None, line + 1)
                line += 1
            else:
                end = mark.start if mark else len(text)
                if (tag := text.rfind(_ERROR_TAG, start, end)) >= 0:
                    step.error_line = line + text.count(b"\n", start, tag)
                yield step, text[start:end], line
                line = line + text.count(b"\n", start, end) if mark else last_line + 1
                step.last_line = line - 1
            start = end

    def _end_of_echo(self, text: bytes, start: int, mark: _Mark | None) -> int:
        end = text.find(_END_GROUP, start)
        is_runners = mark is not None and mark.kind in ("run", "exit") and mark.text.startswith(b"##")
        if mark and is_runners and not 0 <= end < mark.start:
            self._echoing = False  # the group was never closed
            return mark.start
        self._echoing = end < 0
        return len(text) if end < 0 else end + len(_END_GROUP)

    def _take(self, mark: _Mark, line: int) -> None:
        step = self.steps[-1]
        self.is_ci = True
        match mark.kind:
            case "setup":
                self.is_actions = True
                self._open("setup", "Set up job", line)
            case "hook":
                self._open("setup", "Set up runner", line)
            case "containers":
                self._open("setup", "Initialize containers", line)
            case "run" if step.name == "Set up runner" and step.last_line == step.first_line:
                pass  # the hook's own script
            case "run" if _starts_step(title := mark.title, mark):
                self.is_actions = self._echoing = True
                kind: StepKind = "action" if _ACTION.match(title) else "script"
                self._open("post" if step.kind == "post" else kind, "Run " + _decoded(title), line)
            case "post":
                self._open("post", _decoded(mark.text).rstrip("."), line)
            case "end":
                self.complete = True
                self._open("post", "Complete job", line)
            case "cache_saved":
                self.cache_saved |= step.kind == "post"
            case "tolerated":
                step.tolerated = True
            case "exit":
                step.exit_line = step.error_line = line
            case "cancel":
                step.cancel_line = step.error_line = line
            case "command":
                self._open("post" if step.kind == "post" else "script", _decoded(mark.title), line)
                self.steps[-1].output_line += 1
            case "stage":
                name = _decoded(mark.title).removesuffix(")")
                self._open("post" if name == "Declarative: Post Actions" else "script", name, line)
            case "skipped":
                step.kind = "post"
            case "check":
                self._open("script", _stage_above(mark), line)
                self.steps[-1].listed_as_failed = True
            case "command_failed":
                step.exit_line = line
            case "job_failed":
                self.verdict, self.complete = "failed", True
            case "job_passed":
                self.verdict, self.complete = "passed", True
            case "job_cancelled":
                self.verdict, self.complete = "cancelled", True
            case "cut":
                self.cut = True

    def _open(self, kind: StepKind, name: str | None, line: int) -> None:
        if self.steps and self.steps[-1].last_line < self.steps[-1].first_line:
            self.steps.pop()
        if len(self.steps) >= MAX_STEPS:
            half = MAX_STEPS // 2
            self.steps[:half] = [step for step in self.steps[:half] if step.failed][: half // 2]
        self.steps.append(Step(kind, name, line, line, line - 1))


def _marks_in(block: bytes) -> Iterator[_Mark]:
    for found in _FINDS_MARK.finditer(b"\n" + block):
        start = found.start()
        end = block.index(b"\n", start) + 1
        yield _Mark(_KINDS[min(_mark_set().Match(block[start:end]))], block[start:end], block, start, end)


@cache
def _mark_set() -> Any:
    marks = re2.Set.MatchSet()
    for mark in _MARKS.values():
        marks.Add("(?m)" + mark)
    marks.Compile()
    return marks


def _starts_step(title: bytes, mark: _Mark) -> bool:
    """Tells the runner's header from a group that a script named "Run ..." itself."""
    after = mark.block[mark.end : mark.end + SCRIPT_BYTES]
    echoes = after.lstrip().startswith((title[:20], b"with:", b"env:", b"shell:", _END_GROUP))
    return not after or echoes or bool(_ACTION.match(title)) or b"\nshell: " in after.partition(b"##[")[0]


def _stage_above(mark: _Mark) -> str | None:
    """A Jenkins check run heads each failure with `Stage / Inner stage / Kind of step`."""
    heading = mark.block[max(0, mark.start - 1000) : mark.start].rstrip().rpartition(b"\n")[2]
    path = _decoded(heading).strip("#` ").split(" / ")
    return (path[-2] if len(path) > 1 else path[0]) or None


def _decoded(text: bytes) -> str:
    return text[:SCRIPT_BYTES].decode(errors="replace").strip()
