"""A diagnosis for the terminal. It is built from `Text`, so that nothing in a log is read as markup."""

from collections.abc import Iterator

from rich.text import Text

from bot.diagnosis.frameworks.reproduce import command_of_job
from bot.diagnosis.model import Cause, Diagnosis, MovedVersion
from bot.logs.clean import printable
from bot.render.durations import describe_hang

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
_LISTED = 10
_REMARK_CHARS = 160


def diagnosis_text(diagnosis: Diagnosis, source: str, moved: tuple[MovedVersion, ...] = ()) -> Text:
    return Text("\n").join([*_lines(diagnosis, source, moved), Text()])


def _lines(diagnosis: Diagnosis, source: str, moved: tuple[MovedVersion, ...]) -> Iterator[Text]:
    where = " › ".join(printable(part) for part in (source, diagnosis.job, diagnosis.step) if part)
    yield Text.assemble(_OUTCOMES[diagnosis.outcome], "  ", (where, "bold"))
    if diagnosis.truncated:
        yield _field("Truncated", "A part of the log is missing, and the cause may be in it.", "yellow")
    if diagnosis.cancellation:
        yield _field("Cancelled", diagnosis.cancellation)
    if diagnosis.cause:
        yield from _cause(diagnosis.cause)
    if diagnosis.hang:
        yield _field("Time-out", describe_hang(diagnosis.hang, lambda text, width: text) + ".", "yellow")
    if command := command_of_job(diagnosis):
        yield _field("Reproduce", command, "green")
    yield from _excerpt(diagnosis)
    yield from _listed("Failed tests", diagnosis.failed_tests)
    yield from _listed("Passed on retry", diagnosis.flaky_tests)
    steps = tuple(f"{one.name} went from {one.before} to {one.after}" for one in moved)
    yield from _listed("Moved since the passing log", steps)
    if diagnosis.runners_up:
        yield _heading("Also considered")
    for other in diagnosis.runners_up:
        yield from _remark(other.line, other.text, f"Lost because {other.why_lost}.")
    if diagnosis.notes:
        yield _heading("Seen, but not the cause" if diagnosis.cause else "Notes")
    for note in diagnosis.notes:
        yield from _remark(note.line, note.text, f"{note.title} ({note.rule}). {note.advice or ''}".strip())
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


def _listed(title: str, items: tuple[str, ...]) -> Iterator[Text]:
    if items:
        yield _heading(f"{title} ({len(items)})")
    yield from (Text(f"    {item}") for item in items[:_LISTED])
    if len(items) > _LISTED:
        yield Text(f"    and {len(items) - _LISTED} more", "dim")


def _remark(line: int, text: str, remark: str) -> Iterator[Text]:
    short = text if len(text) <= _REMARK_CHARS else text[: _REMARK_CHARS - 1] + "…"
    yield Text.assemble((f"{line:>9} │ ", "dim"), short)
    yield Text(" " * 12 + printable(remark), "dim")


def _field(name: str, value: str, style: str = "") -> Text:
    return Text.assemble((f"  {name:<10}", "dim"), (printable(value), style))


def _heading(title: str) -> Text:
    return Text(f"\n  {title}", "bold")
