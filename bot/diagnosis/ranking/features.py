"""The signals that rule a line out, by what else its step shows."""

import re
from bisect import bisect_left
from itertools import accumulate

from bot.diagnosis.ranking.candidates import Candidate, LineKind
from bot.diagnosis.ranking.tests import names_a_test, shows_its_error
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import LabelledLine, StepLines
from bot.diagnosis.weights import Signal

_WORK_AFTER_AN_OUTAGE = 40  # ordinary lines that show a step to have survived one
_REACH = 60  # lines within which one thing is taken to belong to another
_GOODBYE = re.compile(r"(?i)error|fail")
_MACHINE = ("gpu", "resource")
_NOT_WORK = frozenset({Wording.ERROR, Wording.TROUBLE, Wording.WARNING, Wording.FRAME, Wording.RETRY})


def mark_dismissals(candidates: list[Candidate], reading: StepLines) -> None:
    errors = [
        one for one in candidates if one.kind not in (LineKind.TEST, LineKind.WRAPPER, LineKind.LAST_WORDS)
    ]
    _mark_test_output(errors, reading)
    _mark_after_fault(errors)
    _mark_survived(errors, reading)
    if any(map(_is_real_failure, candidates)):
        for candidate in candidates:
            if candidate.has_infra_rule:
                candidate.signals[Signal.REAL_FAILURE] = -60


def _mark_test_output(errors: list[Candidate], reading: StepLines) -> None:
    """Once a test runner has named its failures, other errors among its output explain little."""
    tests = reading.hits.tests
    named = [line for test in (*tests.failed, *tests.flaky) for line in (test.line, test.message_line)]
    if not named:
        return
    spoken = sorted([*named, *(reading.rows[index].line for index in reading.test_rows)])
    unexplained = bool(tests.failed) and not any(map(shows_its_error, tests.failed))
    for error in errors:
        if error.is_specific and error.category in ("build", "lint"):
            continue
        if (unexplained and _ends_a_process(error)) or _is_another_runners(error, spoken):
            continue
        is_about_tests = error.category == "test" or Wording.ASSERTION in error.row.labels
        if tests.failed and (error.row.line <= spoken[-1] or is_about_tests):
            error.signals[Signal.TEST_OUTPUT] = -15
        elif error.row.line <= spoken[-1]:
            error.signals[Signal.RECOVERED] = -40


def _is_another_runners(error: Candidate, spoken: list[int]) -> bool:
    """Whether it is a failed test beyond those named. `spoken` has the lines that name them."""
    if not error.is_specific or error.category != "test" or _is_crash(error):
        return False
    line, tests = error.row.line, error.reading.hits.tests
    is_near = bisect_left(spoken, line - _REACH) < bisect_left(spoken, line + _REACH)
    return not (tests.failed and is_near) and not names_a_test(error.row.bare, tests)


def _ends_a_process(error: Candidate) -> bool:
    is_fault = error.category in (*_MACHINE, "timeout", "dependency") or _is_crash(error)
    return is_fault and error.is_specific and not error.has_infra_rule


def _is_crash(error: Candidate) -> bool:
    return error.rule is not None and (error.rule.category, error.rule.blame) == ("test", "unclear")


def _mark_after_fault(errors: list[Candidate]) -> None:
    """A bad GPU or a full disk makes the next lines fail too. An excusable one explains only a crash."""
    fault = None
    for error in errors:
        if error.category in _MACHINE and error.is_specific and not error.is_dismissed:
            fault = error
        elif (
            fault
            and error.row.line - fault.row.line <= _REACH
            and (_is_crash(error) or not fault.has_infra_rule)
        ):
            error.signals[Signal.AFTER_FAULT] = -12


def _mark_survived(errors: list[Candidate], reading: StepLines) -> None:
    """An error was survived if a retry or its tool then succeeded, or if the step's work went on."""
    rows, end = reading.rows, reading.step.end_line
    work = list(accumulate(row.line < end and _is_work(row) for row in rows))
    succeeded = max((index for index, row in enumerate(rows) if Wording.SUCCESS in row.labels), default=-1)
    unrelated: Candidate | None = None  # the last error that is no fallout of an outage
    for error in reversed(errors):
        index = error.index
        work_after = work[-1] - work[index]
        is_retried = any(Wording.RETRY in row.labels for row in rows[index : index + 3])
        if (
            (error.is_about_code and error.is_specific)
            or _is_tally(error)
            or Signal.AFTER_FAULT in error.signals
        ):
            pass
        elif index < succeeded:
            error.signals[Signal.RECOVERED] = -40 if error.has_infra_rule else -18
        elif is_retried and work_after:
            error.signals[Signal.RECOVERED] = -25
        elif error.has_infra_rule and unrelated and work[unrelated.index - 1] > work[index]:
            error.signals[Signal.LATER_ERROR] = -35
        elif error.has_infra_rule and unrelated and error.kind is not LineKind.OWN_RULE:
            error.signals[Signal.LATER_ERROR] = -5
        elif error.has_infra_rule and work_after > _WORK_AFTER_AN_OUTAGE:
            error.signals[Signal.RECOVERED] = -10
        if unrelated is None and error.row.line <= end and _is_unrelated(error):
            unrelated = error


def _is_work(row: LabelledLine) -> bool:
    if Wording.HARMLESS in row.labels or Wording.SUCCESS in row.labels:
        return True
    is_prose = row.bare[:1].isalnum() or row.bare.startswith("[")
    is_part_of_an_error = row.bare.startswith(("npm ", "During handling", "The above exception"))
    return is_prose and not is_part_of_an_error and _NOT_WORK.isdisjoint(row.labels)


def _is_unrelated(error: Candidate) -> bool:
    is_telling = error.is_unknown_error or error.is_specific or _is_last_complaint(error)
    return is_telling and _still_counts(error) and Wording.FALLOUT not in error.row.labels


def _is_last_complaint(error: Candidate) -> bool:
    """Mild words count when the step stops on them, unless they are a tool's way to say that it failed."""
    is_last = error.row.line == error.reading.step.exit_line - 1
    return is_last and error.kind is LineKind.TROUBLE and not _GOODBYE.search(error.row.bare)


def _is_real_failure(candidate: Candidate) -> bool:
    if candidate.kind is LineKind.DIAGNOSTIC and Wording.FALLOUT in candidate.row.labels:
        return False
    return (candidate.is_code_error or _is_tally(candidate)) and _still_counts(candidate)


def _is_tally(candidate: Candidate) -> bool:
    # Not of a build: "the build failed" is also said when a download broke it.
    return candidate.kind is LineKind.SUMMARY and candidate.category in ("test", "lint")


def _still_counts(candidate: Candidate) -> bool:
    return not (candidate.is_dismissed or candidate.has_infra_rule or Signal.AFTER_FAULT in candidate.signals)
