import pytest

from bot.store import tables
from tests.support.outputs import BUG, NETWORK, NO_GPU
from tests.support.world import calls, configure, fail, failed_run, green_run, heading, running_bot, succeed

pytestmark = pytest.mark.pull_requests_only


@pytest.fixture
async def enabled(bot, repo):
    await repo.commit(
        {".github/whyred.yml": "rerun: {enabled: true, max_attempts: 2}\nnever_flaky: [security]"}
    )


async def test_nothing_is_rerun_unless_the_repository_opts_in(bot, pr):
    run = await failed_run(pr, NO_GPU)
    await bot.settle()

    assert run.attempt == 1


async def test_a_rerun_waits_for_the_run_and_stops_at_the_attempt_cap(bot, enabled, pr):
    run = await pr.start_run(jobs=["test", "docs"])
    await fail(run, "test", NO_GPU)
    await bot.settle()
    assert run.attempt == 1

    await run.finish()
    assert "Re-ran `test` automatically (attempt 2)." in await bot.summary(pr)
    assert run.attempt == 2

    await fail(run, "test", NETWORK)
    await run.finish()
    assert "Infrastructure, 1 job" in await bot.summary(pr)
    assert run.attempt == 2


async def test_only_the_excused_job_is_rerun(bot, enabled, pr):
    run = await pr.start_run()
    await fail(run, "gpu", NO_GPU)
    await fail(run, "security", NO_GPU)
    await fail(run, "test", BUG)
    await run.finish()
    await bot.settle()

    assert [job.name for job in run.jobs if job.status == "queued"] == ["gpu"]


async def test_real_failures_and_old_commits_are_not_rerun(bot, enabled, pr):
    old = await pr.start_run(jobs=["test", "docs"])
    await fail(old, "test", NO_GPU)
    await bot.settle()
    await pr.push()
    await old.finish()

    real = await failed_run(pr, BUG)
    await bot.settle()

    assert (old.attempt, real.attempt) == (1, 1)


@pytest.mark.settings(whyred_reruns_per_hour=2)
@pytest.mark.both_databases
async def test_the_hourly_budget_holds_across_pull_requests(bot, github, enabled, repo):
    prs = [await repo.open_pull() for _ in range(4)]
    github.webhooks.hold()
    runs = [await failed_run(pr, NO_GPU) for pr in prs]
    await github.webhooks.release(at_once=True)

    comments = [await bot.summary(pr) for pr in prs]

    assert sorted(run.attempt for run in runs) == [1, 1, 2, 2]
    assert sum("hourly budget is spent" in comment for comment in comments) == 2


async def test_without_the_permission_the_bot_says_so_and_carries_on(bot, repo, github):
    repo.installation.permissions["actions"] = "read"
    await repo.commit({".github/whyred.yml": "rerun: {enabled: true}"})
    pr = await repo.open_pull()

    await failed_run(pr, NO_GPU)

    comment = await bot.summary(pr)
    assert "Infrastructure, 1 job" in comment
    assert "**Next:** Re-run `test` with `gh run rerun " in comment
    assert "the App lacks the Actions write permission" in comment
    assert "lacks the Actions write permission" in await bot.reply_to(pr, "@bot rerun", "maintainer")


@pytest.mark.both_databases
async def test_a_lost_answer_does_not_rerun_twice(bot, github, enabled, pr):
    github.faults.fail("POST", "/rerun", apply=True)

    run = await failed_run(pr, NO_GPU)

    assert "Re-ran `test` automatically" in await bot.summary(pr)
    assert (run.attempt, len(calls(github, "/rerun-failed-jobs"))) == (2, 1)


async def test_the_command_needs_write_permission(bot, pr):
    run = await failed_run(pr, BUG)

    assert "write permission" in await bot.reply_to(pr, "@bot rerun")
    assert run.attempt == 1

    assert await bot.reply_to(pr, "@bot re-run", "maintainer") is None
    assert run.attempt == 2
    assert "Re-ran `test` on request" in heading(await bot.summary(pr))


async def test_the_command_takes_one_job_and_waits_for_the_run(bot, pr):
    run = await pr.start_run()
    for name in ("test (a)", "test (b)", "lint"):
        await fail(run, name, BUG)
    await succeed(run, "docs")
    assert "still running" in await bot.reply_to(pr, "@bot rerun lint", "maintainer")
    await run.finish()

    assert "Several jobs fit" in await bot.reply_to(pr, "@bot rerun test", "maintainer")
    await bot.reply_to(pr, "@bot rerun lint", "maintainer")

    assert [job.name for job in run.jobs if job.status == "queued"] == ["lint"]


async def one_bug_and_four_outages(pr):
    run = await pr.start_run()
    await fail(run, "test", BUG)
    for number in range(4):
        await fail(run, f"gpu {number}", NO_GPU)
    await run.finish()
    return run


def queued(run):
    return [job.name for job in run.jobs if job.status == "queued"]


async def test_where_attempts_are_few_all_the_outages_are_rerun_together(bot, enabled, pr):
    run = await one_bug_and_four_outages(pr)
    await bot.settle()

    assert queued(run) == ["test", "gpu 0", "gpu 1", "gpu 2", "gpu 3"]


async def test_an_author_may_rerun_what_a_rerun_could_cure_if_the_repository_allows_it(bot, repo, pr):
    run = await one_bug_and_four_outages(pr)
    assert "if `rerun.by_authors` is set" in await bot.reply_to(pr, "@bot rerun excused")

    await configure(repo, "rerun: {by_authors: true}")
    assert "Only people with write permission" in await bot.reply_to(pr, "@bot rerun excused", "passer-by")
    assert "The author may comment `@whyred rerun excused`" in await bot.reply_to(pr, "@bot rerun")
    assert "Re-ran `gpu 0`, `gpu 1`, `gpu 2` and 2 more" in await bot.reply_to(pr, "@bot rerun excused")
    assert queued(run) == ["test", "gpu 0", "gpu 1", "gpu 2", "gpu 3"]

    await fail(run, "gpu 0", NETWORK)
    await run.finish()
    assert "has reached `rerun.max_attempts`" in await bot.reply_to(pr, "@bot rerun excused")
    assert run.attempt == 2


async def test_an_author_is_told_that_a_rerun_would_not_pick_up_the_fix_on_base(bot, repo):
    await configure(repo, "rerun: {by_authors: true}")
    await failed_run(repo, BUG)
    pr = await repo.open_pull()
    run = await failed_run(pr, BUG)
    await repo.commit()
    await green_run(repo)

    reply = await bot.reply_to(pr, "@bot rerun excused")

    assert "No failed job here is one that a re-run could cure." in reply
    assert "a re-run tests the old merge commit" in reply
    assert run.attempt == 1


async def test_a_dry_run_leaves_the_rerun_to_a_real_one(github, repo, database_url, logs):
    async with running_bot(github, database_url, whyred_dry_run=True) as bot:
        await configure(repo, "rerun: {enabled: true}")
        run = await failed_run(pr := await repo.open_pull(), NETWORK)
        await bot.settle()
        await pr.say("@bot rerun", user="maintainer")
        await bot.settle()
        assert any(record["event"] == "dry_run_rerun" for record in logs)
        assert await bot.rows(tables.reruns) == 0

    async with running_bot(github, database_url) as bot:
        await bot.reply_to(pr, "@bot refresh")

    assert run.attempt == 2
