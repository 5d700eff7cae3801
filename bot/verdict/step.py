"""What a failed step was doing, and so how near a change to each kind of file comes."""

import re

from bot.diagnosis.model import Failure
from bot.verdict.change import ChangedFile
from bot.verdict.facts import Case
from bot.verdict.inputs import inputs, pattern, tools_among
from bot.verdict.model import Level

_READ_NO_MANIFEST = ("runner", "checkout", "login", "health")


class Step:
    def __init__(self, failure: Failure, case: Case) -> None:
        self.failure, self.case, self.words = failure, case, case.diagnosis.step_paths
        said = " ".join([*self.words, failure.rule or "", *(row.text[:12] for row in failure.context)])
        self.tools = tools_among(re.findall(r"[a-z][a-z\d.]*", said.lower()))
        self.runs_any = not self.tools or any(map(pattern("runs_any_tool").fullmatch, self.words))
        self.is_located = not failure.phase and bool(failure.test or (failure.in_code and failure.path))
        self.situation = self._situation()

    def _situation(self) -> str:
        failure = self.failure
        if not failure.phase:
            return "chance" if failure.transient else "code" if self.is_located else "other"
        is_outage = (failure.blame == "infra" or failure.veto) and failure.category in ("network", "timeout")
        return "outage" if is_outage else "setup"

    def level_of(self, role: str) -> Level | None:
        """None if the step does not read it. An error's own place says more than the step's inputs."""
        # A tool that is set up wrongly can fail in the words of an outage, but no rule then knows them.
        is_a_guess = self.situation == "outage" and not self.failure.rule and role in ("workflow", "manifest")
        name = inputs()["reach"][role].get("setup" if is_a_guess else self.situation)
        level = Level[name.upper()] if name else None
        if level is Level.INPUT and role == "manifest" and self.failure.category == "dependency":
            return Level.FILE
        return Level.POSSIBLE if level is Level.INPUT and self.is_located else level

    def role_of(self, kind: str) -> str:
        """The part that a kind of file plays here: a row of `reach` in `inputs.yml`."""
        failure, case = self.failure, self.case
        if kind in ("action", "other_ci"):
            return "workflow" if (kind == "action") == (case.run_id is not None) else "foreign"
        if kind in ("prose", "docs"):
            about = f"{case.name} {case.diagnosis.step} {failure.text}"
            return "searched" if pattern("reads_prose").search(about) else "prose"
        if kind == "lint_settings":
            return "manifest" if failure.category == "lint" or "pre-commit" in self.words else "foreign"
        if failure.phase in _READ_NO_MANIFEST:
            is_read = failure.phase == "checkout" and kind in ("git", "pins")
            return "manifest" if is_read else "searched" if failure.phase == "health" else "foreign"
        return self._role_in_a_build(kind)

    def _role_in_a_build(self, kind: str) -> str:
        if kind in self.tools or kind == "pins":
            return "manifest"
        if kind in (*inputs()["tools"], "script") and self.runs_any:
            return "indirect"
        if kind in inputs()["tools"]:
            return "foreign"
        if kind in ("script", "data") or any(map(pattern("program").fullmatch, self.words)):
            return "data"
        follows = any(inputs()["tools"][tool].get("fetches_for_sources") for tool in self.tools)
        return "searched" if follows or self.runs_any else "code"

    def is_in(self, workflow: ChangedFile) -> bool:
        """A workflow's path is not always known, but a patch that holds the step's command is of its own."""
        own, command = self.case.workflow_paths, (self.case.diagnosis.step or "").removeprefix("Run ")
        has_command = len(command) > 8 and command in (workflow.patch or "")
        return has_command or not own or not own.isdisjoint({workflow.path, workflow.previous_path})

    def files_named(self) -> tuple[str, ...]:
        """By its commands, and earlier ones that saved their output. Only a script can cause an outage."""
        if self.situation == "outage":
            return tuple(filter(pattern("runs_any_tool").fullmatch, self.words))
        return self.words + (
            () if self.failure.phase in _READ_NO_MANIFEST else self.case.diagnosis.saved_words
        )
