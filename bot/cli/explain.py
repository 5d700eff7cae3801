"""`whyred explain`. What only some calls need is imported where it is used, to keep start-up short."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bot.cli.errors import UNUSABLE_INPUT, refuse
from bot.diagnosis.model import Diagnosis, MovedVersion
from bot.diagnosis.pipeline import diagnose_log
from bot.logs.clean import printable
from bot.logs.formats import UnreadableLog, job_logs
from bot.render.json import diagnosis_json
from bot.rules.book import RuleBook, rulebook

if TYPE_CHECKING:
    from bot.cli.passing import PassingLog


class _Answer(NamedTuple):
    source: str
    diagnosis: Diagnosis
    moved: tuple[MovedVersion, ...] = ()


def explain(
    sources: list[str], style: str, book: RuleBook | None = None, baseline: Path | None = None
) -> None:
    """`style` is "json", "markdown" or "terminal". A source that cannot be read does not stop the others."""
    passing = _passing_log(baseline) if baseline else None
    all_read = True
    for source in sources:
        try:
            for answer in _answers(source, book or rulebook(), passing):
                _print(answer, style)
        except BrokenPipeError:  # as after `| head`
            sys.stderr.close()  # or Python would complain of the output that is left
            raise SystemExit(1) from None
        except (OSError, UnreadableLog) as error:
            print(printable(f"whyred: cannot read {source}: {_reason(error)}"), file=sys.stderr)
            all_read = False
    if not all_read:
        raise SystemExit(UNUSABLE_INPUT)


def _passing_log(path: Path) -> "PassingLog":
    from bot.cli.passing import PassingLog

    try:
        with path.open("rb") as file:
            return PassingLog(job_logs(file))
    except (OSError, UnreadableLog) as error:
        refuse(f"cannot read the baseline {path}: {_reason(error)}")


def _reason(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def _answers(source: str, book: RuleBook, passing: "PassingLog | None") -> Iterator[_Answer]:
    baseline = passing.baseline if passing else None
    if source.lower().startswith(("http://", "https://")):
        from bot.cli.remote import RemoteError, diagnose_url

        try:
            yield from (_Answer(source, found) for found in diagnose_url(source, book, baseline))
        except RemoteError as error:
            raise UnreadableLog(error) from error
        return
    with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as file:
        for log in job_logs(file):
            found = diagnose_log(log, book, baseline)
            yield _Answer(source, found, passing.moved_in(log, found) if passing else ())


def _print(answer: _Answer, style: str) -> None:
    source, diagnosis, moved = answer
    if style == "json":
        print(diagnosis_json(diagnosis, source, moved), flush=True)
        for warning in diagnosis.warnings:
            print(f"whyred: {warning}", file=sys.stderr)
    elif style == "markdown":
        from bot.render.explanation import diagnosis_markdown

        print(diagnosis_markdown(diagnosis, moved=moved), end="\n\n", flush=True)
    else:
        from rich.console import Console

        from bot.render.terminal import diagnosis_text

        Console(soft_wrap=True).print(diagnosis_text(diagnosis, source, moved))
