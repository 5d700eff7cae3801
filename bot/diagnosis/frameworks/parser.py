"""Follows one runner's output, jumping from mark to mark. The text between marks is a failure's detail."""

from bot.diagnosis.frameworks.buffers import Chunk, FailureText, LookBehind
from bot.diagnosis.frameworks.spec import Mark, Tool, groups_of, marks_within, regex
from bot.diagnosis.frameworks.states import Mention, TestState, TestStates
from bot.diagnosis.frameworks.templates import fill

MAX_WORK = 30_000  # about one unit for each marked line; past it the parser gives up
_MAX_MISSES = 200  # tests with no room to keep them, after which the rest of a section's are skipped
_LOOKING_UP_WORK = 20
_PATIENCE_BYTES = 8 * 1024**2  # read on this far after the last test was named
_MAX_NAME_CHARS = 1_000
_MAX_LINE_BYTES = 4_000
_LOOKS_UP = ("before", "around")
_LOOKS_DOWN = ("after", "around")


class FrameworkParser:
    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        self.tests = TestStates(tool.scope_follows)
        self.unnamed_failures = False  # the runner counted more than it named
        self.skipped_tests = False
        self.recovered_at = 0
        self._work = 0
        self._misses = 0
        self._quiet_bytes = 0
        self._section = ""
        self._sections_seen = 0
        self._scope: str | None = None
        self._started: dict[str, str] = {}
        self._interim: list[TestState] = []
        self._detail: FailureText | None = None
        self._next_line = 0

    @property
    def exhausted(self) -> bool:
        return self._work > MAX_WORK

    @property
    def wants_more(self) -> bool:
        following = self.tool.follows and self.tests.count("failed")
        waiting = self._detail or self._section or self._interim or self.tests.count("retried") or following
        return bool(waiting) and self._quiet_bytes < _PATIENCE_BYTES and not self.exhausted

    def feed(self, block: Chunk, previous: Chunk | None) -> None:
        if previous and previous.first_line >= self._next_line:  # it may name the file of the tests to come
            self.feed(previous, None)
        if block.first_line > self._next_line:  # what was skipped may have ended any of these
            self._section, self._scope, self._detail = "", None, None
        self._next_line = block.next_line
        self._quiet_bytes += len(block.text)
        text, position, line = block.text, 0, block.first_line
        while not self.exhausted:
            finder, marks = marks_within(self.tool, self._section, self._misses < _MAX_MISSES)
            found = finder.search(text, position) if marks and position < len(text) else None
            if not found:
                self._add_detail(text[position:])
                return
            start = text.rfind(b"\n", 0, found.start()) + 1
            end = text.find(b"\n", start) + 1 or len(text)
            self._add_detail(text[position:start])
            line += text.count(b"\n", position, start)
            self._read(text[start:end].rstrip(b"\n"), line, marks, LookBehind(previous, block, start))
            position, line = end, line + 1

    def _add_detail(self, text: bytes) -> None:
        if self._detail is None or not text:
            return
        end = regex(self.tool.detail_ends).search(text) if self.tool.detail_ends else None
        self._detail.add(text[: text.rfind(b"\n", 0, end.start()) + 1] if end else text)
        if end:
            self._detail = None

    def _read(self, text: bytes, line: int, marks: tuple[Mark, ...], above: LookBehind) -> None:
        self._work += 1 + len(text) // 200
        open_detail, self._detail = self._detail, None
        for mark in marks:
            if found := regex(mark.match).search(text):
                break
        else:
            return
        if mark.section is not None and (mark.section != self._section or mark.means == "section"):
            self._section = mark.section
            self._sections_seen += 1
            self._quiet_bytes = self._misses = 0
        fields = groups_of(found)
        if mark.means in ("failed", "finished") and not mark.interim:  # the runner's report says it better
            while self._interim:
                self.tests.remove(self._interim.pop())
        if not mark.names_tests:
            self._about_the_run(mark, fields, line)
            return
        shown = text[:_MAX_LINE_BYTES].decode(errors="replace")
        for test in map(groups_of, regex(mark.each).finditer(text)) if mark.each else [fields]:
            self._work += bool(mark.each)
            message = test.pop("message", mark.says)
            if entry := self._about_a_test(mark, test, Mention(line, shown)):
                looks_up = mark.detail in _LOOKS_UP and not (mark.means == "mentioned" and entry.evidence)
                if looks_up and (earlier := self._earlier_detail(test["name"], line, above)):
                    entry.note(Mention(line, shown, detail=earlier))
                later = self._start_detail(line, open_detail) if mark.detail in _LOOKS_DOWN else None
                entry.note(Mention(line, shown, message, later))

    def _about_the_run(self, mark: Mark, fields: dict[str, str], line: int) -> None:
        if mark.means == "scope":
            self._scope = fields.get("scope")
            if self._scope and self.tool.scope_follows:
                self.tests.assign_scope(self._scope)
                self._work += 1
        elif mark.means == "started":
            self._started = fields
        elif mark.means == "rerunning":
            self.tests.change_all("failed", "retried")
        elif mark.means == "recovered":
            self.recovered_at = line
        elif mark.means == "aborted":
            self.unnamed_failures = True
            self.tests.change_all("retried", "failed")
        elif mark.means == "stopped":  # a second run ended early: some failures were never tried again
            for entry in self.tests:
                if entry.state == "retried" and entry.failed_at:
                    self.tests.set_state(entry, "failed")
        elif mark.means == "finished":
            uncounted = int(fields.get("count", "0")[:9]) > self.tests.count("failed")
            self.unnamed_failures |= uncounted
            self.tests.change_all("retried", "failed" if uncounted else "flaky")

    def _about_a_test(self, mark: Mark, fields: dict[str, str], mention: Mention) -> TestState | None:
        if mark.inherits_scope and self._scope:
            fields |= self._started | fields | {"scope": self._scope}
        spelt = fill(mark.name, fields) if mark.name else None
        name = fields["name"] = (spelt or fields.get("name", ""))[:_MAX_NAME_CHARS]
        scope = fields.get("scope")
        entry = self.tests.find(name, scope, mark, self._sections_seen)
        is_new = entry is None
        if is_new and mark.means in ("passed", "repeated", "detailed"):
            return None
        entry = entry or self.tests.add(name, scope, mention)
        if entry is None:
            self._misses += 1
            self.skipped_tests |= self._misses >= _MAX_MISSES
            return None
        if mark.interim and is_new:
            self._interim.append(entry)
        self._quiet_bytes = 0
        # A line with the scope spells the name in full.
        entry.fields = entry.fields | fields if scope else fields | entry.fields
        if mark.distinct:
            entry.listed_in = self._sections_seen
        if mark.means == "failed" or (mark.means == "mentioned" and is_new):
            self.tests.set_state(entry, "failed")
            entry.failed_at = mention.line
        elif mark.means in ("passed", "flaky"):
            self.tests.set_state(entry, "flaky")
        elif mark.means == "repeated" or (mark.means == "retried" and entry.state == "flaky"):
            self.tests.set_state(entry, "retried")
        return entry

    def _start_detail(self, line: int, open_detail: FailureText | None) -> FailureText:
        if self.tool.shares_detail and open_detail and not open_detail.head.text:
            open_detail.head = Chunk(b"", line + 1)
            self._detail = open_detail
        else:
            self._detail = FailureText(line + 1)
        return self._detail

    def _earlier_detail(self, name: str, line: int, above: LookBehind) -> FailureText | None:
        self._work += _LOOKING_UP_WORK
        if self.tool.own_output:
            run = above.output_of(name, self.tool.own_output, self.tool.detail_ends, line)
        else:
            run = above.since_last(self.tool.detail_starts or "^", line)
        if not run:
            return None
        detail = FailureText(run.first_line)
        detail.add(run.text)
        return detail
