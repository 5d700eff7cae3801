"""The App's JWT and its installations' tokens, each cached until shortly before it expires."""

import asyncio
import math
import time
from collections import defaultdict
from typing import NamedTuple

import aiohttp
from cachetools import TTLCache
from gidgethub.apps import get_jwt

from bot.github.client import Client
from bot.github.errors import NotFound, Uninstalled
from bot.github.models import App

# GitHub allows ten minutes. Nine leaves room for a clock that runs fast.
JWT_LIFETIME = 9 * 60
JWT_REUSE = 6 * 60
TOKEN_REUSE = 50 * 60


class Token(NamedTuple):
    value: str
    made_at: float


class AppJwt:
    installation = 0

    def __init__(self, app_id: int, private_key: str) -> None:
        self._app_id = str(app_id)
        self._private_key = private_key
        self._cache: TTLCache[str, str] = TTLCache(1, JWT_REUSE)

    async def token(self) -> str:
        if (jwt := self._cache.get("jwt")) is None:
            jwt = get_jwt(app_id=self._app_id, private_key=self._private_key, expiration=JWT_LIFETIME)
            self._cache["jwt"] = jwt
        return jwt

    def discard(self) -> None:
        self._cache.clear()


class GitHubApp:
    def __init__(self, session: aiohttp.ClientSession, base_url: str, app_id: int, private_key: str) -> None:
        self.client = Client(session, base_url, AppJwt(app_id, private_key))
        self._tokens: TTLCache[int, Token] = TTLCache(10_000, TOKEN_REUSE)
        self._minting = defaultdict[int, asyncio.Lock](asyncio.Lock)
        self._description: TTLCache[str, App] = TTLCache(1, 3600)

    @property
    def known_slug(self) -> str | None:
        """Without asking GitHub."""
        return app.slug if (app := self._description.get("app")) else None

    async def describe(self) -> App:
        if (app := self._description.get("app")) is None:
            app = self._description["app"] = await self.client.one(App, "/app")
        return app

    async def installation_token(self, installation: int) -> str:
        async with self._minting[installation]:
            if (token := self._tokens.get(installation)) is None:
                asked_at = time.time()
                try:
                    minted = await self.client.post(
                        f"/app/installations/{installation}/access_tokens", data=b""
                    )
                except NotFound:
                    raise Uninstalled(f"installation {installation} does not exist") from None
                token = self._tokens[installation] = Token(str(minted["token"]), asked_at)
            return token.value

    def discard_token(self, installation: int, if_older_than: float = math.inf) -> None:
        if (token := self._tokens.get(installation)) and token.made_at < if_older_than:
            del self._tokens[installation]


class InstallationToken:
    def __init__(self, app: GitHubApp, installation: int) -> None:
        self._app = app
        self.installation = installation

    async def token(self) -> str:
        return await self._app.installation_token(self.installation)

    def discard(self) -> None:
        self._app.discard_token(self.installation)
