"""`whyred explain`. What only some calls need is imported where it is used, to keep start-up short."""

import sys
from collections.abc import Iterator
from pathlib import Path

from bot.cli.errors import UNUSABLE_INPUT, refuse
from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis
from bot.diagnosis.pipeline import diagnose_file
from bot.logs.clean import printable
from bot.logs.formats import UnreadableLog
from bot.render.json import diagnosis_json
from bot.rules.book import RuleBook, rulebook


def explain(
    sources: list[str], style: str, book: RuleBook | None = None, baseline: Path | None = None
) -> None:
    """`style` is "json", "markdown" or "terminal". A source that cannot be read does not stop the others."""
    passing = _baseline(baseline) if baseline else None
    all_read = True
    for source in sources:
        try:
            for diagnosis in _diagnoses(source, book or rulebook(), passing):
                _print(diagnosis, source, style)
        except BrokenPipeError:  # as after `| head`
            sys.stderr.close()  # or Python would complain of the output that is left
            raise SystemExit(1) from None
        except (OSError, UnreadableLog) as error:
            print(printable(f"whyred: cannot read {source}: {_reason(error)}"), file=sys.stderr)
            all_read = False
    if not all_read:
        raise SystemExit(UNUSABLE_INPUT)


def _baseline(path: Path) -> Baseline:
    try:
        with path.open("rb") as file:
            return Baseline.from_file(file)
    except (OSError, UnreadableLog) as error:
        refuse(f"cannot read the baseline {path}: {_reason(error)}")


def _reason(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def _diagnoses(source: str, book: RuleBook, baseline: Baseline | None) -> Iterator[Diagnosis]:
    if source.lower().startswith(("http://", "https://")):
        from bot.cli.remote import RemoteError, diagnose_url

        try:
            yield from diagnose_url(source, book, baseline)
        except RemoteError as error:
            raise UnreadableLog(error) from error
    elif source == "-":
        yield from diagnose_file(sys.stdin.buffer, book, baseline)
    else:
        with open(source, "rb") as file:
            yield from diagnose_file(file, book, baseline)


def _print(diagnosis: Diagnosis, source: str, style: str) -> None:
    if style == "json":
        print(diagnosis_json(diagnosis, source), flush=True)
        for warning in diagnosis.warnings:
            print(f"whyred: {warning}", file=sys.stderr)
    elif style == "markdown":
        from bot.render.explanation import diagnosis_markdown

        print(diagnosis_markdown(diagnosis), end="\n\n", flush=True)
    else:
        from rich.console import Console

        from bot.render.terminal import diagnosis_text

        Console(soft_wrap=True).print(diagnosis_text(diagnosis, source))
