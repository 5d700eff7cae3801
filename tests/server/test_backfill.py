"""What happened before the App was installed."""

from datetime import timedelta

import pytest

from bot.store import outcomes, tables
from tests.support.futures import OUTCOMES, PastClock, every_outcome
from tests.support.outputs import BUG, BUGGY, FLAKE
from tests.support.process import QUICK, eventually, whyred
from tests.support.world import (
    LOOK,
    NOT_YOURS,
    PROBABLY_YOURS,
    YOURS,
    failed_run,
    green_run,
    heading,
    rerun_passes,
    running_bot,
    summaries,
)

NOT_EXCUSED = (PROBABLY_YOURS, LOOK)


async def flakes_unseen(github, repo, times=3, days_ago=3):
    with github.webhooks.dropped():
        for number in range(times):
            pr = await repo.open_pull(author=f"author-{number}")
            await rerun_passes(await failed_run(pr, FLAKE, ago=timedelta(days=days_ago, hours=7 * number)))
            await pr.merge()


async def results_on_main(repo, *outputs):
    for days, output in zip(range(len(outputs), 0, -1), outputs, strict=True):
        ago = timedelta(days=days)
        await repo.commit(author="author", ago=ago)
        await (failed_run(repo, output, ago=ago) if output else green_run(repo, ago=ago))


async def verdict_on_a_flake(bot, repo):
    pr = await repo.open_pull()
    await failed_run(pr, FLAKE)
    return await bot.summary(pr)


async def test_flakes_from_before_the_installation_are_known_and_nothing_is_posted(bot, github, repo):
    await flakes_unseen(github, repo)

    comment = await verdict_on_a_flake(bot, repo)

    assert heading(comment) == NOT_YOURS
    assert "failed, then passed, 3 times" in comment
    assert [pr.comments for pr in repo.pulls.values()][:3] == [[], [], []]


@pytest.mark.both_databases
async def test_first_attempts_are_judged_and_graded_as_in_a_replay(bot, github, repo):
    async def nothing():
        pass

    github.clock = PastClock(timedelta(days=1))
    with github.webhooks.dropped():
        await every_outcome(repo, nothing)
    await repo.open_pull()
    await bot.settle()

    judged = await bot.services.database.run(outcomes.since, repo.id, 0, "")
    assert [(job.verdict, job.outcome) for job in judged.values()] == OUTCOMES
    assert not any(pr.comments for pr in repo.pulls.values())


async def test_a_pass_that_the_server_heard_of_first_still_ends_an_older_streak(bot, github, repo):
    with github.webhooks.dropped():
        await results_on_main(repo, FLAKE, None, FLAKE, None, FLAKE)
    await repo.commit()
    await green_run(repo)
    await bot.settle()

    assert await bot.rows(tables.branch_jobs) == 6


async def test_older_runs_are_left_alone(bot, github, repo):
    await flakes_unseen(github, repo, days_ago=15)

    assert heading(await verdict_on_a_flake(bot, repo)) in NOT_EXCUSED
    assert len(github.downloads) == 1


async def test_three_red_streaks_on_main_make_a_flake_in_a_one_author_repository(bot, github, repo):
    with github.webhooks.dropped():
        await results_on_main(repo, FLAKE, None, FLAKE, None, FLAKE, None)

    comment = await verdict_on_a_flake(bot, repo)

    assert heading(comment) == NOT_YOURS
    assert "came and went on the default branch 3 times" in comment


async def test_one_long_breakage_is_no_flake(bot, repo):
    await results_on_main(repo, FLAKE, FLAKE, BUG, FLAKE, BUG, FLAKE, None)

    assert heading(await verdict_on_a_flake(bot, repo)) in NOT_EXCUSED


async def test_half_the_quota_is_left_for_comments(bot, github, repo):
    github.rate_limit = 80
    await flakes_unseen(github, repo, times=20)
    pr = await repo.open_pull(files=BUGGY)
    await bot.settle()

    assert 30 < github.auth.quota(github.auth.identify(as_installation(github, repo))).used <= 40
    await failed_run(pr, BUG)
    assert heading(await bot.summary(pr)) == YOURS


def as_installation(github, repo):
    return f"Bearer {github.auth.installation_token(repo.installation)}"


@pytest.mark.both_databases
async def test_it_delays_no_comment_and_resumes_after_a_restart(github, repo, database_url, monkeypatch):
    for queue in ("embedded", "postgres"):
        monkeypatch.setattr(f"bot.queue.{queue}.SHUTDOWN_GRACE_SECONDS", 0.1)
    await flakes_unseen(github, repo, times=4)
    old_logs = [f"/jobs/{run.attempts[0][0].id}/logs" for run in reversed(repo.runs.values())]
    stuck = github.faults.hang("GET", old_logs[2], times=None)
    async with running_bot(github, database_url):
        pr = await repo.open_pull()
        await stuck.reached()
        await failed_run(pr, BUG)
        await eventually(lambda: summaries(pr))
    stuck.release()
    github.requests.clear()

    async with running_bot(github, database_url) as bot:
        await eventually(lambda: any(r.path.endswith(old_logs[3]) for r in github.requests))
        await bot.settle()
        assert await bot.rows(tables.jobs) == 5
    assert not [r for r in github.requests if r.path.endswith(tuple(old_logs[:2]))]


@pytest.mark.both_databases
async def test_the_command_shows_progress_beside_a_running_server(bot, github, repo, database_url, tmp_path):
    await repo.open_pull()
    await bot.settle()
    await flakes_unseen(github, repo)
    env = QUICK | github.env() | {"DATABASE_URL": database_url}

    done = await whyred("backfill", "acme/app", env=env, cwd=tmp_path)
    unknown = await whyred("backfill", "acme/other", env=env, cwd=tmp_path)

    assert done == (0, "acme/app: read 14.0 of 14 days, and learned from 3 runs\n", "")
    assert unknown[0] == 2
    assert "the App is not installed on acme/other" in unknown[2]
    assert heading(await verdict_on_a_flake(bot, repo)) == NOT_YOURS


async def recovers(repo, **details):
    await rerun_passes(await failed_run(await repo.open_pull(**details), FLAKE))


async def test_a_streak_on_main_and_a_later_recovery_make_a_flake(bot, repo):
    await results_on_main(repo, FLAKE, None)
    await recovers(repo)

    comment = await verdict_on_a_flake(bot, repo)

    assert heading(comment) == NOT_YOURS
    assert "and later failed, then passed, on one commit" in comment


async def test_a_change_that_was_reverted_for_flaking_is_not_excused_when_it_is_proposed_again(bot, repo):
    await recovers(repo)
    await repo.commit()
    await failed_run(repo, FLAKE)
    await recovers(repo)
    await repo.commit()
    await green_run(repo)

    assert heading(await verdict_on_a_flake(bot, repo)) in NOT_EXCUSED


async def test_a_forks_recovery_adds_nothing_to_a_streak(bot, repo):
    await results_on_main(repo, FLAKE, None)
    await recovers(repo, author="stranger", fork=True)

    assert heading(await verdict_on_a_flake(bot, repo)) in NOT_EXCUSED
