"""Whether the pages are on, and whether people can sign in to them."""

from collections.abc import Iterator

import aiohttp

from bot.app.doctor.findings import Finding
from bot.github.errors import GitHubError, NotFound
from bot.github.models import App
from bot.github.oauth import Attempt, CodeRefused, OAuthClient
from bot.settings import Settings, SettingsError
from bot.web.signin import CALLBACK

_SEEN_BY = {
    "signin": "those who sign in see the repositories that they can read",
    "public": "anyone sees the public repositories",
}


def check_pages(settings: Settings) -> Iterator[Finding]:
    try:
        settings.check_pages()
    except SettingsError as error:
        yield Finding("problem", "pages", f"The server will not start: {error}.", "Correct the settings.")
        return
    if settings.web_mode == "off":
        if not settings.whyred_web and (settings.gh_client_id or settings.gh_client_secret):
            missing = "GH_CLIENT_SECRET" if settings.gh_client_id else "GH_CLIENT_ID"
            fix = "Set it, from the App's settings page."
            yield Finding("warning", "pages", f"The pages are off, because {missing} is not set.", fix)
        else:
            yield Finding("ok", "pages", "The pages are off.")
        return
    yield Finding("ok", "pages", f"At {settings.pages_url or ''}/ci, {_SEEN_BY[settings.web_mode]}.")
    if settings.pages_url is None:
        message = (
            "WHYRED_PUBLIC_URL is not set, so nothing links to the pages, and signing in fails behind TLS."
        )
        yield Finding(
            "warning", "pages", message, "Set it to the address at which browsers reach the server."
        )
    elif settings.has_oauth_client and not settings.is_https:
        message = "WHYRED_PUBLIC_URL is not https, so sessions cross the network in the clear."
        yield Finding("warning", "pages", message, "Put a proxy with TLS before the server.")


async def check_sign_in(session: aiohttp.ClientSession, app: App, settings: Settings) -> list[Finding]:
    found = []
    if settings.web_mode == "public" and "repository" not in app.events:
        message = (
            "The App is not subscribed to repository, so the pages of one that turns private "
            f"can stay public for {settings.whyred_sweep_seconds:g} s."
        )
        fix = "Subscribe under Permissions & events in the App's settings."
        found.append(Finding("problem", "pages", message, fix))
    if settings.web_mode != "off" and (oauth := OAuthClient.of(settings, session)):
        found.append(await _check_client(oauth, app, settings))
    return found


async def _check_client(oauth: OAuthClient, app: App, settings: Settings) -> Finding:
    """GitHub has no call that checks a client, but it says why it refuses a made-up code."""
    wrong_id = Finding(
        "problem",
        "sign-in",
        f"GH_CLIENT_ID is not the client id of {app.name}.",
        f"Set it to {app.client_id or 'the Client ID on the settings page of the App'}.",
    )
    if app.client_id not in (None, oauth.client_id):
        return wrong_id
    callback = settings.pages_url and settings.pages_url + CALLBACK
    refusal = "a token"
    try:
        await oauth.exchange("0" * 20, Attempt(), callback)
    except CodeRefused as error:
        refusal = error.error
    except NotFound:
        return wrong_id
    except GitHubError as error:
        return Finding("warning", "sign-in", f"Not checked: {error}.", "Try again.")
    register = f"{callback or 'https://YOUR-SERVER' + CALLBACK} must be a callback URL in the App's settings"
    match refusal:
        case "bad_verification_code":
            return Finding("ok", "sign-in", f"GitHub accepts the client's id and secret. {register}.")
        case "incorrect_client_credentials":
            fix = "Generate a client secret on the App's settings page. It is not the webhook secret."
            return Finding("problem", "sign-in", "GitHub refuses GH_CLIENT_SECRET.", fix)
        case "redirect_uri_mismatch":
            return Finding("problem", "sign-in", "GitHub will not send people back to us.", f"{register}.")
    return Finding("warning", "sign-in", f"Not checked: GitHub answered with {refusal}.", "Try to sign in.")
