"""The App's OAuth flow with PKCE. Authlib makes the messages, and our session carries them."""

import asyncio
import math
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import aiohttp
from authlib.common.security import generate_token
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from pydantic import SecretStr

from bot.github.client import PAGE_SIZE, Client, PlainToken, proxy_for
from bot.github.errors import GitHubError, Refused, Suspended, Unavailable, error_for
from bot.github.models import Id, Identified, Model
from bot.settings import Settings

PAGES_AT_ONCE = 8


class CodeRefused(GitHubError):
    def __init__(self, error: str) -> None:
        super().__init__(f"GitHub answered {error}")
        self.error = error


class Person(Model):
    id: Id
    login: str


class _Page(Model):
    total_count: int
    repositories: tuple[Identified, ...]


class _TokenAnswer(Model):
    access_token: SecretStr | None = None
    error: str = "no token"


@dataclass(frozen=True, slots=True)
class Attempt:
    """One sign-in's secrets, which the browser keeps until it comes back."""

    state: str = field(default_factory=lambda: generate_token(32))
    verifier: str = field(default_factory=lambda: generate_token(64), repr=False)


@dataclass(frozen=True, slots=True)
class OAuthClient:
    session: aiohttp.ClientSession
    web_url: str
    api_url: str
    client_id: str
    client_secret: SecretStr

    @classmethod
    def of(cls, settings: Settings, session: aiohttp.ClientSession) -> "OAuthClient | None":
        if not (settings.gh_client_id and settings.gh_client_secret):
            return None
        return cls(
            session, settings.web_url, settings.gh_api_url, settings.gh_client_id, settings.gh_client_secret
        )

    def authorization_url(self, attempt: Attempt, callback: str) -> str:
        return prepare_grant_uri(
            f"{self.web_url}/login/oauth/authorize",
            self.client_id,
            "code",
            callback,
            state=attempt.state,
            code_challenge=create_s256_code_challenge(attempt.verifier),
            code_challenge_method="S256",
        )

    async def exchange(self, code: str, attempt: Attempt, callback: str | None) -> Client:
        """A client that acts as the person who signed in."""
        url = f"{self.web_url}/login/oauth/access_token"
        form = prepare_token_request(
            "authorization_code",
            redirect_uri=callback,
            code=code,
            code_verifier=attempt.verifier,
            client_id=self.client_id,
            client_secret=self.client_secret.get_secret_value(),
        )
        headers = {"accept": "application/json", "content-type": "application/x-www-form-urlencoded"}
        try:
            async with self.session.post(
                url, data=form, headers=headers, proxy=proxy_for(url), allow_redirects=False
            ) as response:
                body = await response.read()
            if response.status >= 400:
                raise error_for(response.status, response.headers, body, time.time())
            answer = _TokenAnswer.model_validate_json(body)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            # Only its name: the error may quote the answer.
            raise Unavailable(f"no usable answer from GitHub ({type(error).__name__})") from None
        if not answer.access_token:  # a refusal has the status 200 too
            raise CodeRefused(answer.error[:100])
        return Client(self.session, self.api_url, PlainToken(answer.access_token.get_secret_value()))


async def readable_repositories(person: Client) -> set[tuple[int, int]]:
    """As (installation, repository). Being in an installation does not open all of its repositories."""
    found = set[tuple[int, int]]()
    for installation in await person.all(Identified, "/user/installations", "installations"):
        # One that is suspended, or that this person's network may not reach, leaves the others open.
        with suppress(Refused, Suspended):
            found |= {(installation.id, id) for id in await _ids_in(person, installation.id)}
    return found


async def _ids_in(person: Client, installation: int) -> list[int]:
    """The person is waiting, so several pages are read at a time."""
    read = partial(person.one, _Page, f"/user/installations/{installation}/repositories", per_page=PAGE_SIZE)
    pages = [await read()]
    rest = range(2, math.ceil(pages[0].total_count / PAGE_SIZE) + 1)
    for start in range(0, len(rest), PAGES_AT_ONCE):
        pages += await asyncio.gather(*(read(page=number) for number in rest[start : start + PAGES_AT_ONCE]))
    return [repository.id for page in pages for repository in page.repositories]
