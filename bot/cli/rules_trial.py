"""Tries a rule book on many logs, beside the built-in rules alone."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bot.diagnosis.model import Cause, Diagnosis, JobFacts, Line
from bot.diagnosis.pipeline import diagnose, diagnose_file
from bot.diagnosis.scan.labels import Labeller
from bot.diagnosis.scan.scanner import Scan
from bot.logs.clean import shown
from bot.logs.formats import UnreadableLog, job_logs
from bot.rules.book import RuleBook, rulebook


@dataclass(frozen=True, slots=True)
class Hit:
    """A rule's first match in one job."""

    source: str
    job: str | None
    outcome: str
    line: int
    text: str
    is_cause: bool


@dataclass(slots=True)
class RuleRecord:
    id: str
    own: bool
    hits: list[Hit] = field(default_factory=list)

    @property
    def in_passing(self) -> list[Hit]:
        return [hit for hit in self.hits if hit.outcome == "passed"]

    @property
    def causes(self) -> list[Hit]:
        return [hit for hit in self.hits if hit.is_cause]


@dataclass(frozen=True, slots=True)
class Change:
    source: str
    job: str | None
    before: Cause | None
    after: Cause | None


@dataclass(frozen=True, slots=True)
class Skipped:
    source: str
    reason: str


def find_logs(paths: Iterable[Path], leave_out: Path | None) -> list[Path]:
    """The files named, and those under the folders named, but for hidden ones."""
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.is_file() and not hidden and not (leave_out and file.samefile(leave_out)):
                found.append(file)
    return list(dict.fromkeys(found))


class Trial:
    def __init__(self, book: RuleBook) -> None:
        self._book = book
        self._records = {rule.id: RuleRecord(rule.id, rule in book.own) for rule in book.rules}
        self._reading_warnings = dict.fromkeys(book.warnings)
        self.compares = book.rules != rulebook().rules
        self.jobs = 0
        self.passed_jobs = 0
        self.changes: list[Change] = []
        self.skipped: list[Skipped] = []

    def add(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                scans = (Scan(log, Labeller(self._book, log.name)) for log in job_logs(file))
                jobs = [(diagnose(scan, JobFacts(scan.log.name)), _first_matches(scan)) for scan in scans]
            if self.compares:
                with path.open("rb") as file:
                    self._compare(str(path), diagnose_file(file, rulebook()), [job for job, _ in jobs])
        except (OSError, UnreadableLog) as error:
            self.skipped.append(Skipped(str(path), getattr(error, "strerror", None) or str(error)))
            return
        for job, matches in jobs:
            self.jobs += 1
            self.passed_jobs += job.outcome == "passed"
            self._reading_warnings |= dict.fromkeys(job.warnings)
            for rule, match in matches.items():
                is_cause = job.cause is not None and job.cause.rule == rule
                at = job.cause if job.cause and is_cause else match
                hit = Hit(str(path), job.job, job.outcome, at.line, at.text, is_cause)
                self._records[rule].hits.append(hit)

    def _compare(self, source: str, before: Iterable[Diagnosis], after: list[Diagnosis]) -> None:
        for old, new in zip(before, after, strict=False):
            if _verdict(old.cause) != _verdict(new.cause):
                self.changes.append(Change(source, new.job, old.cause, new.cause))

    @property
    def records(self) -> list[RuleRecord]:
        """Every rule of the configuration, then the built-in ones that matched."""
        wanted = (record for record in self._records.values() if record.own or record.hits)
        return sorted(wanted, key=lambda record: (not record.own, -len(record.causes), -len(record.hits)))

    @property
    def warnings(self) -> list[str]:
        """Built-in rules are expected in passing logs, where they become notes."""
        noisy = [
            f"Rule {record.id} also fires in {len(hits)} of {self.passed_jobs} passing jobs, such as "
            f"{hits[0].source}:{hits[0].line}. What it matches may not be why a job fails."
            for record in self.records
            if record.own and (hits := record.in_passing)
        ]
        return noisy + list(self._reading_warnings)

    def as_data(self) -> dict[str, Any]:
        return {
            "jobs": self.jobs,
            "passed_jobs": self.passed_jobs,
            "rules": [asdict(record) for record in self.records],
            "changes": [
                asdict(change) | {"before": _verdict(change.before), "after": _verdict(change.after)}
                for change in self.changes
            ],
            "warnings": self.warnings,
            "skipped": [asdict(one) for one in self.skipped],
        }


def _first_matches(scan: Scan) -> dict[str, Line]:
    """Each rule's first match anywhere outside echoed scripts."""
    matches: dict[str, Line] = {}
    for step in scan.layout.steps:
        for rule in scan.rules_in(step):
            if rule.id not in matches and (row := scan.first_row(step, rule.id)):
                matches[rule.id] = Line(row.line, shown(row.bare.strip()))
    return matches


def _verdict(cause: Cause | None) -> dict[str, Any] | None:
    if cause is None:
        return None
    return {key: getattr(cause, key) for key in ("line", "text", "rule", "category", "blame")}
