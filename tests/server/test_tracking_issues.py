"""Issues for what stays red on the default branch, and for flakes."""

from datetime import timedelta

import pytest

from tests.support.outputs import BUG, FLAKE, pytest_output
from tests.support.world import (
    PROBABLY_YOURS,
    calls,
    configure,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_passes,
)


@pytest.fixture
async def main(bot, repo):
    """Commits to the default branch, each with its result, and returns the issues."""

    async def main(*outputs, ago=timedelta(0)):
        for output in outputs:
            await repo.commit(ago=ago)
            await (failed_run(repo, output, ago=ago) if output else green_run(repo, ago=ago))
            await bot.settle()
        return list(repo.issues.values())

    await configure(repo, "issues: {enabled: true, labels: [ci-failure]}")
    return main


async def test_a_failure_that_persists_gets_one_issue_that_names_the_suspects(bot, repo, main):
    await main(None)
    good, culprit = repo.head, await repo.open_pull()
    bad = await culprit.merge()
    await failed_run(repo, BUG)
    assert await main() == []

    (issue,) = await main(BUG, BUG)

    assert (issue.title, issue.labels) == ("`test` fails on `main`", ["ci-failure"])
    assert f"The first bad commit is [`{bad.sha[:7]}`]" in issue.body
    assert f"the last good one [`{good.sha[:7]}`]" in issue.body
    assert f"Merged between them: #{culprit.number}." in issue.body
    assert "failed 3 times in a row" in issue.body


async def test_it_closes_on_good_evidence_and_is_reopened_rather_than_repeated(main):
    (issue,) = await main(BUG, BUG, None, None)
    assert issue.state == "open"

    await main(None)
    assert (issue.state, issue.state_reason) == ("closed", "completed")

    await main(BUG)
    assert issue.state == "closed"

    assert (await main(BUG), issue.state) == ([issue], "open")


async def test_red_runs_that_began_before_it_was_closed_reopen_it(bot, repo, main):
    await main(BUG, BUG, ago=timedelta(hours=3))
    (issue,) = await main(None, None, None, ago=timedelta(hours=2))
    assert issue.state == "closed"

    assert (await main(BUG, BUG, ago=timedelta(hours=1)), issue.state) == ([issue], "open")


async def test_one_that_a_person_closed_is_not_repeated_for_what_had_failed_by_then(repo, main):
    (issue,) = await main(BUG, BUG, ago=timedelta(hours=2))
    await repo.close_issue(issue)

    assert (await main(BUG, BUG, BUG, ago=timedelta(hours=1)), issue.state) == ([issue], "closed")
    assert (await main(BUG), issue.state) == ([issue], "open")


@pytest.mark.parametrize("between", [(), (None,)], ids=["at once", "after a pass"])
async def test_another_breakage_of_the_job_gets_its_own_issue(main, between):
    other = pytest_output(test_refund="KeyError: 'id'")
    (first,) = await main(BUG, BUG, *between, other)
    assert "test_parse_dates" in first.body and "test_refund" not in first.body

    _, second = await main(other)
    assert "test_parse_dates" in first.body and "failed in another way" in first.body
    assert "test_refund" in second.body and "test_parse_dates" not in second.body

    await main(None, None, None)
    assert (first.state, second.state) == ("closed", "closed")
    assert "test_parse_dates" in first.body


async def test_an_error_that_is_new_every_night_gets_no_more_issues(main):
    errors = [pytest_output(**{f"test_{name}": "KeyError: 'id'"}) for name in ("north", "south", "west")]

    assert len(await main(*errors, ago=timedelta(hours=7))) == 1


async def test_runs_that_skip_the_job_are_no_evidence_of_a_fix(bot, repo, main):
    (issue,) = await main(BUG, BUG)
    for _ in range(4):
        await green_run(repo, "docs")
    await bot.settle()

    assert issue.state == "open"


