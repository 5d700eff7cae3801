"""Diagnoses one job: which step failed, which line explains it, and what else failed."""

from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.candidates import Candidate, Kind, blaming_the_hook, candidates_in
from bot.diagnosis.endings import as_time_out, cause_from, with_annotations
from bot.diagnosis.excerpt import brief_of, excerpt_of, text_of
from bot.diagnosis.failures import MAX_FAILURES, distinct, failure_of_test, failures_in
from bot.diagnosis.model import Diagnosis, JobFacts, Outcome, RunnerUp
from bot.diagnosis.notes import notes_in
from bot.diagnosis.ranking import weigh, why_it_lost, why_it_won
from bot.diagnosis.scan import Scan
from bot.diagnosis.scripts import is_gate, only_talks, title_of
from bot.diagnosis.sieve import Sieve
from bot.diagnosis.suspects import Suspect, failed_step_names, outcome_of, suspects_in
from bot.logs.blocks import JobLog
from bot.logs.clean import shown
from bot.logs.formats import as_plain_text
from bot.logs.steps import Layout
from bot.rules.book import RuleBook

MAX_RUNNERS_UP = 5
_NO_FACTS = JobFacts()


def diagnose_job(
    log: BinaryIO | None, book: RuleBook, facts: JobFacts = _NO_FACTS, baseline: Baseline | None = None
) -> Diagnosis:
    """`log` is a seekable file, or None if the job has none."""
    if log is None:
        return _finished(
            Diagnosis(outcome_of(Layout(), facts)), facts, Sieve(book, facts.name, facts.self_hosted)
        )
    with as_plain_text(log, facts.name, facts.truncated) as job:
        return diagnose_scan(Scan(job, Sieve(book, facts.name, facts.self_hosted)), facts, baseline)


def scan_log(log: JobLog, book: RuleBook) -> Scan:
    return Scan(log, Sieve(book, log.name))


def diagnose_scan(scan: Scan, facts: JobFacts, baseline: Baseline | None) -> Diagnosis:
    layout = scan.layout
    found = Diagnosis(outcome_of(layout, facts), truncated=scan.log.truncated or layout.cut)
    if found.outcome != "passed" and not _is_other_format(scan):
        found = _with_cause(found, scan, facts, baseline)
    flaky = [test for step in layout.steps for test in scan.trace(step).tests.flaky]
    flaky = [test for test in flaky if shown(test.id) not in found.failed_tests]
    found = replace(
        found,
        flaky_tests=tuple(dict.fromkeys(shown(test.id) for test in flaky[: 10 * MAX_FAILURES])),
        recovered=tuple(failure_of_test(test, None) for test in flaky[:MAX_FAILURES]),
        notes=notes_in(scan, [failure.rule for failure in found.failures]),
    )
    return _finished(found, facts, scan.sieve)


def _finished(found: Diagnosis, facts: JobFacts, sieve: Sieve) -> Diagnosis:
    if found.outcome != "passed":
        found = with_annotations(found, facts, sieve)
        found = replace(found, step=next(map(shown, failed_step_names(facts)), found.step))
    return replace(found, job=facts.name and shown(facts.name), warnings=sieve.warnings)


def _is_other_format(scan: Scan) -> bool:
    steps = scan.layout.steps
    return not scan.layout.is_ci and any(
        rule.role == "format" for step in steps for rule in scan.rules_in(step)
    )


