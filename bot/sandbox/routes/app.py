"""The App, its installations and deliveries, and the signed-in user."""

import re
from datetime import UTC, datetime, timedelta

from aiohttp import web

from bot.sandbox.auth import private_key_pem
from bot.sandbox.errors import ApiError, found
from bot.sandbox.records import RepoState
from bot.sandbox.routes.call import Call, Routes
from bot.sandbox.shapes import accounts
from bot.sandbox.state import Installation, Json
from bot.sandbox.webhooks import Delivery

routes = Routes()

_REDELIVERY_WINDOW = timedelta(days=3)


def _require_jwt(call: Call) -> None:
    if not call.caller.is_app:
        raise ApiError(401, "A JSON web token could not be decoded")


@routes("GET", "/app")
def get_app(call: Call) -> web.Response:
    _require_jwt(call)
    github = call.github
    return web.json_response(
        {**accounts.app(github, github.app), "installations_count": len(github.installations)}
    )


@routes("GET", "/app/installations")
def list_installations(call: Call) -> web.Response:
    _require_jwt(call)
    return call.page(
        list(call.github.installations.values()), lambda each: accounts.installation(call.github, each)
    )


@routes("GET", "/repos/{owner}/{name}/installation")
def get_repository_installation(call: Call) -> web.Response:
    _require_jwt(call)
    repo = found(call.github.repositories.get(f"{call.part('owner')}/{call.part('name')}".lower()))
    return web.json_response(
        accounts.installation(call.github, found(call.github.installation_covering(repo)))
    )


@routes("POST", "/app/installations/{id}/access_tokens")
def create_token(call: Call) -> web.Response:
    _require_jwt(call)
    installation = found({each.id: each for each in call.github.installations.values()}.get(call.number()))
    if installation.suspended:
        raise ApiError(403, "This installation has been suspended")
    auth = call.github.auth
    token = {
        "token": auth.installation_token(installation),
        "expires_at": accounts.timestamp(datetime.now(UTC) + timedelta(seconds=auth.token_seconds)),
        "permissions": installation.permissions,
        "repository_selection": "selected",
    }
    return web.json_response(token, status=201)


@routes("GET", "/app/hook/config")
def get_hook_config(call: Call) -> web.Response:
    _require_jwt(call)
    content_type = "form" if call.github.webhooks.form_encoded else "json"
    url = found(call.github.webhook_url)
    return web.json_response(
        {"url": url, "content_type": content_type, "secret": "********", "insecure_ssl": "0"}
    )


@routes("GET", "/app/hook/deliveries")
def list_deliveries(call: Call) -> web.Response:
    _require_jwt(call)
    deliveries, status = call.github.webhooks.deliveries, call.query.get("status")
    # The cursor is the id of the newest delivery to show.
    older = deliveries[: call.positive("cursor", len(deliveries))]
    oldest = datetime.now(UTC) - _REDELIVERY_WINDOW
    matching = [
        each
        for each in reversed(older)
        if each.delivered_at >= oldest and status in (None, "success" if each.ok else "failure")
    ]
    shown, rest = matching[: call.page_size()], matching[call.page_size() :]
    headers = {"Link": call.link("next", cursor=str(rest[0].id))} if rest else None
    return web.json_response([_delivery(each) for each in shown], headers=headers)


@routes("POST", "/app/hook/deliveries/{id}/attempts")
def redeliver(call: Call) -> web.Response:
    _require_jwt(call)
    webhooks = call.github.webhooks
    if not 1 <= call.number() <= len(webhooks.deliveries):
        raise ApiError(404, "Not Found")
    webhooks.repeat_later(webhooks.deliveries[call.number() - 1].webhook)
    return web.json_response({}, status=202)


