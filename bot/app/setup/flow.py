"""The pages: choose, review, (GitHub), done. The token guards the first two, and `state` the last."""

import asyncio
import json
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from aiohttp import web
from cachetools import LRUCache
from pydantic import ValidationError

from bot.app.setup import credentials
from bot.app.setup.credentials import NewApp
from bot.app.setup.manifest import (
    MAX_NAME,
    Choices,
    creation_page,
    installation_page,
    is_local,
    manifest_for,
    shipped_manifest,
)
from bot.github.client import Client
from bot.github.errors import GitHubError, NotFound
from bot.render.templates import render_page
from bot.settings import Settings, env_file

# The pages hold the token, the code or the credentials.
_PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, slots=True)
class Created:
    variables: dict[str, str]
    install_url: str
    saved: bool


class Flow:
    def __init__(self, settings: Settings, client: Client) -> None:
        self.token = secrets.token_urlsafe(24)
        self.created: asyncio.Future[Created] = asyncio.get_running_loop().create_future()
        self._settings = settings
        self._client = client
        self._by_state: LRUCache[str, Choices] = LRUCache(100)
        self._finishing = asyncio.Lock()

    def application(self) -> web.Application:
        application = web.Application()
        application.router.add_get("/healthz", _health)
        application.router.add_get("/setup", self._choose)
        application.router.add_post("/setup", self._review)
        application.router.add_get("/setup/done", self._finish, allow_head=False)
        return application

    async def _choose(self, request: web.Request) -> web.Response:
        if refusal := self._refusal(request.query.get("token", "")):
            return refusal
        return self._form(Choices(shipped_manifest()["name"], self._public_url(request)))

    async def _review(self, request: web.Request) -> web.Response:
        try:
            form = {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
        except (ValueError, LookupError):
            form = {}
        if refusal := self._refusal(form.get("token", "")):
            return refusal
        name, public_url, organization = (form.get(key, "") for key in ("name", "public_url", "organization"))
        choices = Choices.as_typed(name, public_url, organization, save=form.get("credentials") != "show")
        if choices.mistakes or "change" in form:
            return self._form(choices, choices.mistakes)
        state = secrets.token_urlsafe(24)
        self._by_state[state] = choices
        manifest = manifest_for(choices, f"{_way_back(request, choices)}/setup/done")
        return _page(
            "review",
            token=self.token,
            choices=choices,
            is_local=is_local(choices.public_url),
            manifest=manifest,
            manifest_json=json.dumps(manifest),
            action=creation_page(self._settings.web_url, choices, state),
        )

    async def _finish(self, request: web.Request) -> web.StreamResponse:
        async with self._finishing:
            if self.created.done():
                return _closed()
            choices, code = self._by_state.get(request.query.get("state", "")), request.query.get("code", "")
            if choices is None or not (code.isascii() and code.replace("-", "").replace("_", "").isalnum()):
                return _problem(
                    403,
                    "This link is not from this setup",
                    "Start again from the link in the terminal. If the server was restarted after GitHub "
                    "created the App, delete that App first.",
                )
            try:
                answer = await self._client.post(f"/app-manifests/{code}/conversions", data=b"")
                app = NewApp.model_validate(answer)
            except (NotFound, ValidationError):
                return _problem(
                    400,
                    "GitHub gave no credentials",
                    "Its link works once, for an hour. Delete the App on GitHub if it is there, "
                    "and start again from the link in the terminal.",
                )
            except GitHubError as error:
                return _problem(502, "GitHub could not be asked", f"{error}. Reload this page to try again.")
            return await self._hand_over(request, app, choices)

    async def _hand_over(self, request: web.Request, app: NewApp, choices: Choices) -> web.StreamResponse:
        variables, failure = app.variables(choices.public_url), None
        if choices.save:
            try:
                credentials.save(env_file(), variables)
            except (OSError, UnicodeError) as error:
                failure = getattr(error, "strerror", None) or str(error)
        created = Created(variables, installation_page(app.html_url), saved=choices.save and not failure)
        response = _page(
            "done",
            name=app.name,
            install_url=created.install_url,
            env_file=env_file().absolute(),
            failure=failure,
            lines=None if created.saved else credentials.as_lines(variables),
        )
        try:
            # Sent in full first: the listener closes as soon as the result is set.
            response.force_close()
            await response.prepare(request)
            await response.write_eof()
        finally:
            self.created.set_result(created)
        return response

    def _refusal(self, token: str) -> web.Response | None:
        if self.created.done():
            return _closed()
        if secrets.compare_digest(token.strip().encode(errors="replace"), self.token.encode()):
            return None
        return _page("token", 403, was_wrong=bool(token))

    def _form(self, choices: Choices, mistakes: list[str] | None = None) -> web.Response:
        return _page(
            "choose",
            400 if mistakes else 200,
            token=self.token,
            choices=choices,
            mistakes=mistakes or [],
            is_local=is_local(choices.public_url),
            max_name=MAX_NAME,
            web_url=self._settings.web_url,
            env_file=env_file().absolute(),
        )

    def _public_url(self, request: web.Request) -> str:
        return self._settings.whyred_public_url or _own_url(request)


async def _health(request: web.Request) -> web.Response:
    # 200, or a host would restart the server before anyone could set it up.
    return web.json_response({"status": "waiting for setup"})


def _own_url(request: web.Request) -> str:
    """As the browser sees it. Only the token's holder gets here, so a proxy's headers can be believed."""
    scheme = request.headers.get("X-Forwarded-Proto", request.scheme).partition(",")[0].strip()
    host = request.headers.get("X-Forwarded-Host", request.host).partition(",")[0].strip()
    return f"{scheme}://{host}"


def _way_back(request: web.Request, choices: Choices) -> str:
    """The browser returns the way it came, which need not be the way that webhooks will."""
    own = _own_url(request)
    came_by_public_url = own.partition("://")[2] == urlsplit(choices.public_url).netloc
    return choices.public_url if came_by_public_url else own


def _closed() -> web.Response:
    return _problem(404, "Setup is closed", "The App has been created.")


def _problem(status: int, heading: str, advice: str) -> web.Response:
    return _page("problem", status, heading=heading, advice=advice)


def _page(template: str, status: int = 200, /, **values: object) -> web.Response:
    html = render_page(f"setup/{template}.html", **values)
    return web.Response(
        status=status, body=html.encode(errors="replace"), content_type="text/html", headers=_PRIVATE
    )
