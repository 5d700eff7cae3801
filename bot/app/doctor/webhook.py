"""Where GitHub sends webhooks, and how the latest ones fared."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from bot.app.doctor.findings import Finding, Level
from bot.app.setup.manifest import is_local
from bot.github.models import Delivery, Model
from bot.logs.redact import redact
from bot.settings import Settings

_NO_ANSWER = re.compile("connect|timed? ?out|resolve", re.IGNORECASE)


class Hook(Model):
    url: str | None = None
    secret: str | None = None  # masked
    insecure_ssl: str | int = 0


def check_hook(hook: Hook, settings: Settings) -> Iterator[Finding]:
    public_url = settings.whyred_public_url
    wanted = f"{public_url if public_url and not is_local(public_url) else 'https://YOUR-SERVER'}/webhook"
    fix = f"Set the webhook URL to {wanted} in the App's settings."
    if not hook.url:
        yield Finding("problem", "webhook", "The App has no active webhook.", f"{fix} Tick Active.")
        return
    url = redact(hook.url.partition("?")[0])
    if not url.endswith("/webhook"):
        yield Finding("problem", "webhook", f"The webhook URL, {url}, does not end in /webhook.", fix)
    elif is_local(url) and not is_local(settings.gh_api_url):
        yield Finding("problem", "webhook", f"GitHub cannot reach {url}: that is a local address.", fix)
    elif public_url and url.lower() != f"{public_url}/webhook".lower():
        message = f"Webhooks go to {url}, not to WHYRED_PUBLIC_URL ({public_url})."
        yield Finding("warning", "webhook", message, f"{fix} Or correct WHYRED_PUBLIC_URL.")
    else:
        yield Finding("ok", "webhook", f"Webhooks go to {url}.")
    if not hook.secret:
        message = "The App has no webhook secret, so whyred refuses its webhooks."
        yield Finding("problem", "secret", message, "Set it to GH_SECRET in the App's settings.")
    if str(hook.insecure_ssl) == "1":
        message = "GitHub does not verify this server's certificate."
        yield Finding("warning", "webhook", message, "Enable SSL verification in the App's settings.")


def check_deliveries(newest_first: Sequence[Delivery]) -> Iterator[Finding]:
    latest_tries: dict[str, Delivery] = {}
    for delivery in newest_first:
        # GitHub pings a new App before its server can have the secret.
        if delivery.event != "ping":
            latest_tries.setdefault(delivery.guid, delivery)
    statuses = [_answer_to(delivery) for delivery in latest_tries.values()]
    failures = Counter(status for status in statuses if not 200 <= status < 300)
    for status, times in failures.items():
        level: Level = "problem" if status == statuses[0] else "warning"
        what, fix = _meaning(status)
        since = "" if level == "problem" else " The newest did not."
        message = f"{times} of the last {len(statuses)} deliveries {what}.{since}"
        yield Finding(level, "deliveries", message, fix)
    if not failures:
        message = f"None of the last {len(statuses)} failed." if statuses else "GitHub has sent none lately."
        yield Finding("ok", "deliveries", message)


def _answer_to(delivery: Delivery) -> int:
    """0 for none. GitHub records that as 502 or 504, and only its words tell it from a server's answer."""
    answered = delivery.status_code < 500 or not _NO_ANSWER.search(delivery.status)
    return delivery.status_code if answered else 0


def _meaning(status: int) -> tuple[str, str]:
    if status == 401:
        return (
            "got 401: the secret is wrong",
            "Make GH_SECRET and the App's webhook secret the same, then restart the server.",
        )
    if status == 0:
        return "got no answer", "Check that the server and any tunnel are running, at the webhook URL."
    if status in (502, 504, 530):
        return f"got {status}", "A tunnel or proxy could not reach whyred: check that both are running."
    if status >= 500:
        return f"got {status}", "See the server's log, and check its database and any proxy before it."
    return (
        f"got {status}",
        "Check that the webhook URL leads to whyred's /webhook, with no redirect or login.",
    )