@routes("POST", "/app-manifests/{code}/conversions")
def convert_manifest(call: Call) -> web.Response:
    """The sandbox's one App becomes what the manifest describes."""
    github, app = call.github, call.github.app
    manifest = found(github.manifests.pop(call.part("code"), None))
    app.name = manifest.get("name", app.name)
    app.slug = re.sub(r"[^a-z0-9]+", "-", app.name.lower()).strip("-")
    app.events = manifest.get("default_events", [])
    app.permissions = {"metadata": "read", **manifest.get("default_permissions", {})}
    app.callback_urls = manifest.get("callback_urls", [])
    github.webhook_url = manifest.get("hook_attributes", {}).get("url")
    credentials = {
        "pem": private_key_pem(),
        "webhook_secret": github.secret,
        "client_secret": app.client_secret,
    }
    return web.json_response(accounts.app(github, app) | credentials, status=201)


@routes("GET", "/orgs/{login}/repos")
def list_repositories_of_organization(call: Call) -> web.Response:
    found(call.part("login") if call.part("login") in call.github.organizations else None)
    return _repositories(call, with_private=True)


@routes("GET", "/users/{login}/repos")
def list_repositories_of_user(call: Call) -> web.Response:
    return _repositories(call, with_private=False)


def _repositories(call: Call, *, with_private: bool) -> web.Response:
    every, owner = call.github.repositories_by_id.values(), call.part("login").lower()
    owned = found([repo for repo in every if repo.owner.lower() == owner] or None)
    seen = [r for r in owned if not r.private or (with_private and call.caller.login in r.collaborators)]
    return call.page(seen, accounts.repository)


@routes("GET", "/user")
def get_user(call: Call) -> web.Response:
    call.require_login()
    if call.caller.login.endswith("[bot]"):
        raise ApiError(403, "Resource not accessible by integration")
    return web.json_response(accounts.profile(call.github, call.caller.login))


@routes("GET", "/installation/repositories")
def list_covered_repositories(call: Call) -> web.Response:
    if call.caller.installation is None:
        raise ApiError(403, "You must authenticate with an installation access token")
    return _covered_page(call, _covered(call, call.caller.installation))


@routes("GET", "/user/installations")
def list_installations_of_user(call: Call) -> web.Response:
    _require_user_token(call)
    theirs = [each for each in call.github.installations.values() if _readable(call, each)]
    return call.page(theirs, lambda each: accounts.installation(call.github, each), "installations")


@routes("GET", "/user/installations/{id}/repositories")
def list_repositories_of_user_in_installation(call: Call) -> web.Response:
    _require_user_token(call)
    installation = found({each.id: each for each in call.github.installations.values()}.get(call.number()))
    readable = found(_readable(call, installation) or None)
    if installation.suspended:
        raise ApiError(403, "This installation has been suspended")
    return _covered_page(call, readable)


def _require_user_token(call: Call) -> None:
    call.require_login()
    if not call.caller.through_app:
        raise ApiError(403, "You must authenticate with an access token authorized to a GitHub App")


def _covered(call: Call, installation: Installation) -> list[RepoState]:
    return [repo for repo in call.github.repositories_by_id.values() if repo.id in installation.repositories]


def _readable(call: Call, installation: Installation) -> list[RepoState]:
    """Only those in which the person has a role. That one is public is not enough."""
    return [repo for repo in _covered(call, installation) if call.caller.login in repo.collaborators]


def _covered_page(call: Call, covered: list[RepoState]) -> web.Response:
    return call.page(covered, accounts.repository, "repositories", repository_selection="selected")


def _delivery(delivery: Delivery) -> Json:
    failure = f"Invalid HTTP Response: {delivery.status}" if delivery.status else "failed to connect to host"
    return {
        "id": delivery.id,
        "guid": delivery.webhook.guid,
        "event": delivery.webhook.event,
        "action": delivery.webhook.action,
        "installation_id": delivery.webhook.installation_id,
        "repository_id": delivery.webhook.repository_id,
        "redelivery": delivery.redelivery,
        "delivered_at": accounts.timestamp(delivery.delivered_at),
        "duration": delivery.seconds,
        "status": "OK" if delivery.ok else failure,
        "status_code": delivery.status or 502,
    }
