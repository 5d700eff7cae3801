import json
import sqlite3
import time
from contextlib import closing
from email.utils import formatdate

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from sqlalchemy import make_url

from bot.app.doctor.examine import examine
from bot.app.doctor.webhook import Hook, check_hook
from bot.app.server import run_process
from bot.settings import Settings
from bot.store.schema import open_for_writing
from tests.support.process import whyred
from tests.support.world import running_bot


@pytest.fixture
def doctor(github, repo, tmp_path, monkeypatch):
    """A sound setup. The call returns all that is not ok, but for the standing warning on SQLite."""
    monkeypatch.chdir(tmp_path)
    open_for_writing("sqlite:///whyred.db").close()
    github.webhook_url = "https://ci.example.com/webhook"

    async def complaints(**env):
        for name, value in (github.env() | env).items():
            monkeypatch.setenv(name, value)
        found = [f for f in await examine() if f.level != "ok" and "does not last" not in f.message]
        assert all(f.fix or "was not asked" in f.message for f in found)
        return [f"{f.level} {f.check}: {f.message} {f.fix}" for f in found]

    return complaints


def assert_says(complaints, *expected):
    assert len(complaints) == len(expected), complaints
    for complaint, (start, words) in zip(complaints, expected, strict=True):
        assert complaint.startswith(start), complaint
        assert words in complaint


@pytest.mark.both_databases
async def test_a_running_server_is_well_and_is_only_read(github, repo, database_url, tmp_path):
    async with running_bot(github, database_url) as bot:
        await repo.open_pull()
        await bot.settle()
        github.requests.clear()

        env = github.env() | {"DATABASE_URL": database_url}
        status, out, _ = await whyred("doctor", "--json", env=env, cwd=tmp_path)

    result = json.loads(out)
    assert (status, result["ok"]) == (0, True)
    warnings = [f["message"] for f in result["findings"] if f["level"] != "ok"]
    assert ["does not last" in w for w in warnings] == ([True] if database_url.startswith("sqlite") else [])
    assert {request.method for request in github.requests} == {"GET"}


async def test_with_nothing_set_it_names_each_setting_and_creates_nothing(github, tmp_path):
    status, out, _ = await whyred("doctor", env={"GH_API_URL": github.api_url}, cwd=tmp_path)

    assert (status, list(tmp_path.iterdir()), github.requests) == (1, [], [])
    for words in ("GH_APP_ID is not set", "GH_PRIVATE_KEY", "GH_SECRET", "no database", "3 problems"):
        assert words in out


@pytest.mark.parametrize(
    ("env", "start", "words"),
    [
        ({"GH_APP_ID": "Iv23abc"}, "problem settings", "GH_APP_ID"),
        ({"GH_APP_ID": "1"}, "problem app", "has no App 1"),
        ({"GH_SECRET": ""}, "problem secret", "GH_SECRET is not set"),
        ({"WHYRED_DRY_RUN": "true"}, "warning dry run", "not posted"),
        ({"WHYRED_ALLOWED_OWNERS": "other"}, "problem installations", "acme has installed"),
        ({"WHYRED_PUBLIC_URL": "https://new.example.com"}, "warning webhook", "new.example.com/webhook"),
        ({"DATABASE_URL": "mysql://db/whyred"}, "problem database", "must start with"),
        ({"DATABASE_URL": "sqlite:///missing/whyred.db"}, "problem database", "missing or cannot be written"),
        ({"DATABASE_URL": "sqlite:///other.db"}, "warning database", "no database at"),
    ],
)
async def test_a_wrong_setting(doctor, env, start, words):
    assert_says(await doctor(**env), (start, words))


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"GH_PRIVATE_KEY": "-----BEGIN RSA"}, "does not hold an RSA"),
        ({"GH_PRIVATE_KEY": "", "GH_PRIVATE_KEY_PATH": "gone.pem"}, "cannot read gone.pem"),
    ],
)
async def test_an_unreadable_key(doctor, env, words):
    assert_says(await doctor(**env), ("problem key", words), ("warning app", "not asked"))


async def test_signing_in(doctor, github):
    async def with_pages(**env):
        sound = github.client_env() | {"WHYRED_PUBLIC_URL": "https://ci.example.com", "WHYRED_WEB": ""}
        return await doctor(**sound | env)

    assert_says(await with_pages(), ("problem sign-in", "https://ci.example.com/ci/-/callback must be"))
    github.app.callback_urls.append("https://ci.example.com/ci/-/callback")
    assert_says(await with_pages())
    assert_says(await with_pages(GH_CLIENT_ID="4242"), ("problem sign-in", "Set it to Iv23sandbox4242"))
    assert_says(await with_pages(GH_CLIENT_SECRET=github.secret), ("problem sign-in", "GH_CLIENT_SECRET"))
    assert_says(await with_pages(GH_CLIENT_SECRET=""), ("warning pages", "off, because GH_CLIENT_SECRET"))
    assert_says(
        await with_pages(GH_CLIENT_ID="", WHYRED_WEB="signin"), ("problem pages", "needs GH_CLIENT_ID")
    )
    assert_says(await with_pages(WHYRED_WEB="on"), ("problem settings", "'off', 'signin' or 'public'"))
    assert_says(await with_pages(WHYRED_PUBLIC_URL=""), ("warning pages", "nothing links to the pages"))

    github.app.events.remove("repository")
    assert_says(await with_pages(), ("warning events", "repository"))
    assert_says(
        await with_pages(WHYRED_WEB="public"),
        ("warning events", "repository"),
        ("problem pages", "for 300 s"),
    )


