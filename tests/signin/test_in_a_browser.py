"""Real processes, and a real browser."""

import asyncio
import signal
import socket
import stat
import time

import pytest

from tests.hosting.browser import open_page
from tests.support.outputs import BUG
from tests.support.process import QUICK, Server, spawn, whyred
from tests.support.visitors import Visitor
from tests.support.world import failed_run

pytestmark = pytest.mark.slow


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.mark.both_databases
async def test_signing_in_from_a_link_across_a_crash_and_out(github, database_url, tmp_path):
    # Not 127.0.0.1, so that GitHub is another site, as SameSite sees it.
    url = f"http://localhost:{(port := free_port())}"
    env = QUICK | github.env() | github.client_env()
    env |= {"DATABASE_URL": database_url, "PORT": str(port), "WHYRED_PUBLIC_URL": url}
    github.app.callback_urls.append(f"{url}/ci/-/callback")
    async with Server(env=env, cwd=tmp_path) as server, open_page() as page:
        github.webhook_url, complaints, visited = f"{server.url}/webhook", [], []
        page.on("console", lambda message: "Security" in message.text and complaints.append(message.text))
        page.on("request", lambda request: visited.append(request.url))
        await github.repository("acme/vault", private=True).commit()

        await page.goto(f"{url}/ci/acme/vault")
        await page.get_by_role("link", name="Sign in with GitHub").click()
        await page.get_by_role("button", name="Authorize").click()
        await page.wait_for_url(f"{url}/ci/acme/vault")
        assert "vault" in await page.title()
        assert await page.evaluate("document.cookie") == ""

        (cookie,) = await page.context.cookies()
        too_long = Visitor(server.url)
        too_long.cookies = {cookie["name"]: cookie["value"], "other": "a" * 9000}
        assert (await too_long.get("/ci/acme")).status == 400
        await server.stop(signal.SIGKILL)
        code = next(url for url in visited if "callback?" in url).partition("code=")[2][:20]
        for secret in (code, cookie["value"][:40], "ghu_"):
            assert secret not in "".join(server.lines)

        await server.start()
        assert (await page.reload()).status == 200
        await page.get_by_role("button", name="Sign out").click()
        await page.wait_for_url(f"{url}/ci")
        assert (await page.goto(f"{url}/ci/acme/vault")).status == 404
        assert complaints == []


async def test_web_shows_the_last_replay(github, tmp_path):
    await failed_run(await github.repository("acme/vault", private=True).open_pull(), BUG)
    await asyncio.sleep(github.clock.tick().timestamp() - time.time())
    env = {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token(), "XDG_CACHE_HOME": str(tmp_path)}
    assert (await whyred("replay", "acme/vault", env=env, cwd=tmp_path))[0] == 0
    assert stat.S_IMODE((tmp_path / "whyred/last-replay.db").stat().st_mode) == 0o600

    process = await spawn(["web"], env, tmp_path, stdout=asyncio.subprocess.PIPE)
    try:
        address = (await process.stdout.readline()).decode().strip()
        assert address.endswith("/ci/acme")
        assert "test_parse_dates" in (await Visitor(address).get("/-/search?q=2024-02-30")).text
    finally:
        process.terminate()
    assert await process.wait() == 0
