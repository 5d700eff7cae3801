"""The terminal output of `whyred rules test`."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from bot.cli.rules_trial import Hit, RuleRecord, Trial
from bot.diagnosis.model import Cause
from bot.logs.clean import printable

_HITS_SHOWN = 5
_TEXT_CHARS = 120
_SECONDS_BETWEEN_REPORTS = 3


def with_progress(paths: list[Path]) -> Iterator[Path]:
    """On standard error: a bar in a terminal, and a line every few seconds elsewhere."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(paths, "Reading logs", console=Console(stderr=True), transient=True)
        return
    reported = time.monotonic()
    for done, path in enumerate(paths):
        if time.monotonic() - reported >= _SECONDS_BETWEEN_REPORTS:
            print(f"Read {done} of {len(paths)} files", file=sys.stderr)
            reported = time.monotonic()
        yield path


def print_trial(trial: Trial) -> None:
    for line in _lines(trial):
        print(printable(line).replace("\n", " "))


def _lines(trial: Trial) -> Iterator[str]:
    yield f"Jobs read: {trial.jobs} ({trial.passed_jobs} passed)"
    yield from (f"Skipped {one.source}: {one.reason}" for one in trial.skipped)
    yield ""
    yield from _table(trial.records) if trial.records else ["No rule matched."]
    for record in trial.records:
        if record.own:
            yield from _matches(record)
    if trial.compares:
        yield from ("", f"Diagnoses that the configuration changes: {len(trial.changes)}")
    for change in trial.changes:
        yield f"  {change.source}" + (f" ({change.job})" if change.job else "")
        yield f"    before: {_cause(change.before)}"
        yield f"    after:  {_cause(change.after)}"
    for warning in trial.warnings:
        yield from ("", f"Warning: {warning}")


def _table(records: list[RuleRecord]) -> Iterator[str]:
    width = max(len("RULE"), *(len(record.id) for record in records))
    yield f"{'RULE':{width}}  MATCHED  AS CAUSE  IN PASSING  FOR EXAMPLE"
    for record in records:
        counts = f"{len(record.hits):7}  {len(record.causes):8}  {len(record.in_passing):10}"
        example = next((f"{hit.source}:{hit.line}" for hit in record.causes + record.hits), "")
        yield f"{record.id:{width}}  {counts}  {example}".rstrip()


def _matches(record: RuleRecord) -> Iterator[str]:
    yield from ("", f"{record.id} matched:" if record.hits else f"{record.id} matched nothing.")
    yield from (f"  {_hit(hit)}" for hit in record.hits[:_HITS_SHOWN])
    if len(record.hits) > _HITS_SHOWN:
        yield f"  and {len(record.hits) - _HITS_SHOWN} more, which --json lists"


def _hit(hit: Hit) -> str:
    role = "cause" if hit.is_cause else "job passed" if hit.outcome == "passed" else "not the cause"
    return f"{hit.source}:{hit.line} [{role}] {hit.text.strip()[:_TEXT_CHARS]}"


def _cause(cause: Cause | None) -> str:
    if cause is None:
        return "no cause"
    kind = f"{cause.rule or 'no rule'}, {cause.category}, {cause.blame}"
    return f"{kind}; line {cause.line}: {cause.text.strip()[:_TEXT_CHARS]}"
