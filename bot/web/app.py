"""Puts the pages on a server, with what every one of their answers has in common."""

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler
from sqlalchemy.exc import DBAPIError

from bot.render import addresses
from bot.web import pages, signin
from bot.web.access import VIEWER, Viewer, identify, visible_owners
from bot.web.responses import notice, page, redirect
from bot.web.site import SITE, Site, site_of

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",  # a search engine's copy would outlast a repository's turning private
}

log = structlog.get_logger()


def add_pages(application: web.Application, site: Site) -> None:
    application[SITE] = site
    application.middlewares.append(_around_pages)
    application.add_routes([web.get(path, _home) for path in ("/", "/ci", "/ci/")])
    application.add_routes(signin.routes)
    application.add_routes(pages.routes)


@web.middleware
async def _around_pages(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path not in ("/", "/ci") and not request.path.startswith("/ci/"):
        return await handler(request)
    response = await _answer(request, handler)
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if (settings := site_of(request).settings) and settings.is_https:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    request[VIEWER] = Viewer(site_of(request).settings)
    try:
        request[VIEWER] = await identify(request)
        return await handler(request)
    except web.HTTPNotFound:
        return _not_found(request)
    except web.HTTPException as answer:
        return web.Response(status=answer.status, headers=answer.headers, body=answer.body)
    except DBAPIError as error:
        log.error("page_not_read", error=str(error.orig))
        return notice(request, 503, "The database does not answer", "Try again in a moment.")
    except Exception:
        log.exception("page_failed")
        return notice(request, 500, "Something went wrong", "The server's log says what.")


def _not_found(request: web.Request) -> web.Response:
    """The same for what is hidden and for what is not there, so it does not even repeat the address."""
    viewer = request[VIEWER]
    if viewer.can_sign_in:
        return notice(request, 404, "Sign in to go on", "This page is private, or does not exist.")
    text = (
        "This page does not exist, or you may not see it." if viewer.settings else "This page does not exist."
    )
    if viewer.member:
        text += " If you were given access after you signed in, sign out and in again."
    return notice(request, 404, "Nothing to show", text)


async def _home(request: web.Request) -> web.Response:
    owners = {name: addresses.owner(name) for name in await visible_owners(request)}
    if len(owners) == 1:
        return redirect(*owners.values())
    return page(request, "web/home.html", owners=owners)
