"""The facts about each candidate that ranking weighs. There are no points here."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from math import log2

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.categories import COMPILE_OR_LINT, MACHINE, STOPS_A_JOB
from bot.diagnosis.ranking.after_outage import label_fallout
from bot.diagnosis.ranking.candidates import ERROR_TAG, Candidate
from bot.diagnosis.ranking.tests import names_a_test, shows_its_error
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import LabelledLine, StepLines
from bot.diagnosis.weights import Feature, LineKind

_CASCADE_GAP = 25  # lines between errors that no rule ties together
_WORK_AFTER_AN_OUTAGE = 40  # ordinary lines that show a step to have survived one
_WORK_AFTER_A_PROBE = 2
_REACH = 60  # lines within which one thing is taken to belong to another
_GIT_FAILED = re.compile(r"(?i)(?:code|status|error):? 128\b|^(?=.*\bgit\b).*(?:error|fail|unable|could not)")
_GOODBYE = re.compile(r"(?i)error|fail")
_NO_ERRORS = frozenset({LineKind.TEST, LineKind.WRAPPER, LineKind.LAST_OUTPUT})
_KEEP_APART = (Feature.IN_BASELINE, Feature.BESIDE_REAL_FAILURE)  # from a cascade of errors without them
_NOT_FINAL = frozenset({Wording.WARNING, Wording.RETRY})
_WORK = frozenset({Wording.HARMLESS, Wording.SUCCESS})
_NOT_WORK = _NOT_FINAL | {Wording.ERROR, Wording.TROUBLE, Wording.FRAME}


def mark_features(candidates: list[Candidate], lines: StepLines, baseline: Baseline | None) -> None:
    if outages := [one.index for one in candidates if one.has_infra_rule]:
        label_fallout(lines, outages)
    for candidate in candidates:
        if candidate.kind is not LineKind.WRAPPER:
            _mark_line(candidate, baseline)
    errors = [one for one in candidates if one.kind not in _NO_ERRORS]
    _mark_test_output(errors, lines)
    _mark_after_fault(errors)
    _mark_harmless_git(errors, lines)
    _mark_survived(errors, lines)
    if any(map(_is_real_failure, candidates)):
        for outage in (one for one in candidates if one.has_infra_rule):
            outage.features[Feature.BESIDE_REAL_FAILURE] = 1
    _mark_after_failed_test(candidates)
    for cascade in _cascades(candidates):
        _mark_cascade(cascade, lines.step.end_line)


def _mark_line(candidate: Candidate, baseline: Baseline | None) -> None:
    row, features = candidate.row, candidate.features
    if row.text.startswith(ERROR_TAG):
        features[Feature.MARKED] = 1
    elif candidate.kind is LineKind.RULE and row.labels & _NOT_FINAL and not candidate.is_about_code:
        features[Feature.NOT_FINAL] = 1
    if baseline and not candidate.test and row.bare in baseline:
        features[Feature.IN_BASELINE] = 1
    if candidate.test and not shows_its_error(candidate.test):
        features[Feature.NO_ERROR_SHOWN] = 1
    explains_a_stop = candidate.category in STOPS_A_JOB or candidate.is_about_code
    if candidate.lines.step.cancel_line and not explains_a_stop:
        features[Feature.INTERRUPTED] = 1


def _mark_test_output(errors: list[Candidate], lines: StepLines) -> None:
    """Once a test runner has named its failures, other errors among its output explain little."""
    tests = lines.tests
    named = [line for test in (*tests.failed, *tests.flaky) for line in (test.line, test.message_line)]
    if not named:
        return
    spoken = sorted([*named, *(lines.rows[index].line for index in lines.test_rows)])
    unexplained = not any(map(shows_its_error, tests.failed))
    for error in errors:
        if error.is_specific and error.category in COMPILE_OR_LINT:
            continue
        if (tests.failed and unexplained and _ends_a_process(error)) or _is_another_runners(error, spoken):
            continue
        is_about_tests = error.category == "test" or Wording.ASSERTION in error.row.labels
        if tests.failed and (error.row.line <= spoken[-1] or is_about_tests):
            error.features[Feature.TEST_OUTPUT] = 1
        elif error.row.line <= spoken[-1]:
            error.features[Feature.RECOVERED] = 1


def _is_another_runners(error: Candidate, spoken: list[int]) -> bool:
    """Whether it is a failed test beyond those named. `spoken` has the lines that name them."""
    if not error.is_specific or error.category != "test" or _is_crash(error):
        return False
    line, tests = error.row.line, error.lines.tests
    is_near = bisect_left(spoken, line - _REACH) < bisect_left(spoken, line + _REACH)
    return not (tests.failed and is_near) and not names_a_test(error.row.bare, tests)


def _ends_a_process(error: Candidate) -> bool:
    is_fault = error.category in (*MACHINE, "timeout", "dependency") or _is_crash(error)
    return is_fault and error.is_specific and not error.has_infra_rule


def _is_crash(error: Candidate) -> bool:
    return error.rule is not None and (error.rule.category, error.rule.blame) == ("test", "unclear")


def _mark_after_fault(errors: list[Candidate]) -> None:
    """A bad GPU or a full disk makes the next lines fail too. An excusable one explains only a crash."""
    fault, reach = None, 0
    for error in errors:
        if error.is_specific and error.category in MACHINE and not error.is_dismissed:
            fault, reach = error, error.row.line + _REACH
        elif fault and (_is_crash(error) or not fault.has_infra_rule) and error.row.line <= reach:
            error.features[Feature.AFTER_FAULT] = 1


def _mark_after_failed_test(candidates: list[Candidate]) -> None:
    """A test that had failed already did not fail because the runner or a process died later."""
    failed = (one for one in candidates if (one.test or one.category == "test") and _is_real_failure(one))
    first = next((one for one in failed if Feature.NO_ERROR_SHOWN not in one.features), None)
    for later in (
        one for one in candidates if first and one.index > first.index and one.kind is LineKind.RULE
    ):
        if later.category == "runner":
            later.features[Feature.BESIDE_REAL_FAILURE] = 1
        elif later.category in MACHINE:
            later.features[Feature.FOLLOWS] = 1


def _mark_harmless_git(errors: list[Candidate], lines: StepLines) -> None:
    """Git calls every error fatal, but its caller may go on. One that stops says that git failed."""
    fatal = [one for one in errors if one.row.bare.startswith("fatal: ") or Wording.PROBE in one.row.labels]
    fatal = [one for one in fatal if not one.has_infra_rule and one.kind is not LineKind.OWN_RULE]
    if not fatal:
        return
    own = {one.index for one in fatal}
    rows = [(at, row) for at, row in enumerate(lines.rows) if row.line <= lines.step.end_line]
    blamed = max((at for at, row in rows[-_REACH:] if at not in own and _blames_git(row)), default=-1)
    work = [at for at, row in rows if _is_work(row) and at not in own]
    last_error = max((one.index for one in errors if one.index not in own and _is_unrelated(one)), default=-1)
    for error in (one for one in fatal if one.index > blamed):
        done = len(work) - bisect_left(work, error.index)
        is_probe = Wording.PROBE in error.row.labels
        went_on = done > _WORK_AFTER_A_PROBE or last_error > error.index
        if (is_probe and went_on) or (done > _WORK_AFTER_AN_OUTAGE and last_error > error.index):
            error.features[Feature.RECOVERED] = 1


def _blames_git(row: LabelledLine) -> bool:
    return bool(_GIT_FAILED.search(row.bare[:500]))


def _mark_survived(errors: list[Candidate], lines: StepLines) -> None:
    """An error was survived if a retry or its tool then succeeded, or if the step's work went on."""
    rows, end = lines.rows, lines.step.end_line
    succeeded = max(lines.indexes_with(Wording.SUCCESS), default=-1)
    retried = {index - back for index in lines.indexes_with(Wording.RETRY) for back in range(3)}
    needs_work = retried or any(error.has_infra_rule for error in errors)
    work = list(accumulate(row.line < end and _is_work(row) for row in rows)) if needs_work else []
    unrelated: Candidate | None = None  # the last error that is no fallout of an outage
    for error in reversed(errors):
        index, features = error.index, error.features
        if (error.is_specific and error.is_about_code) or _is_tally(error) or Feature.AFTER_FAULT in features:
            pass
        elif index < succeeded or (index in retried and work[-1] > work[index]):
            features[Feature.RECOVERED] = 1
        elif not error.has_infra_rule:
            pass
        elif unrelated and work[unrelated.index - 1] > work[index]:
            features[Feature.LATER_ERROR] = 1
        elif unrelated and error.kind is not LineKind.OWN_RULE:
            features[Feature.NEXT_ERROR] = 1
        elif work[-1] - work[index] > _WORK_AFTER_AN_OUTAGE:
            features[Feature.WORK_FOLLOWED] = 1
        if unrelated is None and error.row.line <= end and _is_unrelated(error):
            unrelated = error


