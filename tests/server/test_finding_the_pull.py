import pytest

from bot.github.models import Commit, Run, numbers_in
from tests.support.outputs import BUG, BUGGY, COMPILE_ERROR
from tests.support.world import YOURS, calls, fail, failed_run, green_run, heading

pytestmark = pytest.mark.pull_requests_only


async def test_reports_25_and_26_a_fork_is_found_by_owner_and_branch(bot, github, repo):
    neighbour = await repo.open_pull(author="neighbour", fork=True, branch="main")
    pr = await repo.open_pull(fork=True, branch="main")

    await failed_run(pr, BUG)

    assert "test_parse_dates" in await bot.summary(pr)
    assert await bot.is_silent_on(neighbour)
    lookups = [call for call in calls(github, "/pulls") if call.query["state"] == "open"]  # not a backfill's
    assert {call.query["head"] for call in lookups} == {"author:main"}


async def test_a_pull_request_of_another_repository_is_not_taken_for_ours(bot, github, repo, pr):
    repo.lists_foreign_pulls = True

    await failed_run(repo, BUG)

    assert await bot.is_silent_on(pr)
    assert not calls(github, "/pulls/{id}")


@pytest.mark.parametrize("names_the_base", [False, True])
async def test_pull_request_target_whichever_commit_it_names(bot, repo, names_the_base):
    pr = await repo.open_pull(fork=True, files=BUGGY)
    details = {"event": "pull_request_target", "commit": repo.head if names_the_base else None}

    await failed_run(pr, BUG, **details)
    assert heading(await bot.summary(pr)) == YOURS

    await pr.push()
    await green_run(pr, **details)
    assert heading(await bot.summary(pr)).startswith("✅")


async def test_a_push_that_failed_before_its_pull_request_was_opened(bot, github, repo):
    github.webhooks.hold()
    pr = await repo.open_pull()
    opened, github.webhooks.held = github.webhooks.held, []
    await github.webhooks.release()
    pr.closed_at = pr.created_at  # not there yet, as far as look-ups go
    await failed_run(pr, BUG, event="push")
    assert await bot.is_silent_on(pr)

    pr.closed_at = None
    await github.webhooks.send(*opened)

    assert "test_parse_dates" in await bot.summary(pr)


async def test_a_merge_queue_failure_is_shown_until_the_next_push(bot, pr):
    await green_run(pr)
    queued = await pr.enqueue(jobs=["test", "build"])
    await fail(queued, "test", BUG)

    assert "in the merge queue" in await bot.summary(pr)

    await pr.push()
    await green_run(pr)
    await fail(queued, "build", COMPILE_ERROR)

    assert heading(await bot.summary(pr)).startswith("✅")


async def test_a_tag_stands_for_a_pull_request_when_configured(bot, repo):
    pr = await repo.open_pull(fork=True)
    await failed_run(pr, BUG, event="push", branch=f"ciflow/trunk/{pr.number}")
    assert await bot.is_silent_on(pr)

    await repo.commit({".github/whyred.yml": r"pull_request_refs: ['ciflow/[^/]+/(\d+)']"})
    await failed_run(pr, BUG, event="push", branch=f"ciflow/trunk/{pr.number}")

    assert "test_parse_dates" in await bot.summary(pr)


async def test_a_second_turn_in_the_merge_queue_replaces_the_first(bot, pr):
    await fail(await pr.enqueue(), "test", BUG)
    await bot.settle()

    await (await pr.enqueue(jobs=["test"])).finish()

    assert heading(await bot.summary(pr)).startswith("✅")


async def test_a_push_that_we_missed_is_found_through_its_run(bot, github, repo):
    pr = await repo.open_pull(fork=True)
    await failed_run(pr, BUG)
    await bot.settle()
    with github.webhooks.dropped():
        await pr.push()

    await green_run(pr)

    assert heading(await bot.summary(pr)).startswith("✅")


def test_the_nulls_that_githubs_description_allows():
    run = {"id": 1, "workflow_id": 1, "event": "push", "head_sha": "a", "html_url": "", "created_at": 0}

    assert numbers_in(1, Run.model_validate(run | {"pull_requests": [None]}).pull_requests) == ()
    assert (
        Commit.model_validate({"sha": "a", "commit": {"committer": None}, "author": {}}).commit.committer
        is None
    )
