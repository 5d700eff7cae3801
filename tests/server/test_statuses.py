"""Commit statuses, which CircleCI, Buildkite and older Jenkins report instead of check runs."""

import pytest

from tests.support.outputs import BUG, NO_GPU
from tests.support.world import configure, failed_run, green_run, heading

pytestmark = pytest.mark.pull_requests_only

RULE = "rules: [{id: lost-agent, title: The agent was lost, contains: agent lost, blame: infra}]"


async def test_a_red_status_is_listed_and_keeps_the_comment_from_green(bot, pr):
    await failed_run(pr, BUG)
    await bot.settle()
    await pr.push()
    await green_run(pr)
    await pr.report_status("ci/circleci: test", "pending")
    assert heading(await bot.summary(pr)).startswith("⏳")

    status = await pr.report_status("ci/circleci: test", "failure", "Your tests failed on CircleCI")
    comment = await bot.summary(pr)
    assert heading(comment).startswith("### ❔")
    assert f"[`ci/circleci: test`]({status.target_url})" in comment
    assert "Your tests failed on CircleCI" in comment

    await pr.report_status("ci/circleci: test", "success")
    assert heading(await bot.summary(pr)).startswith("✅ Every job is green")


async def test_alone_it_starts_a_comment_only_if_a_rule_of_the_repository_matches(bot, repo):
    await configure(repo, RULE)
    pr = await repo.open_pull(fork=True)

    await pr.report_status("buildkite", "error", NO_GPU)
    assert await bot.is_silent_on(pr)

    await pr.report_status("buildkite", "error", "Build 7 failed: agent lost")
    assert "Infrastructure, 1 job:</b> The agent was lost" in await bot.summary(pr)


async def test_the_same_description_on_base_excuses_nothing(bot, repo):
    await repo.report_status("jenkins", "failure", "error: this commit cannot be built by the pipeline")
    pr = await repo.open_pull()
    await failed_run(pr, NO_GPU)

    await pr.report_status("jenkins", "failure", "error: this commit cannot be built by the pipeline")

    assert heading(await bot.summary(pr)).startswith("### ❔")


@pytest.mark.both_databases
async def test_without_the_permission_nothing_is_called_green_until_it_is_accepted(bot, github, repo):
    del repo.installation.permissions["statuses"]
    pr = await repo.open_pull()
    await failed_run(pr, BUG)
    await bot.settle()
    await green_run(pr)
    comment = await bot.summary(pr)
    assert "green" not in comment
    assert "Not read, for lack of permission: commit statuses." in comment

    await github.accept_permissions("acme", statuses="read")
    await pr.say("@bot refresh")

    assert heading(await bot.summary(pr)).startswith("✅ Every job is green")
