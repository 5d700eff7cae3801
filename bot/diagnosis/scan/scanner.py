"""Two passes over a log: a fast one of it all, by blocks, then a close one of the blocks that matter."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from bot.diagnosis.frameworks.model import TestResults
from bot.diagnosis.scan.labels import PREFIXED, TEST_OUTPUT, Labeller
from bot.logs.blocks import Block, JobLog
from bot.logs.clean import strip_prefixes
from bot.logs.limits import MAX_STEPS
from bot.logs.steps import Layout, Step
from bot.rules.matcher import NOTHING
from bot.rules.model import Rule

if TYPE_CHECKING:
    from bot.diagnosis.frameworks.collector import TestCollector

_BLOCKS_PER_LABEL = 6  # the first three and the last three
_STEPS_WITH_TESTS = 20  # whose tests are all remembered
_LAST_LINES = 500
_LINES_AT_ONCE = 16
_TAIL_BLOCKS = 16
_CLOSE_BLOCKS = 160
_CLOSE_LINES = 40_000


class LabelledLine(NamedTuple):
    line: int
    text: str
    bare: str  # without prefixes
    labels: frozenset[str]


_KnownLines = dict[bytes, tuple[str, str, frozenset[str]]]


def indent(text: str) -> int:
    return len(text) - len(text.lstrip())


@dataclass
class StepHits:
    """What the fast pass kept about one step."""

    blocks: dict[str, list[Block]] = field(default_factory=dict)
    overflowed: set[str] = field(default_factory=set)  # labels that hit more blocks than were kept
    collector: "TestCollector | None" = None

    def record(self, labels: Iterable[str], block: Block) -> None:
        for label in labels:
            kept = self.blocks.setdefault(label, [])
            if not kept or kept[-1] is not block:
                kept.append(block)
            if len(kept) > _BLOCKS_PER_LABEL:
                del kept[_BLOCKS_PER_LABEL // 2]
                self.overflowed.add(label)

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(self.blocks)

    @cached_property
    def tests(self) -> TestResults:
        return self.collector.result() if self.collector else TestResults()

    def forget_details(self) -> None:
        whole = self.tests
        self.tests = TestResults(whole.failed[:1], whole.flaky[:1], whole.more or len(whole.failed) > 1)
        self.collector = None


@dataclass(eq=False)
class StepLines:
    """A step read line by line: all of it, or the end and the surroundings of each rule's hits."""

    step: Step
    rows: list[LabelledLine]
    tests: TestResults
    labels: frozenset[str]  # of the whole step
    skipped_hits: frozenset[str]  # labels that also hit in parts not read
    labeller: Labeller

    @cached_property
    def test_rows(self) -> list[int]:
        """Where a test runner speaks."""
        return self.indexes_with(TEST_OUTPUT)

    def indexes_with(self, label: str) -> list[int]:
        return [index for index, row in enumerate(self.rows) if label in row.labels]

    def index_of(self, line: int) -> int | None:
        index = bisect_left(self.rows, line, key=lambda row: row.line)
        return index if index < len(self.rows) and self.rows[index].line == line else None

    def rules_among(self, labels: frozenset[str]) -> list[Rule]:
        return self.labeller.rules_among(labels, self.labels)

    def best_rule(self, labels: frozenset[str]) -> Rule | None:
        return self.labeller.best_rule(labels, self.labels)


