"""`whyred web`: the pages, for the user of this machine."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.store.database import Database

OWNERS_LISTED = 20


def web(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0, the default, is any free port.")] = 0,
    replay: Annotated[
        bool, typer.Option("--replay", help="Show the last replay, even if there is a server's database.")
    ] = False,
) -> None:
    """Serve the pages on loopback, with no sign-in, from the server's database or else the last replay's."""
    from bot.cli.running import run_command

    run_command(_serve(port, replay))


async def _serve(port: int, replay: bool) -> None:
    import asyncio
    import logging
    from contextlib import closing

    from bot.app.local_pages import serve_locally
    from bot.app.logging import configure_logging
    from bot.cli.running import collect_less_garbage
    from bot.render import addresses
    from bot.store import visibility

    configure_logging("text", logging.WARNING)
    database, source = _open(replay)
    with closing(database):
        owners = sorted({each.repo.owner for each in database.call(visibility.listed)}, key=str.lower)
        async with serve_locally(database, port) as origin:
            collect_less_garbage()
            paths = map(addresses.owner, owners) if 0 < len(owners) <= OWNERS_LISTED else ["/ci"]
            typer.echo(f"Showing {source}. Ctrl-C stops it.", err=True)
            typer.echo("\n".join(origin + path for path in paths))
            await asyncio.Event().wait()


def _open(replay: bool) -> tuple["Database", str]:
    from bot.cli.last_replay import open_last_replay
    from bot.settings import load_settings
    from bot.store.database import DatabaseError, NoDatabase
    from bot.store.schema import open_for_reading

    missing = "there has been no replay; run `whyred replay OWNER` first"
    if not replay:
        settings = load_settings()
        try:
            return open_for_reading(settings.database_url), "the server's database"
        except NoDatabase as error:
            if "database_url" in settings.model_fields_set:
                raise
            missing = f"{error}. Or run `whyred replay OWNER` first, which needs no server"
    if (database := open_last_replay()) is None:
        raise DatabaseError(missing)
    return database, "the last replay"
