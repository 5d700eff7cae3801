"""The site with its moving parts, which routes and actions both use."""

from bot.sandbox import events
from bot.sandbox.auth import Auth
from bot.sandbox.blobs import Blobs
from bot.sandbox.faults import Faults
from bot.sandbox.records import Site
from bot.sandbox.shapes import accounts
from bot.sandbox.state import Installation
from bot.sandbox.webhooks import Webhooks


class Backend(Site):
    def __init__(self, *, api_prefix: str = "", web_url: str = "") -> None:
        super().__init__(api_prefix=api_prefix, web_url=web_url)
        self.auth, self.blobs, self.faults, self.webhooks = Auth(self), Blobs(), Faults(), Webhooks(self)

    async def install(self, owner: str) -> None:
        """Install the App on all the owner's repositories."""
        installation = self.installation_of(owner)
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

    async def revoke_authorization(self, login: str) -> None:
        """The person takes back, in their settings, the consent that they gave when they signed in."""
        self.auth.revoke_user_tokens(login)
        await self.webhooks.send(events.about_revocation(self, login))

    async def _announce(self, action: str, installation: Installation) -> None:
        covered = (repo for repo in self.repositories_by_id.values() if repo.id in installation.repositories)
        payload = {"action": action, "repositories": [accounts.repository_name(repo) for repo in covered]}
        await self.webhooks.send(events.about_installation(self, "installation", installation, payload))
