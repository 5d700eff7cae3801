"""Two readings of a log: a fast one of it all, by blocks, then a close one of the few blocks that matter."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bot.diagnosis.runners import TestCollector, TestResults
from bot.diagnosis.scan.labels import PREFIXED, STEP_MARK, TEST_OUTPUT, Labeller
from bot.logs.blocks import Block, JobLog
from bot.logs.clean import strip_prefixes
from bot.logs.limits import MAX_STEPS
from bot.logs.steps import Layout, Step
from bot.rules.matcher import NOTHING
from bot.rules.model import Rule

_BLOCKS_PER_LABEL = 6  # the first three and the last three
_LEDGERS = 20  # steps whose tests are all remembered
_TAIL_BLOCKS = 16
_CLOSE_BLOCKS = 160
_CLOSE_LINES = 40_000


class LabelledLine(NamedTuple):
    line: int
    text: str
    bare: str  # without prefixes
    labels: frozenset[str]


def indent(text: str) -> int:
    return len(text) - len(text.lstrip())


@dataclass
class StepHits:
    """What the fast reading kept about one step."""

    blocks: dict[str, list[Block]] = field(default_factory=dict)
    overflowed: set[str] = field(default_factory=set)  # labels that hit more blocks than were kept
    collector: TestCollector | None = None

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
    hits: StepHits
    rows: list[LabelledLine]
    skipped_hits: set[str]  # labels that also hit in parts not read

    @cached_property
    def test_rows(self) -> list[int]:
        """Where a test runner speaks."""
        return [index for index, row in enumerate(self.rows) if TEST_OUTPUT in row.labels]

    def index_of(self, line: int) -> int | None:
        index = bisect_left(self.rows, line, key=lambda row: row.line)
        return index if index < len(self.rows) and self.rows[index].line == line else None


class Scan:
    def __init__(self, log: JobLog, labeller: Labeller) -> None:
        self.log = log
        self.labeller = labeller
        self.layout = Layout()
        self._traces: dict[Step, StepHits] = {}
        self._with_ledgers: deque[StepHits] = deque()
        self._unfed: tuple[Step, bytes, int] | None = None
        for block, text in log.read():
            self._take(block, text)

    def hits(self, step: Step) -> StepHits:
        return self._traces.get(step) or self._traces.setdefault(step, StepHits())

    def rules_in(self, step: Step) -> list[Rule]:
        labels = self.hits(step).labels
        return self.labeller.rules_among(labels, labels)

    def _take(self, block: Block, text: bytes) -> None:
        in_block = self.labeller.signatures_in(text)
        for step, part, line in self.layout.split(text, block.first_line, STEP_MARK in in_block):
            labels = in_block if len(part) == len(text) else self.labeller.signatures_in(part)
            if PREFIXED in labels:
                part = strip_prefixes(part)
                labels |= self.labeller.signatures_in(part)
            trace = self.hits(step)
            trace.record(labels, block)
            if TEST_OUTPUT in labels or (trace.collector and trace.collector.wants_more):
                collector = self._ledger_of(trace)
                if self._unfed and self._unfed[0] is step:  # some runners print the error above the name
                    collector.feed(*self._unfed[1:])
                collector.feed(part, line)
                self._unfed = None
            else:
                self._unfed = (step, part, line)
        if len(self._traces) > 2 * MAX_STEPS:
            self._traces = {step: self.hits(step) for step in self.layout.steps}

    def _ledger_of(self, trace: StepHits) -> TestCollector:
        if trace.collector is None:
            trace.collector = TestCollector()
            self._with_ledgers.append(trace)
            if len(self._with_ledgers) > _LEDGERS:
                self._with_ledgers.popleft().forget_details()
        return trace.collector

    def read_closely(self, step: Step, share: float = 1.0) -> StepLines:
        trace = self.hits(step)
        everything = self._blocks_between(step.output_line, step.last_line)
        chosen: set[Block] = set()
        lines = 0
        for block in self._by_importance(step, everything):
            if block not in chosen:
                chosen.add(block)
                lines += block.last_line - block.first_line + 1
                if len(chosen) >= _CLOSE_BLOCKS * share or lines >= _CLOSE_LINES * share:
                    break
        skipped = set()
        if not chosen.issuperset(everything):
            skipped = trace.overflowed | {
                label for label, blocks in trace.blocks.items() if not chosen.issuperset(blocks)
            }
        rows = [row for block in sorted(chosen) for row in self.rows_of(block, step)]
        return StepLines(step, trace, rows, skipped)

    def _by_importance(self, step: Step, everything: list[Block]) -> Iterator[Block]:
        trace = self.hits(step)
        yield from self._blocks_between(max(step.output_line, step.end_line - 100), step.end_line)[:-9:-1]
        for test in trace.tests.failed[:3]:
            for line in (test.line, test.message_line):
                yield from self._blocks_between(line - 10, line + 20)[:4]
        hits = [trace.blocks[rule.id] for rule in self.rules_in(step)]
        yield from (blocks[place] for place in (0, -1) for blocks in hits)
        for blocks in hits:
            yield from self._blocks_between(blocks[0].first_line - 1, blocks[0].last_line + 1)[:3]
        yield from everything[: -_TAIL_BLOCKS - 1 : -1]
        yield from (block for blocks in trace.blocks.values() for block in blocks)
        if len(everything) <= _CLOSE_BLOCKS:
            yield from reversed(everything)

    def _blocks_between(self, first: int, last: int) -> list[Block]:
        blocks = self.log.blocks
        start = bisect_left(blocks, first, key=lambda block: block.last_line)
        return blocks[start : bisect_right(blocks, last, key=lambda block: block.first_line)]

    def rows_of(self, block: Block, step: Step) -> Iterator[LabelledLine]:
        skip = max(0, step.output_line - block.first_line)
        lines = self.log.text_of(block).split(b"\n")[:-1][
            skip : max(0, step.last_line - block.first_line + 1)
        ]
        seen: dict[frozenset[str], frozenset[str]] = {}  # rows share equal sets, to save memory
        for number, line in enumerate(lines, block.first_line + skip):
            text = bare = line.decode(errors="replace")
            labels = self.labeller.labels_in(line) if line else NOTHING
            if PREFIXED in labels:
                stripped = strip_prefixes(line)
                bare = stripped.decode(errors="replace")
                labels |= self.labeller.labels_in(stripped)
            yield LabelledLine(number, text, bare, seen.setdefault(labels, labels))

    def first_row(self, step: Step, label: str) -> LabelledLine | None:
        rows = self.rows_of(self.hits(step).blocks[label][0], step)
        return next((row for row in rows if label in row.labels), None)
