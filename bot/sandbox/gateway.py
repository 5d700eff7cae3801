"""What every request passes through: the record, faults, required headers, credentials and quota."""

import hashlib
import json
import time
from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web

from bot.sandbox.auth import Caller
from bot.sandbox.backend import Backend
from bot.sandbox.blobs import Download
from bot.sandbox.errors import ApiError, found
from bot.sandbox.records import RepoState
from bot.sandbox.routes import ROUTES
from bot.sandbox.routes.call import Call, Route
from bot.sandbox.routes.graphql import VIEWER
from bot.sandbox.routes.oauth import OAuth
from bot.sandbox.routes.pages import Pages
from bot.sandbox.state import RecordedRequest

_API_VERSIONS = (None, "2022-11-28", "2026-03-10")
_REPOSITORY_PREFIXES = ("/repos/{owner}/{name}", r"/repositories/{repository_id:\d+}")


def api_application(github: Backend) -> web.Application:
    application = web.Application(client_max_size=16 * 1024 * 1024)
    application.add_routes(Pages(github).routes() + OAuth(github).routes())
    for route in ROUTES:
        for prefix in _REPOSITORY_PREFIXES if route.permission else ("",):
            path = github.api_prefix + prefix + route.path
            application.router.add_route(route.method, path, partial(_serve_api, github, route))
    graphql = f"{github.api_prefix.removesuffix('/v3')}/graphql"
    application.router.add_route("POST", graphql, partial(_serve_api, github, VIEWER))
    application.router.add_route("*", "/{unknown:.*}", partial(_serve_api, github, None))
    return application


def blob_application(github: Backend) -> web.Application:
    application = web.Application()
    application.router.add_route("GET", "/logs/{name}", partial(_serve_blob, github))
    return application


async def _serve_api(github: Backend, route: Route | None, request: web.Request) -> web.StreamResponse:
    record = await _record(request, github.api_prefix)
    record.route = route.path if route else None
    github.requests.append(record)

    async def proceed() -> web.StreamResponse:
        try:
            return _answer(github, route, request, record)
        except ApiError as error:
            return error.response()

    return await _finish(request, record, partial(github.faults.apply, request, proceed, download=False))


async def _serve_blob(github: Backend, request: web.Request) -> web.StreamResponse:
    record = await _record(request, "")
    github.downloads.append(record)

    async def proceed() -> web.StreamResponse:
        return github.blobs.answer(request)

    return await _finish(request, record, partial(github.faults.apply, request, proceed, download=True))


async def _record(request: web.Request, prefix: str) -> RecordedRequest:
    try:
        body = json.loads(await request.read())
    except ValueError:
        body = None
    path = request.rel_url.raw_path.removeprefix(prefix)
    return RecordedRequest(request.method, path, dict(request.query), request.headers, body, time.time())


async def _finish(
    request: web.Request, record: RecordedRequest, respond: Callable[[], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    try:
        response = await respond()
        record.status = response.status
        if isinstance(response, Download) and not response.prepared:
            await response.stream(request)
    except ConnectionError:
        # The client left, or a fault cuts it off.
        if request.transport:
            request.transport.close()
        return web.Response()
    return response


def _answer(
    github: Backend, route: Route | None, request: web.Request, record: RecordedRequest
) -> web.Response:
    if not request.headers.get("User-Agent"):
        raise ApiError(
            403,
            "Please make sure your request has a User-Agent header",
        )
    if (version := request.headers.get("X-GitHub-Api-Version")) not in _API_VERSIONS:
        raise ApiError(400, f"Unsupported 'X-GitHub-Api-Version' header: {version}")
    caller = github.auth.identify(request.headers.get("Authorization"))
    quota, limit = github.auth.quota(caller), github.rate_limit
    if limit is not None and quota.used >= limit:
        raise ApiError(403, "API rate limit exceeded", headers=quota.headers(limit))
    try:
        response = _revalidate(request, _dispatch(github, found(route), request, record, caller))
    except ApiError as error:
        response = error.response()
    quota.used += response.status != 304
    if limit is not None:
        response.headers.update(quota.headers(limit))
    return response


def _dispatch(
    github: Backend, route: Route, request: web.Request, record: RecordedRequest, caller: Caller
) -> web.Response:
    repo = None
    if route.permission:
        repo = _repository(github, request)
        level = "read" if route.method == "GET" else "write"
        github.auth.authorize(caller, repo, route.permission, level)
        _redirect_if_renamed(repo, request, record)
        if level == "write" and repo.archived:
            raise ApiError(403, "Repository was archived so is read-only.")
    if request.body_exists and record.body is None:
        raise ApiError(400, "Problems parsing JSON")
    return route.handler(Call(github, request, record, caller, repo))


def _repository(github: Backend, request: web.Request) -> RepoState:
    parts = request.match_info
    if "repository_id" in parts:
        return found(github.repositories_by_id.get(int(parts["repository_id"])))
    return found(github.repositories.get(f"{parts['owner']}/{parts['name']}".lower()))


def _redirect_if_renamed(repo: RepoState, request: web.Request, record: RecordedRequest) -> None:
    if request.match_info.get("name", repo.name).lower() != repo.name.lower():
        url = Call.url_by_id(repo, record.path, record.query)
        status = 301 if request.method == "GET" else 307
        raise ApiError(status, "Moved Permanently", headers={"Location": url}, url=url)


def _revalidate(request: web.Request, response: web.Response) -> web.Response:
    if request.method != "GET" or response.status != 200 or not isinstance(response.body, bytes):
        return response
    # GitHub's ETags change with the token.
    digest = hashlib.sha1(request.headers.get("Authorization", "").encode() + response.body).hexdigest()
    etag = response.headers["ETag"] = f'W/"{digest}"'
    if request.headers.get("If-None-Match") == etag:
        return web.Response(status=304, headers={"ETag": etag})
    return response
