"""`whyred replay`: what whyred would have said of past failures, and whether it would have been right."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.errors import refuse


def replay(
    repository: Annotated[
        str, typer.Argument(metavar="OWNER[/REPO]", help="A repository or its URL, or an owner for all.")
    ],
    days: Annotated[int, typer.Option(min=1, max=400, help="How far back to go.")] = 30,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A whyred.yml to try, in place of the repository's.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write each comment beside what happened next.", dir_okay=False),
    ] = None,
) -> None:
    """Judge past failures with a token that can read, and grade the verdicts. It writes nothing to GitHub."""
    from rich.console import Console

    from bot.cli.replay_run import run_replay
    from bot.render.replay import replay_as_html, replay_as_json, replay_for_terminal

    if html and not html.parent.is_dir():
        refuse(f"cannot write {html}: there is no such folder")
    found = run_replay(repository, days, config, with_comments=bool(html))
    if json:
        print(replay_as_json(found))
    else:
        Console().print(replay_for_terminal(found))
    if html:
        try:
            html.write_text(replay_as_html(found), encoding="utf-8")
        except OSError as error:
            refuse(f"cannot write {html}: {error.strerror}")
        typer.echo(f"Wrote {html}", err=True)
