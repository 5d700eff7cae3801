"""Signing in and out. The person's token is used once, to list their repositories, and is then dropped."""

import re
import secrets
import time
from urllib.parse import unquote

import structlog
from aiohttp import web

from bot.github.errors import GitHubError
from bot.github.oauth import Attempt, CodeRefused, OAuthClient, Person, readable_repositories
from bot.settings import Settings
from bot.store import sessions
from bot.store.sessions import Member
from bot.web.cookies import attempt_cookie, session_cookie
from bot.web.responses import notice, redirect
from bot.web.site import site_of

HOME = "/ci"
CALLBACK = "/ci/-/callback"  # registered with each App, so it may not change

# Short enough for the cookie, and only what needs no escaping in a header.
_OUR_PAGE = re.compile(r"/ci/(?!-/)[\w.~%/?&=+:@,;!*'()$-]{1,2000}", re.ASCII)

routes = web.RouteTableDef()
log = structlog.get_logger()


@routes.get("/ci/-/signin", allow_head=False)
async def begin(request: web.Request) -> web.Response:
    settings, oauth = _sign_in_of(request)
    # The link does not name the page that it is on, so that every 404 is the same to the byte.
    came_from = request.headers.get("Referer", "").removeprefix(_origin(request, settings))
    attempt = Attempt()
    response = redirect(oauth.authorization_url(attempt, _origin(request, settings) + CALLBACK))
    kept = [attempt.state, attempt.verifier, way_back(request.query.get("next", came_from))]
    attempt_cookie(settings).write(response, kept)
    return response


@routes.get(CALLBACK, allow_head=False)
async def finish(request: web.Request) -> web.Response:
    settings, _ = _sign_in_of(request)
    kept, state = attempt_cookie(settings).read(request), request.query.get("state", "")
    if not (kept and state.isascii() and secrets.compare_digest(state, kept[0])):
        text = "It was begun in another browser or tab, or more than ten minutes ago. Sign in again."
        return notice(request, 400, "This sign-in has lapsed", text)
    response = await _open_session(request, Attempt(kept[0], kept[1]), kept[2])
    attempt_cookie(settings).delete(response)
    return response


@routes.post("/ci/-/signout")
async def sign_out(request: web.Request) -> web.Response:
    settings, _ = _sign_in_of(request)
    response, cookie = redirect(HOME), session_cookie(settings)
    if session_id := cookie.read(request):  # another site's form comes without it
        await site_of(request).database.run(sessions.end, session_id)
        cookie.delete(response)
    return response


def way_back(asked: str) -> str:
    """Where to go after signing in: one of our pages, whatever was asked for."""
    climbs = ".." in unquote(asked.partition("?")[0]).split("/")
    return asked if _OUR_PAGE.fullmatch(asked) and not climbs else HOME


async def _open_session(request: web.Request, attempt: Attempt, then: str) -> web.Response:
    settings, oauth = _sign_in_of(request)
    database, cookie = site_of(request).database, session_cookie(settings)
    try:
        if not (code := request.query.get("code")):
            raise CodeRefused(request.query.get("error", "no code")[:100])
        client = await oauth.exchange(code, attempt, _origin(request, settings) + CALLBACK)
        person = await client.one(Person, "/user")
        member = Member(person.id, person.login, frozenset(await readable_repositories(client)))
    except GitHubError as error:
        log.warning("sign_in_failed", reason=str(error))
        return _explain(request, error)
    if earlier := cookie.read(request):
        await database.run(sessions.end, earlier)
    response = redirect(then)
    cookie.write(response, await database.run(sessions.begin, member, time.time() + cookie.seconds))
    log.info("signed_in", login=member.login, repositories=len(member.repositories))
    return response


def _explain(request: web.Request, error: GitHubError) -> web.Response:
    if not isinstance(error, CodeRefused):
        return notice(request, 502, "GitHub could not be asked", "Try again in a moment.")
    if error.error == "access_denied":
        return notice(request, 403, "You are not signed in", "You declined on GitHub.")
    text = "Try again. If it happens again, ask whoever runs this server to run whyred doctor."
    return notice(request, 400, "GitHub refused the sign-in", text)


def _origin(request: web.Request, settings: Settings) -> str:
    # A false Host leads nowhere, since GitHub returns only to a callback that the App has registered.
    return settings.whyred_public_url or f"{request.scheme}://{request.host}"


def _sign_in_of(request: web.Request) -> tuple[Settings, OAuthClient]:
    site = site_of(request)
    if not (site.settings and site.oauth):
        raise web.HTTPNotFound
    return site.settings, site.oauth