def _with_cause(found: Diagnosis, scan: Scan, facts: JobFacts, baseline: Baseline | None) -> Diagnosis:
    suspects = suspects_in(scan.layout, facts)
    by_step = [(one, _ranked(scan, one, 0.2 if place else 1, baseline)) for place, one in enumerate(suspects)]
    by_step = sorted((pair for pair in by_step if pair[1]), key=lambda pair: -pair[1][0].score)
    if not by_step or not _shows_failure(by_step[0][1][0], found.outcome, scan.layout):
        return found
    ranked = by_step[0][1]
    winner, step = ranked[0], ranked[0].reading.step
    failed = [
        ranked,
        *(others for suspect, others in by_step[1:] if not (suspect.tolerated or _only_reports(others))),
    ]
    failures, more = distinct(chain.from_iterable(failures_in(one, scan.sieve) for one in failed))
    if found.truncated:  # the part that is missing may hold a real failure
        failures = tuple(replace(one, blame="unclear") if one.blame == "infra" else one for one in failures)
    tests = [one[0].reading.trace.tests for one in failed]
    stopped_by_fault = (
        winner.is_specific and failures[0].category in ("runner", "timeout") and not winner.test
    )
    found = replace(
        found,
        outcome="failed" if found.outcome == "unknown" or stopped_by_fault else found.outcome,
        step=shown(scan.log.step_name_at(winner.row.line) or title_of(step) or "") or None,
        cause=cause_from(
            replace(failures[0], text=text_of(winner)), winner.rule, winner.row.line, why_it_won(winner)
        ),
        excerpt=excerpt_of(ranked),
        brief=brief_of(winner),
        failures=failures,
        more_failures=more
        or any(one.more for one in tests)
        or any(_left_unread(one, scan) for one in failed),
        failed_tests=tuple(dict.fromkeys(shown(test.id) for one in tests for test in one.failed)),
        reproduce=failures[0].reproduce,
        runners_up=_runners_up(winner, [candidates for _, candidates in by_step]),
        sure=winner.is_specific and not winner.is_dismissed,
        wrapper_only=winner.kind is Kind.WRAPPER,
        gate=is_gate(scan.layout, step, facts.name)
        or (winner.rule is not None and winner.rule.role == "gate"),
    )
    if winner.row.line == step.cancel_line and facts.conclusion is None:
        return as_time_out(found, scan, step)
    return found


def _ranked(scan: Scan, suspect: Suspect, share: float, baseline: Baseline | None) -> list[Candidate]:
    reading = scan.read_closely(suspect.step, share)
    candidates = candidates_in(reading, scan.sieve, baseline)
    weigh(candidates, reading, baseline)
    if suspect.specific_only:
        candidates = [one for one in candidates if one.is_specific and not one.is_dismissed]
    for candidate in candidates:
        candidate.signals.update(suspect.signals)
    return blaming_the_hook(sorted(candidates, key=lambda candidate: -candidate.score), scan.sieve)


def _only_reports(ranked: list[Candidate]) -> bool:
    return ranked[0].row.line == ranked[0].reading.step.cancel_line or only_talks(ranked[0].reading.step)


def _shows_failure(best: Candidate, outcome: Outcome, layout: Layout) -> bool:
    """Where nothing says how the job ended, the text itself must show that it failed."""
    if outcome != "unknown":
        return True
    weakest = Kind.TROUBLE if layout.is_ci and not layout.is_actions else Kind.SUMMARY
    return best.kind.points >= weakest.points and not best.is_dismissed


def _left_unread(ranked: list[Candidate], scan: Scan) -> bool:
    reading = ranked[0].reading
    rules = scan.rules_in(reading.step)
    return any(
        rule.role == "cause" and rule.blame != "infra" and rule.id in reading.skipped_hits for rule in rules
    )


def _runners_up(winner: Candidate, by_step: list[list[Candidate]]) -> tuple[RunnerUp, ...]:
    """The best of each other kind of line, so that one long cascade does not fill the list."""
    best: dict[object, Candidate] = {}
    for other in chain.from_iterable(by_step):
        if other is not winner and other.kind.points >= Kind.SUMMARY.points:
            best.setdefault((other.reading, other.kind, other.rule and other.rule.id), other)
    others = sorted(best.values(), key=lambda other: (not other.is_specific, -other.score))
    return tuple(
        RunnerUp(other.row.line, text_of(other), why_it_lost(other, winner), other.rule and other.rule.id)
        for other in islice(others, MAX_RUNNERS_UP)
    )
