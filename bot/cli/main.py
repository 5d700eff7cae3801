"""The `whyred` command."""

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


def main() -> None:
    app(prog_name="whyred")
