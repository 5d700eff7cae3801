"""What real hosts put around the server."""

import asyncio
import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import aiohttp
import psycopg

from bot.github.client import proxy_for
from tests.support.needs import need
from tests.support.outputs import BUG, BUGGY
from tests.support.postgres import RUN_AS, free_port
from tests.support.process import eventually
from tests.support.world import YOURS, failed_run, heading, running_bot


async def health(bot):
    async with aiohttp.request("GET", f"{bot.url}/healthz") as response:
        return response.status, (await response.json())["status"]


async def assert_it_works(github, repo, url, **settings):
    async with running_bot(github, url, **settings) as bot:
        for _ in range(3):  # psycopg prepares a statement once it has been used a few times
            pr = await repo.open_pull(files=BUGGY)
            await failed_run(pr, BUG)
            assert heading(await bot.summary(pr)) == YOURS
        assert await health(bot) == (200, "ok")


async def test_a_netrc_entry_for_the_api_is_not_used(github, repo, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password hunter2\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    by_name = github.api_url.replace("127.0.0.1", "localhost")

    await assert_it_works(github, repo, f"sqlite:///{tmp_path}/whyred.db", gh_api_url=by_name)

    assert not [request for request in github.downloads if "Authorization" in request.headers]


def test_the_environments_proxy_is_used_unless_the_host_is_exempt(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://proxy.example:3128")
    monkeypatch.setenv("no_proxy", "git.example")

    assert proxy_for("https://api.github.com/app") == "http://proxy.example:3128"
    assert proxy_for("https://git.example/api/v3/app") is None


async def test_a_database_url_may_hold_options(github, repo, postgres):
    options = "?options=-c%20statement_timeout%3D60000&application_name=why%20red"

    await assert_it_works(github, repo, postgres.new_database() + options)


async def test_health_covers_the_worker(github, postgres, monkeypatch):
    monkeypatch.setattr("bot.app.server.WORKER_START_SECONDS", 0.2)
    url = postgres.new_database()
    with psycopg.connect(url) as connection:
        connection.execute("ALTER TABLE procrastinate_workers RENAME TO lost")

    async with running_bot(github, url) as bot:
        assert await health(bot) == (503, "the worker cannot take work")


@contextmanager
def pgbouncer(url, folder):
    program = need(shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin"), "PgBouncer")
    direct, port = urlsplit(url), free_port()
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={direct.port} user=postgres\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
    )
    with subprocess.Popen([program, "--quiet", folder / "pgbouncer.ini"], user=RUN_AS) as process:
        try:
            yield url.replace(str(direct.port), str(port))
        finally:
            process.terminate()


async def test_pgbouncers_transaction_mode(github, repo, postgres):
    async def is_up():
        try:
            (await asyncio.open_connection("127.0.0.1", urlsplit(url).port))[1].close()
        except OSError:
            return False
        return True

    with pgbouncer(postgres.new_database(empty=True), postgres.folder) as url:
        await eventually(is_up)
        await assert_it_works(github, repo, url)
