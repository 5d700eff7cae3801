"""Broken on base. The base's runs happen unseen, as on the day the App is installed."""

from datetime import timedelta

import pytest

from bot.store import tables
from tests.support.outputs import BUG, BUGGY, COMPILE_ERROR, FLAKE, FLAKE_AND_BUG, TIMED_OUT, pytest_output
from tests.support.process import eventually
from tests.support.world import (
    NOT_YOURS,
    YOURS,
    calls,
    cancelled_run,
    fail,
    failed_run,
    green_run,
    heading,
    succeed,
)

pytestmark = pytest.mark.pull_requests_only


@pytest.fixture
def on_main(github, repo):
    async def push(output=None, job="test", **details):
        with github.webhooks.dropped():
            await repo.commit(ago=details.get("ago", timedelta(0)))
            await (
                failed_run(repo, output, job, **details)
                if output is not None
                else green_run(repo, job, **details)
            )
        return repo.head.sha[:7]

    return push


@pytest.mark.parametrize("output", [BUG, COMPILE_ERROR], ids=["test", "compile error"])
async def test_the_same_failure_on_base_is_not_yours(bot, pr, on_main, output):
    sha = await on_main(output)

    await failed_run(pr, output)

    comment = await bot.summary(pr)
    assert heading(comment) == NOT_YOURS
    assert "Also broken on <code>main</code>, 1 job" in comment
    assert f"fails the same way on `main` ([`{sha}`]" in comment


async def test_it_says_when_the_job_passed_on_base(bot, pr, on_main):
    sha = await on_main(ago=timedelta(hours=2))

    await failed_run(pr, BUG)

    assert f"passed on `main` 2 h earlier ([`{sha}`]" in await bot.summary(pr)


async def test_a_new_failure_beside_the_bases_needs_a_fix_and_is_the_one_shown(bot, pr, on_main):
    await on_main(FLAKE)

    await failed_run(pr, FLAKE_AND_BUG)

    comment = await bot.summary(pr)
    assert heading(comment) == YOURS
    assert "**`test_parse_dates` fails**" in comment
    assert "2024-02-30" in comment
    assert "but this failure is new" in comment
    assert "Not counted: 1 other failure in this job (also broken on base)." in comment


async def test_the_same_test_with_another_error_is_not_excused(bot, pr, on_main):
    await on_main(pytest_output(test_parse_dates="KeyError: 'timezone'"))

    await failed_run(pr, BUG)

    assert heading(await bot.summary(pr)) == YOURS


async def test_a_bare_exit_code_on_both_sides_proves_nothing(bot, pr, on_main):
    await on_main("")

    await failed_run(pr, "")

    comment = await bot.summary(pr)
    assert heading(comment) == "### ❔ Could not tell why 1 job failed"
    assert "could not be compared" in comment


async def test_it_says_when_no_comparison_was_possible(bot, github, pr, on_main):
    await on_main(BUG)
    github.faults.fail("GET", "/workflows/", times=None)

    await failed_run(pr, BUG)

    comment = await bot.summary(pr)
    assert heading(comment) == YOURS
    assert "not compared with `main`" in comment
    assert "merg" not in comment


async def test_base_is_the_tip_when_the_run_was_created(bot, pr, on_main):
    await on_main()
    run = await pr.start_run(jobs=["test"])
    await on_main(BUG)

    await fail(run, "test", BUG)

    assert heading(await bot.summary(pr)) == YOURS


async def test_a_base_fixed_since_suggests_a_rebase(bot, pr, on_main):
    await on_main(BUG)
    run = await pr.start_run(jobs=["test"])
    fixed = await on_main()

    await fail(run, "test", BUG)

    comment = await bot.summary(pr)
    assert f"`main` has been fixed since (`{fixed}`)." in comment
    assert "**Next:** Rebase on `main`, which has the fix" in comment


