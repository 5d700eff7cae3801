"""Serves the setup pages until the App exists."""

import asyncio
import sys
from contextlib import closing

from bot.app.server import listen
from bot.app.setup.flow import Flow
from bot.github.client import Client, PlainToken, open_session
from bot.settings import Settings, env_file, load_settings
from bot.store.schema import open_for_writing


async def set_up(settings: Settings) -> Settings:
    """Returns the settings with which this process goes on as the real server, on the same port."""
    # Opened first, so that nobody creates an App for a server that then cannot start.
    with closing(await asyncio.to_thread(open_for_writing, settings.database_url)):
        async with open_session(settings.whyred_timeout_seconds) as session:
            flow = Flow(settings, Client(session, settings.gh_api_url, PlainToken(None)))
            async with listen(flow.application(), settings.host, settings.port) as port:
                _say(
                    "whyred has no GitHub App yet. To create one, open:\n\n"
                    f"    {_address(settings, port)}/setup?token={flow.token}\n\n"
                    "Keep the link to yourself. It works until the App exists or this process ends."
                )
                created = await asyncio.shield(flow.created)
    kept = f"saved in {env_file().absolute()}" if created.saved else "NOT saved: copy them from the browser"
    _say(f"The App is created, and its credentials are {kept}.\nInstall it at {created.install_url}")
    return load_settings(port=port, **{name.lower(): value for name, value in created.variables.items()})


def _address(settings: Settings, port: int) -> str:
    host = "localhost" if settings.host in ("0.0.0.0", "::") else settings.host
    return settings.whyred_public_url or f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _say(text: str) -> None:
    # Not through the log, which would mask the token.
    print(text, file=sys.stderr, flush=True)
