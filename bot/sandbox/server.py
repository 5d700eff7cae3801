"""The sandbox itself: its two ports, the App and its installations."""

import itertools
import secrets
from typing import Self

import yaml
from aiohttp import web

from bot.paths import APP_MANIFEST
from bot.sandbox.auth import Auth, private_key_pem
from bot.sandbox.blobs import Blobs
from bot.sandbox.faults import Faults
from bot.sandbox.gateway import api_application, blob_application
from bot.sandbox.repository import Repository
from bot.sandbox.shapes import accounts
from bot.sandbox.state import App, Clock, Installation, Json, RecordedRequest
from bot.sandbox.webhooks import Webhooks

_WORKFLOW_PERMISSIONS = dict.fromkeys(("actions", "checks", "contents", "statuses"), "read") | {
    "pull_requests": "write"
}


class Sandbox:
    def __init__(self, *, api_prefix: str = "", web_url: str = "") -> None:
        """`web_url` starts the links in responses; by default it is the sandbox's own address."""
        self.api_prefix = api_prefix
        self.web_url = web_url
        self.origin = ""
        self.webhook_url: str | None = None
        self.secret = secrets.token_hex(20)
        # Requests an hour. Enterprise Server has no limit, and no headers about it, by default.
        self.rate_limit = None if api_prefix else 5000

        manifest = yaml.safe_load(APP_MANIFEST.read_bytes())
        name = manifest["name"]
        self.app = App(4242, name, name, manifest["default_events"], manifest["default_permissions"])
        self.manifests: dict[str, Json] = {}
        self.organizations: set[str] = set()
        self.installations: dict[str, Installation] = {}
        # By lower-case full name, former names included.
        self.repositories: dict[str, Repository] = {}
        self.repositories_by_id: dict[int, Repository] = {}

        self.requests: list[RecordedRequest] = []
        self.downloads: list[RecordedRequest] = []
        # The (permission, level) pairs that installations' requests needed.
        self.permissions_used: set[tuple[str, str]] = set()

        self.clock = Clock()
        self.auth = Auth(self)
        self.blobs = Blobs()
        self.faults = Faults()
        self.webhooks = Webhooks(self)
        # Real ids have outgrown 32 bits.
        self._ids = itertools.count(5_000_000_001)
        self._runners: list[web.AppRunner] = []

    async def __aenter__(self) -> Self:
        self.origin = await self._listen(api_application(self))
        self.blobs.origin = await self._listen(blob_application(self))
        self.web_url = self.web_url or self.origin
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.faults.clear()
        for runner in self._runners:
            await runner.cleanup()
        await self.webhooks.close()

    @property
    def api_url(self) -> str:
        return self.origin + self.api_prefix

    def env(self) -> dict[str, str]:
        """The settings that make a server this sandbox's App."""
        return {
            "GH_APP_ID": str(self.app.id),
            "GH_PRIVATE_KEY": private_key_pem(),
            "GH_SECRET": self.secret,
            "GH_API_URL": self.api_url,
        }

    def repository(
        self, full_name: str, *, private: bool = False, default_branch: str = "main"
    ) -> Repository:
        """Get a repository, or silently create it with the App installed."""
        if full_name.lower() not in self.repositories:
            repo = self._add(Repository(self, full_name, private=private, default_branch=default_branch))
            self.organizations.add(repo.owner)
            self._installation(repo.owner).repositories.add(repo.id)
        return self.repositories[full_name.lower()]

    def workflow_token(self, repo: Repository, **permissions: str) -> str:
        """A workflow's GITHUB_TOKEN. By default it reads what whyred needs, and comments."""
        return self.auth.workflow_token(repo, permissions or dict(_WORKFLOW_PERMISSIONS))

    def personal_token(self, login: str = "maintainer") -> str:
        return self.auth.personal_token(login)

    def expire_tokens(self) -> None:
        """Every installation token issued so far gets 401 from now on."""
        self.auth.expire_tokens()

    async def install(self, owner: str) -> None:
        """Install the App on all the owner's repositories."""
        installation = self._installation(owner)
        installation.repositories = {repo.id for repo in self.repositories.values() if repo.owner == owner}
        await self._announce("created", installation)

    async def uninstall(self, owner: str) -> None:
        await self._announce("deleted", self.installations.pop(owner))

    async def suspend(self, owner: str) -> None:
        self.installations[owner].suspended = True
        await self._announce("suspend", self.installations[owner])

    async def unsuspend(self, owner: str) -> None:
        self.installations[owner].suspended = False
        await self._announce("unsuspend", self.installations[owner])

    async def accept_permissions(self, owner: str, **permissions: str) -> None:
        self.installations[owner].permissions.update(permissions)
        await self._announce("new_permissions_accepted", self.installations[owner])

    # The rest serves the sandbox's other modules.

    def next_id(self) -> int:
        return next(self._ids)

    def app_named(self, slug: str) -> App:
        return self.app if slug == self.app.slug else App(accounts.id_of(slug), slug.title(), slug)

    def installation_covering(self, repo: Repository) -> Installation | None:
        installation = self.installations.get(repo.owner)
        return installation if installation and repo.id in installation.repositories else None

    def fork(self, repo: Repository, owner: str) -> Repository:
        name = f"{owner}/{repo.name}"
        return self.repositories.get(name.lower()) or self._add(
            Repository(self, name, private=repo.private, default_branch=repo.default_branch, fork=True)
        )

    def _add(self, repo: Repository) -> Repository:
        self.repositories[repo.full_name.lower()] = self.repositories_by_id[repo.id] = repo
        return repo

    def _installation(self, owner: str) -> Installation:
        if owner not in self.installations:
            self.installations[owner] = Installation(self.next_id(), owner, dict(self.app.permissions))
        return self.installations[owner]

    async def _announce(self, action: str, installation: Installation) -> None:
        covered = (repo for repo in self.repositories_by_id.values() if repo.id in installation.repositories)
        payload = {"action": action, "repositories": [accounts.repository_name(repo) for repo in covered]}
        await self.webhooks.send(self.webhooks.about_installation("installation", installation, payload))

    async def _listen(self, application: web.Application) -> str:
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.5)
        self._runners.append(runner)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}"
