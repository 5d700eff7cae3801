"""`whyred serve` and `whyred worker`."""

from typing import Annotated

import typer


def serve(
    worker: Annotated[bool, typer.Option(help="Also do the work. Without it, run `whyred worker`.")] = True,
) -> None:
    """Run the webhook server and, by default, its worker. With no credentials, set up the App first."""
    from bot.cli.running import run_command

    run_command(_run(webhooks=True, worker=worker))


def worker() -> None:
    """Run a worker alone. It needs PostgreSQL."""
    from bot.cli.running import run_command

    run_command(_run(webhooks=False, worker=True))


async def _run(*, webhooks: bool, worker: bool) -> None:
    import asyncio

    import structlog

    from bot.app.logging import configure_logging
    from bot.app.server import run_process
    from bot.app.setup.server import set_up
    from bot.cli.running import collect_less_garbage
    from bot.settings import SettingsError, load_settings

    settings = load_settings()
    configure_logging(settings.whyred_log_format)
    if not (webhooks and worker) and settings.database_url.startswith("sqlite"):
        raise SettingsError(
            "SQLite allows one process, which `whyred serve` is. "
            "To run workers apart, set DATABASE_URL to a PostgreSQL database."
        )
    if webhooks and settings.has_no_credentials:
        settings = await set_up(settings)
    async with run_process(settings, webhooks=webhooks, worker=worker) as process:
        collect_less_garbage()
        structlog.get_logger().info("started", host=settings.host, port=process.port, worker=worker)
        await asyncio.Event().wait()
