"""GitHub, the network or the database misbehaves. Each story ends with exactly one right comment."""

import asyncio
import random
import time
from itertools import pairwise

import pytest
from sqlalchemy import event

from bot.app.maintenance import redeliver
from bot.sandbox.changes import add_comment
from bot.store import pulls, repositories, tables, upkeep
from tests.support.outputs import BUG, COMPILE_ERROR, FLAKE
from tests.support.process import eventually
from tests.support.world import YOURS, calls, fail, failed_run, heading, rerun_passes, summaries

FAULTS = {
    "5xx on reads": lambda faults: [faults.fail("GET", path, 520) for path in ("/pulls/", "/runs", "/annot")],
    "5xx on the write": lambda faults: faults.fail("POST", "/comments$", times=3),
    "5xx after the write": lambda faults: faults.fail("POST", "/comments$", apply=True),
    "connection lost after the write": lambda faults: faults.disconnect("POST", "/comments$"),
    "time-out after the write": lambda faults: faults.hang("POST", "/comments$"),
    "time-out on a read": lambda faults: faults.hang("GET", "/jobs$"),
    "annotations never come": lambda faults: faults.fail("GET", "/annotations$", times=None),
    "5xx on the log": lambda faults: faults.fail("GET", "/logs$", times=2),
    "log missing for a while": lambda faults: faults.missing_log(times=3),
    "download cut": lambda faults: faults.cut_log(times=2),
    "download stalled": lambda faults: faults.stall_log(),
    "primary limit": lambda faults: faults.primary_limit("GET", "/logs$", reset_in=0),
    "secondary limit": lambda faults: faults.secondary_limit("POST", "/comments$", retry_after=1, status=429),
    "secondary limit with no header": lambda faults: faults.secondary_limit("GET", "/runs$"),
}
WAITED_OUT = ("time-out", "download stalled", "primary limit", "secondary limit")


@pytest.mark.settings(whyred_timeout_seconds=1)
@pytest.mark.parametrize(
    "fault",
    [pytest.param(name, marks=pytest.mark.slow) if name.startswith(WAITED_OUT) else name for name in FAULTS],
)
async def test_a_passing_fault(bot, github, pr, fault):
    made = FAULTS[fault](github.faults)

    run = await pr.start_run()
    await run.finish_job("test", "failure", log=BUG)  # with no steps, so that its annotations are asked for
    await run.finish()

    assert "**`test_parse_dates` fails**" in await bot.summary(pr)
    assert all(each.hits for each in (made if isinstance(made, list) else [made]))


async def test_a_write_that_lands_after_its_retry_is_removed(bot, github, pr):
    run = await failed_run(pr, BUG)
    add_comment(pr, await bot.summary(pr), github.app.login)

    await rerun_passes(run)

    assert heading(await bot.summary(pr)).startswith("✅")


async def test_an_expired_token_is_replaced(bot, github, pr):
    github.expire_tokens()

    await failed_run(pr, BUG)

    assert "test_parse_dates" in await bot.summary(pr)


async def test_an_expired_log_is_not_asked_for_again_until_someone_asks(bot, github, pr):
    fault = github.faults.expired_log()

    await failed_run(pr, BUG)
    assert "the log has expired" in await bot.summary(pr)
    assert fault.hits == 1

    fault.release()
    await bot.reply_to(pr, "@bot refresh")
    assert "test_parse_dates" in await bot.summary(pr)


@pytest.mark.both_databases
@pytest.mark.slow
async def test_a_rate_limit_pauses_its_installation_and_no_other(bot, github, repo, pr):
    other = await github.repository("other/app").open_pull()
    second = await repo.open_pull()
    await bot.settle()
    github.faults.secondary_limit("GET", "/acme/", retry_after=600)
    await failed_run(pr, BUG)

    def paused_until(connection):
        return repositories.installation_state(connection, repo.installation.id).paused_until

    await eventually(lambda: bot.services.database.run(paused_until))
    await asyncio.sleep(0.5)  # for the calls that were already under way
    github.requests.clear()

    await failed_run(second, BUG)
    await failed_run(other, BUG)

    await eventually(lambda: summaries(other))
    assert not [request for request in github.requests if "/acme/" in request.path]


@pytest.mark.settings(whyred_write_gap_seconds=0.3)
@pytest.mark.both_databases
@pytest.mark.slow
async def test_writes_are_paced_per_installation(bot, github, repo, monkeypatch):
    turns = []
    reserve = repositories.reserve_write
    monkeypatch.setattr(
        repositories, "reserve_write", lambda *args: turns.append(reserve(*args)) or turns[-1]
    )
    prs = [await repo.open_pull() for _ in range(4)]
    github.webhooks.hold()
    for pr in prs:
        await failed_run(pr, BUG)

    await github.webhooks.release(at_once=True)
    await bot.settle()

    writes = sorted(call.time for call in calls(github, "/comments") if call.method == "POST")
    assert len(writes) == 4
    assert all(later - earlier >= 0.299 for earlier, later in pairwise(sorted(turns)))
    assert all(written >= turn - 0.01 for written, turn in zip(writes, sorted(turns), strict=True))


