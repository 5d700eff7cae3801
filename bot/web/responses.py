"""A template as an answer."""

from aiohttp import web

from bot.render.templates import render_page
from bot.web.access import VIEWER


def page(request: web.Request, template: str, status: int = 200, /, **values: object) -> web.Response:
    """Every template also gets `viewer`, for `web/account.html`."""
    html = render_page(template, viewer=request[VIEWER], **values)
    body = html.encode(errors="replace")
    return web.Response(status=status, body=body, content_type="text/html", charset="utf-8")


def notice(request: web.Request, status: int, heading: str, text: str) -> web.Response:
    return page(request, "web/notice.html", status, heading=heading, text=text)


def redirect(location: str) -> web.Response:
    return web.Response(status=303, headers={"Location": location})