def _is_work(row: LabelledLine) -> bool:
    if not _WORK.isdisjoint(row.labels):
        return True
    is_prose = row.bare[:1].isalnum() or row.bare.startswith("[")
    is_part_of_an_error = row.bare.startswith(("npm ", "During handling", "The above exception"))
    return is_prose and not is_part_of_an_error and _NOT_WORK.isdisjoint(row.labels)


def _is_unrelated(error: Candidate) -> bool:
    is_telling = error.is_unknown_error or error.is_specific or _is_last_complaint(error)
    return is_telling and _still_counts(error) and Wording.FALLOUT not in error.row.labels


def _is_last_complaint(error: Candidate) -> bool:
    """Mild words count when the step stops on them, unless they are a tool's way to say that it failed."""
    is_last = error.row.line == error.lines.step.exit_line - 1
    return is_last and error.kind is LineKind.TROUBLE and not _GOODBYE.search(error.row.bare)


def _is_real_failure(candidate: Candidate) -> bool:
    is_fallout = candidate.kind is LineKind.DIAGNOSTIC and Wording.FALLOUT in candidate.row.labels
    return (candidate.is_code_error or _is_tally(candidate)) and not is_fallout and _still_counts(candidate)


def _is_tally(candidate: Candidate) -> bool:
    # Not of a build: "the build failed" is also said when a download broke it.
    return candidate.kind is LineKind.SUMMARY and candidate.category in ("test", "lint")


