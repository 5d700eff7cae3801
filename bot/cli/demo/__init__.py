"""`whyred demo`: the real server against the sandbox GitHub, on loopback."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    log: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Fail a pull request with this log instead. May be repeated."),
    ] = None,
    web: Annotated[
        bool, typer.Option("--web", help="Show a week of twelve repositories in the browser instead.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --web. 0 is any free port.")] = 0,
) -> None:
    """Run the real server against a sandbox GitHub, and print the comments that it posts."""
    from bot.cli.demo.own_logs import show_logs
    from bot.cli.demo.story import tell_story
    from bot.cli.demo.week import show_week
    from bot.cli.running import run_command

    if web and log:
        raise typer.BadParameter("--web has logs of its own, so it takes no --log")
    run_command(show_week(port) if web else show_logs(log) if log else tell_story())
