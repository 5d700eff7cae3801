"""Diagnoses one job: how it ended, why, and what else its log shows."""

from dataclasses import replace
from typing import BinaryIO

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.cause import with_cause
from bot.diagnosis.failures.collect import MAX_FAILURES
from bot.diagnosis.failures.describe import failure_of_test
from bot.diagnosis.model import Diagnosis, JobFacts
from bot.diagnosis.notes import notes_in
from bot.diagnosis.ranking.candidates import LineKind
from bot.diagnosis.scan.labels import Labeller
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.sources.merge import as_stalled_transfer, with_annotations
from bot.diagnosis.steps.failed import failed_step_names, outcome_of
from bot.diagnosis.weights import Signal
from bot.logs.blocks import JobLog
from bot.logs.clean import shown
from bot.logs.formats import as_plain_text
from bot.logs.steps import Layout
from bot.rules.book import RuleBook

MAX_FLAKY_TESTS = 500
_LAST_LINES = 10
_NO_FACTS = JobFacts()


def diagnose_job(
    log: BinaryIO | None, book: RuleBook, facts: JobFacts = _NO_FACTS, baseline: Baseline | None = None
) -> Diagnosis:
    """`log` is a seekable file, or None if the job has none."""
    labeller = Labeller(book, facts.name, facts.self_hosted)
    if log is None:
        return _with_facts(Diagnosis(outcome_of(Layout(), facts)), facts, labeller)
    with as_plain_text(log, facts.name, facts.truncated) as job:
        return diagnose_scan(Scan(job, labeller), facts, baseline)


def scan_log(log: JobLog, book: RuleBook) -> Scan:
    return Scan(log, Labeller(book, log.name))


def diagnose_scan(scan: Scan, facts: JobFacts, baseline: Baseline | None) -> Diagnosis:
    layout = scan.layout
    found = Diagnosis(outcome_of(layout, facts), truncated=scan.log.truncated or layout.cut)
    if found.outcome != "passed" and not _is_other_format(scan):
        found = with_cause(found, scan, facts, baseline)
    elif baseline and facts.conclusion is None and layout.is_actions:
        found = _unmarked_failure(found, scan, facts, baseline) or found
    flaky = [test for step in layout.steps for test in scan.hits(step).tests.flaky][:MAX_FLAKY_TESTS]
    flaky = [test for test in flaky if shown(test.id) not in found.failed_tests]
    found = replace(
        found,
        flaky_tests=tuple(dict.fromkeys(shown(test.id) for test in flaky)),
        recovered=tuple(failure_of_test(test, None) for test in flaky[:MAX_FAILURES]),
        notes=notes_in(scan, [failure.rule for failure in found.failures]),
    )
    return as_stalled_transfer(_with_facts(found, facts, scan.labeller), scan)


def _unmarked_failure(found: Diagnosis, scan: Scan, facts: JobFacts, baseline: Baseline) -> Diagnosis | None:
    """A container action can fail with no mark in the log. It then ends on an error that is new."""
    last = [step for step in scan.layout.steps if step.kind != "post"][-1:]
    failed = with_cause(replace(found, outcome="failed"), scan, facts, baseline)
    cause = failed.cause
    if last and cause and cause.blame != "infra" and 0 <= last[0].last_line - cause.line <= _LAST_LINES:
        is_new_error = {Signal.BASELINE.won, LineKind.ERROR.words} <= {*cause.signals}
        return failed if failed.sure or is_new_error else None
    return None


def _with_facts(found: Diagnosis, facts: JobFacts, labeller: Labeller) -> Diagnosis:
    if found.outcome != "passed":
        found = with_annotations(found, facts, labeller)
        names = [shown(name) for name in failed_step_names(facts)]
        if names and found.step not in names:
            found = replace(found, step=names[0])
    return replace(found, job=facts.name and shown(facts.name), warnings=labeller.warnings)


def _is_other_format(scan: Scan) -> bool:
    rules = (rule for step in scan.layout.steps for rule in scan.rules_in(step))
    return not scan.layout.is_ci and any(rule.role == "format" for rule in rules)
