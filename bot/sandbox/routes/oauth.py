"""The web pages with which a person signs in to the App, and the exchange of their code for a token."""

import base64
import hashlib
import secrets
import time
from dataclasses import dataclass
from html import escape

from aiohttp import web
from yarl import URL

from bot.sandbox.backend import Backend
from bot.sandbox.routes.pages import page
from bot.sandbox.state import Json

_CODE_SECONDS = 600
_ERRORS = {
    "access_denied": "The user has denied your application access.",
    "bad_verification_code": "The code passed is incorrect or expired.",
    "incorrect_client_credentials": "The client_id and/or client_secret passed are incorrect.",
    "redirect_uri_mismatch": "The redirect_uri MUST match the registered callback URL for this application.",
}


@dataclass(frozen=True)
class _Grant:
    login: str
    callback: str
    challenge: str | None
    expires: float


class OAuth:
    def __init__(self, github: Backend) -> None:
        self._github = github
        self._grants: dict[str, _Grant] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/login/oauth/authorize", self.offer),
            web.post("/login/oauth/authorize", self.authorize),
            web.post("/login/oauth/access_token", self.exchange),
        ]

    async def offer(self, request: web.Request) -> web.Response:
        if (refusal := self._refusal(request)) is not None:
            return refusal
        return page(
            f"Authorize {self._github.app.name}",
            '<form method="post"><label>Username <input name="login" value="maintainer"></label> '
            '<button>Authorize</button> <button name="cancel">Cancel</button></form>',
        )

    async def authorize(self, request: web.Request) -> web.Response:
        if (refusal := self._refusal(request)) is not None:
            return refusal
        form, callback = await request.post(), self._callback(request)
        answer = _error("access_denied") if "cancel" in form else {"code": secrets.token_hex(10)}
        if "code" in answer:
            challenge, expires = request.query.get("code_challenge"), time.time() + _CODE_SECONDS
            self._grants[answer["code"]] = _Grant(str(form["login"]), callback, challenge, expires)
        if "state" in request.query:
            answer["state"] = request.query["state"]
        raise web.HTTPFound(URL(callback).update_query(answer))

    async def exchange(self, request: web.Request) -> web.Response:
        """A refusal has the status 200 too, and JSON comes only when it is asked for."""
        sent = await (request.json() if request.content_type == "application/json" else request.post())
        given = {name: str(value) for name, value in {**request.query, **sent}.items()}
        if given.get("client_id") != self._github.app.client_id:
            return web.json_response({"error": "Not Found"}, status=404)
        answer = self._token(given)
        if "application/json" in request.headers.get("Accept", ""):
            return web.json_response(answer)
        text = URL.build(query=answer).raw_query_string
        return web.Response(text=text, content_type="application/x-www-form-urlencoded")

    def _token(self, given: dict[str, str]) -> Json:
        app, auth = self._github.app, self._github.auth
        if given.get("client_secret") != app.client_secret:
            return _error("incorrect_client_credentials")
        if "redirect_uri" in given and given["redirect_uri"] not in app.callback_urls:
            return _error("redirect_uri_mismatch")
        grant = self._grants.pop(given.get("code", ""), None)
        if grant is None or grant.expires < time.time():
            return _error("bad_verification_code")
        if given.get("redirect_uri", grant.callback) != grant.callback:
            return _error("redirect_uri_mismatch")
        if grant.challenge and grant.challenge != _challenge(given.get("code_verifier", "")):
            return _error("bad_verification_code")
        return {
            "access_token": auth.user_token(grant.login),
            "expires_in": 28800,
            "refresh_token": f"ghr_{secrets.token_hex(38)}",
            "refresh_token_expires_in": 15897600,
            "scope": "",
            "token_type": "bearer",
        }

    def _callback(self, request: web.Request) -> str:
        return request.query.get("redirect_uri") or next(iter(self._github.app.callback_urls), "")

    def _refusal(self, request: web.Request) -> web.Response | None:
        app, query = self._github.app, request.query
        if query.get("client_id") != app.client_id:
            return page("Page not found", "", status=404)
        if (callback := self._callback(request)) not in app.callback_urls:
            text = f"<p>{escape(callback)} is not a callback URL of this App.</p>"
            return page("Be careful!", text, status=400)
        if "code_challenge" in query and query.get("code_challenge_method") != "S256":
            return page("Invalid request", "<p>code_challenge_method must be S256.</p>", status=400)
        return None


def _challenge(verifier: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")


def _error(name: str) -> Json:
    return {"error": name, "error_description": _ERRORS[name]}
