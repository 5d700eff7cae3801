"""The sandbox itself: its two ports, its repositories and its tokens."""

from typing import Self, cast

from aiohttp import web

from bot.sandbox.auth import private_key_pem
from bot.sandbox.backend import Backend
from bot.sandbox.gateway import api_application, blob_application
from bot.sandbox.repository import Repository

_WORKFLOW_PERMISSIONS = dict.fromkeys(("actions", "checks", "contents", "statuses"), "read") | {
    "pull_requests": "write"
}


class Sandbox(Backend):
    async def __aenter__(self) -> Self:
        self._runners: list[web.AppRunner] = []
        self.origin = await self._listen(api_application(self))
        self.blobs.origin = await self._listen(blob_application(self))
        self.web_url = self.web_url or self.origin
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.faults.clear()
        for runner in self._runners:
            await runner.cleanup()
        await self.webhooks.close()

    def env(self) -> dict[str, str]:
        """The settings that make a server this sandbox's App."""
        return {
            "GH_APP_ID": str(self.app.id),
            "GH_PRIVATE_KEY": private_key_pem(),
            "GH_SECRET": self.secret,
            "GH_API_URL": self.api_url,
        }

    def client_env(self) -> dict[str, str]:
        """The settings that turn signing in on. The server's callback belongs in `app.callback_urls`."""
        return {"GH_CLIENT_ID": self.app.client_id, "GH_CLIENT_SECRET": self.app.client_secret}

    def repository(
        self, full_name: str, *, private: bool = False, default_branch: str = "main"
    ) -> Repository:
        """Get a repository, or silently create it with the App installed."""
        if full_name.lower() not in self.repositories:
            repo = self.add(Repository(self, full_name, private=private, default_branch=default_branch))
            self.organizations.add(repo.owner)
            self.installation_of(repo.owner).repositories.add(repo.id)
        return cast(Repository, self.repositories[full_name.lower()])

    def workflow_token(self, repo: Repository, **permissions: str) -> str:
        """A workflow's GITHUB_TOKEN. By default it reads what whyred needs, and comments."""
        return self.auth.workflow_token(repo, permissions or dict(_WORKFLOW_PERMISSIONS))

    def personal_token(self, login: str = "maintainer", *, fine_grained: bool = False) -> str:
        return self.auth.personal_token(login, fine_grained)

    def expire_tokens(self) -> None:
        """Every installation token issued so far gets 401 from now on."""
        self.auth.expire_tokens()

    async def _listen(self, application: web.Application) -> str:
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.5)
        self._runners.append(runner)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}"
