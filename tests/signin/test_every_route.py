"""Every route of the pages, as a stranger, as a member with one repository, and as another owner."""

import re
import time
from contextlib import asynccontextmanager
from itertools import chain

import pytest
from aiohttp import web
from sqlalchemy import delete, select

from bot.app.server import listen
from bot.github.oauth import OAuthClient
from bot.store import tables
from bot.web.app import add_pages
from bot.web.site import Site
from tests.support.outputs import FLAKE_ERROR, pytest_output
from tests.support.visitors import Visitor
from tests.support.world import failed_run, green_run, rerun_passes, summaries

OUTAGE = "ERROR: HTTP error 503 while getting https://packages.example.org/packages/arrays-2.3.0.whl"
QUERY = "?q=error+503&name=tests/test_app.py::test_delivery"
# These belong to no owner. Any other route must name its owner, and each of its parts needs a value below.
GENERAL = {"/", "/ci", "/ci/", "/ci/-/pages.{kind}", "/ci/-/signin", "/ci/-/callback", "/ci/-/signout"}


async def give_a_history(repo):
    """An outage that all repositories share, and a flake and a broken branch in its own words."""
    word = repo.name
    await repo.commit({".github/CODEOWNERS": f"* @{repo.owner}/{word}-team\n"}, author=f"{word}-lead")
    await green_run(repo, job=f"{word}-job")
    pr = await repo.open_pull(author=f"{word}-author", title=f"Improve {word}", files={"README.md": "Hi"})
    flaky = await failed_run(pr, pytest_output(test_delivery=FLAKE_ERROR), job=f"{word}-job")
    await rerun_passes(flaky, f"{word}-job")
    await failed_run(pr, OUTAGE, job=f"{word}-fetch", command="pip install .", workflow="Build")
    await repo.commit({"a.py": "pass"}, message=f"Break {word}", author=f"{word}-lead")
    await failed_run(repo, pytest_output(**{f"test_{word}": f"KeyError: '{word}'"}), job=f"{word}-job")
    return pr


@asynccontextmanager
async def pages_of(bot, mode):
    """Another process on the same database, whose clock stands still. Yields its address and its routes."""
    services, application, now = bot.services, web.Application(), time.time() + 3600
    settings = services.settings.model_copy(update={"whyred_web": mode})
    oauth = OAuthClient.of(settings, services.session)
    add_pages(application, Site(services.database, settings, oauth, clock=lambda: now))
    routes = [route for route in application.router.routes() if route.resource.canonical not in GENERAL]
    assert {route.method for route in routes} == {"GET", "HEAD"}
    patterns = {route.resource.canonical for route in routes}
    assert all(pattern.startswith("/ci/{owner}") for pattern in patterns)
    async with listen(application, "127.0.0.1", 0) as port:
        yield f"http://127.0.0.1:{port}", sorted(patterns)


async def parts_of(bot, repo):
    """The values that lead to this repository's pages."""

    async def stored(column):
        its = select(column).where(column.table.c.repository_id == repo.id).order_by(column)
        return await bot.services.database.run(lambda connection: connection.scalars(its).all())

    names = {"owner": [repo.owner], "repo": [repo.name], "number": [1]}
    return names | {"key": await stored(tables.jobs.c.key), "id": await stored(tables.incidents.c.id)}


def paths_of(patterns, parts):
    paths = list(patterns)
    for name, values in parts.items():
        assert values
        paths = [path.replace(f"{{{name}}}", str(value)) for path in paths for value in values]
    assert not [path for path in paths if "{" in path], "give the route's new part a value"
    return sorted({path + QUERY for path in paths})


async def test_every_route_hides_what_may_not_be_seen(bot, github, vault):
    github.repository("acme/shop", private=True).collaborators["member"] = "read"
    github.repository("rival/plans", private=True).collaborators["boss"] = "read"
    await github.repository("acme/shop").commit()
    parts = {"owner": ["acme"], "repo": ["vault"], "number": [1], "key": ["a"], "id": ["b"]}

    async with pages_of(bot, "public") as (url, patterns):
        of_a_repository = [pattern for pattern in patterns if "{repo}" in pattern]
        for login, hidden in {None: patterns, "boss": patterns, "member": of_a_repository}.items():
            visitor = await Visitor(url).sign_in(login) if login else Visitor(url)
            missing = await visitor.get("/ci/nobody/nothing")
            assert missing.status == 404
            for path in paths_of(hidden, parts):
                assert await visitor.get(path) == missing, path


@pytest.mark.slow
@pytest.mark.both_databases
async def test_no_page_shows_or_counts_what_may_not_be_seen(bot, github):
    vault = github.repository("acme/vault", private=True)
    shop = github.repository("acme/shop", private=True)
    docs = github.repository("acme/docs")
    plans = github.repository("rival/plans", private=True)
    shop.collaborators["member"] = plans.collaborators["boss"] = "read"
    every = [vault, plans, shop, docs]
    pulls = [await give_a_history(repo) for repo in every]
    await bot.settle()
    parts = {repo: await parts_of(bot, repo) for repo in every}
    assert set(parts[vault]["id"]) & set(parts[shop]["id"]) & set(parts[docs]["id"])
    assert not re.search("vault|shop|plans|rival", summaries(pulls[-1])[0].body)

    async with pages_of(bot, "signin") as (signin, patterns), pages_of(bot, "public") as (public, _):
        stranger, member, boss = Visitor(public), Visitor(signin), Visitor(public)
        may_see = {
            Visitor(signin): [],
            stranger: [docs],
            await member.sign_in("member"): [shop],
            await boss.sign_in("boss"): [plans, docs],
        }
        paths = {repo: paths_of(patterns, parts[repo]) for repo in every}
        # Nor does a repository that may be seen lead to another's job.
        asked = {"/ci", f"/ci/acme/shop/jobs/{parts[vault]['key'][0]}", *chain(*paths.values())}
        shown = {}
        for visitor, allowed in may_see.items():
            missing = await visitor.get("/ci/nobody/nothing")
            assert missing.status == 404
            theirs = {path for repo in allowed for path in paths[repo]}
            hidden_words = "|".join(repo.name for repo in every if repo not in allowed)
            for path in sorted(asked):
                answer = await visitor.get(path)
                assert answer.headers["Cache-Control"] == "no-store"
                assert re.fullmatch(r"([a-z-]+ ('none'|'self'|'self' data:)(; |$))+", policy_of(answer))
                assert not re.search(rf"\b({hidden_words})\b|test_({hidden_words})", answer.text), path
                if path in theirs or path == "/ci":
                    assert answer.status in (200, 303), path
                    shown[visitor, path] = answer
                else:
                    assert answer == missing, path

        # No sum counts what is hidden: the pages are the same without it.
        for visitor, gone in [(member, [vault]), (stranger, [vault, shop, plans])]:
            erase = delete(tables.repositories).where(tables.repositories.c.id.in_(repo.id for repo in gone))
            await bot.services.database.run(lambda connection, erase=erase: connection.execute(erase))
            for (who, path), before in shown.items():
                if who is visitor:
                    assert (await visitor.get(path)).text == before.text, path


def policy_of(answer):
    return answer.headers["Content-Security-Policy"]
