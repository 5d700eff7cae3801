"""What is shown changes with the repository, however GitHub's webhooks come."""

import time

import pytest
from sqlalchemy import update

from bot.app.visibility import keep_checking_visibility
from bot.store import repositories, tables, visibility
from tests.support.visitors import Visitor
from tests.support.world import green_run

pytestmark = pytest.mark.settings(whyred_web="public")


@pytest.fixture
async def app(bot, repo, visitor):
    await repo.commit()
    await bot.settle()
    assert await visitor.sees("/ci/acme/app")
    return repo


async def next_sweep(bot):
    await keep_checking_visibility(bot.services)
    await bot.settle()


async def change_stored(bot, **values):
    await bot.services.database.run(lambda c: c.execute(update(tables.repositories).values(values)))


@pytest.mark.both_databases
async def test_one_that_turns_private_is_hidden_at_once_and_late_webhooks_do_not_show_it(
    bot, github, app, visitor
):
    member = await Visitor(bot.url).sign_in("maintainer")
    github.webhooks.hold()
    await app.commit()
    await app.set_private(False)
    late, github.webhooks.held = github.webhooks.held, []
    await github.webhooks.release()

    await app.set_private(True)
    assert not await visitor.sees("/ci/acme/app")
    await github.webhooks.send(*late)
    assert not await visitor.sees("/ci/acme/app")
    await bot.settle()
    assert not await visitor.sees("/ci/acme")
    assert await member.sees("/ci/acme/app")

    await app.set_private(False)
    await bot.settle()
    assert await visitor.sees("/ci/acme/app")


@pytest.mark.both_databases
async def test_an_app_that_is_not_told_learns_it_from_any_webhook_or_the_next_sweep(
    bot, github, app, visitor
):
    github.app.events.remove("repository")
    await app.set_private(True)
    await green_run(app, branch="topic")  # which is of no other interest
    assert not await visitor.sees("/ci/acme/app")

    for private in (False, True):
        await app.set_private(private)
        await next_sweep(bot)
        assert await visitor.sees("/ci/acme/app") is not private


@pytest.mark.both_databases
async def test_what_github_has_not_confirmed_is_private(bot, app, visitor):
    for unsure in ({"public": None}, {"visibility_at": time.time() - 901}):
        await change_stored(bot, **unsure)
        assert not await visitor.sees("/ci/acme/app")
        await next_sweep(bot)
        assert await visitor.sees("/ci/acme/app")

    asked_at = time.time()
    await app.set_private(True)
    await bot.services.database.run(visibility.confirm, app.id, "acme/app", False, asked_at)
    assert not await visitor.sees("/ci/acme/app")


@pytest.mark.both_databases
async def test_nobody_sees_a_suspended_or_removed_installation(bot, github, app, visitor):
    member = await Visitor(bot.url).sign_in("maintainer")

    async def is_shown():
        (shown,) = {await visitor.sees("/ci/acme/app"), await member.sees("/ci/acme/app")}
        return shown

    await github.suspend("acme")
    assert not await is_shown()
    await github.unsuspend("acme")
    await bot.settle()
    assert await is_shown()

    with github.webhooks.dropped():
        await github.suspend("acme")
        await next_sweep(bot)
        assert not await is_shown()
        await github.unsuspend("acme")
        await app.set_covered(False)
        await next_sweep(bot)
        assert not await visitor.sees("/ci/acme/app")
        await github.uninstall("acme")
        await next_sweep(bot)
        assert not await is_shown()


@pytest.mark.both_databases
async def test_one_that_is_still_being_erased_is_gone_already(bot, app, visitor, monkeypatch):
    monkeypatch.setattr("bot.store.erasure.erase_some", lambda connection: False)

    await app.delete()

    assert await bot.services.database.run(repositories.get, app.id)
    assert not await visitor.sees("/ci/acme/app")


async def test_a_name_gives_no_right(bot, github, vault, visitor):
    member = await Visitor(bot.url).sign_in("maintainer")

    await vault.rename("safe")
    assert await member.sees("/ci/acme/safe")
    assert await visitor.get("/ci/acme/vault") == await visitor.get("/ci/acme/nothing")

    del github.repositories["acme/vault"]
    namesake = github.repository("acme/vault", private=True)
    namesake.collaborators = {}
    await namesake.commit()
    assert not await member.sees("/ci/acme/vault")

    await vault.transfer("rival")
    await bot.settle()
    assert not await member.sees("/ci/rival/safe")
    vault.collaborators["boss"] = "admin"
    assert await (await visitor.sign_in("boss")).sees("/ci/rival/safe")
