"""Which API to ask, and with which token. A token only ever goes to the host that it is for."""

import os
from urllib.parse import urlsplit

from pydantic import SecretStr

from bot.cli.lookup.checkout import output_of
from bot.settings import PUBLIC_API, Settings, SettingsError

_TOKEN_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_NOT_GITHUB = ("gitlab", "bitbucket", "codeberg", "gitea", "dev.azure.com", "sr.ht")
_TENANT = ".ghe.com"


def may_be_github(site: str) -> bool:
    return not any(name in site for name in _NOT_GITHUB)


def is_configured(settings: Settings, site: str) -> bool:
    return is_same_host(site, settings.web_url)


def is_same_host(url: str, other: str) -> bool:
    return urlsplit(url).netloc.lower() == urlsplit(other).netloc.lower()


def default_site(settings: Settings) -> str:
    """For a repository that is named without its host: that of `GH_API_URL`, or else of `GH_HOST`."""
    return f"https://{_gh_host()}" if _gh_host() and settings.gh_api_url == PUBLIC_API else settings.web_url


def for_site(settings: Settings, site: str) -> Settings:
    """`settings` with the API and the token of that site."""
    host = urlsplit(site).netloc
    if is_configured(settings, site):
        token = token_for(settings)
        how = "unset GH_HOST and set GH_TOKEN" if _is_for_a_tenant(settings) else "set GH_TOKEN"
    else:
        api = f"https://api.{host}" if host == "github.com" or host.endswith(_TENANT) else f"{site}/api/v3"
        token = _token_elsewhere(settings, host)
        settings, how = settings.model_copy(update={"gh_api_url": api}), f"set GH_API_URL={api} and GH_TOKEN"
    if not token:
        login = "gh auth login" + f" --hostname {host}" * (settings.gh_api_url != PUBLIC_API)
        raise SettingsError(f"there is no token for {host}: run `{login}`, or {how}")
    return settings.model_copy(update={"gh_token": SecretStr(token)})


def token_for(settings: Settings) -> str:
    """For the API that the settings name. Empty if there is none."""
    if settings.gh_token and not _is_for_a_tenant(settings):
        return _gh_token(settings)
    enterprise = _enterprise_token() if settings.gh_api_url != PUBLIC_API else ""
    return enterprise or _token_of_gh(urlsplit(settings.web_url).netloc)


def _token_elsewhere(settings: Settings, host: str) -> str:
    # As in `gh`, GH_TOKEN serves ghe.com too, unless another variable says which host it is for.
    shared = _gh_token(settings) if host.endswith(_TENANT) and settings.gh_api_url == PUBLIC_API else ""
    if host == _gh_host():  # only this says which host an enterprise token is for
        return _enterprise_token() or shared or _token_of_gh(host)
    return _token_of_gh(host) or ("" if _is_for_a_tenant(settings) else shared)


def _is_for_a_tenant(settings: Settings) -> bool:
    """Whether GH_TOKEN is for the ghe.com host that GH_HOST names, and so not for github.com."""
    return settings.gh_api_url == PUBLIC_API and _gh_host().endswith(_TENANT) and not _enterprise_token()


def _gh_host() -> str:
    return os.environ.get("GH_HOST", "").strip().lower().removeprefix("https://").rstrip("/")


def _gh_token(settings: Settings) -> str:
    return settings.gh_token.get_secret_value().strip() if settings.gh_token else ""


def _enterprise_token() -> str:
    return next(filter(None, map(os.environ.get, _TOKEN_VARIABLES[2:])), "").strip()


def _token_of_gh(host: str) -> str:
    # `gh` would hand back these variables for any host.
    env = {name: value for name, value in os.environ.items() if name not in _TOKEN_VARIABLES}
    return output_of("gh", "auth", "token", "--hostname", host, env=env)
