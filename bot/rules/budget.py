"""Runs a repository's rules within a CPU budget. RE2 is linear, but some patterns are slow per byte."""

from time import thread_time

from bot.rules.matcher import NOTHING, PatternSet, labelled_patterns
from bot.rules.model import Rule

START_SECONDS = 1.0
SECONDS_PER_BYTE = 0.05 / 1024**2
_CHANCES = 3  # times that the slowest rules are dropped before all are
_SLICE_BYTES = 2 * 1024  # matched in one call, which cannot be interrupted


class BudgetedRules:
    """One job's use of the repository's rules. `stopped` names those dropped for being slow."""

    def __init__(self, rules: tuple[Rule, ...], patterns: PatternSet | None) -> None:
        self.stopped: list[str] = []
        self._rules = rules
        self._patterns = patterns
        self._seconds = START_SECONDS
        self._chances = _CHANCES
        self._sample = b""

    def labels_in(self, text: bytes) -> frozenset[str]:
        found, start = NOTHING, 0
        while self._patterns and start < len(text):
            end = text.find(b"\n", start + _SLICE_BYTES) + 1 or len(text)
            lines, start, started = text[start:end], end, thread_time()
            found |= self._patterns.labels_in(lines)
            self._seconds += len(lines) * SECONDS_PER_BYTE - (thread_time() - started)
            if len(lines) >= min(len(self._sample), _SLICE_BYTES):
                self._sample = lines
            if self._seconds < 0:
                self._drop_slowest()
        return found

    def _drop_slowest(self) -> None:
        self._chances -= 1
        costs = [_cost(rule, self._sample[:_SLICE_BYTES]) for rule in self._rules]
        too_slow = max(costs) / 4 if self._chances else 0
        self.stopped += [rule.id for rule, cost in zip(self._rules, costs, strict=True) if cost >= too_slow]
        self._rules = tuple(rule for rule in self._rules if rule.id not in self.stopped)
        self._patterns = PatternSet(labelled_patterns(self._rules)) if self._rules else None
        self._seconds = START_SECONDS


def _cost(rule: Rule, sample: bytes) -> float:
    patterns = PatternSet(labelled_patterns([rule]))
    started = thread_time()
    patterns.labels_in(sample)
    return thread_time() - started
