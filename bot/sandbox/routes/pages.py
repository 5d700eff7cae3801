"""The web pages that create an App from a manifest, and install it."""

import json
import secrets
from html import escape
from urllib.parse import urlencode

from aiohttp import web

from bot.sandbox.backend import Backend
from bot.sandbox.state import Json


class Pages:
    def __init__(self, github: Backend) -> None:
        self._github = github
        # Manifests that wait for the button, with their `state`, by code.
        self._offered: dict[str, tuple[Json, str | None]] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/settings/apps/new", self.offer),
            web.post("/organizations/{organization}/settings/apps/new", self.offer),
            web.post("/settings/apps/confirm/{code}", self.confirm),
            web.get("/apps/{slug}/installations/new", self.offer_installation),
            web.post("/apps/{slug}/installations/new", self.install),
        ]

    async def offer(self, request: web.Request) -> web.Response:
        form = await request.post()
        try:
            manifest = _parse_manifest(str(form.get("manifest", "")))
        except ValueError as error:
            return page("Invalid GitHub App configuration", f"<p>{escape(str(error))}</p>", status=422)
        code = secrets.token_hex(20)
        self._offered[code] = (manifest, request.query.get("state"))
        owner = escape(request.match_info.get("organization", "maintainer"))
        return page(
            "Create GitHub App",
            f'<form method="post" action="/settings/apps/confirm/{code}">'
            f'<label>GitHub App name <input name="name" value="{escape(manifest.get("name", ""))}"></label> '
            f"<button>Create GitHub App for {owner}</button></form>",
        )

    async def confirm(self, request: web.Request) -> web.Response:
        code = request.match_info["code"]
        if code not in self._offered:
            raise web.HTTPNotFound
        manifest, state = self._offered.pop(code)
        if name := (await request.post()).get("name"):
            manifest["name"] = str(name)
        self._github.manifests[code] = manifest
        if not (url := manifest.get("redirect_url")):
            return page("GitHub App created", "")
        query = urlencode({"code": code, "state": state} if state else {"code": code})
        raise web.HTTPFound(f"{url}{'&' if '?' in url else '?'}{query}")

    async def offer_installation(self, request: web.Request) -> web.Response:
        return page(
            f"Install {self._app_name(request)}",
            '<form method="post"><label>Account <input name="owner" value="acme"></label> '
            "<button>Install</button></form>",
        )

    async def install(self, request: web.Request) -> web.Response:
        name = self._app_name(request)
        await self._github.install(str((await request.post()).get("owner", "acme")))
        return page(f"{name} is installed", "")

    def _app_name(self, request: web.Request) -> str:
        if request.match_info["slug"] != self._github.app.slug:
            raise web.HTTPNotFound
        return self._github.app.name


def _parse_manifest(text: str) -> Json:
    manifest = json.loads(text)
    if not isinstance(manifest, dict) or not manifest.get("url"):
        raise ValueError('"url" wasn\'t supplied.')
    if manifest.get("default_events") and not manifest.get("hook_attributes", {}).get("url"):
        raise ValueError("Hook url cannot be blank")
    return manifest


def page(title: str, content: str, status: int = 200) -> web.Response:
    heading = escape(title)
    text = f'<!doctype html><html lang="en"><title>{heading}</title><h1>{heading}</h1>{content}</html>'
    return web.Response(text=text, content_type="text/html", status=status)
