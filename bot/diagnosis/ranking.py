"""Gives each candidate of a step its signals."""

from collections.abc import Iterator
from itertools import accumulate
from math import log2

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.candidates import Candidate, Kind
from bot.diagnosis.scan import Reading, Row
from bot.diagnosis.sieve import Wording
from bot.diagnosis.signals import Signal
from bot.diagnosis.testcases import shows_its_error

_CASCADE_GAP = 25  # lines between errors that no rule ties together
_PER_DOUBLING = 3.0  # points lost each time the distance from the exit doubles
_PER_DOUBLING_IN_CODE = 1.0  # builds and test runs go on long after their first error
_WORK_AFTER_AN_OUTAGE = 40  # ordinary lines that show a step to have survived one
_FAULT_REACH = 60
_MACHINE = ("gpu", "resource")
_NOT_WORK = frozenset({Wording.ERROR, Wording.TROUBLE, Wording.WARNING, Wording.FRAME, Wording.RETRY})
_UNWEIGHED = (Kind.TEST, Kind.WRAPPER, Kind.LAST_WORDS)


def weigh(candidates: list[Candidate], reading: Reading, baseline: Baseline | None) -> None:
    for candidate in candidates:
        candidate.signals[Signal.KIND] = candidate.kind.points
        if candidate.kind is not Kind.WRAPPER:
            _mark_line(candidate, baseline)
    errors = [candidate for candidate in candidates if candidate.kind not in _UNWEIGHED]
    _mark_test_output(errors, reading)
    _mark_after_fault(errors)
    _mark_survived(errors, reading)
    _mark_outweighed(candidates)
    for cascade in _cascades(candidates):
        distance = abs(reading.step.end_line - cascade[-1].row.line)
        points = (_PER_DOUBLING_IN_CODE if _lasts(cascade[0]) else _PER_DOUBLING) * log2(1 + distance / 4)
        cascade.sort(key=lambda candidate: candidate.test.line if candidate.test else 0)
        for place, candidate in enumerate(cascade):
            candidate.signals[Signal.DISTANCE] = -points
            if len(cascade) > 1:
                candidate.signals[Signal.FOLLOWS] = -5 if place else 0
        # In a chain of "Caused by", the last is the root.
        for candidate in [one for one in cascade if one.under_heading][-1 if not _lasts(cascade[0]) else 0 :][
            :1
        ]:
            candidate.signals[Signal.INTRODUCED] = 6


def _lasts(candidate: Candidate) -> bool:
    """Whether it is an error in the code: such a one stands however much output follows."""
    return candidate.kind is Kind.DIAGNOSTIC or (candidate.is_about_code and candidate.is_specific)


def _mark_line(candidate: Candidate, baseline: Baseline | None) -> None:
    row, rule = candidate.row, candidate.rule
    if row.text.startswith("##[error]"):
        candidate.signals[Signal.ANNOTATED] = 4
    elif candidate.kind is Kind.RULE and Wording.WARNING in row.labels and not candidate.is_about_code:
        candidate.signals[Signal.WARNING] = -13
    if baseline:
        candidate.signals[Signal.BASELINE] = -45 if row.bare in baseline and not candidate.test else 0
    if candidate.test and not shows_its_error(candidate.test):
        candidate.signals[Signal.KIND] -= 14
    stopped_it = rule is not None and rule.category in ("runner", "timeout", "resource", "gpu")
    if candidate.reading.step.cancel_line and not (stopped_it or candidate.is_about_code):
        candidate.signals[Signal.INTERRUPTED] = -120


def _cascades(candidates: list[Candidate]) -> Iterator[list[Candidate]]:
    """Errors of one kind that belong together. The first is the cause, and as near the exit as the last."""
    current: dict[tuple[object, ...], list[Candidate]] = {}
    for candidate in candidates:
        subject = shows_its_error(candidate.test) if candidate.test else candidate.rule and candidate.rule.id
        ruled_out = (candidate.is_dismissed, candidate.signals.get(Signal.BASELINE))
        key = (candidate.kind, subject, Signal.REAL_FAILURE in candidate.signals, *ruled_out)
        cascade = current.setdefault(key, [])
        if cascade and not _lasts(candidate) and candidate.row.line - cascade[-1].row.line > _CASCADE_GAP:
            yield cascade
            cascade = current[key] = []
        cascade.append(candidate)
    yield from current.values()


