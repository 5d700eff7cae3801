"""The `whyred` command."""

import typer

from bot.cli import explain, rules

app = typer.Typer(
    help="Why CI is red, and whether you must act.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(explain.explain)
app.add_typer(rules.app, name="rules")


def main() -> None:
    app(prog_name="whyred")
