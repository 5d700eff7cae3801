"""`whyred report`: what a repository's history says about its CI."""

import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import refuse
from bot.cli.names import owner_or_repository

if TYPE_CHECKING:
    from bot.insights.report import Report
    from bot.store.repositories import Repo

NAMES_LISTED = 20


def report(
    repository: Annotated[
        str,
        typer.Argument(
            metavar="OWNER[/REPO]", help="A repository or its URL, or an owner for all of theirs."
        ),
    ],
    days: Annotated[int, typer.Option(min=1, max=3650, help="The period, today included.")] = 30,
    top: Annotated[int, typer.Option(min=1, help="Rows in each table. JSON has them all.")] = 10,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write one self-contained page.", dir_okay=False)
    ] = None,
) -> None:
    """Show the incidents, the scorecard, flaky tests and time lost, from the server's database."""
    from rich.console import Console

    from bot.render.report import as_json
    from bot.render.report_terminal import report_for_terminal

    found = _read(owner_or_repository(repository), days)
    if html:
        from bot.render.report_html import report_as_html

        try:
            html.write_text(report_as_html(found, top), encoding="utf-8")
        except OSError as error:
            refuse(f"cannot write {html}: {error.strerror}")
        typer.echo(f"Wrote {html}", err=True)
    if json:
        print(as_json(found))
    elif not html:
        Console().print(report_for_terminal(found, top))


def _read(full_name: str, days: int) -> "Report":
    from sqlalchemy.exc import DBAPIError

    from bot.settings import SettingsError, load_settings
    from bot.store import repositories
    from bot.store.database import DatabaseError
    from bot.store.grouping import with_work
    from bot.store.report import known_repositories, report_on, report_on_all
    from bot.store.schema import open_for_reading

    try:
        url = load_settings().database_url
        database = open_for_reading(url)
    except (SettingsError, DatabaseError) as error:
        refuse(str(error))
    with closing(database):
        try:
            repo = database.call(repositories.named, full_name)
            repos = [repo] if repo else database.call(repositories.of_owner, full_name)
            if not repos:
                refuse(_unknown(full_name, database.call(known_repositories)))
            _catch_up(url, [one for one in database.call(with_work) if one.owner == repos[0].owner])
            if repo:
                return database.call(report_on, repo, time.time(), days)
            return database.call(report_on_all, repos[0].owner, repos, time.time(), days)
        except DBAPIError as error:
            refuse(str(database.describe_error(error)))


def _catch_up(url: str, repos: "list[Repo]") -> None:
    """Sums up what the server has yet to: its last seconds, or all of an earlier release's history."""
    from sqlalchemy.exc import DBAPIError

    from bot.cli.progress import show_progress
    from bot.store.database import Database
    from bot.store.grouping import step

    if not repos:
        return
    with closing(Database(url)) as database, show_progress() as say:
        say("Summing up new failures")
        try:
            for repo in repos:
                while database.call(step, repo, time.time()):
                    pass
        except DBAPIError as error:
            typer.echo(
                f"Some failures are left out until the server sums them up: {database.describe_error(error)}",
                err=True,
            )


def _unknown(full_name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    from bot.render.phrases import some_of

    if not known:
        return f"nothing is recorded for {full_name!r}, nor for any other repository; try `whyred doctor`"
    nearest_first = get_close_matches(full_name, known, len(known), cutoff=0)
    return f"nothing is recorded for {full_name!r}. Known: {some_of(nearest_first, NAMES_LISTED)}"
