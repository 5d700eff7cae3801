"""Lost runners, time-outs, cancellations, gates, and runs that never started."""

from datetime import timedelta

import pytest

from bot.sandbox import Step, runner_log
from tests.support.outputs import BUG, BY_A_PERSON, FAIL_FAST, NETWORK, NO_GPU, TIMED_OUT
from tests.support.world import (
    LOOK,
    PROBABLY_YOURS,
    YOURS,
    calls,
    cancelled_run,
    fail,
    failed_run,
    heading,
)

pytestmark = pytest.mark.pull_requests_only

CANCELLED_LOG = runner_log([Step("Run tests", "cancelled", output="collected 12 items")])


async def test_annotations_alone_explain_a_lost_runner(bot, pr):
    run = await pr.start_run()
    await run.finish_job(
        "test", "failure", annotations=["The hosted runner lost communication with the server."]
    )

    comment = await bot.summary(pr)

    assert heading(comment) == LOOK
    assert "lost communication with the server" in comment


@pytest.mark.settings(whyred_retry_seconds=0.002)
async def test_no_log_is_could_not_tell(bot, pr):
    run = await pr.start_run()
    await run.finish_job("test", "failure")

    comment = await bot.summary(pr)

    assert heading(comment) == "### ❔ Could not tell why 1 job failed"
    assert "GitHub gave no log" in comment


async def test_our_own_crash_is_could_not_tell(bot, pr, logs, monkeypatch):
    monkeypatch.setattr("bot.app.gather.fetch.diagnose_job", lambda *_: 1 / 0)

    await failed_run(pr, BUG)

    comment = await bot.summary(pr)
    assert heading(comment) == "### ❔ Could not tell why 1 job failed"
    assert "whyred failed while reading the log" in comment
    logs.remove(next(record for record in logs if record["event"] == "diagnosis_failed"))


async def test_a_workflow_that_could_not_start_needs_a_fix(bot, repo):
    pr = await repo.open_pull(files={".github/workflows/release.yml": "on: psh\n"})
    run = await pr.start_run("Release")
    await run.finish("startup_failure")

    comment = await bot.summary(pr)

    assert heading(comment) == PROBABLY_YOURS
    assert f"**The workflow could not start** in [`Release`]({run.html_url})" in comment


async def test_cancelled_siblings_are_one_line_and_a_time_out_is_a_failure(bot, github, pr):
    with github.webhooks.dropped():
        run = await pr.start_run(ago=timedelta(hours=2))
        await fail(run, "test", BUG)
        for number in range(40):
            await run.finish_job(f"sibling {number}", "cancelled", annotations=[FAIL_FAST], seconds=60)
        await run.finish_job("slow", "cancelled", annotations=[TIMED_OUT], log=CANCELLED_LOG, seconds=3600)
    await run.finish()

    comment = await bot.summary(pr)

    assert heading(comment) == "### ❌ 1 failure needs a fix"
    assert "`slow`" in comment
    assert "sibling" not in comment
    assert "Not shown: 40 cancelled jobs." in comment
    assert len(calls(github, "/annotations")) == 20  # ten, and ten more after a time-out
    assert len(github.downloads) == 2


async def test_more_time_outs_than_the_cap_are_all_found(bot, github, pr):
    with github.webhooks.dropped():
        run = await pr.start_run()
        for number in range(25):
            await run.finish_job(f"slow {number}", "cancelled", annotations=[TIMED_OUT], log=CANCELLED_LOG)
    await run.finish()

    comment = await bot.summary(pr)

    assert all(f"`slow {number}`" in comment for number in range(25))


async def test_a_run_that_someone_cancelled_gets_no_comment_and_is_never_called_green(bot, repo, pr):
    await cancelled_run(pr, BY_A_PERSON)
    assert await bot.is_silent_on(pr)

    await pr.push()
    await failed_run(pr, BUG)
    await bot.settle()
    await pr.push()
    await cancelled_run(pr, BY_A_PERSON)

    assert heading(await bot.summary(pr)).endswith("but not every job passed. Not shown: 1 cancelled job.")


async def test_a_cancellation_that_nothing_explains_is_could_not_tell(bot, pr):
    run = await pr.start_run()
    await run.finish_job("test", "cancelled", log=CANCELLED_LOG)

    comment = await bot.summary(pr)

    assert heading(comment) == "### ❔ Could not tell why 1 job failed"
    assert "nothing says why" in comment


async def test_a_gate_is_left_out_only_beside_the_failure_it_repeats(bot, repo, pr):
    run = await pr.start_run()
    await fail(run, "test", BUG)
    await fail(run, "CI result", "")
    alone = await repo.open_pull()
    await failed_run(alone, "", job="CI result")

    comment = await bot.summary(pr)

    assert heading(comment) == YOURS
    assert "1 job that only reported other jobs' failures" in comment
    assert "`CI result`" in await bot.summary(alone)


async def test_a_run_that_awaits_approval_is_not_green(bot, pr):
    await failed_run(pr, BUG)
    await bot.settle()
    await pr.push()

    await (await pr.start_run()).finish("action_required")

    assert "waiting for approval" in await bot.summary(pr)


async def test_each_refresh_reads_more_cancelled_jobs(bot, github, pr):
    with github.webhooks.dropped():
        run = await pr.start_run(ago=timedelta(hours=2))
        for number in range(10):
            await run.finish_job(f"leg {number}", "cancelled", annotations=[FAIL_FAST], seconds=1800)
        await run.finish_job("unit", "cancelled", annotations=[TIMED_OUT], seconds=600)
    await run.finish()

    await bot.reply_to(pr, "@bot refresh")

    assert "`unit`" in await bot.summary(pr)


async def test_a_cancelled_job_with_no_log_is_not_asked_for_it_again(bot, github, pr):
    await (await pr.start_run()).finish_job("never started", "cancelled")
    await bot.settle()

    assert len(calls(github, "/logs")) == 1


async def test_a_silent_matrix_job_is_not_taken_for_a_gate(bot, pr):
    run = await pr.start_run()
    await fail(run, "gpu", NO_GPU)
    await fail(run, "test (status-service)", "")

    assert "Could not tell why 1 job failed" in heading(await bot.summary(pr))


@pytest.mark.settings(whyred_retry_seconds=0.002)
async def test_an_annotation_does_not_excuse_a_job_whose_log_is_missing(bot, pr):
    await (await pr.start_run()).finish_job("test", "failure", annotations=[NETWORK])

    comment = await bot.summary(pr)

    assert heading(comment) == LOOK
    assert "Only its annotations were read" in comment