async def test_another_apps_key(doctor):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    assert_says(await doctor(GH_PRIVATE_KEY=key.decode()), ("problem app", "not one of App 4242's"))


async def test_a_wrong_api_url_and_an_outage(doctor, github):
    assert_says(await doctor(GH_API_URL=f"{github.origin}/wrong"), ("problem app", "/api/v3"))
    github.faults.fail("GET", "^/app$", 200, message="a proxy's page")
    assert_says(await doctor(), ("problem app", "not from GitHub's API"))
    github.faults.fail("GET", "installations")
    assert_says(await doctor(), ("problem installations", "502"))


async def test_a_fast_clock(doctor, github):
    message = "'Expiration time' claim ('exp') is too far in the future"
    date = {"Date": formatdate(time.time() - 600, usegmt=True)}
    github.faults.fail("GET", "^/app$", 401, message=message, headers=date, times=None)

    assert_says(await doctor(), ("problem app", "NTP"), ("problem clock", "ahead of GitHub's"))


async def test_missing_permissions_and_events(doctor, github):
    github.app.permissions |= {"actions": "read", "checks": "read", "pull_requests": "read"}
    del github.app.permissions["issues"]
    github.app.events.remove("workflow_run")
    github.installations["acme"].permissions = dict(github.app.permissions)

    assert_says(
        await doctor(),
        ("warning permissions", "re-runs are off"),
        ("warning permissions", "its own checks are off"),
        ("problem permissions", "issues: write"),
        ("problem permissions", "pull_requests: write"),
        ("problem events", "workflow_run"),
    )


async def test_installations_that_are_not_served_in_full(doctor, github):
    for owner in ("asleep", "behind", "careful", "stranger"):
        github.repository(f"{owner}/app")
    github.installations["asleep"].suspended = True
    del github.installations["behind"].permissions["contents"]
    github.installations["careful"].permissions["actions"] = "read"

    assert_says(
        await doctor(WHYRED_ALLOWED_OWNERS="ACME, asleep, behind, careful"),
        ("warning installations", "asleep is suspended"),
        ("problem installations", "behind has not accepted the App's new permissions (contents: read)"),
        ("warning installations", "careful has not accepted"),
        ("warning installations", "stranger has installed"),
    )
    github.installations.clear()
    assert_says(await doctor(), ("problem installations", "/apps/whyred/installations/new"))


@pytest.mark.parametrize(
    ("url", "words"), [(None, "no active webhook"), ("https://ci.example.com/", "does not end in /webhook")]
)
async def test_a_wrong_webhook_url(doctor, github, url, words):
    github.webhook_url = url
    assert_says(await doctor(), ("problem webhook", words))


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1", "[::1]:8080", "0.0.0.0"])
def test_a_local_webhook_with_no_secret(host):
    found = check_hook(Hook(url=f"http://{host}/webhook", insecure_ssl="1"), Settings())

    assert [(f.level, f.check) for f in found] == [
        ("problem", "webhook"),
        ("problem", "secret"),
        ("warning", "webhook"),
    ]


async def test_failed_deliveries_until_they_are_made_good(doctor, github, repo):
    settings = Settings(host="127.0.0.1", port=0, **{k.lower(): v for k, v in github.env().items()})
    # With no worker, which would ask for the failed deliveries again.
    async with run_process(settings, worker=False) as process:
        github.webhook_url = f"http://127.0.0.1:{process.port}/webhook"
        secret, github.secret = github.secret, "another"
        await repo.open_pull()
        assert_says(await doctor(), ("problem deliveries", "the secret is wrong"))

        github.secret, rejected = secret, list(github.webhooks.deliveries)
        await repo.open_pull()
        assert_says(await doctor(), ("warning deliveries", "The newest did not"))

        for delivery in rejected:
            await github.webhooks.repeat(delivery.webhook)
        assert await doctor() == []


async def test_a_dead_tunnel_is_not_taken_for_the_servers_own_error(doctor, github, repo, unused_tcp_port):
    github.webhook_url = f"http://127.0.0.1:{unused_tcp_port}/webhook"
    await repo.open_pull()

    assert_says(await doctor(), ("problem deliveries", "got no answer"))


async def test_files_that_anyone_can_read(doctor, github, tmp_path):
    (tmp_path / "app.pem").write_text(github.env()["GH_PRIVATE_KEY"])
    (tmp_path / ".env").write_text("GH_PRIVATE_KEY_PATH=app.pem\n")
    files = [tmp_path / ".env", tmp_path / "app.pem"]
    for path in files:
        path.chmod(0o644)
    assert_says(await doctor(GH_PRIVATE_KEY=""), *(("warning files", f"chmod 600 {p.name}") for p in files))

    for path in files:
        path.chmod(0o600)
    assert await doctor(GH_PRIVATE_KEY="") == []


async def test_a_newer_or_damaged_database_is_named_and_left_as_it_is(doctor, tmp_path):
    path = tmp_path / "whyred.db"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")

    for content, words in [(path.read_bytes(), "restore a backup"), (b"text " * 100, "not a database")]:
        path.write_bytes(content)
        assert_says(await doctor(), ("problem database", words))
        assert path.read_bytes() == content


async def test_a_postgres_database_that_is_empty_or_missing(doctor, postgres):
    url = postgres.new_database(empty=True)

    assert_says(await doctor(DATABASE_URL=url), ("warning database", "missing or old"))
    absent = make_url(url).set(database="absent", password="hunter2").render_as_string(hide_password=False)
    complaints = await doctor(DATABASE_URL=absent)
    assert_says(complaints, ("problem database", "absent"))
    assert "hunter2" not in complaints[0]
