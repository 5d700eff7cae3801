"""gidgethub's client on our transport: fresh tokens, conditional reads, typed errors and paced writes."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Protocol, TypeVar
from urllib.parse import urlencode
from urllib.request import getproxies, proxy_bypass

import aiohttp
from gidgethub.abc import GitHubAPI
from pydantic import BaseModel
from yarl import URL

from bot.github.errors import Unavailable, error_for
from bot.github.etags import ConditionalGet, ETagCache, Key

API_VERSION = "2022-11-28"
USER_AGENT = "whyred"
PAGE_SIZE = 100

M = TypeVar("M", bound=BaseModel)


class Credentials(Protocol):
    installation: int  # 0 if the token is no installation's

    async def token(self) -> str | None: ...

    def discard(self) -> None:
        """GitHub rejected the token, so the next one should be new."""


class PlainToken:
    installation = 0

    def __init__(self, value: str | None) -> None:
        self._value = value

    async def token(self) -> str | None:
        return self._value

    def discard(self) -> None:
        pass


def open_session(timeout: float = 30) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=timeout),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"user-agent": USER_AGENT},
    )


def proxy_for(url: str | URL) -> str | None:
    """The environment's proxy. aiohttp's `trust_env` would also send the passwords in `~/.netrc`."""
    url = URL(url)
    if url.host == "127.0.0.1" or proxy_bypass(url.host or ""):  # a proxy cannot reach the sandbox
        return None
    return getproxies().get(url.scheme)


class Client(GitHubAPI):
    def __init__(
        self,
        session: aiohttp.ClientSession,
        base_url: str,
        credentials: Credentials,
        *,
        etags: ETagCache | None = None,
        before_call: Callable[[], None] | None = None,
        before_write: Callable[[], Awaitable[None]] | None = None,
        on_response: Callable[[int, Mapping[str, str]], None] | None = None,
    ) -> None:
        super().__init__(USER_AGENT, base_url=base_url)
        self.session = session
        self._credentials = credentials
        self._etags = etags
        self._before_call = before_call
        self._before_write = before_write
        self._on_response = on_response

    async def one(self, model: type[M], path: str, **query: str | int) -> M:
        return model.model_validate(await self.getitem(with_query(path, query)))

    async def each(
        self,
        model: type[M],
        path: str,
        key: str | None = None,
        *,
        limit: int | None = None,
        **query: str | int,
    ) -> AsyncIterator[M]:
        """The items of a paged list. A page is fetched only when it is reached."""
        url = with_query(path, {"per_page": min(limit or PAGE_SIZE, PAGE_SIZE), **query})
        count = 0
        async for item in self.getiter(url, iterable_key=key):
            yield model.model_validate(item)
            count += 1
            if count == limit:
                return

    async def all(
        self,
        model: type[M],
        path: str,
        key: str | None = None,
        *,
        limit: int | None = None,
        **query: str | int,
    ) -> list[M]:
        return [item async for item in self.each(model, path, key, limit=limit, **query)]

    @asynccontextmanager
    async def respond(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        conditional: ConditionalGet | None = None,
        **options: Any,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """An authorised request whose answer is not an error. A rejected token is replaced once."""
        if self._before_call:
            self._before_call()
        try:
            for may_retry in (True, False):
                sent = {**headers, "x-github-api-version": API_VERSION}
                if token := await self._credentials.token():
                    sent["authorization"] = f"Bearer {token}"
                if conditional:
                    sent |= conditional.headers_for(token)
                request = self.session.request(method, url, headers=sent, proxy=proxy_for(url), **options)
                async with request as response:
                    if self._on_response:
                        self._on_response(response.status, response.headers)
                    if response.status < 400:
                        yield response
                        return
                    if response.status != 401 or not may_retry:
                        raise error_for(response.status, response.headers, await response.read(), time.time())
                self._credentials.discard()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"no answer from GitHub ({type(error).__name__})") from None

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> tuple[int, Mapping[str, str], bytes]:
        if method == "GET" and self._etags:
            key = Key(None, url, headers.get("accept"))
            conditional = ConditionalGet(self._etags, self._credentials.installation, key)
            async with self.respond(method, url, headers, conditional) as response:
                return conditional.resolve(response.status, response.headers, await response.read())
        if method != "GET" and self._before_write:
            await self._before_write()
        async with self.respond(method, url, headers, data=body or None) as response:
            return response.status, response.headers, await response.read()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


def with_query(path: str, query: Mapping[str, str | int]) -> str:
    return f"{path}?{urlencode(query)}" if query else path
