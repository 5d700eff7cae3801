"""Signing in and out."""

import time

import pytest
from sqlalchemy import select, update
from yarl import URL

from bot.sandbox import Sandbox
from bot.store import sessions, tables
from bot.web.signin import way_back
from tests.support import openapi
from tests.support.visitors import PUBLIC_URL, Visitor, bot_with_pages

SESSION = "__Host-whyred_session"


@pytest.mark.both_databases
async def test_from_a_link_to_its_page_and_out_again(bot, github, vault, visitor, logs):
    first = await visitor.get("/ci/acme/vault?page=1")
    assert first.status == 404
    assert "<h1>Sign in to go on</h1>" in first.text and 'href="/ci/-/signin"' in first.text

    way = await visitor.authorize("maintainer", Referer=f"{PUBLIC_URL}/ci/acme/vault?page=1")
    back = await visitor.get(way)

    assert back.headers["Location"] == "/ci/acme/vault?page=1"
    cookie = back.cookies[SESSION]
    assert [cookie[key] for key in ("httponly", "secure", "samesite", "max-age")] == [
        True,
        True,
        "Lax",
        "3600",
    ]
    assert list(visitor.cookies) == [SESSION]
    assert "Sign out" in (await visitor.get("/ci/acme/vault")).text
    assert (await visitor.get("/")).headers["Location"] == "/ci/acme"

    (token,) = {r.headers["Authorization"].split()[1] for r in github.requests if r.path.startswith("/user")}
    stored = await bot.services.database.run(lambda c: c.execute(select(tables.sessions)).all())
    for secret in (token, cookie.value[:30], URL(way).query["code"], github.app.client_secret):
        assert secret not in f"{stored} {logs}"
    if openapi.is_installed():
        for request in github.requests:
            openapi.check_request(request)

    assert (await visitor.get("/ci/-/signout")).status in (404, 405)
    await visitor.get("/ci/-/signout", "POST")
    assert visitor.cookies == {}
    visitor.cookies[SESSION] = cookie.value  # a copy of it is of no use either
    assert not await visitor.sees("/ci/acme/vault")


async def test_a_code_works_only_once_and_only_in_the_browser_that_asked(bot, vault, visitor):
    other = Visitor(bot.url)
    way = URL(await visitor.authorize("maintainer"))
    assert (await other.get(str(way))).status == 400

    others_way = URL(await other.authorize("someone"))
    assert "lapsed" in (await other.get(str(way))).text
    assert "lapsed" in (await other.get(str(others_way.update_query(state="é")))).text
    # With its own state, but without the verifier that belongs to the code.
    assert "refused" in (await other.get(str(others_way.update_query(code=way.query["code"])))).text
    assert not await other.sees("/ci/acme/vault")

    way = await visitor.authorize("maintainer")
    before = dict(visitor.cookies)
    assert (await visitor.get(way)).status == 303
    other.cookies = before
    assert "refused" in (await other.get(way)).text


async def test_when_github_does_not_let_someone_in(github, vault, visitor, logs):
    declined = await visitor.get(await visitor.authorize("maintainer", form={"cancel": ""}))
    assert (declined.status, "You declined" in declined.text) == (403, True)

    github.faults.fail("GET", "/repositories$")
    assert (await visitor.get(await visitor.authorize("maintainer"))).status == 502

    github.app.client_secret = "replaced"
    assert (await visitor.get(await visitor.authorize("maintainer"))).status == 400
    assert "incorrect_client_credentials" in logs[-1]["reason"]
    assert visitor.cookies == {}


@pytest.mark.both_databases
async def test_a_session_ends(bot, github, vault, visitor, monkeypatch):
    await visitor.sign_in("maintainer")
    cookie = visitor.cookies[SESSION]
    for altered in (cookie[:-2], cookie.rsplit(".", 2)[0], f"A{cookie}", "é", "." * 3):
        visitor.cookies[SESSION] = altered
        assert not await visitor.sees("/ci/acme/vault")

    visitor.cookies[SESSION] = cookie
    with monkeypatch.context() as patch:
        patch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: int(time.time()) + 3601)
        assert not await visitor.sees("/ci/acme/vault")
    assert await visitor.sees("/ci/acme/vault")

    await bot.services.database.run(
        lambda c: c.execute(update(tables.sessions).values(expires_at=time.time()))
    )
    assert not await visitor.sees("/ci/acme/vault")

    await visitor.sign_in("maintainer")
    await github.revoke_authorization("someone")
    assert await visitor.sees("/ci/acme/vault")
    await github.revoke_authorization("maintainer")
    assert not await visitor.sees("/ci/acme/vault")


@pytest.mark.slow
@pytest.mark.both_databases
async def test_a_sign_in_and_a_session_outlive_their_process_on_enterprise_server(database_url):
    async with Sandbox(api_prefix="/api/v3") as github:
        async with bot_with_pages(github, database_url) as bot:
            await github.repository("acme/vault", private=True).commit()
            member, latecomer = await Visitor(bot.url).sign_in("maintainer"), Visitor(bot.url)
            way = await latecomer.authorize("maintainer")

        async with bot_with_pages(github, database_url) as bot:
            member.url = latecomer.url = bot.url
            await latecomer.get(way)
            assert await member.sees("/ci/acme/vault")
            assert await latecomer.sees("/ci/acme/vault")

        async with bot_with_pages(github, database_url, gh_client_secret="replaced") as bot:
            member.url = bot.url
            assert not await member.sees("/ci/acme/vault")


async def test_the_cookie_does_not_grow_with_the_repositories(bot, github, visitor):
    *_, last = (github.repository(f"acme/part-{number}", private=True) for number in range(101))
    await last.commit()
    github.repository("asleep/app").installation.suspended = True

    await visitor.sign_in("maintainer")

    assert await visitor.sees("/ci/acme/part-100")
    assert len(visitor.cookies[SESSION]) < 200
    member = sessions.Member(1, "everywhere", frozenset((1, id) for id in range(20_000)))
    session_id = await bot.services.database.run(sessions.begin, member, 2)
    assert await bot.services.database.run(sessions.member_of, session_id, 1) == member


@pytest.mark.settings(whyred_public_url=None)
async def test_with_no_public_url_people_come_back_the_way_they_came(bot, vault, visitor):
    back = await visitor.get(await visitor.authorize("maintainer", "/ci/-/signin?next=//elsewhere.example"))

    assert (back.headers["Location"], back.cookies["whyred_session"]["secure"]) == ("/ci", "")
    assert await visitor.sees("/ci/acme/vault")
    assert bot.services.settings.pages_url is None


@pytest.mark.parametrize(
    "asked",
    [
        "https://elsewhere.example/ci/acme",
        "//elsewhere.example",
        "/\\elsewhere.example",
        "/ci/..//elsewhere.example",
        "/ci/%2e%2E//elsewhere.example",
        "/ci/.\t.//elsewhere.example",
        "/ci/..\\\\elsewhere.example",
        "/ci/acme\r\nSet-Cookie: a=b",
        "/ci/acme\n",
        ".elsewhere.example/ci/acme",
        "/ci/-/signin",
        "/ci/" + "a" * 3000,
    ],
    ids=lambda asked: asked[:30],
)
def test_the_way_back_cannot_leave_the_pages(asked):
    assert way_back(asked) == "/ci"


def test_the_way_back_keeps_a_search():
    assert way_back("/ci/acme/-/search?q=../a+b%22") == "/ci/acme/-/search?q=../a+b%22"
