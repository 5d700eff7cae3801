"""The facts that the server gathers for a verdict: the diff, comparisons, witnesses and earlier attempts."""

from datetime import timedelta

import pytest

from bot.rules.config import RepoConfig
from bot.sandbox import Step, runner_log
from bot.sandbox.shapes.pulls import changed_files
from bot.store import assessments
from bot.verdict.decide import decide
from tests.support.outputs import BUG, BUGGY, COMPILE_ERROR, FLAKE, NETWORK
from tests.support.world import (
    LOOK,
    NOT_YOURS,
    PROBABLY_YOURS,
    YOURS,
    calls,
    configure,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_fails,
)

pytestmark = pytest.mark.pull_requests_only

PIP = "pip install -r requirements.txt"
WITHDRAWN = (
    "ERROR: Could not find a version that satisfies the requirement leftpad==1.2 (from versions: 1.3)\n"
    "ERROR: No matching distribution found for leftpad==1.2"
)
NO_RULE = "E: the depot is temporarily closed for stocktaking"
TIME_OUT = (
    "npm error code ETIMEDOUT\n"
    "npm error network request to https://packages.example.net/left-pad.tgz failed, reason: connect ETIMEDOUT"
)
UNRELATED = {"src/colours.py": "RED = 1\n"}


@pytest.fixture
async def base(bot, repo):
    await repo.commit({"requirements.txt": "leftpad==1.2\n", "scripts/hook.js": "ok()\n", "data/a.txt": "a"})
    await green_run(repo)
    await bot.settle()


async def comment_on(bot, repo, files, output, command, **details):
    pr = await repo.open_pull(files=files, **details)
    await failed_run(pr, output, command=command)
    return await bot.summary(pr)


async def test_an_install_that_the_change_cannot_have_broken_is_for_a_maintainer(bot, repo, base):
    comment = await comment_on(bot, repo, UNRELATED, WITHDRAWN, PIP)

    assert heading(comment) == NOT_YOURS
    assert "It is probably not this change's: it failed while installing and passed on `main`" in comment


async def test_a_likely_verdict_says_probably_in_a_reply_and_in_the_check(bot, repo, base):
    await configure(repo, "check: {enabled: true}")
    pr = await repo.open_pull(files=UNRELATED)
    await failed_run(pr, WITHDRAWN, command=PIP)

    assert heading(await bot.reply_to(pr, "@bot explain")).endswith(": probably outside this change")
    assert ": probably outside this change" in pr.checks[-1].summary


async def test_where_base_never_runs_another_pull_request_is_the_comparison(bot, repo):
    assert heading(await comment_on(bot, repo, UNRELATED, BUG, "pytest")) == LOOK

    await green_run(await repo.open_pull(author="other"))
    comment = await comment_on(bot, repo, UNRELATED, BUG, "pytest")

    assert heading(comment) == PROBABLY_YOURS
    assert "the job passed on another pull request" in comment


async def test_only_what_was_pushed_since_the_job_passed_is_blamed(bot, repo, base):
    pr = await repo.open_pull(files=BUGGY)
    await green_run(pr)
    await pr.push({"README.md": "Hello\n"})
    await failed_run(pr, BUG)

    assert heading(await bot.summary(pr)) == LOOK


async def test_a_base_that_failed_only_in_a_later_step_vouches_for_the_step(bot, repo):
    install = Step("Install", "failure", run=PIP, output=WITHDRAWN)
    on_base = [Step("Install", run=PIP), Step("Test", "failure", output=FLAKE)]
    pr = await repo.open_pull(files=UNRELATED)
    for where, steps in ((repo, on_base), (pr, [install])):
        await (await where.start_run()).finish_job("test", "failure", log=runner_log(steps), steps=steps)

    assert heading(await bot.summary(pr)) == NOT_YOURS