class Scan:
    def __init__(self, log: JobLog, labeller: Labeller) -> None:
        self.log = log
        self.labeller = labeller
        self.layout = Layout()
        self._hits: dict[Step, StepHits] = {}
        self._has_signal: dict[Block, bool] = {}  # of each block with a label: is any more than a prefix?
        self._with_tests: deque[StepHits] = deque()
        self._unfed: tuple[Step, bytes, int] | None = None
        self._label_sets: dict[frozenset[str], frozenset[str]] = {}  # lines share equal sets, to save memory
        for block, text in log.read():
            self._take(block, text)

    @property
    def is_cut(self) -> bool:
        return self.log.truncated or self.layout.cut

    def hits(self, step: Step) -> StepHits:
        return self._hits.get(step) or self._hits.setdefault(step, StepHits())

    def rules_in(self, step: Step) -> list[Rule]:
        labels = self.hits(step).labels
        return self.labeller.rules_among(labels, labels)

    def _take(self, block: Block, text: bytes) -> None:
        for step, part, line in self.layout.split(text, block.first_line, block.last_line):
            labels, part = self._signatures_in(part)
            hits = self.hits(step)
            hits.record(labels, block)
            if labels:
                self._has_signal[block] = self._has_signal.get(block) or labels != {PREFIXED}
            if TEST_OUTPUT in labels or (hits.collector and hits.collector.wants_more):
                collector = self._collector_of(hits)
                if self._unfed and self._unfed[0] is step:  # some runners print the error above the name
                    collector.feed(*self._unfed[1:])
                collector.feed(part, line)
                self._unfed = None
            else:
                self._unfed = (step, part, line)
        if len(self._hits) > 2 * MAX_STEPS:
            self._hits = {step: self.hits(step) for step in self.layout.steps}

    def _signatures_in(self, text: bytes) -> tuple[frozenset[str], bytes]:
        """With the text, less its prefixes."""
        (labels,) = self.labeller.signatures_in_each([text])
        if PREFIXED in labels:
            text = strip_prefixes(text)
            labels |= self.labeller.signatures_in_each([text])[0]
        return labels, text

    def _collector_of(self, hits: StepHits) -> "TestCollector":
        if hits.collector is None:
            from bot.diagnosis.frameworks.collector import TestCollector  # most logs have no failed test

            hits.collector = TestCollector()
            self._with_tests.append(hits)
            if len(self._with_tests) > _STEPS_WITH_TESTS:
                self._with_tests.popleft().forget_details()
        return hits.collector

    def read_closely(self, step: Step, share: float, skip_quiet: bool) -> StepLines:
        hits = self.hits(step)
        everything = self._blocks_between(step.output_line, step.last_line)
        if skip_quiet:  # a long stretch without a hit, far from the step's end, explains nothing
            everything = [block for block in everything if self._is_near_a_signal(block, step)]
        chosen: set[Block] = set()
        lines = 0
        for block in self._by_importance(step, everything):
            if block not in chosen:
                chosen.add(block)
                lines += block.last_line - block.first_line + 1
                if len(chosen) >= _CLOSE_BLOCKS * share or lines >= _CLOSE_LINES * share:
                    break
        partly_read = {label for label, blocks in hits.blocks.items() if not chosen.issuperset(blocks)}
        skipped = NOTHING if chosen.issuperset(everything) else frozenset(hits.overflowed | partly_read)
        rows: list[LabelledLine] = []
        known: _KnownLines = {}
        for block in sorted(chosen):
            rows += self._rows_of(block, *self._lines_of(block, step), known)
        return StepLines(step, rows, hits.tests, hits.labels, skipped, self.labeller)

    def _is_near_a_signal(self, block: Block, step: Step) -> bool:
        near = self._blocks_between(block.first_line - 1, block.last_line + 1)
        return block.last_line >= step.end_line - _LAST_LINES or any(map(self._has_signal.get, near))

    def _by_importance(self, step: Step, everything: list[Block]) -> Iterator[Block]:
        hits = self.hits(step)
        yield from self._blocks_between(max(step.output_line, step.end_line - 100), step.end_line)[:-9:-1]
        for test in hits.tests.failed[:3]:
            for line in (test.line, test.message_line):
                yield from self._blocks_between(line - 10, line + 20)[:4]
        by_rule = [hits.blocks[rule.id] for rule in self.rules_in(step)]
        yield from (blocks[place] for place in (0, -1) for blocks in by_rule)
        for blocks in by_rule:
            yield from self._blocks_between(blocks[0].first_line - 1, blocks[0].last_line + 1)[:3]
        yield from everything[: -_TAIL_BLOCKS - 1 : -1]
        yield from (block for label, blocks in hits.blocks.items() if label != PREFIXED for block in blocks)
        if len(everything) <= _CLOSE_BLOCKS:
            yield from reversed(everything)

    def _blocks_between(self, first: int, last: int) -> list[Block]:
        blocks = self.log.blocks
        start = bisect_left(blocks, first, key=lambda block: block.last_line)
        return blocks[start : bisect_right(blocks, last, key=lambda block: block.first_line)]

    def _lines_of(self, block: Block, step: Step) -> tuple[list[bytes], int]:
        """With the number of the first."""
        first, last = max(step.output_line, block.first_line), min(step.last_line, block.last_line)
        lines = self.log.text_of(block).split(b"\n")[first - block.first_line :]
        return lines[: max(0, last - first + 1)], first

    def _rows_of(
        self, block: Block, lines: list[bytes], first: int, known: _KnownLines
    ) -> list[LabelledLine]:
        """Tools repeat themselves, so each line is labelled once and added to those `known`."""
        distinct = [line for line in dict.fromkeys(lines) if line not in known]
        has_signal = self._has_signal.get(block)
        label = self.labeller.labels_in_each if has_signal else self.labeller.wording_in_each
        labels = label(distinct)
        texts = bare = [line.decode(errors="replace") for line in distinct]
        only_prefixes = has_signal is False  # then no line was tried for one
        if maybe := [index for index, found in enumerate(labels) if only_prefixes or PREFIXED in found]:
            stripped = strip_prefixes(b"".join(distinct[index] + b"\n" for index in maybe)).split(b"\n")
            rests = {
                index: rest for index, rest in zip(maybe, stripped, strict=False) if rest != distinct[index]
            }
            bare, more = texts.copy(), label(list(rests.values()))
            for (index, rest), found in zip(rests.items(), more, strict=True):
                bare[index], labels[index] = rest.decode(errors="replace"), labels[index] | found
        shared = map(self._label_sets.setdefault, labels, labels)
        known.update(zip(distinct, zip(texts, bare, shared, strict=True), strict=True))
        return [LabelledLine(number, *known[line]) for number, line in enumerate(lines, first)]

    def text_at(self, line: int) -> str:
        """Not yet redacted. Of an overlong line, the first piece."""
        for block in self._blocks_between(line, line)[:1]:
            return self.log.text_of(block).split(b"\n")[line - block.first_line].decode(errors="replace")
        return ""

    def first_row(self, step: Step, label: str) -> LabelledLine | None:
        block = self.hits(step).blocks[label][0]
        lines, first = self._lines_of(block, step)
        for start in range(0, len(lines), _LINES_AT_ONCE):
            some = lines[start : start + _LINES_AT_ONCE]
            if label in self._signatures_in(b"\n".join(some))[0]:
                rows = self._rows_of(block, some, first + start, {})
                return next((row for row in rows if label in row.labels), None)
        return None
