"""Asks GitHub about the App."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from gidgethub import GitHubException

from bot.app.doctor.access import Installation, check_access, check_installations
from bot.app.doctor.findings import Finding
from bot.app.doctor.pages import check_sign_in
from bot.app.doctor.webhook import Hook, check_deliveries, check_hook
from bot.github.auth import AppJwt
from bot.github.client import Client, open_session
from bot.github.errors import GitHubError, NotFound, Refused
from bot.github.models import App, Delivery
from bot.settings import Settings

# Our tokens leave a minute of room either way.
SKEW_WARNING, SKEW_PROBLEM = 30, 60
DELIVERIES_READ = 100

_SET_THE_CLOCK = "Set this machine's clock, and keep it set with NTP."
# The last two are for an answer that is not from GitHub's API at all.
_NO_USABLE_ANSWER = (GitHubError, GitHubException, ValueError)


async def check_github(settings: Settings) -> list[Finding]:
    skews: list[float] = []

    def note_clock(status: int, headers: Mapping[str, str]) -> None:
        with suppress(KeyError, ValueError):
            skews.append(time.time() - parsedate_to_datetime(headers["date"]).timestamp())

    async with open_session(settings.whyred_timeout_seconds) as session:
        jwt = AppJwt(settings.gh_app_id or 0, settings.private_key())
        client = Client(session, settings.gh_api_url, jwt, on_response=note_clock)
        try:
            app = await client.one(App, "/app")
        except _NO_USABLE_ANSWER as error:
            return [_why_refused(error, settings), *_check_clock(skews)]
        findings = [Finding("ok", "app", f"GitHub knows the key as {app.name} ({app.html_url}).")]
        findings += [*_check_clock(skews), *check_access(app)]
        for name, check in (("installations", _installations), ("webhook", _webhook)):
            try:
                findings += await check(client, app, settings)
            except _NO_USABLE_ANSWER as error:
                findings.append(Finding("problem", name, f"Not checked: {_reason(error)}.", "Try again."))
        return findings + await check_sign_in(session, app, settings)


async def _installations(client: Client, app: App, settings: Settings) -> list[Finding]:
    return list(check_installations(await client.all(Installation, "/app/installations"), app, settings))


async def _webhook(client: Client, app: App, settings: Settings) -> list[Finding]:
    try:
        hook = await client.one(Hook, "/app/hook/config")
    except NotFound:
        return list(check_hook(Hook(), settings))
    deliveries = await client.all(Delivery, "/app/hook/deliveries", limit=DELIVERIES_READ)
    return [*check_hook(hook, settings), *check_deliveries(deliveries)]


def _why_refused(error: Exception, settings: Settings) -> Finding:
    said = error.message if isinstance(error, Refused) else ""
    if "('exp')" in said or "('iat')" in said:
        return Finding("problem", "app", f"GitHub rejects the time in our token: {said}.", _SET_THE_CLOCK)
    if "Integration not found" in said:
        fix = "Set GH_APP_ID to the App ID on the App's settings page, not an installation's id."
        return Finding("problem", "app", f"{settings.web_url} has no App {settings.gh_app_id}.", fix)
    if isinstance(error, Refused) and error.status == 401:
        fix = "Check GH_APP_ID, or generate a new private key on that App's settings page."
        return Finding("problem", "app", f"The key is not one of App {settings.gh_app_id}'s ({said}).", fix)
    fix = "Check the network and GH_API_URL. For Enterprise Server it is https://HOST/api/v3."
    return Finding("problem", "app", f"{settings.gh_api_url}: {_reason(error)}.", fix)


def _check_clock(skews: list[float]) -> Iterator[Finding]:
    if skews and (seconds := abs(skews[0])) > SKEW_WARNING:
        message = f"The clock is {seconds:.0f} s {'ahead of' if skews[0] > 0 else 'behind'} GitHub's."
        yield Finding("problem" if seconds > SKEW_PROBLEM else "warning", "clock", message, _SET_THE_CLOCK)


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, GitHubError) else "the answer is not from GitHub's API"