async def test_the_comment_is_updated_when_the_base_is_fixed(bot, repo, pr, on_main):
    await on_main(BUG)
    await failed_run(pr, BUG)
    assert "rebase" not in await bot.summary(pr)

    await repo.commit()
    await green_run(repo)

    assert "fixed there since, so rebase</summary>" in await bot.summary(pr)
    assert await bot.rows(tables.base_waits) == 0


async def test_the_nearest_commit_that_ran_the_job_counts_and_shards_are_set_aside(bot, pr, on_main):
    await on_main(BUG, job="test (shard 1/4)")
    await on_main(job="docs")

    await failed_run(pr, BUG, job="test (shard 3/4)")

    assert heading(await bot.summary(pr)) == NOT_YOURS


async def test_another_matrix_leg_is_another_job(bot, pr, on_main):
    await on_main(BUG, job="test (3.9)")

    await failed_run(pr, BUG, job="test (3.13)")

    assert "the job has no recent result there" in await bot.summary(pr)


async def test_a_push_run_is_compared_with_the_merge_base(bot, repo, on_main):
    forked_at = await on_main()
    pr = await repo.open_pull(files=BUGGY)
    await on_main(BUG)

    await failed_run(pr, BUG, event="push")

    comment = await bot.summary(pr)
    assert heading(comment) == YOURS
    assert f"`{forked_at}`" in comment


async def test_a_forks_branch_called_main_is_not_the_base(bot, repo, pr):
    await failed_run(await repo.open_pull(author="other", fork=True, branch="main"), BUG)

    await failed_run(pr, BUG)

    assert heading(await bot.summary(pr)) == YOURS


@pytest.mark.settings(whyred_sweep_seconds=0.2)
async def test_a_base_that_is_still_running_is_looked_at_again(bot, github, repo, pr):
    base = await repo.start_run(jobs=["test"])
    await failed_run(pr, BUG)
    assert "the job is still running there" in await bot.summary(pr)

    await fail(base, "test", BUG)

    await eventually(lambda: heading(pr.comments[0].body) == NOT_YOURS)


@pytest.mark.both_databases
async def test_the_last_green_log_is_the_baseline_and_its_digest_is_kept(bot, github, repo):
    noise = "error: optional plug-in cache is unavailable"
    with github.webhooks.dropped():
        base = await repo.start_run()
        green = await succeed(base, "test", f"step one\nstep two\n{noise}")
        await base.finish()

    for _ in range(2):
        pr = await repo.open_pull()
        await failed_run(pr, f"step one\nerror: widget 7 has no handle\nstep two\n{noise}")
        reply = await bot.reply_to(pr, "@bot explain")
        assert "widget 7 has no handle" in next(line for line in reply.splitlines() if line.startswith(">"))

    assert len([call for call in calls(github, "/logs") if str(green.id) in call.path]) == 1


async def test_a_time_out_on_base_is_not_called_passed(bot, repo, pr, on_main):
    await on_main()
    await repo.commit()
    await cancelled_run(repo, TIMED_OUT)

    await cancelled_run(pr, TIMED_OUT)

    comment = await bot.summary(pr)
    assert f"`{repo.head.sha[:7]}`" in comment
    assert "passed on" not in comment


async def test_a_release_branch_is_a_base_like_any_other(bot, repo):
    await repo.commit(branch="release")
    await failed_run(repo, BUG, branch="release")
    pr = await repo.open_pull(base="release")
    await failed_run(pr, BUG)
    assert "Also broken on <code>release</code>" in await bot.summary(pr)

    await repo.commit(branch="release")
    await green_run(repo, branch="release")

    assert "rebase" in await bot.summary(pr)


async def test_an_entry_says_whose_base_result_it_gives(bot, pr, on_main):
    await on_main(job="test (a)")
    run = await pr.start_run()

    await fail(run, "test (a)", BUG)
    await fail(run, "test (b)", BUG)

    assert "`test (a)`: passed on `main`" in await bot.summary(pr)
