"""`WHYRED_WEB`, and `whyred web`."""

import pytest

from bot.app.local_pages import serve_locally
from bot.settings import Settings, SettingsError
from tests.support.process import whyred
from tests.support.visitors import PUBLIC_URL, Visitor
from tests.support.world import running_bot

CLIENT = {"gh_client_id": "Iv23abc", "gh_client_secret": "0123abcd"}


@pytest.mark.parametrize(
    ("given", "mode"),
    [
        ({}, "off"),
        ({"gh_client_id": "Iv23abc"}, "off"),
        (CLIENT, "signin"),
        (CLIENT | {"whyred_web": "Off"}, "off"),
        ({"whyred_web": "public"}, "public"),
    ],
)
def test_the_mode(given, mode):
    settings = Settings(**given, whyred_public_url=PUBLIC_URL)
    settings.check_pages()
    assert (settings.web_mode, settings.pages_url) == (mode, None if mode == "off" else PUBLIC_URL)


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"whyred_web": "signin"}, "signin needs GH_CLIENT_ID and GH_CLIENT_SECRET"),
        ({"whyred_web": "public", "gh_client_id": "Iv23abc"}, "public needs GH_CLIENT_SECRET"),
        (CLIENT | {"whyred_public_url": f"{PUBLIC_URL}/bot"}, "cannot be served below /bot"),
    ],
)
async def test_the_server_refuses_pages_that_cannot_work(github, database_url, given, error):
    with pytest.raises(SettingsError, match=error):
        async with running_bot(github, database_url, **given):
            pass


async def test_a_deployment_shows_nothing_until_it_is_turned_on(github, repo, database_url):
    async with running_bot(github, database_url) as bot:
        await repo.commit()
        for path in ("/", "/ci", "/ci/acme", "/ci/acme/app", "/ci/-/signin"):
            assert await Visitor(bot.url).get(path) == await Visitor(bot.url).get("/nothing")

    async with running_bot(github, database_url, whyred_web="public") as bot:
        assert "Sign in" not in (await Visitor(bot.url).get("/ci/acme/app")).text
        assert await Visitor(bot.url).sees("/ci/acme/app")
        assert not await Visitor(bot.url).sees("/ci/-/signin")

    async with running_bot(github, database_url, whyred_web="public", whyred_allowed_owners="other") as bot:
        assert not await Visitor(bot.url).sees("/ci/acme/app")


async def test_on_loopback_all_is_shown_but_not_under_another_name(bot, vault):
    async with serve_locally(bot.services.database) as origin:
        visitor, port = Visitor(origin), origin.rpartition(":")[2]
        assert origin.startswith("http://127.0.0.1:")
        for host in (f"127.0.0.1:{port}", "LOCALHOST:9000", "localhost", "[::1]:9000"):
            assert (await visitor.get("/ci/acme/vault", Host=host)).status == 200
        for host in (f"rebound.example:{port}", "localhost.rebound.example", "localhost:1@rebound.example"):
            for path in ("/ci/acme/vault", "/ci/acme/nothing", "/"):
                assert (await visitor.get(path, Host=host)).status == 403
        assert not await visitor.sees("/metrics")


@pytest.mark.parametrize(
    ("arguments", "env", "words"),
    [
        ([], {}, "`whyred serve` creates it. Or run `whyred replay OWNER`"),
        (["--replay"], {}, "there has been no replay"),
        ([], {"DATABASE_URL": "sqlite:///other.db"}, "other.db"),
    ],
)
async def test_web_with_nothing_to_show(tmp_path, arguments, env, words):
    status, _, error = await whyred(
        "web", *arguments, env=env | {"XDG_CACHE_HOME": str(tmp_path)}, cwd=tmp_path
    )

    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert words in error