async def test_with_nothing_to_compare_there_is_no_excuse(bot, repo):
    comment = await comment_on(bot, repo, UNRELATED, WITHDRAWN, PIP)

    assert heading(comment) == LOOK
    assert "A run of this job on `main` would tell." in comment


async def test_it_is_rerun_once_and_stays_excused_when_it_repeats(bot, github, repo, base):
    await configure(repo, "rerun: {enabled: true, max_attempts: 5}")
    pr = await repo.open_pull(files=UNRELATED)
    run = await failed_run(pr, NO_RULE, command=PIP)
    await bot.settle()
    await fail(run, "test", NO_RULE, PIP)
    await run.finish()

    comment = await bot.summary(pr)
    assert (heading(comment), run.attempt) == (NOT_YOURS, 2)


@pytest.mark.parametrize(
    ("who", "whose"), [({"fork": True}, "a fork"), ({"author": "dependabot[bot]"}, "Dependabot")]
)
async def test_a_run_that_gets_no_secrets_is_named_as_that(bot, repo, base, who, whose):
    files = {"requirements.txt": "leftpad==1.3\n"}

    comment = await comment_on(bot, repo, files, "Error: Password required", "docker login ghcr.io", **who)

    assert heading(comment) == NOT_YOURS
    assert f"a secret or a permission that runs from {whose} do not get" in comment


async def test_a_host_that_was_there_before_is_still_an_outage(bot, repo, base):
    line = '"resolved": "https://packages.example.net/{}.tgz"\n'
    await repo.commit({"package-lock.json": line.format("a")})

    comment = await comment_on(bot, repo, {"package-lock.json": line.format("b")}, TIME_OUT, "npm ci")

    assert heading(comment) == NOT_YOURS


async def test_a_diff_that_github_cuts_short_supports_no_excuse(bot, repo, base):
    pr = await repo.open_pull(files={"docs/0.md": "x"})
    (listed,) = changed_files(pr)
    pr.listed_files = [listed | {"filename": f"docs/{number}.md"} for number in range(3001)]

    await failed_run(pr, NO_RULE, command=PIP)

    comment = await bot.summary(pr)
    assert heading(comment) == LOOK
    assert "The diff could not be read in full" in comment


async def test_a_diff_that_could_not_be_had_is_asked_for_again(bot, github, repo, base):
    pr = await repo.open_pull(files=UNRELATED)
    await bot.settle()
    fault = github.faults.fail("GET", "/files$", 503, times=None)
    await failed_run(pr, NO_RULE, command=PIP)
    assert heading(await bot.summary(pr)) == LOOK

    fault.release()
    await bot.sweep()

    assert heading(await bot.summary(pr)) == NOT_YOURS


async def test_the_diff_is_fetched_once_for_each_head(bot, github, repo, base):
    pr = await repo.open_pull(files=UNRELATED)
    await bot.settle()
    github.requests.clear()
    run = await pr.start_run()
    for name in ("a", "b", "c"):
        await fail(run, name, BUG)
        await bot.settle()

    assert len(calls(github, "/files")) == 1


async def test_a_small_patch_is_read_after_one_that_is_too_large(bot, repo, base, monkeypatch):
    monkeypatch.setattr("bot.app.gather.change.MAX_PATCH_CHARS", 500)
    files = {"docs/big.txt": "x\n" * 500, "package.json": "{}\n"}

    assert heading(await comment_on(bot, repo, files, TIME_OUT, "npm ci")) == NOT_YOURS


async def test_a_rerun_that_dies_early_does_not_erase_the_first_attempt(bot, repo, base):
    pr = await repo.open_pull(files=BUGGY)
    await rerun_fails(await failed_run(pr, COMPILE_ERROR), NETWORK)

    comment = await bot.summary(pr)

    assert heading(comment) == YOURS
    assert "pars_date" in comment and "The re-run stopped before it got as far." in comment


