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

_MAX_CONFIG_BYTES = 4 * 1024**2  # the loader refuses far less; this only bounds the read


class _BadSource(Exception):
    """One source cannot be read; the others still are."""


def explain(
    sources: list[str],
    as_json: bool,
    markdown: bool = False,
    config: Path | None = None,
    baseline: Path | None = None,
) -> None:
    if as_json and markdown:
        refuse("choose one of --json and --markdown")
    book = _book(config) if config else rulebook()
    passing = _baseline(baseline) if baseline else None
    all_read = True
    for source in sources:
        try:
            for diagnosis in _diagnoses(source, book, passing):
                _print(diagnosis, source, as_json, markdown)
        except _BadSource as error:
            print(printable(f"whyred: cannot read {source}: {error}"), file=sys.stderr)
            all_read = False
        except BrokenPipeError:  # as after `| head`
            sys.stderr.close()  # or Python would complain of the output that is left
            raise SystemExit(1) from None
    if not all_read:
        raise SystemExit(UNUSABLE_INPUT)


def _book(config: Path) -> RuleBook:
    from bot.rules.loader import ConfigError, load_config

    try:
        with config.open("rb") as file:
            return load_config(file.read(_MAX_CONFIG_BYTES)).book()
    except OSError as error:
        refuse(f"cannot read {config}: {error.strerror}")
    except ConfigError as error:
        refuse(printable("\n  ".join([f"{config} is not valid:", *map(str, error.problems)])))


def _baseline(path: Path) -> Baseline:
    try:
        with path.open("rb") as file:
            return Baseline.from_file(file)
    except OSError as error:
        refuse(f"cannot read the baseline {path}: {error.strerror}")
    except UnreadableLog as error:
        refuse(f"cannot read the baseline {path}: {error}")


def _diagnoses(source: str, book: RuleBook, baseline: Baseline | None) -> Iterator[Diagnosis]:
    try:
        if source.lower().startswith(("http://", "https://")):
            yield from _remote_diagnoses(source, book, baseline)
        elif source == "-":
            yield from diagnose_file(sys.stdin.buffer, book, baseline)
        else:
            with open(source, "rb") as file:
                yield from diagnose_file(file, book, baseline)
    except OSError as error:
        raise _BadSource(error.strerror or error) from error
    except UnreadableLog as error:
        raise _BadSource(error) from error


def _remote_diagnoses(url: str, book: RuleBook, baseline: Baseline | None) -> list[Diagnosis]:
    from bot.cli.remote import RemoteError, diagnose_url

    try:
        return diagnose_url(url, book, baseline)
    except RemoteError as error:
        raise _BadSource(error) from error


def _print(diagnosis: Diagnosis, source: str, as_json: bool, markdown: bool) -> None:
    if as_json:
        print(diagnosis_json(diagnosis, source), flush=True)
        for warning in diagnosis.warnings:
            print(f"whyred: {warning}", file=sys.stderr)
    elif markdown:
        from bot.render.explanation import diagnosis_markdown

        print(diagnosis_markdown(diagnosis), end="\n\n", flush=True)
    else:
        from rich.console import Console

        from bot.render.terminal import diagnosis_text

        Console(soft_wrap=True).print(diagnosis_text(diagnosis, source))
