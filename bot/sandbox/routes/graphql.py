"""The one GraphQL query that whyred makes. Unlike `GET /user`, it answers installations too."""

from aiohttp import web

from bot.sandbox.routes.call import Call, Route


def _viewer(call: Call) -> web.Response:
    call.require_login()
    if "".join(str(call.body.get("query")).split()).removeprefix("query") != "{viewer{login}}":
        return web.json_response({"errors": [{"message": "The sandbox answers only { viewer { login } }"}]})
    return web.json_response({"data": {"viewer": {"login": call.caller.login}}})


VIEWER = Route("POST", "/graphql", None, _viewer)
