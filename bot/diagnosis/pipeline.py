"""Diagnoses a job. `diagnose` shows the stages."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from bot.diagnosis import blame
from bot.diagnosis.baseline import Baseline
from bot.diagnosis.beyond_log.crashes import last_action_crashed
from bot.diagnosis.beyond_log.merge import with_other_sources
from bot.diagnosis.beyond_log.timeouts import with_stall
from bot.diagnosis.categories import ENDED_FROM_OUTSIDE
from bot.diagnosis.excerpt.select import with_excerpts
from bot.diagnosis.failures.collect import findings_in, with_tests
from bot.diagnosis.failures.nature import with_nature
from bot.diagnosis.failures.paths import with_paths
from bot.diagnosis.failures.step_errors import step_errors
from bot.diagnosis.failures.step_lines import with_step_lines
from bot.diagnosis.failures.traces import with_trace
from bot.diagnosis.model import Cause, Diagnosis, JobFacts
from bot.diagnosis.notes import notes_in
from bot.diagnosis.ranking.score import Ranking, rank, shows_failure
from bot.diagnosis.scan.labels import Labeller
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.commands import saved_words, words_in
from bot.diagnosis.steps.failed import failed_steps, outcome_of
from bot.diagnosis.steps.purpose import is_gate, title_of
from bot.diagnosis.stops import stopped_early
from bot.diagnosis.weights import LineKind
from bot.logs.blocks import JobLog
from bot.logs.clean import shown
from bot.logs.formats import as_plain_text, job_logs
from bot.rules.book import RuleBook

_NO_FACTS = JobFacts()


def diagnose_job(
    log: BinaryIO | None, book: RuleBook, facts: JobFacts = _NO_FACTS, baseline: Baseline | None = None
) -> Diagnosis:
    """`log` is a seekable file, or None if the job has none."""
    with as_plain_text(log or BytesIO(), facts.name, facts.truncated and log is not None) as job:
        return diagnose(Scan(job, Labeller(book, facts.name)), facts, baseline)


def diagnose_file(stream: BinaryIO, book: RuleBook, baseline: Baseline | None = None) -> Iterator[Diagnosis]:
    """Each job in a user's file, in any format. Raises `UnreadableLog` if the file is not a log."""
    return (diagnose_log(log, book, baseline) for log in job_logs(stream))


def diagnose_log(log: JobLog, book: RuleBook, baseline: Baseline | None = None) -> Diagnosis:
    """It names no places in the repository, which only a comment's links and the diff need."""
    return diagnose(Scan(log, Labeller(book, log.name)), JobFacts(log.name), baseline, with_places=False)


def diagnose(
    scan: Scan, facts: JobFacts, baseline: Baseline | None = None, with_places: bool = True
) -> Diagnosis:
    """Stage 1, which labels the log and splits it into steps, is the `scan`."""
    # 2. How did the job end, and which steps may have failed it?
    found = Diagnosis(outcome_of(scan.layout, facts), truncated=scan.is_cut)
    if found.outcome == "passed" and not facts.conclusion and last_action_crashed(scan):
        found = replace(found, outcome="failed")
    steps = failed_steps(scan, facts, found.outcome, has_baseline=baseline is not None)
    # 3. Which line explains it?
    ranking = rank(steps, scan, baseline)
    if ranking and shows_failure(ranking.winner, found.outcome, scan):
        # 4. Which lines show it?
        found = with_excerpts(_with_step(found, ranking, scan, facts), ranking)
        # 5. What else failed, where, and of what nature is each failure?
        findings, more = findings_in(ranking)
        # A test's trace only gives places. Another error's also bears on its nature.
        findings = [with_trace(one) if with_places or not one.failure.test else one for one in findings]
        findings = [with_nature(one, scan, one is findings[0]) for one in findings]
        if with_places:
            findings = with_step_lines(with_paths(findings), ranking, scan, facts)
        # 6. What does the log alone suggest?
        found = blame.with_blame(replace(found, more_failures=more), findings, baseline is not None)
        if with_places and found.cause:
            found = _with_failed_steps(found, found.cause, ranking, scan)
    found = with_tests(found, ranking if found.cause else None, scan)
    found = replace(found, notes=notes_in(scan, [failure.rule for failure in found.failures]))
    # 7. What do annotations and other sources add?
    found = with_stall(with_other_sources(found, facts, scan), scan)
    if any(failure.category == "timeout" and not failure.test for failure in found.failures):
        from bot.diagnosis.beyond_log.hangs import with_hang  # seldom needed, so start-up does not pay for it

        found = with_hang(found, scan)
    return replace(found, job=facts.name and shown(facts.name), warnings=scan.labeller.warnings)


def _with_failed_steps(found: Diagnosis, cause: Cause, ranking: Ranking, scan: Scan) -> Diagnosis:
    """What ties the failed steps to a diff, and lets them be compared with another run's."""
    failed = [ranked[0].lines for ranked in ranking.failed]
    errors, more_errors = step_errors(ranking, found.failures)
    return replace(
        found,
        step_paths=words_in([lines.step for lines in failed]),
        saved_words=saved_words(scan.layout.steps[: scan.layout.steps.index(failed[0].step)]),
        step_errors=errors,
        more_step_errors=more_errors,
        stopped_early=stopped_early(failed, cause.category),
    )


def _with_step(found: Diagnosis, ranking: Ranking, scan: Scan, facts: JobFacts) -> Diagnosis:
    """What the winning line says about the job as a whole."""
    winner, step = ranking.winner, ranking.winner.lines.step
    stopped_by_fault = winner.is_specific and winner.category in ENDED_FROM_OUTSIDE
    return replace(
        found,
        outcome="cancelled" if found.outcome == "cancelled" and not stopped_by_fault else "failed",
        step=shown(ranking.step_name or scan.log.step_name_at(winner.row.line) or title_of(step) or "")
        or None,
        sure=winner.is_specific and not winner.is_dismissed,
        wrapper_only=winner.kind is LineKind.WRAPPER,
        gate=is_gate(scan.layout, step, facts.name)
        or (winner.rule is not None and winner.rule.role == "gate"),
    )
