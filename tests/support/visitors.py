"""A server with its pages on, and the people who visit them."""

from contextlib import asynccontextmanager
from http.cookies import SimpleCookie
from typing import NamedTuple

import aiohttp
from yarl import URL

from tests.support.world import running_bot

PUBLIC_URL = "https://ci.example.com"


@asynccontextmanager
async def bot_with_pages(github, database_url, **settings):
    client = {name.lower(): value for name, value in github.client_env().items()}
    settings = client | {"whyred_public_url": PUBLIC_URL} | settings
    async with running_bot(github, database_url, **settings) as bot:
        github.app.callback_urls.append(f"{settings['whyred_public_url'] or bot.url}/ci/-/callback")
        await bot.settle()
        yield bot


class Answer(NamedTuple):
    status: int
    headers: dict  # but for Date and Set-Cookie
    text: str
    cookies: SimpleCookie


class Visitor:
    """A browser that follows no redirect. It reaches the server as if through the proxy at PUBLIC_URL."""

    def __init__(self, url):
        self.url = url
        self.cookies = {}

    async def get(self, path, method="GET", **headers):
        if self.cookies:
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        url = URL(self.url + path, encoded=True)
        async with aiohttp.request(method, url, headers=headers, allow_redirects=False) as response:
            kept = {k: v for k, v in response.headers.items() if k not in ("Date", "Set-Cookie")}
            answer = Answer(response.status, kept, await response.text(), response.cookies)
        self.cookies |= {name: cookie.value for name, cookie in answer.cookies.items()}
        self.cookies = {name: value for name, value in self.cookies.items() if value}
        return answer

    async def sees(self, path):
        status = (await self.get(path)).status
        assert status in (200, 404)
        return status == 200

    async def authorize(self, login, start="/ci/-/signin", form=None, **headers):
        """Goes to GitHub, and returns the path to which it sends the browser back."""
        at_github = (await self.get(start, **headers)).headers["Location"]
        data = form or {"login": login}
        async with aiohttp.request("POST", at_github, data=data, allow_redirects=False) as response:
            return URL(response.headers["Location"]).raw_path_qs

    async def sign_in(self, login):
        assert (await self.get(await self.authorize(login))).status == 303
        return self