@pytest.mark.parametrize("seed", range(3))
async def test_repeated_and_reordered_webhooks(bot, github, pr, seed):
    github.webhooks.hold()
    await failed_run(pr, COMPILE_ERROR)
    await pr.push()
    run = await pr.start_run()
    await fail(run, "flaky", FLAKE)
    await run.finish()
    await rerun_passes(run, "flaky")
    await failed_run(pr, BUG, workflow="Tests")
    github.webhooks.held *= 2
    random.Random(seed).shuffle(github.webhooks.held)

    await github.webhooks.release()

    comment = await bot.summary(pr)
    assert heading(comment) == YOURS
    assert "Passed only on a re-run: [`flaky`]" in comment
    assert summaries(pr)[0].edits == []


@pytest.mark.settings(whyred_sweep_seconds=0.2)
async def test_a_pull_request_left_pending_is_swept_until_it_is_not(bot, github, pr):
    run = await pr.start_run(jobs=["test", "build"])
    await fail(run, "test", BUG)
    await eventually(lambda: summaries(pr))

    with github.webhooks.dropped():
        await fail(run, "build", COMPILE_ERROR)
        await run.finish()

    await eventually(lambda: "still running" not in summaries(pr)[0].body)
    assert heading(summaries(pr)[0].body) == "### ❌ 2 failures need a fix"
    await eventually(lambda: is_unswept(bot))


@pytest.mark.both_databases
async def test_a_delivery_that_keeps_failing_is_asked_for_only_a_few_times(bot, github, pr):
    github.secret = "changed on GitHub only"
    await pr.say("@bot help")

    for _ in range(6):
        await redeliver(bot.services)
        await github.webhooks.settle()

    assert len(calls(github, "/attempts")) == 3


@pytest.mark.parametrize("mishap", ["locked", "archived", "deleted", "suspended", "uninstalled"])
async def test_what_cannot_be_written_ends_quietly(bot, github, repo, pr, logs, mishap):
    github.webhooks.hold()
    await failed_run(pr, BUG)
    with github.webhooks.dropped():
        actions = {"locked": pr.lock, "archived": repo.archive, "deleted": repo.delete}
        actions |= {
            "suspended": lambda: github.suspend("acme"),
            "uninstalled": lambda: github.uninstall("acme"),
        }
        await actions[mishap]()

    await github.webhooks.release()

    assert await bot.is_silent_on(pr)
    assert len(github.requests) < 40
    assert not [record for record in logs if record["log_level"] == "error"]
    assert await is_unswept(bot)


async def test_a_renamed_repository_is_followed(bot, github, repo, pr):
    github.webhooks.hold()
    await failed_run(pr, BUG)
    await repo.rename("renamed")

    await github.webhooks.release()

    assert "test_parse_dates" in await bot.summary(pr)


@pytest.mark.both_databases
async def test_uninstalling_deletes_that_installations_data(bot, github, pr):
    await failed_run(pr, BUG)
    await bot.reply_to(pr, "@bot rerun", "maintainer")
    await failed_run(await github.repository("other/app").open_pull(), BUG)
    await bot.settle()

    await github.uninstall("acme")
    assert await bot.rows(tables.jobs) == 1

    await github.uninstall("other")
    await bot.settle()
    left = {table.name for table in tables.metadata.sorted_tables if await bot.rows(table)}
    assert left == {"deliveries", "chores"}


@pytest.mark.both_databases
async def test_old_data_is_pruned(bot, pr):
    await failed_run(pr, BUG)
    await bot.reply_to(pr, "@bot rerun", "maintainer")

    async def prune(days_from_now):
        while await bot.services.database.run(upkeep.prune_some, time.time() + days_from_now * 86400, 90):
            pass
        return {table.name for table in tables.metadata.sorted_tables if await bot.rows(table)}

    assert {"jobs", "sightings", "pulls"} <= await prune(89)
    assert await prune(91) == {"installations", "chores"}


async def test_a_full_disk_is_a_5xx_and_the_event_is_fetched_again_later(bot, github, pr):
    database = bot.services.database

    def disk_is_full(cursor, statement, *_):
        if statement.startswith(("INSERT", "UPDATE", "DELETE")):
            raise database.engine.dialect.dbapi.OperationalError("database or disk is full")

    event.listen(database.engine, "do_execute", disk_is_full)
    await failed_run(pr, BUG)
    assert github.webhooks.deliveries[-1].status == 503

    event.remove(database.engine, "do_execute", disk_is_full)
    await redeliver(bot.services)

    assert "test_parse_dates" in await bot.summary(pr)


async def is_unswept(bot):
    return not await bot.services.database.run(pulls.due_for_sweep, time.time() + 10**7, 1)
