"""The hooks in `WHYRED_ALERTS`. Their URLs are secrets: no message made here holds any part of one."""

import json
import logging
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.render.alerts import Message
from bot.render.chat import as_markdown
from bot.settings import Settings, SettingsError

if TYPE_CHECKING:
    from apprise import Apprise

_SCOPE = re.compile(r"\w[\w-]{0,38}(/[\w.-]{1,100})?", re.ASCII)
_NO_PING_BY_NAME = ("Slack", "Discord", "E-Mail", "JSON")
_EXAMPLE = '{"acme": "slack://...", "acme/audio": "discord://..."}'


@dataclass(frozen=True, slots=True)
class Hook:
    name: str  # its scope, with a number if that has several
    scope: str  # an owner or a repository, in lower case
    service: str
    names_ping: bool  # the service may act on a bare @name
    takes_markdown: bool  # and not plain text
    sender: "Apprise" = field(repr=False)

    def send(self, message: Message, timeout: float) -> str | None:
        """Blocks. Returns why it failed, in our own words: Apprise's may quote the URL."""
        title, body, tone = message
        # Apprise's own way from text to Markdown puts backslashes in the links.
        body, form = (as_markdown(body), "markdown") if self.takes_markdown else (body, "text")
        with self.sender.notify(body, title, tone, body_format=form, timeout=timeout) as result:
            if result:
                return None
            statuses = (re.search(r"\berror=([1-5]\d\d)\b", entry.message) for entry in result.logs())
            if status := next(filter(None, statuses), None):
                return f"it answered {status[1]}"
            return "it could not be reached, did not answer in time, or refused the message"


def load_hooks(settings: Settings) -> list[Hook]:
    """Raises SettingsError. It sends nothing."""
    urls = _urls(settings.whyred_alerts.get_secret_value()) if settings.whyred_alerts else {}
    if not urls:
        return []
    try:
        from apprise import Apprise, AppriseAsset
    except ImportError:
        raise SettingsError("WHYRED_ALERTS needs the `alerts` extra: pip install '.[alerts]'") from None
    for library in ("apprise", "urllib3"):  # their warnings may quote a URL
        logging.getLogger(library).propagate = False
    asset = AppriseAsset(
        app_id="whyred", app_desc="whyred", image_url_mask="", image_url_logo="", interpret_emojis=False
    )
    hooks = []
    for scope, its in urls.items():
        owners = urls.get(scope.partition("/")[0], []) if "/" in scope else []
        services = Apprise(asset=asset)
        if not all(services.add(url) for url in dict.fromkeys(its) if url not in owners):
            raise SettingsError(f"WHYRED_ALERTS: a URL of {scope} is not one that Apprise can use")
        # Each is sent to apart, so that a retry of one does not repeat another.
        for number, service in enumerate(services, 1):
            kind, is_plain = str(service.service_name), service.resolve_format("text") != "markdown"
            is_quiet = kind.startswith("Power Automate") or (is_plain and kind in _NO_PING_BY_NAME)
            name = scope if number == 1 else f"{scope}#{number}"
            hooks.append(Hook(name, scope, kind, not is_quiet, not is_plain, Apprise([service], asset=asset)))
    return hooks


def _urls(text: str) -> dict[str, list[str]]:
    try:
        pairs = json.loads(text.strip() or "{}", object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise SettingsError(
            f"WHYRED_ALERTS is not JSON, at character {error.pos + 1}; write {_EXAMPLE}"
        ) from None
    if not isinstance(pairs, tuple):
        raise SettingsError(f"WHYRED_ALERTS must be a JSON object, such as {_EXAMPLE}")
    urls: dict[str, list[str]] = {}
    for number, (name, value) in enumerate(pairs, 1):
        if not _SCOPE.fullmatch(scope := name.strip().lower()):
            raise SettingsError(f"WHYRED_ALERTS: name number {number} is neither OWNER nor OWNER/REPO")
        listed = value if isinstance(value, list) else [value]
        if not all(isinstance(url, str) and url.strip() for url in listed):
            raise SettingsError(f"WHYRED_ALERTS: {scope} needs a URL, or a list of them")
        urls.setdefault(scope, []).extend(url.strip() for url in listed)
    return urls
