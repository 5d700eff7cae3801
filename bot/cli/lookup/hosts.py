"""Which API to ask, and with which token. A token only ever goes to the host that it is for."""

import os
from urllib.parse import urlsplit

from pydantic import SecretStr

from bot.cli.lookup.checkout import output_of
from bot.settings import PUBLIC_API, Settings, SettingsError

_TOKEN_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_NOT_GITHUB = ("gitlab", "bitbucket", "codeberg", "gitea", "dev.azure.com", "sr.ht")


def may_be_github(site: str) -> bool:
    return not any(name in site for name in _NOT_GITHUB)


def is_configured(settings: Settings, site: str) -> bool:
    return urlsplit(site).netloc.lower() == urlsplit(settings.web_url).netloc.lower()


def for_site(settings: Settings, site: str) -> Settings:
    """`settings` with the API and the token of that site."""
    host = urlsplit(site).netloc
    if is_configured(settings, site):
        token = token_for(settings)
        how = "set GH_TOKEN"
    else:
        api = f"https://api.{host}" if host == "github.com" or host.endswith(".ghe.com") else f"{site}/api/v3"
        token = _enterprise_token(host) or _token_of_gh(host)
        settings, how = settings.model_copy(update={"gh_api_url": api}), f"set GH_API_URL={api} and GH_TOKEN"
    if not token:
        login = "gh auth login" + f" --hostname {host}" * (settings.gh_api_url != PUBLIC_API)
        raise SettingsError(f"there is no token for {host}: run `{login}`, or {how}")
    return settings.model_copy(update={"gh_token": SecretStr(token)})


def token_for(settings: Settings) -> str:
    """For the API that the settings name. Empty if there is none."""
    host = urlsplit(settings.web_url).netloc
    if settings.gh_token:
        return settings.gh_token.get_secret_value().strip()
    return (settings.gh_api_url != PUBLIC_API and _enterprise_token(host, is_named=True)) or _token_of_gh(
        host
    )


def _enterprise_token(host: str, *, is_named: bool = False) -> str:
    """Such a variable does not say which host it is for, so `GH_HOST` or `GH_API_URL` must."""
    if not is_named and os.environ.get("GH_HOST", "").lower() != host:
        return ""
    return next(filter(None, map(os.environ.get, _TOKEN_VARIABLES[2:])), "").strip()


def _token_of_gh(host: str) -> str:
    # `gh` would hand back these variables for any host.
    env = {name: value for name, value in os.environ.items() if name not in _TOKEN_VARIABLES}
    return output_of("gh", "auth", "token", "--hostname", host, env=env)
