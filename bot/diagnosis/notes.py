"""Known signatures that did not fail the job."""

from collections.abc import Collection, Iterator
from itertools import islice

from bot.diagnosis.categories import CODE
from bot.diagnosis.model import Note
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import Scan
from bot.logs.clean import shown
from bot.rules.model import Rule

MAX_NOTES = 10
_MAX_LOOKUPS = 30


def notes_in(scan: Scan, causes: Collection[str | None]) -> tuple[Note, ...]:
    """`causes` are the rules that did explain a failure."""
    return tuple(sorted(islice(_first_of_each(scan, set(causes)), MAX_NOTES), key=lambda note: note.line))


def _first_of_each(scan: Scan, done: set[str | None]) -> Iterator[Note]:
    steps = scan.layout.steps
    hits = [(step, rule) for step in steps for rule in scan.rules_in(step) if _is_notable(rule, scan)]
    hits.sort(key=lambda hit: not scan.labeller.is_own(hit[1]))
    for step, rule in islice((hit for hit in hits if hit[1].id not in done), _MAX_LOOKUPS):
        row = scan.first_row(step, rule.id)
        if row is None or scan.labeller.best_rule(row.labels, scan.hits(step).labels) is not rule:
            continue
        if scan.labeller.is_own(rule) or not row.labels & {Wording.HARMLESS, Wording.ASSERTION}:
            done.add(rule.id)
            yield Note(row.line, shown(row.bare.strip()), rule.id, rule.title, rule.advice)


def _is_notable(rule: Rule, scan: Scan) -> bool:
    # Passing jobs print compile and test errors all the time, in probes and in tests of error handling.
    is_signature = rule.role == "cause" and rule.category not in CODE
    return is_signature or rule.role in ("note", "format") or scan.labeller.is_own(rule)
