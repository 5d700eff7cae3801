"""One commit can have many runs and attempts. None may hide a failure, or be green too soon."""

import pytest

from tests.support.outputs import BUG, FAIL_FAST, NO_GPU, NOT_ACQUIRED
from tests.support.world import (
    LOOK,
    NOT_TESTED,
    YOURS,
    cancelled_run,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_passes,
    succeed,
    summaries,
)

pytestmark = pytest.mark.pull_requests_only


@pytest.fixture
async def green_after_red(bot, pr):
    await failed_run(pr, BUG)
    await bot.settle()
    await pr.push()
    await green_run(pr, job="lint", workflow="Lint")
    assert heading(await bot.summary(pr)).startswith("✅")


async def test_a_newer_run_of_the_workflow_replaces_the_older(bot, pr):
    await failed_run(pr, BUG)
    await bot.settle()

    await green_run(pr)

    assert heading(await bot.summary(pr)).startswith("✅")


@pytest.mark.parametrize("job", ["test", "test (3.11)"])
async def test_newer_runs_that_skip_the_job_do_not_hide_its_failure(bot, pr, job):
    async def run_on_label():
        run = await pr.start_run()
        await run.finish_job("test", "skipped")  # a skipped matrix is not expanded
        await succeed(run, "triage")
        await run.finish()

    await failed_run(pr, BUG, job)
    for _ in range(4):
        await run_on_label()
    assert heading(await bot.summary(pr)) == YOURS

    await green_run(pr, job)
    await run_on_label()
    assert heading(await bot.summary(pr)).startswith("✅")


async def test_a_failure_first_seen_behind_a_newer_run_is_told_when_that_run_ends(bot, pr, github):
    github.webhooks.hold()
    await failed_run(pr, BUG)
    newer = await pr.start_run()
    await github.webhooks.release()
    assert await bot.is_silent_on(pr)

    await newer.finish_job("test", "skipped")
    await succeed(newer, "triage")
    await newer.finish()

    assert heading(await bot.summary(pr)) == YOURS


async def test_a_cancelled_twin_does_not_hide_the_run_that_ran(bot, pr):
    real, twin = await pr.start_run(jobs=["test"]), await pr.start_run()
    await twin.finish("cancelled")

    await fail(real, "test", BUG)

    assert heading(await bot.summary(pr)) == YOURS


async def test_a_failure_stands_when_its_rerun_is_cancelled(bot, pr):
    run = await failed_run(pr, BUG)
    await run.rerun_failed()

    await run.finish_job("test", "cancelled", annotations=[FAIL_FAST])

    assert heading(await bot.summary(pr)) == YOURS


async def test_a_repeat_in_a_new_run_loses_its_excuse(bot, pr):
    await failed_run(pr, NO_GPU)
    await failed_run(pr, NO_GPU)

    assert heading(await bot.summary(pr)) == LOOK


async def test_failures_that_github_calls_cancelled_repeat_and_recover_like_others(bot, pr):
    run = await cancelled_run(pr, NOT_ACQUIRED)
    assert heading(await bot.summary(pr)) == NOT_TESTED

    await run.rerun_failed()
    await run.finish_job("test", "cancelled", annotations=[NOT_ACQUIRED])
    await run.finish()
    assert "failed again on a re-run" in await bot.summary(pr)

    await rerun_passes(run)
    assert "Passed only on a re-run" in await bot.summary(pr)


async def test_a_failed_job_in_a_run_that_succeeds_is_still_shown(bot, pr):
    run = await pr.start_run()
    await fail(run, "test", BUG)

    await run.finish("success")

    assert heading(await bot.summary(pr)) == YOURS


@pytest.mark.parametrize(
    ("news", "icon"),
    [
        (lambda pr: pr.start_run(jobs=["test"]), "⏳"),
        (lambda pr: pr.report_check("Jenkins", None), "⏳"),
        (lambda pr: pr.report_check("Jenkins", "stale"), "⚪"),
        (lambda pr: pr.report_check("DCO", "action_required", summary="Commit is not signed off"), "###"),
    ],
    ids=["a run starts", "a check starts", "a check goes stale", "a check asks for action"],
)
async def test_green_does_not_outlast_the_truth(bot, pr, green_after_red, news, icon):
    await news(pr)

    assert heading(await bot.summary(pr)).startswith(icon)


async def test_a_rerun_between_two_calls_is_not_a_workflow_that_could_not_start(bot, github, pr):
    run = await failed_run(pr, NO_GPU)
    await bot.settle()
    listing = github.faults.hang("GET", "/actions/runs$")
    await pr.say("@bot refresh")
    await listing.reached()

    await run.rerun_failed()
    listing.release()

    assert "Waiting for a re-run" in await bot.summary(pr)


async def test_the_heading_does_not_clear_the_author_while_logs_are_unread(bot, github, pr, monkeypatch):
    monkeypatch.setattr("bot.app.gather.assess.READ_PER_REFRESH", 1)
    with github.webhooks.dropped():
        run = await pr.start_run()
        await fail(run, "gpu", NO_GPU)
        await fail(run, "test", BUG)

    await run.finish()

    assert heading(await bot.summary(pr)).startswith(YOURS)
    assert heading(summaries(pr)[0].edits[0]).startswith("### ⏳ Still reading 1 failed job")
