"""`whyred status`: why a branch is red, with no server and no App."""

import math
from typing import Annotated

import typer


def status(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[NUMBER or URL]",
            help="A pull request, commit, branch or run. By default, the checkout's branch.",
        ),
    ] = None,
    repo: Annotated[
        str | None, typer.Option(metavar="[HOST/]OWNER/REPO", help="Instead of GH_REPO or the checkout's.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    wait: Annotated[bool, typer.Option("--wait", help="Follow CI to its end.")] = False,
    timeout: Annotated[
        int | None, typer.Option(min=1, metavar="SECONDS", help="Follow CI, but for no longer than this.")
    ] = None,
    exit_status: Annotated[
        bool, typer.Option("--exit-status", help="Exit with 1 unless all ran, and is green or excused.")
    ] = False,
) -> None:
    """Say why CI is red, and whether your change did it."""
    from bot.cli.status_run import show_status

    wait_seconds = timeout or (math.inf if wait else 0)
    show_status(target, repo, as_json=as_json, wait_seconds=wait_seconds, exit_status=exit_status)
