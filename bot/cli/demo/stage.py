"""The server and the sandbox, wired together and thrown away afterwards."""

import asyncio
import logging
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr
from rich.console import Console
from rich.text import Text

from bot.app.context import Services
from bot.app.logging import configure_logging
from bot.app.server import run_process
from bot.render.comment import MARKER
from bot.sandbox import Pull, Repository, Sandbox
from bot.settings import Settings


@dataclass(frozen=True)
class Stage:
    github: Sandbox
    scratch: Path
    services: Services
    console: Console

    @property
    def repo(self) -> Repository:
        return self.github.repository("acme/calendar")

    async def settle(self) -> None:
        """Waits until the server has nothing left to do."""
        while True:
            await self.github.webhooks.settle()
            if not (await self.services.database.run(self.services.queue.backlog)).depth:
                return
            await asyncio.sleep(0.02)

    async def show_summary(self, title: str, pull: Pull) -> None:
        await self.settle()
        bodies = [comment.body for comment in pull.comments if comment.body.startswith(MARKER)]
        self.show(title, bodies[0] if bodies else "(Nothing failed, so there is no comment.)")

    async def show_reply(self, pull: Pull, command: str, user: str = "author") -> None:
        await pull.say(command, user=user)
        await self.settle()
        self.show(f"The {user} writes “{command}”. The reply:", pull.comments[-1].body)

    async def show_check(self, title: str, pull: Pull) -> None:
        await self.settle()
        check = pull.checks[-1]
        self.show(title, f"{check.conclusion}: {check.title}\n\n{check.summary}")

    def show(self, title: str, body: str) -> None:
        body = re.sub(r"\s*<!-- whyred:verdicts \S+ -->", "", body)  # for `whyred status`, not for people
        self.console.print(Text(f"━━ {title}\n", style="bold cyan"), soft_wrap=True)
        self.console.out(f"{body}\n", highlight=False)


@asynccontextmanager
async def open_stage(debounce: float = 0.05) -> AsyncIterator[Stage]:
    configure_logging("text", logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        async with Sandbox(web_url="https://github.example") as github:
            # Not loaded from the environment: the user's own App and database must stay out of this.
            settings = Settings.model_construct(
                gh_app_id=github.app.id,
                gh_private_key=SecretStr(github.env()["GH_PRIVATE_KEY"]),
                gh_secret=SecretStr(github.secret),
                gh_api_url=github.api_url,
                host="127.0.0.1",
                port=0,
                database_url=f"sqlite:///{scratch}/whyred.db",
                whyred_debounce_seconds=debounce,
                whyred_write_gap_seconds=0,
            )
            async with run_process(settings) as process:
                github.webhook_url = f"http://127.0.0.1:{process.port}/webhook"
                yield Stage(github, Path(scratch), process.services, Console())
