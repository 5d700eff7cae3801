"""The `whyred` check passes only over a change that was tested, and waits only for what counts."""

import json

import pytest

from bot.sandbox import Step, runner_log
from tests.support.outputs import BUG, BUGGY, COMPILE_ERROR, FAIL_FAST
from tests.support.world import (
    NOT_TESTED,
    NOT_YOURS,
    YOURS,
    configure,
    fail,
    failed_run,
    green_run,
    heading,
    succeed,
)

pytestmark = pytest.mark.pull_requests_only

ON = "check: {enabled: true}"
PENDING = None
UNUSED_IMPORT = "shop/dates.py:1:1: F401 'os' imported but unused"

has_waited = pytest.mark.settings(whyred_no_ci_seconds=0)


@pytest.fixture(autouse=True)
async def turned_on(bot, repo):
    await configure(repo, ON)
    await bot.settle()


@pytest.fixture
def check(bot, repo):
    async def newest(commit):
        await bot.settle()
        return [check for check in repo.checks_by_sha[commit.sha] if check.name == "whyred"][-1]

    return newest


def untested(check):
    return json.loads(check.text.removeprefix("```json").removesuffix("```"))["untested"]


async def lint_fails(where, *skipped):
    run = await where.start_run()
    steps = [
        Step("Lint", "failure", "flake8 shop", UNUSED_IMPORT),
        *(Step(name, "skipped") for name in skipped),
    ]
    await run.finish_job("test", "failure", log=runner_log(steps), steps=steps)
    await run.finish()


async def build_fails(where, *skipped):
    run = await where.start_run()
    await fail(run, "build", COMPILE_ERROR)
    for name in skipped:
        await run.finish_job(name, "skipped", needs=["build"])
    await run.finish()


@pytest.mark.both_databases
async def test_steps_that_a_failure_on_base_skipped_hold_it_until_they_are_waived(bot, repo, check):
    await lint_fails(repo, "Run pytest", "Upload coverage")
    pr = await repo.open_pull()
    await lint_fails(pr, "Run pytest", "Upload coverage")

    held = await check(pr.head)
    assert (held.conclusion, untested(held)) == ("failure", ["test / Run pytest"])
    assert "`test / Run pytest`" in held.summary
    assert heading(await bot.summary(pr)) == NOT_TESTED
    assert "**Not tested:** [`test / Run pytest`]" in await bot.summary(pr)

    await bot.reply_to(pr, "@bot waive it only edits prose", "maintainer")
    assert (await check(pr.head)).conclusion == "success"
    assert "Not tested, and waived by `maintainer`" in await bot.summary(pr)


async def test_a_test_run_that_stopped_at_the_failure_of_base_holds_it(repo, check):
    stopped = f"{BUG}\n!!!!!!!!!! stopping after 1 failures !!!!!!!!!!"
    await failed_run(repo, stopped, command="pytest -x")
    pr = await repo.open_pull()
    await failed_run(pr, stopped, command="pytest -x")

    assert untested(await check(pr.head)) == ["test / the tests after pytest's last failure"]


async def test_what_is_skipped_when_all_is_well_too_does_not_hold_it(bot, repo, check):
    green = await (await repo.open_pull()).start_run()
    await succeed(green, "build")
    await green.finish_job("benchmarks", "skipped")
    await green.finish()
    await build_fails(repo)
    pr = await repo.open_pull()
    await build_fails(pr, "benchmarks", "notify")

    assert (await check(pr.head)).conclusion == "success"
    assert heading(await bot.summary(pr)) == NOT_YOURS


async def test_a_job_behind_an_ignored_failure_holds_it_until_it_is_waived(bot, repo, check):
    await configure(repo, f"{ON}\nignore_jobs: [build]")
    pr = await repo.open_pull()
    await build_fails(pr, "test")

    assert untested(await check(pr.head)) == ["test"]
    assert "not fully tested" in await bot.summary(pr)

    assert "what did not run (`test`)" in await bot.reply_to(pr, "@bot waive prose only", "maintainer")
    assert (await check(pr.head)).conclusion == "success"

    await pr.push()
    await build_fails(pr, "test")
    assert (await check(pr.head)).conclusion == "failure"


async def test_a_job_that_fail_fast_cancelled_for_a_failure_on_base_is_untested(repo, check):
    await failed_run(repo, BUG, "test (3.11)")
    pr = await repo.open_pull()
    run = await pr.start_run()
    await fail(run, "test (3.11)", BUG)
    await run.finish_job("test (3.12)", "cancelled", annotations=[FAIL_FAST])
    await run.finish()

    assert untested(await check(pr.head)) == ["test (3.12)"]


async def test_a_sign_off_check_or_a_cla_status_is_not_ci(repo, check):
    pr = await repo.open_pull()
    await pr.report_check("DCO", "success", app="dco")
    await pr.report_status("license/cla", "success")
    assert (await check(pr.head)).conclusion is PENDING

    await green_run(pr)
    assert (await check(pr.head)).conclusion == "success"


