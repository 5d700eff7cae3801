"""Ranks the lines of each suspect step, and builds the diagnosis around the winner."""

from dataclasses import replace
from itertools import chain

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.excerpt.select import brief_of, excerpt_of, text_of
from bot.diagnosis.failures.collect import distinct, failures_in
from bot.diagnosis.model import Diagnosis, JobFacts, Outcome, RunnerUp
from bot.diagnosis.ranking.candidates import Candidate, LineKind, blaming_the_hook, candidates_in
from bot.diagnosis.ranking.score import weigh, why_it_lost, why_it_won
from bot.diagnosis.scan.scanner import Scan, StepLines
from bot.diagnosis.sources.merge import as_time_out, cause_from
from bot.diagnosis.steps.failed import FailedStep, failed_steps
from bot.diagnosis.steps.purpose import is_gate, only_prints, title_of
from bot.logs.clean import shown
from bot.logs.steps import Layout, Step

MAX_RUNNERS_UP = 5
_STEPS_BACK = 5
_SHARE_OF_A_LESSER_SUSPECT = 0.2  # of the lines that are read closely

Ranked = list[Candidate]  # of one step, best first


def with_cause(found: Diagnosis, scan: Scan, facts: JobFacts, baseline: Baseline | None) -> Diagnosis:
    by_suspect = [
        (suspect, ranked)
        for place, suspect in enumerate(failed_steps(scan.layout, facts))
        if (ranked := _ranked(scan, suspect, _SHARE_OF_A_LESSER_SUSPECT if place else 1, baseline))
    ]
    by_suspect.sort(key=lambda pair: -pair[1][0].score)
    if not by_suspect or not _shows_failure(by_suspect[0][1][0], found.outcome, scan.layout):
        return found
    (suspect, ranked), *lesser = by_suspect
    also_failed = [others for one, others in lesser if not one.tolerated and not _only_reports(others)]
    found = _with_failures(found, [ranked, *also_failed], scan)
    winner, step = ranked[0], suspect.step
    elsewhere = [others[0] for others in also_failed]
    if baseline and winner.kind is LineKind.WRAPPER:
        elsewhere += _new_errors_before(step, scan, baseline)
    cause = cause_from(found.failures[0], winner.rule, winner.row.line, why_it_won(winner))
    if cause.blame == "infra" and any(
        one.blame == "change" for one in distinct(failures_in(ranked, scan.labeller))[0]
    ):
        cause = replace(cause, blame="unclear", advice=None)  # a re-run would leave the step's other failure
    stopped_by_fault = winner.is_specific and cause.category in ("runner", "timeout")
    found = replace(
        found,
        outcome="failed" if found.outcome == "unknown" or stopped_by_fault else found.outcome,
        step=shown(suspect.name or scan.log.step_name_at(cause.line) or title_of(step) or "") or None,
        cause=replace(cause, text=text_of(winner)),
        excerpt=excerpt_of(ranked, elsewhere),
        brief=brief_of(winner),
        runners_up=_runners_up(winner, [candidates for _, candidates in by_suspect]),
        sure=winner.is_specific and not winner.is_dismissed,
        wrapper_only=winner.kind is LineKind.WRAPPER,
        gate=is_gate(scan.layout, step, facts.name)
        or (winner.rule is not None and winner.rule.role == "gate"),
    )
    return (
        as_time_out(found, scan, step) if cause.line == step.cancel_line and not facts.conclusion else found
    )


def _ranked(scan: Scan, suspect: FailedStep, share: float, baseline: Baseline | None) -> Ranked:
    reading = scan.read_closely(suspect.step, share)
    candidates = candidates_in(reading, scan.labeller, baseline)
    weigh(candidates, reading, baseline)
    if suspect.specific_only:
        candidates = [one for one in candidates if one.is_specific and not one.is_dismissed]
    for candidate in candidates:
        candidate.signals.update(suspect.signals)
    return blaming_the_hook(sorted(candidates, key=lambda candidate: -candidate.score), scan.labeller)


def _new_errors_before(step: Step, scan: Scan, baseline: Baseline) -> list[Candidate]:
    """A silent failure often starts in an earlier step, with an error that a passing run lacks."""
    steps = scan.layout.steps
    earlier = [FailedStep(one) for one in steps[: steps.index(step)][-_STEPS_BACK:] if not one.failed]
    best = [
        one for suspect in earlier for one in _ranked(scan, suspect, _SHARE_OF_A_LESSER_SUSPECT, baseline)[:1]
    ]
    errors = [one for one in best if one.is_specific or one.is_unknown_error]
    return [one for one in reversed(errors) if one.row.bare not in baseline]


def _shows_failure(best: Candidate, outcome: Outcome, layout: Layout) -> bool:
    """Where nothing says how the job ended, the text itself must show that it failed."""
    if outcome != "unknown":
        return True
    weakest = LineKind.VAGUE if layout.is_ci and not layout.is_actions else LineKind.SUMMARY
    says_so = any(row.line >= best.row.line and "exit-code" in row.labels for row in best.reading.rows[-20:])
    return says_so or (best.kind.points >= weakest.points and not best.has_recovered)


def _only_reports(ranked: Ranked) -> bool:
    step = ranked[0].reading.step
    return ranked[0].row.line == step.cancel_line or only_prints(step)


def _with_failures(found: Diagnosis, steps: list[Ranked], scan: Scan) -> Diagnosis:
    failures, more = distinct(chain.from_iterable(failures_in(ranked, scan.labeller) for ranked in steps))
    if found.truncated:  # the part that is missing may hold a real failure
        failures = tuple(replace(one, blame="unclear") if one.blame == "infra" else one for one in failures)
    readings = [ranked[0].reading for ranked in steps]
    tests = (test for reading in readings for test in reading.hits.tests.failed)
    return replace(
        found,
        failures=failures,
        more_failures=more or any(_has_unread_failures(reading, scan) for reading in readings),
        failed_tests=tuple(dict.fromkeys(shown(test.id) for test in tests)),
        reproduce=failures[0].reproduce,
    )


def _has_unread_failures(reading: StepLines, scan: Scan) -> bool:
    # Where a runner names its failed tests, the other errors in their output are not failures.
    counted = ("build", "lint") if reading.hits.tests.failed else ("build", "lint", "test")
    return reading.hits.tests.more or any(
        rule.role == "cause" and rule.category in counted and rule.id in reading.skipped_hits
        for rule in scan.rules_in(reading.step)
    )


def _runners_up(winner: Candidate, steps: list[Ranked]) -> tuple[RunnerUp, ...]:
    """The best of each other kind of line, so that one long cascade does not fill the list."""
    best: dict[object, Candidate] = {}
    for other in chain.from_iterable(steps):
        if other is not winner and other.kind.points >= LineKind.SUMMARY.points:
            best.setdefault((other.reading, other.kind, other.rule and other.rule.id), other)
    others = sorted(best.values(), key=lambda other: (not other.is_specific, -other.score))
    return tuple(
        RunnerUp(
            other.row.line, text_of(other), why_it_lost(other, winner), other.rule.id if other.rule else None
        )
        for other in others[:MAX_RUNNERS_UP]
    )
