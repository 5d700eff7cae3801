"""Gives each candidate of a step its signals."""

from collections.abc import Iterator
from math import log2

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.ranking.candidates import Candidate, LineKind
from bot.diagnosis.ranking.features import mark_dismissals
from bot.diagnosis.ranking.tests import shows_its_error
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import StepLines
from bot.diagnosis.weights import Signal

_CASCADE_GAP = 25  # lines between errors that no rule ties together
_PER_DOUBLING = 3.0  # points lost each time the distance from the exit doubles
_PER_DOUBLING_IN_CODE = 1.0  # builds and test runs go on long after their first error
_STOPS_A_JOB = ("runner", "timeout", "resource", "gpu")
_NOT_FINAL = frozenset({Wording.WARNING, Wording.RETRY})


def weigh(candidates: list[Candidate], reading: StepLines, baseline: Baseline | None) -> None:
    for candidate in candidates:
        candidate.signals[Signal.KIND] = candidate.kind.points
        if candidate.kind is not LineKind.WRAPPER:
            _mark_line(candidate, baseline)
    mark_dismissals(candidates, reading)
    for cascade in _cascades(candidates):
        _mark_cascade(cascade, reading.step.end_line)


def _mark_cascade(cascade: list[Candidate], exit_line: int) -> None:
    """Its first error is the cause, and counts as near the exit as its last."""
    in_code = cascade[0].is_code_error
    doublings = log2(1 + abs(exit_line - cascade[-1].row.line) / 4)
    for place, candidate in enumerate(sorted(cascade, key=lambda one: one.test.line if one.test else 0)):
        candidate.signals[Signal.DISTANCE] = -doublings * (
            _PER_DOUBLING_IN_CODE if in_code else _PER_DOUBLING
        )
        if len(cascade) > 1:
            candidate.signals[Signal.FOLLOWS] = -5 if place else 0
    if introduced := [candidate for candidate in cascade if candidate.under_heading]:
        # In a chain of "Caused by", the last is the root.
        introduced[0 if in_code else -1].signals[Signal.INTRODUCED] = 6


def _mark_line(candidate: Candidate, baseline: Baseline | None) -> None:
    row = candidate.row
    if row.text.startswith("##[error]"):
        candidate.signals[Signal.ANNOTATED] = 4
    elif candidate.kind is LineKind.RULE and row.labels & _NOT_FINAL and not candidate.is_about_code:
        candidate.signals[Signal.WARNING] = -13
    if baseline:
        candidate.signals[Signal.BASELINE] = -45 if row.bare in baseline and not candidate.test else 0
    if candidate.test and not shows_its_error(candidate.test):
        candidate.signals[Signal.KIND] -= 14
    if candidate.reading.step.cancel_line and not (
        candidate.category in _STOPS_A_JOB or candidate.is_about_code
    ):
        candidate.signals[Signal.INTERRUPTED] = -120


def _cascades(candidates: list[Candidate]) -> Iterator[list[Candidate]]:
    """Errors of one kind that belong together."""
    current: dict[tuple[object, ...], list[Candidate]] = {}
    for candidate in candidates:
        subject = shows_its_error(candidate.test) if candidate.test else candidate.rule and candidate.rule.id
        ruled_out = (candidate.is_dismissed, candidate.signals.get(Signal.BASELINE))
        key = (candidate.kind, subject, Signal.REAL_FAILURE in candidate.signals, *ruled_out)
        cascade = current.setdefault(key, [])
        if (
            cascade
            and not candidate.is_code_error
            and candidate.row.line - cascade[-1].row.line > _CASCADE_GAP
        ):
            yield cascade
            cascade = current[key] = []
        cascade.append(candidate)
    yield from current.values()


def why_it_won(winner: Candidate) -> tuple[str, ...]:
    helped = [signal.won for signal, points in winner.signals.items() if signal.won and points > -5]
    return (winner.kind.words, *helped)


def why_it_lost(loser: Candidate, winner: Candidate) -> str:
    def deficit(signal: Signal) -> float:
        return winner.signals.get(signal, 0) - loser.signals.get(signal, 0)

    # Having been ruled out says more than being a weaker kind of line.
    telling = [signal for signal in Signal if signal is not Signal.KIND and deficit(signal) >= 15]
    worst = max(telling or Signal, key=deficit)
    return worst.lost if deficit(worst) > 0 else "it is as likely a cause, but comes later"
