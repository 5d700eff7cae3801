"""The commands of `whyred`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import backfill, comment, demo, doctor, mcp, replay, report, rules, serve, status, web
from bot.cli.errors import refuse


def explain(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="Logs and JUnit or TRX reports (plain, gzip, zip or tar), folders of them, - for stdin, "
            "or a job, run or PR URL. Reports that come with one log are read as that job's.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object per job.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    config: rules.ConfigOption = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="PASSING_LOG", help="A log of the same job when it passed.")
    ] = None,
) -> None:
    """Say why a CI job failed."""
    from bot.cli.explain import explain

    if as_json and markdown:
        refuse("choose one of --json and --markdown")
    style = "json" if as_json else "markdown" if markdown else "terminal"
    explain(sources, style, rules.load(config).book() if config else None, baseline)


app = typer.Typer(
    help="Why CI is red, and whether you must act.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(status.status)
app.command()(replay.replay)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(web.web)
app.command()(demo.demo)
app.command()(explain)
app.command()(mcp.mcp)
app.command()(comment.comment)
app.command()(report.report)
app.command()(backfill.backfill)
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
