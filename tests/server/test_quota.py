"""What a pull request costs the quota, and that the savings never make an answer stale."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from bot.app.repo_config import FRESH_SECONDS, SEARCH_SECONDS
from bot.store import repositories, tables
from tests.support.outputs import BUG, pytest_output
from tests.support.quota import charged, requests_of
from tests.support.world import (
    YOURS,
    configure,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_passes,
    summaries,
)


async def spent(bot):
    """The routes of the calls that have counted since the last look."""
    await bot.settle()
    routes = [f"{request.method} {request.route}" for request in charged(requests_of(bot.github))]
    bot.github.requests.clear()
    return sorted(routes)


async def age_the_configuration(bot, seconds):
    await bot.settle()
    earlier = {name: tables.repositories.c[name] - seconds for name in ("config_read_at", "config_search_at")}
    await bot.services.database.run(
        lambda connection: connection.execute(update(tables.repositories).values(earlier))
    )


async def look_again(bot, pr):
    def plan(scheduler):
        scheduler.refresh(repositories.get(scheduler.connection, pr.repo.id), pr.number)

    await bot.settle()
    await bot.services.transaction(plan)
    await bot.settle()


@pytest.mark.parametrize("configured_in", [None, "acme/app", "acme/.github"])
async def test_a_failed_job_costs_ten_calls_and_a_refresh_at_most_one(bot, github, repo, configured_in):
    if configured_in:
        await configure(github.repository(configured_in), "skip_drafts: true")
    await repo.commit({"tests/test_app.py": "pass\n" * 50})
    await green_run(repo)
    await age_the_configuration(bot, 300)
    await failed_run(await repo.open_pull(), BUG)  # it fills what all pull requests share
    await age_the_configuration(bot, 300)
    await spent(bot)

    pr = await repo.open_pull(files={"src/app.py": "total = 1\n"})
    await bot.settle()
    with github.webhooks.dropped("workflow_job"):  # as the wait for more news would merge it with the run's
        await failed_run(pr, pytest_output(test_total="KeyError: 'total'"))

    assert len(await spent(bot)) == 10
    assert "test_total" in summaries(pr)[0].body
    for expected in (["GET /pulls/{id}"], []):  # our comment has changed the pull request, once
        await age_the_configuration(bot, 300)
        await look_again(bot, pr)
        assert await spent(bot) == expected


@pytest.mark.both_databases
async def test_webhooks_say_which_pull_request_a_job_and_a_run_are_of(bot, pr):
    run = await pr.start_run(jobs=["test", "lint"])
    await fail(run, "test", BUG)
    assert "still running" in await bot.summary(pr)
    await run.finish()

    assert "still running" not in await bot.summary(pr)
    assert not {"GET /actions/runs/{id}", "GET /issues/{id}/comments"} & set(await spent(bot))


async def test_a_job_on_a_pull_requests_commit_may_be_anothers(bot, repo):
    lower = await repo.open_pull()
    upper = await repo.open_pull(base=lower.branch)
    await fail(await upper.start_run(event="pull_request_target", commit=lower.head), "test", BUG)

    assert "test_parse_dates" in await bot.summary(upper)


async def test_a_late_webhook_of_a_failure_does_not_bring_it_back(bot, github, pr):
    run = await failed_run(pr, BUG)
    late = [replace(github.webhooks.last(event), guid=event) for event in ("workflow_job", "workflow_run")]
    await bot.settle()
    await rerun_passes(run)
    await bot.settle()

    await github.webhooks.send(*late)

    assert "Passed only on a re-run" in await bot.summary(pr)


async def test_a_late_webhook_of_a_pass_does_not_hide_a_failure(bot, github, pr):
    github.webhooks.hold()
    run = await green_run(pr)
    late, github.webhooks.held = github.webhooks.held, []
    await github.webhooks.release()
    await run.rerun()
    await fail(run, "test", BUG)
    await run.finish()
    before = await bot.summary(pr)

    await github.webhooks.send(*late)

    assert await bot.summary(pr) == before
    assert "test_parse_dates" in before


async def test_a_comment_that_someone_edited_is_put_right_by_the_next_refresh(bot, pr):
    await failed_run(pr, BUG)
    written = await bot.summary(pr)
    await pr.edit_comment(summaries(pr)[0], written.replace(YOURS, "### ✅ All is well"), user="maintainer")

    await look_again(bot, pr)

    assert await bot.summary(pr) == written


async def test_a_comment_that_was_replaced_unheard_comes_back(bot, github, pr):
    await failed_run(pr, BUG)
    await bot.settle()
    with github.webhooks.dropped():
        await pr.delete_comment(summaries(pr)[0])
        await pr.say("I took it away.")

    await look_again(bot, pr)

    assert heading(await bot.summary(pr)) == YOURS


async def test_a_push_of_other_files_costs_no_search_for_a_configuration(bot, repo, pr):
    await repo.commit({"src/app.py": "total = 2\n"})
    await failed_run(pr, BUG)

    assert not [route for route in await spent(bot) if "/contents/" in route]


@pytest.mark.both_databases
@pytest.mark.parametrize(("had_one", "seconds"), [(True, FRESH_SECONDS), (False, SEARCH_SECONDS)])
async def test_a_configuration_whose_push_was_lost_is_found_in_time(bot, github, repo, pr, had_one, seconds):
    if had_one:
        await configure(repo, "skip_drafts: true")
        await bot.settle()
    with github.webhooks.dropped():
        await configure(repo, "silent: true")
    await age_the_configuration(bot, seconds)

    await failed_run(pr, BUG)

    assert await bot.is_silent_on(pr)


async def test_a_file_that_github_did_not_show_right_after_its_push_is_looked_for_again(
    bot, github, repo, pr
):
    github.faults.fail("GET", "/app/contents/.github/whyred.yml", 404)
    await configure(repo, "silent: true")
    await age_the_configuration(bot, FRESH_SECONDS)

    await failed_run(pr, BUG)

    assert await bot.is_silent_on(pr)