@has_waited
async def test_a_push_that_starts_only_a_labeller_waits_for_what_normally_runs(bot, repo, check):
    pr = await repo.open_pull()
    await green_run(pr)
    await pr.push()
    await green_run(pr, "greet", workflow="Housework", event="pull_request_target")

    waiting = await check(pr.head)
    assert (waiting.conclusion, waiting.title) == (PENDING, "Waiting for CI to start")
    assert "`CI`" in waiting.summary

    await bot.reply_to(pr, "@bot waive it only edits prose", "maintainer")
    assert (await check(pr.head)).conclusion == "success"


@has_waited
async def test_another_ci_system_that_reports_on_base_is_waited_for(repo, check):
    await repo.report_status("ci/circleci: test", "success")
    pr = await repo.open_pull()
    assert "ci/circleci: test" in (await check(pr.head)).summary

    await pr.report_status("ci/circleci: test", "success")
    assert (await check(pr.head)).conclusion == "success"


async def test_a_quick_workflow_does_not_pass_it_before_the_usual_others_start(repo, check):
    earlier = await repo.open_pull()
    await green_run(earlier)
    await green_run(earlier, "lint", workflow="Lint")
    pr = await repo.open_pull()
    await green_run(pr, "lint", workflow="Lint")
    assert (await check(pr.head)).conclusion is PENDING

    await green_run(pr)
    assert (await check(pr.head)).conclusion == "success"


@has_waited
async def test_a_push_run_counts_on_a_commit_in_the_merge_queue(bot, repo, check):
    pr = await repo.open_pull(files=BUGGY)
    await green_run(pr)
    queued = await pr.enqueue(event="push")
    await fail(queued, "test", BUG)
    await queued.finish()

    assert (await check(queued.commit)).conclusion == "failure"
    assert heading(await bot.summary(pr)) == YOURS


async def test_a_queue_commit_passes_though_the_workflow_of_its_head_runs_again(repo, check):
    pr = await repo.open_pull()
    await green_run(pr)
    queued = await pr.enqueue(jobs=["test"])
    await green_run(pr)
    assert (await check(queued.commit)).conclusion is PENDING

    await queued.finish()
    assert (await check(queued.commit)).conclusion == "success"


async def test_it_names_what_it_waits_for_and_does_not_wait_for_what_is_ignored(repo, check):
    await configure(repo, f"{ON}\nignore_jobs: [WIP, preview]")
    pr = await repo.open_pull()
    await pr.report_check("WIP", None, app="wip")
    run = await pr.start_run(jobs=["test", "preview"])
    await pr.report_status("trunk", "pending")
    assert "`test`, `trunk`." in (await check(pr.head)).summary

    await pr.report_status("trunk", "success")
    assert (await check(pr.head)).conclusion is PENDING

    await succeed(run, "test")
    assert (await check(pr.head)).conclusion == "success"


async def test_an_ignored_job_that_never_ends_does_not_hide_the_jobs_that_wait_for_it(repo, check):
    await configure(repo, f"{ON}\nignore_jobs: [preview]")
    await (await (await repo.open_pull()).start_run(jobs=["preview", "e2e"])).finish()
    pr = await repo.open_pull()
    await pr.start_run(jobs=["preview"])

    waiting = await check(pr.head)
    assert waiting.conclusion is PENDING
    assert "`e2e`" in waiting.summary


async def test_a_run_that_was_started_by_hand_does_not_count(bot, repo, check):
    pr = await repo.open_pull(files=BUGGY)
    await green_run(pr, workflow="Soak", event="workflow_dispatch")
    assert (await check(pr.head)).conclusion is PENDING

    await green_run(pr)
    await failed_run(pr, BUG, workflow="Soak", event="workflow_dispatch")
    assert (await check(pr.head)).conclusion == "success"
    assert heading(await bot.summary(pr)) == YOURS


async def test_a_job_that_its_workflow_allows_to_fail_does_not_block(bot, repo, check):
    pr = await repo.open_pull()
    run = await pr.start_run()
    await fail(run, "nightly", BUG, continue_on_error=True)
    await run.finish()

    assert (await check(pr.head)).conclusion == "success"
    assert "Allowed to fail by `continue-on-error`: `nightly`" in await bot.summary(pr)


async def test_a_commit_with_two_pull_requests_passes_only_if_it_would_for_both(bot, repo, check):
    await repo.commit(branch="stable")
    await green_run(repo, branch="stable")
    await failed_run(repo, BUG)
    into_red = await repo.open_pull()
    into_green = await repo.open_pull(base="stable", branch=into_red.branch, twin_of=into_red)
    await failed_run(into_red, BUG)

    for pr in (into_green, into_red):
        await bot.reply_to(pr, "@bot refresh")
        shared = await check(pr.head)
        assert shared.conclusion == "failure"
        assert f"the result of #{into_green.number}" in shared.summary

    await into_green.close()
    assert (await check(into_red.head)).conclusion == "success"
