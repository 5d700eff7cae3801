"""The step that ends the action before it installs anything."""

import asyncio
import json
import tempfile
from pathlib import Path

import pytest

from bot.app.standalone import early
from bot.verdict.housekeeping import is_bookkeeping
from tests.support.action import comment_on, outputs_in, runner_env
from tests.support.outputs import BUG
from tests.support.world import fail, failed_run, green_run, rerun_passes


@pytest.fixture
def early_status(monkeypatch):
    """What the step answers, or None if it lets the action go on."""

    async def run(ended):
        with tempfile.TemporaryDirectory() as scratch:
            for name, value in runner_env(ended, Path(scratch)).items():
                monkeypatch.setenv(name, value)
            await asyncio.to_thread(early.main)
            outputs = outputs_in(Path(scratch))
        return json.loads(outputs["json"]) if outputs else None

    return run


async def test_it_answers_as_a_refresh_would(repo, early_status):
    own, fork, busy = [await repo.open_pull(fork=fork) for fork in (False, True, False)]
    await own.say("Please look")
    await (await busy.start_run("Slow", jobs=["unit", "e2e"])).finish_job("unit", "success")
    await repo.commit(branch="idea")
    runs = [await green_run(where) for where in (own, fork, busy, repo)] + [
        await green_run(repo, branch="idea")
    ]

    answers = [await early_status(run) for run in runs]

    assert [answer["state"] for answer in answers] == ["green", "green", "running", "green", "green"]
    assert answers == [(await comment_on(run)).status for run in runs]


async def has_a_comment(pr):
    await comment_on(await failed_run(pr, BUG))
    await pr.push()


async def has_a_comment_on_a_late_page(pr):
    for _ in range(early.PAGE_SIZE):
        await pr.say("Hello")
    await has_a_comment(pr)


async def another_workflow_failed(pr):
    await failed_run(pr, BUG, workflow="Lint")


async def a_job_failed_in_a_run_that_is_not_listed_yet(pr):
    pr.repo.index_lags = True
    await fail(await pr.start_run("Lint"), "lint", BUG)


async def another_system_failed(pr):
    await pr.report_check("Jenkins", "failure")


async def a_status_failed(pr):
    await pr.report_status("ci/other", "error")


async def a_job_was_allowed_to_fail(where):
    run = await where.start_run()
    await fail(run, "nightly", BUG, continue_on_error=True)
    await run.finish()
    return run


async def so_was_one_on_the_default_branch(pr):
    return await a_job_was_allowed_to_fail(pr.repo)


async def a_rerun_passed(pr):
    await rerun_passes(run := await failed_run(pr, BUG))
    return run


async def the_pull_request_moved_on(pr):
    run = await green_run(pr)
    await pr.push()
    return run


async def only_a_labeller_ran(pr):
    return await green_run(pr, workflow="PR-Labeler")


async def the_branch_names_a_pull_request(pr):
    return await green_run(pr.repo, branch=f"ciflow/trunk/{pr.number}", commit=pr.head)


async def github_will_not_say(pr):
    pr.repo.github.faults.fail("GET", "/comments$")


async def the_quota_is_low(pr):
    pr.repo.github.rate_limit = 4


async def the_run_failed(pr):
    return await failed_run(pr, BUG)


@pytest.mark.parametrize(
    "story",
    [
        has_a_comment,
        pytest.param(has_a_comment_on_a_late_page, marks=pytest.mark.slow),
        another_workflow_failed,
        a_job_failed_in_a_run_that_is_not_listed_yet,
        another_system_failed,
        a_status_failed,
        a_job_was_allowed_to_fail,
        so_was_one_on_the_default_branch,
        a_rerun_passed,
        the_pull_request_moved_on,
        only_a_labeller_ran,
        the_branch_names_a_pull_request,
        github_will_not_say,
        the_quota_is_low,
        the_run_failed,
    ],
)
async def test_it_goes_on_when(repo, early_status, story):
    pr = await repo.open_pull(fork=True)

    assert await early_status(await story(pr) or await green_run(pr)) is None


def test_it_knows_the_workflows_that_are_no_ci():
    for name in ("DCO", "auto_assign", "PR title (strict)", "Release Drafter", "CI", "Build", "Classes"):
        assert early.may_be_bookkeeping(name) == is_bookkeeping(name)