async def test_a_stack_that_is_aimed_at_main_is_no_witness(bot, repo, base):
    pr = await repo.open_pull(files=UNRELATED)
    for author in ("one", "two", "three"):
        stacked = await repo.open_pull(author=author, twin_of=pr)
        await stacked.push({f"src/{author}.py": "pass\n"})
        await failed_run(stacked, BUG)
    await bot.settle()

    await failed_run(pr, BUG)

    assert heading(await bot.summary(pr)) == PROBABLY_YOURS


async def test_a_change_that_was_reverted_three_times_is_no_flake(bot, repo, base):
    for _ in range(3):
        await repo.commit(UNRELATED)
        await failed_run(repo, BUG)
        await bot.settle()
        await repo.commit(dict.fromkeys(UNRELATED))
        await green_run(repo)
        await bot.settle()

    assert heading(await comment_on(bot, repo, UNRELATED, BUG, "pytest")) == PROBABLY_YOURS


async def test_a_test_that_fails_on_one_runner_is_no_flake_on_others(bot, repo, base):
    async def fails_on(runner, author):
        pr = await repo.open_pull(author=author, files={f"src/{author}.py": "pass\n"})
        run = await pr.start_run()
        await fail(run, "test", FLAKE, runner=runner, labels=["self-hosted"])
        await run.finish()
        return pr, run

    for author in ("one", "two"):
        _, run = await fails_on("gpu-7", author)
        await bot.settle()
        await run.rerun_failed()
        await run.finish_job("test", "success", runner="gpu-2", labels=["self-hosted"])
        await run.finish()
    await bot.settle()

    there, elsewhere = [await bot.summary((await fails_on(name, name))[0]) for name in ("gpu-7", "gpu-2")]

    assert (heading(there), heading(elsewhere)) == (NOT_YOURS, LOOK)
    assert "has struck only on the runner `gpu-7`" in there


@pytest.mark.both_databases
async def test_a_heads_stored_facts_give_its_verdicts_again_and_hold_no_secret(bot, repo, base):
    token = "ghp_" + "a1B2" * 9
    await comment_on(bot, repo, BUGGY | {"src/key.py": f"KEY = '{token}'\n"}, BUG, "pytest")

    (stored,) = await bot.services.database.run(lambda c: list(assessments.since(c, repo.id, 0)))

    (again,), (said,) = decide(stored.facts, RepoConfig()), stored.verdicts
    assert (again.verdict, again.confidence) == (said.verdict, said.confidence) == ("needs_fix", "confirmed")
    assert "KEY = " in repr(stored.facts) and token not in repr(stored.facts)


async def test_a_reverted_change_proposed_again_is_not_widespread(bot, repo, base):
    await repo.commit(UNRELATED)
    await failed_run(repo, BUG)
    for author in ("one", "two", "three"):
        await failed_run(await repo.open_pull(author=author), BUG)
    await bot.settle()
    await repo.commit(dict.fromkeys(UNRELATED))
    await green_run(repo)

    comment = await comment_on(bot, repo, UNRELATED, BUG, "pytest")

    assert heading(comment) == PROBABLY_YOURS
    assert "this change may bring it back" in comment


async def test_a_failure_that_hit_others_is_suspect_and_is_rerun_once(bot, repo, base):
    for author in ("one", "two"):
        await failed_run(await repo.open_pull(author=author, files=UNRELATED), FLAKE, ago=timedelta(days=1))
    await bot.settle()
    await configure(repo, "rerun: {enabled: true, max_attempts: 5}")
    pr = await repo.open_pull(files=UNRELATED)
    run = await pr.start_run()
    await fail(run, "test", FLAKE)

    comment = await bot.summary(pr)
    assert heading(comment) == LOOK
    assert "it also hit 2 other authors whose changes did not touch its file" in comment

    await run.finish()
    await bot.settle()
    await fail(run, "test", FLAKE)
    await run.finish()
    assert (heading(await bot.summary(pr)), run.attempt) == (PROBABLY_YOURS, 2)