async def test_a_scheduled_run_that_fails_on_a_commit_that_passed_blames_no_commit(bot, repo, main):
    await green_run(repo, event="schedule")
    for _ in range(2):
        await failed_run(repo, BUG, event="schedule")
    await bot.settle()

    assert "passed before, so no commit caused it" in repo.issues[1].body


async def test_comments_link_to_it_but_it_excuses_nothing(bot, repo, main):
    (issue,) = await main(BUG, BUG, None)
    pr = await repo.open_pull()
    await failed_run(pr, BUG)

    comment = await bot.summary(pr)

    assert heading(comment) == PROBABLY_YOURS
    assert f"It is tracked in [`#{issue.number}`]({issue.html_url})." in comment


@pytest.mark.both_databases
async def test_a_recurring_flake_gets_an_issue_with_its_rate_and_no_culprit(main):
    (issue,) = await main(FLAKE, None, FLAKE, None, FLAKE, None)

    assert issue.title == "`test_delivery` is flaky"
    assert "On `main` it hit 3 of 6 runs (50%)" in issue.body
    assert "commit" not in issue.body
    assert (await main(*[None] * 4), issue.state) == ([issue], "open")


@pytest.mark.both_databases
async def test_a_flake_that_only_forks_have_shown_gets_none(bot, repo, main):
    for author in "abc":
        await rerun_passes(await failed_run(await repo.open_pull(author=author, fork=True), FLAKE))
    await bot.settle()
    assert await main() == []

    await rerun_passes(await failed_run(await repo.open_pull(), FLAKE))
    await bot.settle()
    assert len(await main()) == 1


async def test_many_jobs_that_break_at_once_are_one_issue(bot, repo, main):
    for _ in range(2):
        run = await repo.start_run(commit=await repo.commit())
        for number in range(8):
            await fail(run, f"test {number}", pytest_output(**{f"test_{number}": "KeyError: 'id'"}))
        await run.finish()
    await bot.settle()

    assert [issue.title for issue in await main()] == ["8 jobs fail on `main`"]


async def test_a_slower_workflow_that_broke_on_the_same_commit_joins_the_issue(bot, repo, main):
    commits = [await repo.commit(), await repo.commit()]
    for name, output in (("quick", BUG), ("slow", FLAKE)):
        for commit in commits:
            await failed_run(repo, output, name, workflow=name, commit=commit)
        await bot.settle()

    assert [issue.title for issue in await main()] == ["2 jobs fail on `main`"]


@pytest.mark.slow
async def test_there_is_a_daily_cap(bot, repo, main):
    for name in "abcdefg":
        await repo.commit()
        for _ in range(2):
            await failed_run(repo, pytest_output(**{f"test_{name}": "KeyError: 'id'"}), name, workflow=name)
        await bot.settle()

    assert len(await main()) == 5


async def test_one_that_a_person_set_aside_stays_closed(repo, main):
    (issue,) = await main(BUG, BUG)
    await repo.close_issue(issue, "not_planned")

    assert (await main(BUG, BUG), issue.state) == ([issue], "closed")


@pytest.mark.parametrize("fault", ["disconnect", "fail"])
async def test_a_write_whose_answer_is_lost_is_not_repeated(github, main, fault):
    made = getattr(github.faults, fault)("POST", "/issues$", apply=True)

    assert (len(await main(BUG, BUG, BUG)), made.hits) == (1, 1)


async def test_a_refusal_is_logged_and_the_issue_comes_once_it_is_permitted(github, repo, main, logs):
    had = repo.installation.permissions
    await github.accept_permissions("acme", **had | {"issues": "read"})
    assert await main(BUG, BUG) == []
    assert any(record["event"] == "tracking_issue_refused" for record in logs)

    await github.accept_permissions("acme", **had | {"issues": "write"})

    assert len(await main(BUG)) == 1


async def test_nothing_is_written_unless_it_is_asked_for(github, repo, main):
    await configure(repo, "")

    assert await main(BUG, BUG, BUG) == []
    assert calls(github, "/issues") == []
