"""`whyred demo`: the real server against the sandbox GitHub, on loopback."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    log: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Fail a pull request with this log instead. May be repeated."),
    ] = None,
) -> None:
    """Run the real server against a sandbox GitHub, and print the comments that it posts."""
    from bot.cli.demo.own_logs import show_logs
    from bot.cli.demo.story import tell_story
    from bot.cli.running import run_command

    run_command(show_logs(log) if log else tell_story())