def _mark_test_output(errors: list[Candidate], reading: Reading) -> None:
    """Once a test runner has named its failures, other errors among its output explain little."""
    tests = reading.trace.tests
    if not tests.failed and not tests.flaky:
        return
    ends = [max(test.line, test.message_line) for test in (*tests.failed, *tests.flaky)]
    last = max([*ends, *(reading.rows[index].line for index in reading.test_rows[-1:])])
    unexplained = tests.failed and not any(map(shows_its_error, tests.failed))
    for error in errors:
        category = error.rule.category if error.rule else None
        may_explain = unexplained and error.rule is not None and error.rule.blame != "infra"
        if error.is_specific and (category in ("build", "lint") or (may_explain and _is_fault(error))):
            continue
        if tests.failed and (
            error.row.line <= last or category == "test" or Wording.ASSERTION in error.row.labels
        ):
            error.signals[Signal.TEST_OUTPUT] = -15
        elif error.row.line <= last:
            error.signals[Signal.RECOVERED] = -40


def _is_fault(error: Candidate) -> bool:
    """Whether it is the kind of error that takes a whole process down, whatever that was doing."""
    rule = error.rule
    return rule is not None and (rule.category in (*_MACHINE, "timeout", "dependency") or _is_crash(error))


def _is_crash(error: Candidate) -> bool:
    return error.rule is not None and (error.rule.category, error.rule.blame) == ("test", "unclear")


def _mark_after_fault(errors: list[Candidate]) -> None:
    """A bad GPU or a full disk makes the next lines fail too."""
    fault = None
    for error in errors:
        if error.rule and error.rule.category in _MACHINE and error.is_specific and not error.is_dismissed:
            fault = error
        elif fault and error.row.line - fault.row.line <= _FAULT_REACH and _may_follow(error, fault):
            error.signals[Signal.AFTER_FAULT] = -12


def _may_follow(error: Candidate, fault: Candidate) -> bool:
    return _is_crash(error) or not fault.is_excusable


def _mark_survived(errors: list[Candidate], reading: Reading) -> None:
    """An error was survived if a retry or its tool then succeeded, or if the step's work went on."""
    rows = reading.rows
    end = reading.step.end_line
    work = [0, *accumulate(row.line < end and _is_work(row) for row in rows)]
    succeeded = max((index for index, row in enumerate(rows) if Wording.SUCCESS in row.labels), default=-1)
    unrelated: Candidate | None = None  # the last error that is no fallout of an outage
    for error in reversed(errors):
        index = error.index
        if (error.is_about_code and error.is_specific) or Signal.AFTER_FAULT in error.signals:
            pass
        elif index < succeeded:
            error.signals[Signal.RECOVERED] = -40 if error.is_excusable else -18
        elif (
            any(Wording.RETRY in row.labels for row in rows[index : index + 3]) and work[-1] > work[index + 1]
        ):
            error.signals[Signal.RECOVERED] = -25
        elif error.is_excusable and unrelated and work[unrelated.index] > work[index + 1]:
            error.signals[Signal.LATER_ERROR] = -35
        elif error.is_excusable and unrelated and error.kind is not Kind.OWN_RULE:
            error.signals[Signal.LATER_ERROR] = -5
        elif error.is_excusable and work[-1] - work[index + 1] > _WORK_AFTER_AN_OUTAGE:
            error.signals[Signal.RECOVERED] = -10
        if unrelated is None and error.row.line <= end and _is_unrelated(error):
            unrelated = error


def _is_work(row: Row) -> bool:
    if Wording.HARMLESS in row.labels or Wording.SUCCESS in row.labels:
        return True
    is_prose = row.bare[:1].isalnum() or row.bare.startswith("[")
    return (
        is_prose and _NOT_WORK.isdisjoint(row.labels) and not row.bare.startswith(("npm ", "During handling"))
    )


def _is_unrelated(error: Candidate) -> bool:
    is_telling = (error.is_unknown_error or error.is_specific) and not error.is_dismissed
    is_fallout = Wording.FALLOUT in error.row.labels or Signal.AFTER_FAULT in error.signals
    return is_telling and not error.is_excusable and not is_fallout


def _mark_outweighed(candidates: list[Candidate]) -> None:
    """One real failure outweighs any excusable one beside it."""

    def is_real(candidate: Candidate) -> bool:
        # "The build failed" is said of a download that broke it too; "3 tests failed" is not.
        is_tally = (
            candidate.is_about_code and candidate.rule is not None and candidate.rule.category != "build"
        )
        ruled_out = (
            candidate.is_dismissed or candidate.is_excusable or Signal.AFTER_FAULT in candidate.signals
        )
        is_fallout = candidate.kind is Kind.DIAGNOSTIC and Wording.FALLOUT in candidate.row.labels
        return (_lasts(candidate) or is_tally) and not (
            ruled_out or is_fallout or candidate.kind is Kind.WRAPPER
        )

    if any(map(is_real, candidates)):
        for candidate in candidates:
            if candidate.is_excusable:
                candidate.signals[Signal.REAL_FAILURE] = -60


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
