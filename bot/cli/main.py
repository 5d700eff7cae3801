"""The `whyred` command."""

import io
import sys
from typing import Annotated

import typer

from bot.cli import comment, demo, doctor, explain, report, rules, serve

app = typer.Typer(
    help="Why CI is red, and whether you must act.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(demo.demo)
app.command()(explain.explain)
app.command()(comment.comment)
app.command()(report.report)
app.command()(doctor.doctor)
app.add_typer(rules.app, name="rules")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"whyred {version('whyred')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Logs and comments hold characters that a Windows pipe or an ASCII locale cannot encode.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="whyred")
