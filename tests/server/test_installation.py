"""News that comes from no job: an installation, new permissions, a button and a deleted issue."""

import pytest

from bot.store import repositories, tables
from tests.support.outputs import BUG
from tests.support.world import NOT_YOURS, calls, configure, failed_run, green_run, heading

ON = "check: {enabled: true}"


async def conclusion(bot, pr):
    await bot.settle()
    return [check for check in pr.checks if check.name == "whyred"][-1].conclusion


@pytest.mark.parametrize("first_heard", ["installation", "repository", "pull request", "run"])
async def test_a_green_pull_request_gets_the_check_after_an_installation(bot, github, repo, first_heard):
    with github.webhooks.dropped():
        await configure(repo, ON)
        pr = await repo.open_pull()
        if first_heard != "run":
            await green_run(pr)

    await {
        "installation": lambda: github.install("acme"),
        "repository": lambda: repo.set_covered(True),
        "pull request": lambda: pr.describe("Please review."),
        "run": lambda: green_run(pr),
    }[first_heard]()

    assert await conclusion(bot, pr) == "success"


async def test_an_installation_learns_each_default_branch(bot, github):
    repo = github.repository("acme/old", default_branch="trunk")

    await github.install("acme")
    await bot.settle()

    assert (await bot.services.database.run(repositories.get, repo.id)).default_branch == "trunk"


@pytest.mark.settings(whyred_allowed_owners="other")
async def test_an_installation_of_an_owner_who_is_not_allowed_is_ignored(bot, github, repo):
    await github.install("acme")
    await bot.settle()

    assert (calls(github, "/access_tokens"), await bot.rows(tables.repositories)) == ([], 0)


async def test_adding_the_owners_shared_configuration_turns_the_check_on(bot, github, repo, pr):
    await green_run(pr)
    await bot.settle()
    with github.webhooks.dropped():
        await configure(shared := github.repository("acme/.github"), ON)

    await shared.set_covered(True)

    assert await conclusion(bot, pr) == "success"


@pytest.mark.parametrize("lacking", [{"statuses": None}, {"checks": "read"}, {"contents": None}], ids=str)
async def test_new_permissions_are_used_at_once(bot, github, repo, lacking):
    had = repo.installation.permissions
    repo.installation.permissions = {name: level for name, level in (had | lacking).items() if level}
    await configure(repo, ON)
    pr = await repo.open_pull()
    await green_run(pr)
    await bot.settle()
    assert "success" not in [check.conclusion for check in pr.checks if check.name == "whyred"]

    await github.accept_permissions("acme", **had)

    assert await conclusion(bot, pr) == "success"


async def test_rerun_all_checks_catches_up_with_lost_webhooks(bot, github, repo):
    await configure(repo, ON)
    pr = await repo.open_pull()
    assert await conclusion(bot, pr) is None
    with github.webhooks.dropped():
        await green_run(pr)

    await pr.rerun_all_checks()

    assert await conclusion(bot, pr) == "success"


@pytest.mark.both_databases
async def test_a_deleted_issue_excuses_no_more(bot, repo):
    await green_run(repo)
    pr, issue = await repo.open_pull(), await repo.open_issue()
    await failed_run(pr, BUG)
    await bot.reply_to(pr, f"@bot known #{issue.number}", "maintainer")
    assert heading(await bot.summary(pr)) == NOT_YOURS

    await repo.delete_issue(issue)

    assert heading(await bot.summary(pr)) != NOT_YOURS
