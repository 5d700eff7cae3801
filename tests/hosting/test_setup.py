"""A real `whyred serve` with no credentials, up to its first comment."""

import asyncio
import html
import json
import re
import stat
from contextlib import asynccontextmanager

import aiohttp
import pytest
from yarl import URL

from bot.sandbox import Sandbox
from tests.hosting.browser import PHONE, open_page, scrolls_sideways
from tests.support.outputs import BUG
from tests.support.process import QUICK, Server, eventually, whyred
from tests.support.world import failed_run, summaries

pytestmark = pytest.mark.slow


def no_credentials(github):
    return QUICK | {"GH_API_URL": github.api_url}


@asynccontextmanager
async def setting_up(github, folder, **env):
    """Yields the server and the link that it printed."""
    server = Server(env=no_credentials(github) | env, cwd=folder)
    server.starting = asyncio.create_task(server.start())
    try:
        await eventually(lambda: server.starting.done() or any("Keep the link" in x for x in server.lines))
        yield server, URL(re.search(r"http\S+token=\S+", "".join(server.lines))[0])
    finally:
        server.process.kill()
        await asyncio.gather(server.starting, server.process.wait(), return_exceptions=True)


@pytest.fixture
async def http():
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)) as session:

        async def request(method, url, **options):
            async with session.request(method, url, allow_redirects=False, **options) as response:
                response.page = await response.text()
                return response

        yield request


async def review(http, link, headers=None, **fields):
    form = {"token": link.query["token"], "name": "acme-whyred", "public_url": str(link.origin())}
    return await http("POST", link.with_query(None), data=form | fields, headers=headers)


def attribute(page, before):
    return html.unescape(re.search(f'{before}="(.*?)"', page)[1])


async def way_back_from_github(http, github, link, **fields):
    page = (await review(http, link, **fields)).page
    manifest = attribute(page, 'name="manifest" value')
    offer = await http("POST", attribute(page, "action"), data={"manifest": manifest})
    return URL((await http("POST", github.origin + attribute(offer.page, "action"))).headers["Location"])


async def gets_a_comment(github):
    pr = await github.repository("acme/app").open_pull()
    await failed_run(pr, BUG)
    (comment,) = await eventually(lambda: summaries(pr))
    return comment


@pytest.mark.parametrize(("api_prefix", "organization"), [("", ""), ("/api/v3", "acme")])
async def test_from_the_printed_link_to_a_comment_in_a_browser(tmp_path, http, api_prefix, organization):
    (tmp_path / ".env").write_text("# mine\nWHYRED_RETENTION_DAYS=30\nGH_APP_ID=\n")
    async with Sandbox(api_prefix=api_prefix) as github:
        async with setting_up(github, tmp_path) as (server, link), open_page(viewport=PHONE) as page:
            requests = []
            page.on("request", lambda request: requests.append(request))
            await page.goto(str(link))
            assert "GitHub cannot reach" in await page.get_by_role("alert").inner_text()
            assert not await scrolls_sideways(page)
            await page.get_by_label("Organisation").fill(organization)
            await page.get_by_role("button", name="Review").click()
            await page.get_by_role("button", name="Change").click()
            await page.get_by_label("App name").fill('Acme "<why>" red')
            await page.get_by_role("button", name="Review").click()
            await page.get_by_role("button", name="Continue to GitHub").click()
            await page.get_by_role("button", name=f"for {organization or 'maintainer'}").click()
            async with page.expect_popup() as popup:
                await page.get_by_role("link", name="Install the App").click()
            assert await page.locator("h1").inner_text() == 'Acme "<why>" red is created'
            assert github.secret not in await page.content()
            to_github = next(request for request in requests if request.url.startswith(github.origin))
            assert not (await to_github.all_headers()).get("referer")
            await server.starting
            await (await popup.value).get_by_role("button", name="Install").click()
            await eventually(lambda: "acme" in github.installations)

            assert (await gets_a_comment(github)).user == "acme-why-red[bot]"
            assert (await http("GET", link)).status == 404
            await page.goto(f"{server.url}/ci")
            await page.get_by_role("link", name="Sign in with GitHub").click()
            await page.get_by_role("button", name="Authorize").click()
            await page.wait_for_url(f"{server.url}/ci/acme")
            for secret in (github.secret, github.app.client_secret):
                assert secret not in "".join(server.lines)

        assert (
            (tmp_path / ".env").read_text().startswith("# mine\nWHYRED_RETENTION_DAYS=30\nGH_APP_ID=4242\n")
        )
        assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
        async with Server(env=no_credentials(github), cwd=tmp_path) as restarted:
            github.webhook_url = f"{restarted.url}/webhook"
            assert (await http("GET", f"{restarted.url}/setup", params=link.query)).status == 404
            assert await gets_a_comment(github)


