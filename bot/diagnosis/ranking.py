"""Gives each candidate its signals."""

from bisect import bisect_right
from collections.abc import Iterator
from math import log2

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.candidates import Candidate, Kind
from bot.diagnosis.scan import Reading
from bot.diagnosis.sieve import Wording
from bot.diagnosis.signals import Signal

_CASCADE_GAP = 12  # lines between errors that no rule ties together
_PER_DOUBLING = 2.5  # points lost each time the distance from the exit doubles
_CODE = ("build", "lint", "test")


def weigh(candidates: list[Candidate], reading: Reading, baseline: Baseline | None) -> None:
    for candidate in candidates:
        candidate.signals[Signal.KIND] = candidate.kind.points
        if candidate.row.text.startswith("##[error]") and candidate.kind is not Kind.WRAPPER:
            candidate.signals[Signal.ANNOTATED] = 4
        if baseline and candidate.kind is not Kind.WRAPPER:
            candidate.signals[Signal.BASELINE] = -45 if candidate.row.bare in baseline else 0
    _mark_recovered(candidates, reading)
    _mark_test_output(candidates, reading)
    _mark_outweighed(candidates)
    for cascade in _cascades(candidates):
        distance = abs(reading.step.end_line - cascade[-1].row.line)
        for place, candidate in enumerate(cascade):
            candidate.signals[Signal.DISTANCE] = -_PER_DOUBLING * log2(1 + distance / 4)
            if len(cascade) > 1:
                candidate.signals[Signal.FOLLOWS] = -5 if place else 0


def _cascades(candidates: list[Candidate]) -> Iterator[list[Candidate]]:
    """Errors of one kind that belong together. The first is the cause, and as near the exit as the last."""
    current: dict[tuple[object, ...], list[Candidate]] = {}
    for candidate in candidates:
        rule = None if candidate.test else candidate.rule
        key = (
            candidate.kind,
            rule and rule.id,
            candidate.is_dismissed,
            candidate.signals.get(Signal.BASELINE),
        )
        cascade = current.setdefault(key, [])
        unbounded = candidate.test or (rule and candidate.is_specific and rule.category in _CODE)
        if cascade and not unbounded and candidate.row.line - cascade[-1].row.line > _CASCADE_GAP:
            yield cascade
            cascade = current[key] = []
        cascade.append(candidate)
    yield from current.values()


def _mark_recovered(candidates: list[Candidate], reading: Reading) -> None:
    """An error was survived if it was retried, or if its tool went on to report success."""
    rows = reading.rows
    successes = [index for index, row in enumerate(rows) if Wording.SUCCESS in row.labels]
    for candidate in candidates:
        if candidate.kind in (Kind.TEST, Kind.WRAPPER, Kind.LAST_WORDS):
            continue
        rule = candidate.rule
        is_code = rule is not None and rule.category in _CODE and candidate.is_specific
        succeeded_later = bisect_right(successes, candidate.index) < len(successes)
        retried = any(Wording.RETRY in row.labels for row in rows[candidate.index : candidate.index + 2])
        if succeeded_later and not is_code:
            candidate.signals[Signal.RECOVERED] = -40 if rule and rule.blame == "infra" else -18
        elif retried and not is_code:
            candidate.signals[Signal.RECOVERED] = -25


def _mark_test_output(candidates: list[Candidate], reading: Reading) -> None:
    """Once a test runner has named its failures, other errors among its output explain little."""
    tests = reading.trace.tests
    if not tests.failed and not tests.flaky:
        return
    last = max(test.line for test in (*tests.failed, *tests.flaky))
    for candidate in candidates:
        if candidate.kind in (Kind.TEST, Kind.WRAPPER, Kind.LAST_WORDS):
            continue
        is_about_tests = candidate.rule is not None and candidate.rule.category == "test"
        if tests.failed and (candidate.row.line <= last or is_about_tests):
            candidate.signals[Signal.TEST_OUTPUT] = -15
        elif candidate.row.line <= last and (is_about_tests or candidate.rule is None):
            candidate.signals[Signal.RECOVERED] = -40


def _mark_outweighed(candidates: list[Candidate]) -> None:
    def is_excusable(candidate: Candidate) -> bool:
        return candidate.rule is not None and candidate.rule.blame == "infra"

    def is_real(candidate: Candidate) -> bool:
        in_code = candidate.test or (candidate.rule and candidate.rule.category in _CODE)
        return bool(in_code) and candidate.is_specific and not candidate.is_dismissed

    if any(is_real(candidate) and not is_excusable(candidate) for candidate in candidates):
        for candidate in filter(is_excusable, candidates):
            candidate.signals[Signal.REAL_FAILURE] = -50


def why_it_won(winner: Candidate) -> tuple[str, ...]:
    helped = [signal.won for signal, points in winner.signals.items() if signal.won and points > -5]
    return (winner.kind.words, *helped)


def why_it_lost(loser: Candidate, winner: Candidate) -> str:
    def deficit(signal: Signal) -> float:
        return winner.signals.get(signal, 0) - loser.signals.get(signal, 0)

    # Having been ruled out says more than being a weaker kind of line.
    telling = [signal for signal in Signal if signal is not Signal.KIND and deficit(signal) >= 15]
    worst = max(telling or Signal, key=deficit)
    return worst.lost if deficit(worst) > 0 else "it is an equally likely cause, further down"
