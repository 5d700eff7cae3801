"""What the server learns after a verdict, and what it does with that."""

import json
import time

import pytest

from bot.render.report import as_json
from bot.store import outcomes, repositories, tables
from bot.store.report import report_on
from tests.support.futures import OUTCOMES, every_outcome
from tests.support.outputs import BUG, BUGGY, FLAKE, NETWORK, pytest_output
from tests.support.world import (
    LOOK,
    NOT_YOURS,
    PROBABLY_YOURS,
    configure,
    failed_run,
    green_run,
    heading,
    rerun_fails,
    rerun_passes,
)

CODE = {"src/colours.py": "RED = 1\n"}


async def judged(bot, repo):
    await bot.settle()
    found = await bot.services.database.run(outcomes.since, repo.id, 0, "")
    return [(job.verdict, job.outcome) for job in found.values()]


async def report(bot, repo):
    await bot.settle()
    stored = await bot.services.database.run(repositories.get, repo.id)
    return json.loads(as_json(await bot.services.database.run(report_on, stored, time.time(), 30)))


async def red_pull(bot, repo, output, **details):
    pull = await repo.open_pull(files=CODE, **details)
    run = await failed_run(pull, output)
    await bot.settle()
    return pull, run


@pytest.mark.both_databases
async def test_each_outcome_is_recorded_and_graded(bot, repo):
    await every_outcome(repo, bot.settle)

    assert await judged(bot, repo) == OUTCOMES
    found = await report(bot, repo)
    assert found["scorecard"] == {
        "needs_fix": {"right": 2, "wrong": 2, "unknown": 1},
        "broken_on_base": {"right": 1, "wrong": 0, "unknown": 0},
    }
    assert [(job["pull"], "/job/" in job["outcome_url"]) for job in found["wrong_verdicts"]] == [
        (4, True),
        (1, True),
    ]


async def test_a_green_run_that_skipped_the_job_is_no_pass(bot, repo, pr):
    await failed_run(pr, BUG)
    await bot.settle()
    await pr.push({"tests/test_dates.py": "assert True\n"})
    await green_run(pr, job="lint")

    assert await judged(bot, repo) == [("needs_fix", "unknown")]


@pytest.mark.both_databases
async def test_anyone_may_dispute_a_verdict_and_nothing_changes(bot, repo, pr):
    await failed_run(pr, BUG)
    before = await bot.summary(pr)

    assert "is recorded" in await bot.reply_to(pr, "@bot wrong test not my fault", user="stranger")
    await bot.reply_to(pr, "@bot wrong test it passes here", user="stranger")
    assert "write permission" in await bot.reply_to(pr, "@bot flaky", user="stranger")

    found = await report(bot, repo)
    assert [(one["login"], one["why"]) for one in found["disputes"]] == [("stranger", "it passes here")]
    assert found["scorecard"] == {"needs_fix": {"right": 0, "wrong": 0, "unknown": 1}}
    assert await bot.summary(pr) == before


async def test_a_maintainer_calls_a_failure_flaky_and_that_grades_the_verdict(bot, repo):
    await green_run(repo)
    first, _ = await red_pull(bot, repo, FLAKE)

    assert "counts as a flake" in await bot.reply_to(first, "@bot flaky", user="maintainer")
    second, run = await red_pull(bot, repo, FLAKE, author="another")

    assert [heading(await bot.summary(pull)) for pull in (first, second)] == [NOT_YOURS, NOT_YOURS]
    assert await judged(bot, repo) == [("needs_fix", "corrected"), ("flaky", "unknown")]
    await rerun_fails(run, FLAKE)
    assert heading(await bot.summary(second)) == PROBABLY_YOURS


@pytest.mark.slow
async def test_wrong_guesses_make_it_careful_unless_they_are_forks(bot, repo):
    await green_run(repo)
    for fork, expected in ((True, PROBABLY_YOURS), (False, LOOK)):
        for name in "abcd":
            _, run = await red_pull(
                bot, repo, pytest_output(**{f"test_{name}{fork}": "KeyError: 1"}), fork=fork
            )
            await rerun_passes(run)
        await bot.settle()
        pull, _ = await red_pull(bot, repo, FLAKE)

        assert heading(await bot.summary(pull)) == expected


async def test_the_comment_gives_the_odds_of_a_re_run(bot, repo):
    for is_cured in (True, True, False, True, True):
        _, run = await red_pull(bot, repo, NETWORK)
        await (rerun_passes(run) if is_cured else rerun_fails(run, NETWORK))
    await bot.settle()
    pull, _ = await red_pull(bot, repo, NETWORK)

    assert "A re-run cured this 4 of 5 times here." in await bot.summary(pull)


async def test_a_silent_repository_is_judged_and_never_written_to(bot, github, repo):
    loud = "check: {enabled: true}\nissues: {enabled: true}\nrerun: {enabled: true}\n"
    await configure(repo, f"silent: true\n{loud}")
    await red_pull(bot, repo, NETWORK)
    await configure(repo, f"no_such_key: 1\n{loud}")
    pull = await repo.open_pull(files=BUGGY)
    await failed_run(pull, BUG)
    await bot.reply_to(pull, "@bot rerun", user="maintainer")

    assert len(await judged(bot, repo)) == 2
    assert not [r.path for r in github.requests if r.method != "GET" and "access_tokens" not in r.path]
    assert await bot.rows(tables.reruns) == 0


@pytest.mark.both_databases
async def test_a_first_configuration_with_a_mistake_is_silent_if_it_asks_to_be(bot, repo):
    await configure(repo, "silent: true\nno_such_key: 1\n")
    pull, _ = await red_pull(bot, repo, BUG)

    assert await bot.is_silent_on(pull)