async def test_before_the_app_exists_only_the_tokens_holder_gets_anywhere(github, tmp_path, http):
    async with setting_up(github, tmp_path) as (_, link):
        assert (await http("GET", link.with_path("/healthz"))).status == 200
        assert (await http("GET", link.with_path("/metrics"))).status == 404
        assert (await http("POST", link.with_path("/webhook"), json={})).status == 404
        for token in ("", "wrong", "é"):
            refused = await http("GET", link.with_query(token=token))
            assert (refused.status, link.query["token"] in refused.page) == (403, False)
            assert (await review(http, link, token=token)).status == 403

        back = await way_back_from_github(http, github, link)
        for change in ({"state": "wrong"}, {"state": ""}, {"code": "not/a/code"}):
            assert (await http("GET", back.update_query(change))).status == 403
        assert github.requests == []
        assert (await http("GET", back.update_query(code="expired"))).status == 400
        assert not (tmp_path / ".env").exists()

        github.faults.fail("POST", "conversions")
        assert "Reload this page" in (await http("GET", back)).page
        form, done = await http("GET", link), await http("GET", back)
        assert done.status == 200
        for page in (form, done):
            assert (page.headers["Cache-Control"], page.headers["Referrer-Policy"]) == (
                "no-store",
                "no-referrer",
            )


async def test_the_form_checks_its_fields_and_knows_the_way_back(github, tmp_path, http):
    async with setting_up(github, tmp_path) as (_, link):
        for field, value in [
            ("name", " "),
            ("organization", "acme/app"),
            ("public_url", "ftp://example.com"),
        ]:
            refused = await review(http, link, **{field: value})
            assert refused.status == 400
            assert f"The {field[:6]}" in refused.page

        proxy = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "ci.example.com"}
        form = (await http("GET", link, headers=proxy)).page
        assert attribute(form, 'name="public_url" value') == "https://ci.example.com"
        assert "cannot reach" not in form

        for headers, way_back in [(None, link.origin()), (proxy, "https://ci.example.com/bot")]:
            page = (await review(http, link, headers, public_url=" ci.example.com/bot/webhook/ ")).page
            manifest = json.loads(attribute(page, 'name="manifest" value'))
            assert manifest["hook_attributes"]["url"] == "https://ci.example.com/bot/webhook"
            assert manifest["redirect_url"] == f"{way_back}/setup/done"


@pytest.mark.parametrize(("choice", "env_file"), [("show", ".env"), ("save", "missing/.env")])
async def test_credentials_that_are_not_saved_are_shown_and_work(github, tmp_path, http, choice, env_file):
    async with setting_up(github, tmp_path, WHYRED_ENV_FILE=env_file) as (server, link):
        page = (await http("GET", await way_back_from_github(http, github, link, credentials=choice))).page
        await server.starting
        assert await gets_a_comment(github)

    assert ("could not be saved" in page) == (choice == "save")
    assert not (tmp_path / env_file).exists()
    lines = html.unescape(re.search(r"<textarea.*?>(.*)</textarea>", page, re.S)[1]).splitlines()
    copied = dict(line.split("=", 1) for line in lines)
    async with Server(env=no_credentials(github) | copied, cwd=tmp_path) as restarted:
        github.webhook_url = f"{restarted.url}/webhook"
        assert await gets_a_comment(github)


@pytest.mark.parametrize(
    ("env", "said"),
    [({"DATABASE_URL": "sqlite:///missing/whyred.db"}, "cannot open"), ({"GH_APP_ID": "1"}, "GH_SECRET")],
)
async def test_setup_does_not_start_with_a_bad_database_or_some_credentials(github, tmp_path, env, said):
    status, _, err = await whyred("serve", env=no_credentials(github) | env, cwd=tmp_path)

    assert (status, "token=" in err) == (2, False)
    assert said in err
