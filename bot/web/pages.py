"""The routes of the pages. Each finds which repositories its reader may see, and reads no others."""

import asyncio
import hashlib
import re
from collections.abc import Callable
from functools import cache
from typing import Concatenate, ParamSpec

from aiohttp import web
from sqlalchemy import Connection

from bot.render import addresses
from bot.render.templates import asset
from bot.web import details, overviews
from bot.web.access import visible
from bot.web.responses import page, redirect
from bot.web.scope import Scope, Values
from bot.web.site import site_of

P = ParamSpec("P")

MOST_PAGES = 100

_ASSETS = {
    "css": ("text/css", "page.css", "report.css", "web/pages.css"),
    "js": ("text/javascript", "web/pages.js"),
}

routes = web.RouteTableDef()


@routes.get("/ci/-/pages.{kind:css|js}")
async def style_or_script(request: web.Request) -> web.Response:
    content_type, *names = _ASSETS[request.match_info["kind"]]
    body, tag = _read_asset(*names)
    is_known = any(one.value == tag for one in request.if_none_match or ())
    response = web.Response(status=304) if is_known else web.Response(text=body, content_type=content_type)
    response.etag, response.headers["Cache-Control"] = tag, "no-cache"
    return response


@routes.get("/ci/{owner}")
async def owner(request: web.Request) -> web.Response:
    return await _answer(request, "owner", overviews.owner)


@routes.get("/ci/{owner}/")
@routes.get("/ci/{owner}/{repo}/")
async def with_a_slash(request: web.Request) -> web.Response:
    scope = await _scope(request)
    return redirect(
        addresses.repository(scope.repository) if scope.repository else addresses.owner(scope.owner)
    )


@routes.get("/ci/{owner}/-/incidents")
async def incident_list(request: web.Request) -> web.Response:
    days = _number(request, "days", overviews.PERIODS[0], overviews.PERIODS[-1])
    only = {
        name: request.query[name] for name in ("repository", "owned_by", "state") if name in request.query
    }
    return await _answer(request, "incidents", overviews.incident_list, days, _page(request), only)


@routes.get("/ci/{owner}/-/incidents/{id}")
async def incident(request: web.Request) -> web.Response:
    return await _answer(request, "incident", details.incident, request.match_info["id"])


@routes.get("/ci/{owner}/-/search")
async def search(request: web.Request) -> web.Response:
    return await _answer(request, "search", details.search, request.query.get("q", ""))


@routes.get("/ci/{owner}/{repo}")
async def repository(request: web.Request) -> web.Response:
    fold = request.query.get("jobs") != "all"
    return await _answer(request, "repository", overviews.repository, _page(request), fold)


@routes.get("/ci/{owner}/{repo}/jobs/{key}")
async def job(request: web.Request) -> web.Response:
    return await _answer(request, "job", details.job, request.match_info["key"])


@routes.get("/ci/{owner}/{repo}/pulls/{number:[0-9]{1,18}}")
async def pull(request: web.Request) -> web.Response:
    return await _answer(request, "pull", details.pull, int(request.match_info["number"]))


@routes.get("/ci/{owner}/{repo}/tests/")
async def test(request: web.Request) -> web.Response:
    return await _answer(request, "test", details.test, request.query.get("name", ""))


async def _answer(
    request: web.Request,
    template: str,
    read: Callable[Concatenate[Connection, Scope, P], Values | None],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> web.Response:
    scope = await _scope(request)
    # No key or id that is stored has other characters, and PostgreSQL refuses a NUL.
    is_possible = all(re.fullmatch(r"[ -~]*", part) for part in request.match_info.values())
    values = await site_of(request).database.scan(read, scope, *args, **kwargs) if is_possible else None
    if values is None:
        raise web.HTTPNotFound
    values |= {"place": scope, "now": scope.now}
    return await asyncio.to_thread(page, request, f"web/{template}.html", 200, **values)


async def _scope(request: web.Request) -> Scope:
    owner, name, site = request.match_info["owner"], request.match_info.get("repo"), site_of(request)
    repo = (await visible(request, owner, name))[0] if name else None
    return Scope(await visible(request, owner), repo, site.clock())


def _page(request: web.Request) -> int:
    return _number(request, "page", 1, MOST_PAGES)


def _number(request: web.Request, name: str, default: int, most: int) -> int:
    text = request.query.get(name, str(default))
    if not (re.fullmatch("[0-9]{1,4}", text) and 1 <= int(text) <= most):
        raise web.HTTPBadRequest(text=f"{name} must be a number from 1 to {most}")
    return int(text)


@cache
def _read_asset(*names: str) -> tuple[str, str]:
    body = asset(*names)
    return body, hashlib.sha256(body.encode()).hexdigest()[:16]
