import json
from dataclasses import dataclass
from typing import Any

import aiohttp
import pytest
from aiohttp import web


@dataclass
class Answer:
    status: int
    headers: Any
    links: Any
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def refusal(self):
        return self.status, self.json["message"]


@pytest.fixture
async def session():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def api(github, repo, session):
    """Sends "METHOD target", by default as the installation. A relative target is inside the repository."""
    installation_token = github.auth.installation_token(repo.installation)

    async def send(line, body=None, *, token=installation_token, headers=None, follow=False, **options):
        method, target = line.split(" ", 1)
        if not target.startswith("http"):
            target = github.api_url + target if target.startswith("/") else f"{repo.url}/{target}"
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        async with session.request(
            method, target, json=body, headers=headers, allow_redirects=follow, **options
        ) as response:
            return Answer(response.status, response.headers, response.links, await response.read())

    return send


@pytest.fixture
async def inbox(github, aiohttp_server):
    """The headers and body of each webhook that arrives."""
    arrived = []

    async def receive(request):
        arrived.append((request.headers, await request.read()))
        return web.Response(status=202)

    application = web.Application()
    application.router.add_post("/", receive)
    github.webhook_url = str((await aiohttp_server(application)).make_url("/"))
    return arrived
