"""The setting, and what Apprise really sends to each service."""

import asyncio
import json
import re
import sys
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt
from requests.adapters import HTTPAdapter

from bot.app.alert_hooks import load_hooks
from bot.insights.alerts import Notice
from bot.insights.incidents import Culprit
from bot.render.alerts import Audience, digest_message, news_message
from bot.settings import Settings, SettingsError
from tests.support.hooks import SECRET, running_chat, running_mail
from tests.support.incidents import incident

SITE = "http://127.0.0.1"
URLS = {
    "slack": f"slack://T1JJ3T3L2/A1BRTD4JD/{SECRET}",
    "discord": f"discord://{'4' * 18}/{SECRET}",
    "teams": f"workflows://127.0.0.1/{'a' * 32}/{SECRET}",
}
URLS |= {
    "slack blocks": URLS["slack"] + "?blocks=yes&format=markdown",
    "slack markdown": URLS["slack"] + "?format=markdown",
    "discord markdown": URLS["discord"] + "?format=markdown",
}
HOSTILE = (
    "<!channel> !here> <@U1> @everyone @\u200bhere <@&1> <at>boss</at> &lt;!channel&gt;",
    "[x](http://evil.test) <http://evil.test|x> www.evil.test\r\nBcc: x\n# big\n> q",
    "**b** *i* _i_ __u__ ~~s~~ ||s|| `c` ``` :tada: <b>h</b> {{DATE(1)}}",
)
PAGE = re.escape(f"{SITE}/ci/acme/-/incidents/a1")
OUR_LINK = rf"\[{PAGE}\]\({PAGE}\)|<{PAGE}\|{PAGE}>|{PAGE}"
ACTIVE = r"[<>*`~|]|&lt;|&gt;|@(everyone|here|U1)|://evil|www\.|\]\(|\b_\w|:tada:|\{\{|^\s*(# |Bcc)"


def hooks(value):
    return load_hooks(Settings(whyred_alerts=value if isinstance(value, str) else json.dumps(value)))


def hostile_message(hook, text):
    culprit = Culprit("pull", text, "http://evil.test/x")
    seen = incident(
        title=text, text=f"E {text}", owners=(text, "@everyone", "@acme/infra"), suspects=(culprit,)
    )
    return news_message([Notice("opened", seen)], Audience("acme", SITE, SITE, hook.names_ping))


def strings(value):
    if isinstance(value, dict | list):
        return [s for item in (value.values() if isinstance(value, dict) else value) for s in strings(item)]
    return [value] if isinstance(value, str) else []


@pytest.fixture
async def chat(monkeypatch):
    """Whatever host a service has, its requests go to the mock."""
    send = HTTPAdapter.send

    def to_the_mock(adapter, request, **options):
        request.url = f"http://127.0.0.1:{running.port}/room{urlsplit(request.url).path}"
        return send(adapter, request, **options | {"proxies": {}})

    async with running_chat() as running:
        monkeypatch.setattr(HTTPAdapter, "send", to_the_mock)
        yield running


@pytest.mark.parametrize("service", URLS)
async def test_no_text_pings_or_becomes_markup(chat, service):
    for text in HOSTILE:
        (hook,) = hooks({"acme": URLS[service]})
        assert await asyncio.to_thread(hook.send, hostile_message(hook, text), 10) is None

    assert len(chat.got["room"]) == len(HOSTILE)
    for payload in chat.got["room"]:
        sent, links = re.subn(OUR_LINK, "", "\n".join(strings(payload)))
        assert links == 1
        assert re.search(ACTIVE, sent, re.MULTILINE) is None
        assert "mention" not in json.dumps(payload)
        assert {token.type for line in MarkdownIt().parseInline(sent) for token in line.children} <= {
            "text",
            "softbreak",
        }
        assert ("@acme/infra" in sent) is (service in ("slack", "discord", "teams"))


@pytest.mark.parametrize("form", ["", "&format=html"])
async def test_no_text_becomes_markup_or_a_header_in_mail(form):
    async with running_mail() as (port, mails):
        (hook,) = hooks({"acme": f"mailto://127.0.0.1:{port}?from=ci@acme.test&to=dev@acme.test{form}"})
        assert await asyncio.to_thread(hook.send, hostile_message(hook, " ".join(HOSTILE)), 10) is None

    (mail,) = mails
    assert (mail["Subject"], mail["To"], mail["Bcc"]) == (
        "New: broken branch in acme/app",
        "dev@acme.test",
        None,
    )
    assert mail.get_body().get_content_type() == ("text/html" if form else "text/plain")
    assert re.search(ACTIVE, mail.get_body().get_content().replace("<br/>", "\n"), re.MULTILINE) is None


def test_a_message_says_what_who_and_where():
    suspects = (
        Culprit("pull", "acme/app#12", f"{SITE}/acme/app/pull/12"),
        Culprit("commit", "acme/app@1a2b3c4"),
    )
    seen = incident(suspects=suspects, owners=("@acme/shop",))

    title, body, _ = news_message([Notice("opened", seen)], Audience("acme", SITE, names_ping=False))

    assert [title, *body.splitlines()] == [
        "New: broken branch in acme/app",
        "Cause: 'main' is broken: 'test_total' fails",
        "Error: assert 3 == 4",
        "Cost so far: 3 jobs, 2 pull requests, 12 minutes",
        f"Suspects: acme/app#12 {SITE}/acme/app/pull/12, acme/app@1a2b3c4",
        "Owners: @acme/shop",
        f"{SITE}/acme/app/actions/runs/1/job/2",
    ]


@pytest.mark.parametrize("number", [1, 2, 200])
def test_the_longest_message_fits_discord(number):
    long, to = "x" * 500, Audience("acme", SITE, SITE)
    suspects = (Culprit("pull", long, f"{SITE}/{'x' * 150}"),) * 9
    seen = incident(
        title=long,
        text="y" * 500,
        owners=(long,) * 9,
        suspects=suspects,
        repositories=(f"{long[:39]}/{long[:100]}",) * 9,
    )

    for title, body, _ in (
        news_message([Notice("opened", seen)] * number, to),
        digest_message([seen] * number, to),
    ):
        assert len(title) + len(body) < 1990
        assert (f"more, at {SITE}/ci/acme" in body) is (number == 200)


def test_names_are_in_any_case_and_each_url_is_a_hook():
    one, two, three = (f"json://127.0.0.1/{n}" for n in range(3))

    found = hooks({"ACME": [one, two], " Acme/Audio": three, "acme/app": one})

    assert [(hook.name, hook.scope) for hook in found] == [
        ("acme", "acme"),
        ("acme#2", "acme"),
        ("acme/audio",) * 2,
    ]


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (f"slack://{SECRET}", "is not JSON, at character 1"),
        ([f"slack://{SECRET}"], "must be a JSON object"),
        ({f"slack://{SECRET}": "acme"}, "name number 1"),
        ({"acme": {"url": SECRET}}, "acme needs a URL"),
        ({"acme": f"slak://{SECRET}"}, "a URL of acme is not one"),
        ({"acme": f"slack://{SECRET}"}, "a URL of acme is not one"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(value, said, caplog):
    with pytest.raises(SettingsError, match=said) as raised:
        hooks(value)

    assert SECRET not in f"{raised.value}{caplog.text}"


def test_only_alerts_need_apprise(monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)

    assert hooks({}) == []
    with pytest.raises(SettingsError, match="the `alerts` extra"):
        hooks({"acme": "json://127.0.0.1/"})
