"""Failures that are tied to an issue, and excuses that a maintainer withdraws."""

import time

import pytest

from bot.app.tasks.incidents import group_failures
from bot.insights.report import Correction
from bot.store.report import report_on
from bot.store.repositories import named
from tests.support.outputs import BUG, COMPILE_ERROR, FLAKE, FLAKE_AND_BUG, NETWORK
from tests.support.world import (
    LOOK,
    NOT_YOURS,
    PROBABLY_YOURS,
    YOURS,
    configure,
    fail,
    failed_run,
    green_run,
    heading,
)

pytestmark = pytest.mark.pull_requests_only

HANG = "RuntimeError: Watchdog caught collective operation timeout"
RULE = """
rerun: {enabled: true}
rules:
  - {id: allreduce-hang, contains: Watchdog caught collective operation timeout, issue: 1}
  - {id: old-parser, contains: "function 'pars_date'", issue: 1}
"""


@pytest.fixture
async def issue(bot, repo):
    opened = await repo.open_issue()
    await configure(repo, RULE)
    await green_run(repo)
    return opened


async def failing(repo, output, **details):
    pr = await repo.open_pull(**details)
    await failed_run(pr, output)
    return pr


async def report(bot):
    database = bot.services.database
    await group_failures(bot.services, repo := await database.run(named, "acme/app"))
    return await database.run(report_on, repo, time.time(), 7)


@pytest.mark.both_databases
async def test_a_rule_ties_a_failure_to_its_issue_and_spends_no_rerun(bot, repo, issue):
    pr = await repo.open_pull()
    run = await failed_run(pr, HANG)

    comment = await bot.summary(pr)

    assert (heading(comment), run.attempt) == (NOT_YOURS, 1)
    assert f"It is known issue [`#1`]({issue.html_url})." in comment
    assert [(hits.issue, hits.jobs) for hits in (await report(bot)).known_issues] == [(1, 1)]


async def test_it_lapses_when_the_issue_closes_and_holds_again_when_it_is_reopened(bot, repo, issue):
    pr = await failing(repo, HANG)
    await bot.settle()

    await repo.close_issue(issue, "not_planned")
    comment = await bot.summary(pr)
    assert heading(comment) in (YOURS, LOOK)
    assert "which is closed" in comment

    await repo.reopen_issue(issue)
    assert heading(await bot.summary(pr)) == NOT_YOURS


async def test_when_base_has_the_fix_the_author_is_told_to_rebase(bot, repo, issue):
    pr = await failing(repo, HANG)
    await bot.settle()

    await repo.commit({"src/allreduce.py": "fixed"})
    await repo.close_issue(issue)

    comment = await bot.summary(pr)
    assert "which has been fixed since this job ran." in comment
    assert "**Next:** Rebase on `main`" in comment


@pytest.mark.parametrize(
    ("output", "details"),
    [
        (COMPILE_ERROR, {}),
        (f"{BUG}\n{HANG}", {}),
        (HANG, {"body": "Tidies up.\r\n\r\nFixes #1"}),
        (HANG, {"title": "Closes acme/app#1"}),
    ],
    ids=["a compile error", "a second failure", "its fix", "its fix by title"],
)
async def test_what_a_known_issue_never_covers(bot, repo, issue, output, details):
    assert heading(await bot.summary(await failing(repo, output, **details))) in (PROBABLY_YOURS, LOOK)


async def test_saying_later_that_it_fixes_the_issue_ends_the_excuse(bot, repo, issue):
    pr = await failing(repo, HANG, body="Fixes #12")
    assert heading(await bot.summary(pr)) == NOT_YOURS

    await pr.describe("Fixes #1")

    assert "this pull request says that it fixes" in await bot.summary(pr)


async def test_an_issue_that_cannot_be_read_excuses_nothing(bot, repo, issue):
    repo.has_issues = False

    assert "which could not be read" in await bot.summary(await failing(repo, HANG))


async def test_a_maintainer_ties_one_failure_to_an_issue_for_every_pull_request(bot, repo, issue):
    pr = await failing(repo, FLAKE)

    assert "Only people with write permission" in await bot.reply_to(pr, "@bot known #1")
    assert heading(await bot.summary(pr)) == PROBABLY_YOURS
    assert "is now known issue `#1`" in await bot.reply_to(pr, "@bot known #1", "maintainer")

    assert heading(await bot.summary(pr)) == NOT_YOURS
    assert heading(await bot.summary(await failing(repo, FLAKE, author="other"))) == NOT_YOURS
    assert heading(await bot.summary(await failing(repo, FLAKE_AND_BUG, author="other"))) == PROBABLY_YOURS


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("known", "Name the issue"),
        ("known #99", "not an open issue"),
        ("known #2", "not an open issue"),
        ("known #1", "name one"),
        ("known #1 docs", "No failed job fits"),
        ("known #1 build", "A compile or lint error cannot be"),
    ],
)
async def test_what_known_refuses(bot, repo, issue, said, answer):
    await configure(repo, "")
    pr = await repo.open_pull()
    run = await pr.start_run()
    await fail(run, "test", FLAKE)
    await fail(run, "build", COMPILE_ERROR)

    assert answer in await bot.reply_to(pr, f"@bot {said}", "maintainer")
    assert "Known issue" not in await bot.summary(pr)


async def test_labels_and_the_text_of_an_issue_carry_no_authority(bot, repo, issue):
    planted = await repo.open_issue("test_delivery is flaky", body=FLAKE, author="outsider")
    planted.labels += ["ci-failure", "known-issue"]

    assert heading(await bot.summary(await failing(repo, FLAKE, labels=["known-issue"]))) == PROBABLY_YOURS


@pytest.mark.both_databases
async def test_real_withdraws_an_excuse_and_the_report_counts_it_by_rule(bot, repo):
    pr, other = await failing(repo, NETWORK), await failing(repo, NETWORK)

    assert "Only people with write permission" in await bot.reply_to(pr, "@bot real")
    assert "is withdrawn" in await bot.reply_to(pr, "@bot real test", "maintainer")

    comment = await bot.summary(pr)
    assert heading(comment) == YOURS
    assert "`maintainer` says that it is a real failure." in comment
    assert heading(await bot.summary(other)) == NOT_YOURS
    assert (await report(bot)).corrections == [Correction("git-transfer-failed", 1)]
