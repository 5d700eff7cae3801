"""No installation, and no piece of work, can stall the others."""

import asyncio
import time

import pytest

from bot.app.context import LOGS_AT_ONCE
from bot.app.slots import FairSlots
from bot.app.worker import MAX_CRASHES, SET_ASIDE_SECONDS
from bot.queue.work import Work
from bot.store import upkeep
from tests.support.outputs import BUG
from tests.support.process import eventually
from tests.support.world import fail, failed_run, summaries


@pytest.mark.settings(whyred_concurrency=2)
@pytest.mark.both_databases
@pytest.mark.slow
async def test_a_newcomer_is_served_while_another_installation_holds_every_worker(bot, github, repo):
    stalled = [github.faults.stall_log() for _ in range(LOGS_AT_ONCE)]
    github.webhooks.hold()
    for _ in range(3):
        run = await (await repo.open_pull()).start_run()
        for number in range(5):
            await fail(run, f"test {number}", BUG)
    await github.webhooks.release()
    for download in stalled:  # alone, it has every slot
        await download.reached()
    slow = github.faults.stall_log(times=None)
    newcomer = await github.repository("other/app").open_pull()

    await newcomer.say("@bot help")
    await eventually(lambda: len(newcomer.comments) == 2)

    await failed_run(newcomer, BUG)
    await eventually(lambda: newcomer.repo.installation.id in bot.services.log_slots.waiting.values())
    next_in_line = len(github.downloads)
    stalled[0].release()
    await slow.reached()
    (its_run,) = newcomer.repo.runs.values()
    assert str(its_run.jobs[0].id) in github.downloads[next_in_line].path

    github.faults.clear()
    await bot.settle()
    assert summaries(newcomer)


async def test_a_waiter_that_is_cancelled_loses_no_slot():
    slots = FairSlots(1)

    async def wait():
        async with slots.take(2):
            return "served"

    async with slots.take(1):
        cancelled, patient = asyncio.create_task(wait()), asyncio.create_task(wait())
        await asyncio.sleep(0)
    cancelled.cancel()

    assert await asyncio.wait_for(patient, 30) == "served"


@pytest.mark.both_databases
async def test_work_that_was_set_aside_is_tried_again_after_an_hour_if_there_was_news(bot, repo, pr):
    database = bot.services.database
    key, args = f"refresh:{repo.id}:{pr.number}", {"repository": repo.id, "number": pr.number}
    await database.run(bot.services.queue.put, Work("refresh", key, args, crashes=MAX_CRASHES))
    await bot.settle()

    await failed_run(pr, BUG)
    assert await bot.is_silent_on(pr)

    await database.run(upkeep.note_set_aside, key, time.time() - SET_ASIDE_SECONDS)
    await bot.sweep()
    assert "test_parse_dates" in await bot.summary(pr)
