"""What the user chose, and the manifest that tells GitHub so."""

import ipaddress
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import yaml

from bot.paths import APP_MANIFEST
from bot.web.signin import CALLBACK

MAX_NAME = 34  # GitHub's limit
_LOGIN = re.compile(r"[A-Za-z0-9][\w-]{0,38}", re.ASCII)
_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w.~%/-]*)?", re.ASCII | re.I)


@dataclass(frozen=True, slots=True)
class Choices:
    name: str
    public_url: str
    organization: str = ""
    save: bool = True

    @classmethod
    def as_typed(cls, name: str, public_url: str, organization: str, save: bool) -> "Choices":
        url = public_url.strip().rstrip("/").removesuffix("/webhook")
        url = url if "://" in url or not url else f"https://{url}"
        scheme, separator, rest = url.partition("://")
        return cls(name.strip(), scheme.lower() + separator + rest, organization.strip().lstrip("@"), save)

    @property
    def webhook_url(self) -> str:
        return f"{self.public_url}/webhook"

    @property
    def mistakes(self) -> list[str]:
        found = []
        if not 0 < len(self.name) <= MAX_NAME:
            found.append(f"The name must have 1 to {MAX_NAME} characters.")
        if self.organization and not _LOGIN.fullmatch(self.organization):
            found.append("The organisation must be its name as it appears in its URL, such as acme.")
        if not _ADDRESS.fullmatch(self.public_url):
            found.append("The public URL must be an address such as https://whyred.example.com.")
        return found


def shipped_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = yaml.safe_load(APP_MANIFEST.read_bytes())
    return manifest


def manifest_for(choices: Choices, redirect_url: str) -> dict[str, Any]:
    return shipped_manifest() | {
        "name": choices.name,
        "url": choices.public_url,
        "hook_attributes": {"url": choices.webhook_url},
        "redirect_url": redirect_url,
        "callback_urls": [choices.public_url + CALLBACK],
    }


def creation_page(web_url: str, choices: Choices, state: str) -> str:
    owner = f"/organizations/{choices.organization}" if choices.organization else ""
    return f"{web_url}{owner}/settings/apps/new?state={state}"


def installation_page(app_page: str) -> str:
    return f"{app_page}/installations/new"


def is_local(url: str) -> bool:
    """Whether the address means "this machine", which is another machine to GitHub."""
    try:
        host = (urlsplit(url).hostname or "").rstrip(".")
        if host.rpartition(".")[2] == "localhost":
            return True
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified
