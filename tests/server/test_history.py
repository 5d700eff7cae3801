"""Flakes and outages, learned with no rule."""

from datetime import timedelta

import pytest

from bot.store import tables
from tests.support.outputs import FLAKE, FLAKE_AND_BUG, FLAKE_ERROR, NO_GPU, NO_MD5SUM, pytest_output
from tests.support.world import (
    LOOK,
    PROBABLY_YOURS,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_fails,
    rerun_passes,
    succeed,
)

pytestmark = pytest.mark.pull_requests_only


async def flake_for(repo, *authors, fork=False, **details):
    runs = []
    for author in authors:
        runs.append(await failed_run(await repo.open_pull(author=author, fork=fork), FLAKE, **details))
        await rerun_passes(runs[-1])
    return runs


@pytest.mark.both_databases
async def test_twice_failed_then_passed_is_flaky_with_counts_and_links(bot, repo, pr):
    (first,) = await flake_for(repo, "first")
    await failed_run(pr, FLAKE)
    assert heading(await bot.summary(pr)) == PROBABLY_YOURS

    await flake_for(repo, "second")
    await bot.reply_to(pr, "@bot refresh")

    comment = await bot.summary(pr)
    assert "<b>Flaky, 1 job:</b>" in comment
    assert "failed, then passed, 2 times in 14 days" in comment
    assert first.attempts[0][0].html_url in comment


async def test_reruns_on_the_default_branch_are_history_too(bot, repo, pr):
    for _ in range(2):
        await repo.commit()
        await rerun_passes(await failed_run(repo, FLAKE))
    await bot.settle()

    await failed_run(pr, FLAKE)

    assert "Flaky, 1 job" in await bot.summary(pr)


async def test_a_real_bug_in_or_beside_a_flaky_test_is_not_excused(bot, repo):
    await flake_for(repo, "first", "second")
    await bot.settle()
    inside, beside = await repo.open_pull(), await repo.open_pull()

    await failed_run(inside, pytest_output(test_delivery="TypeError: send() takes 1 argument"))
    await failed_run(beside, FLAKE_AND_BUG)

    assert heading(await bot.summary(inside)) == PROBABLY_YOURS
    assert "**`test_parse_dates` fails**" in await bot.summary(beside)
    assert heading(await bot.summary(beside)) == PROBABLY_YOURS


async def test_evidence_from_this_pull_request_or_its_author_does_not_count(bot, repo, pr):
    await flake_for(repo, "author", "author")
    for _ in range(2):
        await rerun_passes(await failed_run(pr, FLAKE))
        await bot.settle()
        await pr.push()

    await failed_run(pr, FLAKE)

    assert heading(await bot.summary(pr)) == PROBABLY_YOURS


async def test_forks_alone_excuse_nothing(bot, repo, pr):
    await flake_for(repo, "first", "second", "third", fork=True)
    await bot.settle()

    await failed_run(pr, FLAKE)

    assert heading(await bot.summary(pr)) == PROBABLY_YOURS


async def test_old_evidence_and_other_repositories_do_not_count(bot, github, repo, pr):
    await flake_for(repo, "first", "second", ago=timedelta(days=15))
    await flake_for(github.repository("acme/other"), "first", "second", "third")
    await bot.settle()

    await failed_run(pr, FLAKE)

    assert heading(await bot.summary(pr)) == LOOK


async def test_a_job_copied_by_a_partial_rerun_neither_repeated_nor_is_read_again(bot, github, pr):
    run = await pr.start_run()
    await fail(run, "gpu", NO_GPU)
    await fail(run, "test", FLAKE)
    await run.finish()
    await bot.settle()

    await run.rerun("test")
    await succeed(run, "test")
    await run.finish()

    comment = await bot.summary(pr)
    assert "Infrastructure, 1 job" in comment
    assert "Passed only on a re-run: [`test`]" in comment
    assert len(github.downloads) == await bot.rows(tables.jobs) == 2


async def test_an_outage_that_hits_other_authors_is_widespread_even_when_it_repeats(bot, repo, pr):
    for author in ("first", "second", "third"):
        await failed_run(await repo.open_pull(author=author), NO_MD5SUM)
    await bot.settle()

    await rerun_fails(await failed_run(pr, NO_MD5SUM), NO_MD5SUM)

    comment = await bot.summary(pr)
    assert "Widespread, 1 job" in comment
    assert "hit the pull requests of 3 other authors within 6 hours" in comment
    assert "Widespread, 1 job" in await bot.summary(repo.pulls[2])  # the first to be hit is told too


async def test_tests_that_passed_on_retry_inside_a_green_job_are_learned(bot, repo, pr):
    await repo.commit({".github/whyred.yml": "scan_passing: true"})
    await bot.settle()
    retried = "\n".join(
        [
            pytest_output(test_delivery=FLAKE_ERROR),
            "Got exit code 1",
            "Retrying single test...",
            "Test succeeded in new process, continuing with the rest of the tests",
            "The following tests failed and then succeeded when run in a new process"
            "['tests/test_app.py::test_delivery']",
        ]
    )
    for author in ("first", "second"):
        await green_run(await repo.open_pull(author=author), output=retried)
    await bot.settle()

    await failed_run(pr, FLAKE)

    assert "Flaky, 1 job" in await bot.summary(pr)


async def test_pull_requests_that_hold_this_ones_change_are_no_witnesses(bot, repo, pr):
    await failed_run(pr, FLAKE)
    for author in ("first", "second", "third"):
        await failed_run(await repo.open_pull(author=author, base=pr.branch), FLAKE)
        await fail(await (await repo.open_pull(author=author)).enqueue(), "test", FLAKE)

    await bot.reply_to(pr, "@bot refresh")

    assert heading(await bot.summary(pr)) == LOOK