def _still_counts(error: Candidate) -> bool:
    return not (error.is_dismissed or error.has_infra_rule or Feature.AFTER_FAULT in error.features)


def _cascades(candidates: list[Candidate]) -> Iterator[list[Candidate]]:
    """Errors of one kind that belong together."""
    current: dict[tuple[object, ...], list[Candidate]] = {}
    for candidate in candidates:
        subject = shows_its_error(candidate.test) if candidate.test else candidate.rule and candidate.rule.id
        ruled_out = (candidate.is_dismissed, *(one in candidate.features for one in _KEEP_APART))
        cascade = current.setdefault(key := (candidate.kind, subject, ruled_out), [])
        gap = candidate.row.line - cascade[-1].row.line if cascade else 0
        if gap > _CASCADE_GAP and not candidate.is_code_error:
            yield cascade
            cascade = current[key] = []
        cascade.append(candidate)
    yield from current.values()


def _mark_cascade(cascade: list[Candidate], exit_line: int) -> None:
    """Its first error is the cause, and counts as near the exit as its last."""
    distance = Feature.DISTANCE_IN_CODE if cascade[0].is_code_error else Feature.DISTANCE
    doublings = log2(1 + abs(exit_line - cascade[-1].row.line) / 4)
    for place, candidate in enumerate(sorted(cascade, key=lambda one: one.test.line if one.test else 0)):
        candidate.features[distance] = doublings
        if place:
            candidate.features[Feature.FOLLOWS] = 1
    if introduced := [candidate for candidate in cascade if candidate.under_heading]:
        # In a chain of "Caused by", the last is the root.
        introduced[-1].features[Feature.INTRODUCED] = 1
