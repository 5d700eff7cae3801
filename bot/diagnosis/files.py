"""Diagnoses a user's file, in any format, job by job."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis, JobFacts
from bot.diagnosis.pipeline import diagnose_scan, scan_log
from bot.diagnosis.scan.scanner import Scan
from bot.logs.clean import shown
from bot.logs.formats import job_logs
from bot.rules.book import RuleBook


class RuleMatch(NamedTuple):
    rule: str
    line: int
    text: str


def diagnose_file(stream: BinaryIO, book: RuleBook, baseline: Baseline | None = None) -> Iterator[Diagnosis]:
    """Raises `UnreadableLog` if the file is not a log."""
    for log in job_logs(stream):
        yield diagnose_scan(scan_log(log, book), JobFacts(name=log.name), baseline)


def matches_in_file(stream: BinaryIO, book: RuleBook) -> Iterator[tuple[Diagnosis, tuple[RuleMatch, ...]]]:
    """Each job's diagnosis, with each rule's first match anywhere outside echoed scripts."""
    for log in job_logs(stream):
        scan = scan_log(log, book)
        yield diagnose_scan(scan, JobFacts(name=log.name), None), _first_matches(scan)


def _first_matches(scan: Scan) -> tuple[RuleMatch, ...]:
    matches: dict[str, RuleMatch] = {}
    for step in scan.layout.steps:
        for rule in scan.rules_in(step):
            if rule.id not in matches and (row := scan.first_row(step, rule.id)):
                matches[rule.id] = RuleMatch(rule.id, row.line, shown(row.bare.strip()))
    return tuple(sorted(matches.values(), key=lambda match: match.line))
