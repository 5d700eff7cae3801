"""A diagnosis for the terminal. It is built from `Text`, so that nothing in a log is read as markup."""

from collections.abc import Iterator

from rich.text import Text

from bot.diagnosis.model import Cause, Diagnosis
from bot.logs.clean import printable

_OUTCOMES = {
    "failed": ("✗ failed", "bold red"),
    "cancelled": ("⊘ cancelled", "bold yellow"),
    "passed": ("✓ passed", "bold green"),
    "unknown": ("? no failure found", "bold"),
}
_BLAMES = {
    "infra": ("infrastructure: a re-run may pass", "cyan"),
    "change": ("needs a fix: a re-run will not help", "red"),
    "unclear": ("needs a look", "yellow"),
}
_TESTS_SHOWN = 10
_ASIDE_CHARS = 160


def diagnosis_text(diagnosis: Diagnosis, source: str) -> Text:
    return Text("\n").join([*_lines(diagnosis, source), Text()])


def _lines(diagnosis: Diagnosis, source: str) -> Iterator[Text]:
    where = " › ".join(printable(part) for part in (source, diagnosis.job, diagnosis.step) if part)
    yield Text.assemble(_OUTCOMES[diagnosis.outcome], "  ", (where, "bold"))
    if diagnosis.truncated:
        yield _field("Truncated", "A part of the log is missing, and the cause may be in it.", "yellow")
    if diagnosis.cancellation:
        yield _field("Cancelled", diagnosis.cancellation)
    if diagnosis.cause:
        yield from _cause(diagnosis.cause)
    if diagnosis.reproduce:
        yield _field("Reproduce", diagnosis.reproduce, "green")
    yield from _excerpt(diagnosis)
    yield from _tests("Failed tests", diagnosis.failed_tests)
    yield from _tests("Passed on retry", diagnosis.flaky_tests)
    if diagnosis.runners_up:
        yield _heading("Also considered")
    for other in diagnosis.runners_up:
        yield from _aside(other.line, other.text, f"Lost because {other.why_lost}.")
    if diagnosis.notes:
        yield _heading("Seen, but not the cause" if diagnosis.cause else "Notes")
    for note in diagnosis.notes:
        yield from _aside(note.line, note.text, f"{note.title} ({note.rule}). {note.advice or ''}".strip())
    for warning in diagnosis.warnings:
        yield _field("Warning", warning, "yellow")


def _cause(cause: Cause) -> Iterator[Text]:
    yield _field("Cause", cause.text, "bold")
    if cause.title:
        yield _field("Known as", f"{cause.title} ({cause.rule})" if cause.rule else cause.title)
    blame, style = _BLAMES[cause.blame]
    yield _field("Verdict", f"{cause.category}, {blame}", style)
    if cause.veto:
        yield _field("No excuse", f"Its rule blames infrastructure, but {cause.veto}.")
    if cause.advice or cause.link:
        yield _field("Advice", " ".join(filter(None, (cause.advice, cause.link))))
    place = f"Line {cause.line}: " if cause.line else ""
    yield _field("Evidence", place + "; ".join(cause.signals), "dim")


def _excerpt(diagnosis: Diagnosis) -> Iterator[Text]:
    previous = None
    for row in diagnosis.excerpt:
        if previous is None or row.line > previous + 1:
            yield Text() if previous is None else Text(f"{'⋮':>9}", "dim")
        is_cause = diagnosis.cause is not None and row.line == diagnosis.cause.line
        gutter = f"{'▶' if is_cause else ' '} {row.line or '':>7} │ "
        yield Text.assemble(
            (gutter, "red" if is_cause else "dim"), (row.text, "bold red" if is_cause else "")
        )
        previous = row.line


def _tests(title: str, tests: tuple[str, ...]) -> Iterator[Text]:
    if tests:
        yield _heading(f"{title} ({len(tests)})")
    yield from (Text(f"    {test}") for test in tests[:_TESTS_SHOWN])
    if len(tests) > _TESTS_SHOWN:
        yield Text(f"    and {len(tests) - _TESTS_SHOWN} more", "dim")


def _aside(line: int, text: str, remark: str) -> Iterator[Text]:
    short = text if len(text) <= _ASIDE_CHARS else text[: _ASIDE_CHARS - 1] + "…"
    yield Text.assemble((f"{line:>9} │ ", "dim"), short)
    yield Text(" " * 12 + printable(remark), "dim")


def _field(name: str, value: str, style: str = "") -> Text:
    return Text.assemble((f"  {name:<10}", "dim"), (printable(value), style))


def _heading(title: str) -> Text:
    return Text(f"\n  {title}", "bold")
