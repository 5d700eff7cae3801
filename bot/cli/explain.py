"""`whyred explain`. What only some calls need is imported where it is used, to keep start-up short."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.errors import UNUSABLE_INPUT, refuse
from bot.cli.explanations import Explanation, Reader, reason_of, with_reports_in_their_job
from bot.logs.errors import UnreadableLog
from bot.logs.formats import job_logs
from bot.render.json import diagnosis_json
from bot.rules.book import RuleBook, rulebook

if TYPE_CHECKING:
    from bot.cli.passing import PassingLog


def explain(
    sources: list[str], style: str, book: RuleBook | None = None, baseline: Path | None = None
) -> None:
    """`style` is "json", "markdown" or "terminal"."""
    reader = Reader(book, _passing_log(baseline) if baseline else None)
    answers = (answer for source in sources for answer in reader.answers(source))
    try:
        for answer in with_reports_in_their_job(answers, book or rulebook()):
            if style == "json" or not answer.is_repeated:  # a program looks for each source that it gave
                _print(answer, style)
    except BrokenPipeError:  # as after `| head`
        sys.stderr.close()  # or Python would complain of the output that is left
        raise SystemExit(1) from None
    if reader.failed_url:
        command = f"whyred status {shlex.quote(reader.failed_url)}"
        hint = f"This read only the logs. For whose failure it is: {command}"
        print(hint, file=sys.stdout if style == "terminal" else sys.stderr)
    if not reader.all_read:
        raise SystemExit(UNUSABLE_INPUT)


def _passing_log(path: Path) -> "PassingLog":
    from bot.cli.passing import PassingLog

    try:
        with path.open("rb") as file:
            return PassingLog(job_logs(file))
    except (OSError, UnreadableLog) as error:
        refuse(f"cannot read the baseline {path}: {reason_of(error)}")


def _print(answer: Explanation, style: str) -> None:
    source, diagnosis, moved, *_ = answer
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
