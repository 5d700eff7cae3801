"""Where GitHub differs from a tidy model of it."""

import pytest
from sqlalchemy import select

from bot.sandbox import Annotation, Step, runner_log
from bot.store import tables
from tests.support.outputs import BUG, BUGGY, COMPILE_ERROR, FAIL_FAST, NO_GPU
from tests.support.world import LOOK, YOURS, fail, failed_run, green_run, heading, succeed

pytestmark = pytest.mark.pull_requests_only

GREEN = "✅ Every job is green"


@pytest.fixture
async def green_again(bot, pr):
    await failed_run(pr, BUG)
    await bot.settle()
    await pr.push()
    run = await green_run(pr)
    assert heading(await bot.summary(pr)).startswith(GREEN)
    return run


async def report(pr, conclusion, run=None, test="test_totals (tests.test_dates)"):
    failed = [Annotation("assert 1 == 2", path="tests/test_dates.py", title=f"{test} failed")]
    details = {"summary": "1 failed", "annotations": failed} if conclusion == "failure" else {}
    await pr.report_check("Test Results", conclusion, app="github-actions", suite_of=run, **details)


@pytest.mark.parametrize("in_its_suite", [True, False])
async def test_a_reporters_red_check_counts_though_its_run_passed(bot, pr, green_again, in_its_suite):
    await report(pr, "failure", green_again if in_its_suite else None)
    comment = await bot.summary(pr)
    assert "Test Results" in comment
    assert "green" not in comment

    await report(pr, "success", green_again if in_its_suite else None)
    assert heading(await bot.summary(pr)).startswith(GREEN)


@pytest.mark.parametrize(
    ("test", "is_shown"),
    [("test_parse_dates (tests.test_dates)", False), ("test_parse_dates (tests.test_api)", True)],
)
async def test_a_reporter_is_left_out_only_if_it_repeats_a_jobs_tests(bot, pr, test, is_shown):
    await report(pr, "failure", await failed_run(pr, BUG), test)

    assert ("Test Results" in await bot.summary(pr)) == is_shown


@pytest.mark.parametrize("jobs_start", [True, False])
async def test_a_red_run_that_the_list_lacks_is_not_forgotten(bot, repo, pr, green_again, jobs_start):
    repo.index_lags = True

    if jobs_start:
        await failed_run(pr, BUG, workflow="Nightly")
    else:
        await (await pr.start_run("Nightly")).finish("startup_failure")

    assert heading(await bot.summary(pr)) == (YOURS if jobs_start else LOOK)


async def test_a_run_that_neither_the_list_nor_a_webhook_tells_of_is_found_by_its_checks(
    bot, github, repo, pr
):
    repo.index_lags = True
    with github.webhooks.dropped():
        await failed_run(pr, BUG)

    await pr.say("@bot refresh")

    assert heading(await bot.summary(pr)) == YOURS


@pytest.mark.parametrize("new_name", ["unit / test", "unit tests on Linux"])
async def test_a_job_that_a_rerun_renamed_does_not_stay_red(bot, pr, new_name):
    run = await pr.start_run()
    await fail(run, "gpu", NO_GPU)
    await run.finish_job("unit", "cancelled", annotations=[FAIL_FAST])
    await run.finish()
    await bot.settle()

    await run.rerun_failed()
    run.rename_job("unit", new_name)
    await run.finish()

    assert heading(await bot.summary(pr)).startswith(GREEN)


async def test_a_failure_stands_when_the_rerun_never_reached_its_job(bot, pr):
    run = await pr.start_run()
    await succeed(run, "build")
    await fail(run, "test (3.11)", BUG)
    await run.finish()

    await run.rerun()
    await fail(run, "build", NO_GPU)
    run.rename_job("test (3.11)", "test")
    await run.finish_job("test", "skipped")
    await run.finish()

    assert heading(await bot.summary(pr)).startswith(YOURS)


async def test_an_approval_that_expired_is_not_the_authors_fault(bot, repo):
    pr = await repo.open_pull(fork=True)
    await (await pr.start_run()).expire_approval()
    assert await bot.is_silent_on(pr)

    await failed_run(pr, BUG, workflow="Lint")
    await bot.settle()
    await green_run(pr, workflow="Lint")
    assert heading(await bot.summary(pr)).startswith("⏳ Nobody approved CI")


async def test_a_forks_run_that_fails_at_once_with_no_jobs_needs_a_look(bot, repo):
    pr = await repo.open_pull(fork=True)

    await (await pr.start_run()).finish("failure")

    assert heading(await bot.summary(pr)) == LOOK


async def test_a_large_run_is_listed_in_small_pages(bot, github, repo, pr):
    repo.most_jobs_a_page = 50
    with github.webhooks.dropped():
        run = await pr.start_run(jobs=[f"test {number}" for number in range(60)])

    await fail(run, "test 59", BUG)

    assert heading(await bot.summary(pr)) == YOURS


@pytest.mark.both_databases
async def test_a_422_throttle_is_waited_out(bot, github, pr):
    throttle = github.faults.too_quickly("POST", "/comments$")

    await failed_run(pr, BUG)

    assert (heading(await bot.summary(pr)), throttle.hits) == (YOURS, 1)


async def test_codeql_counts_and_copilots_review_does_not(bot, repo):
    pr = await repo.open_pull(fork=True, files=BUGGY)
    review = await pr.start_dynamic_run("Code review", "copilot-pull-request-reviewer/reviewer")
    await fail(review, "Agent", "Error: your quota is spent")
    await review.finish()
    assert await bot.is_silent_on(pr)

    codeql = await pr.start_dynamic_run("CodeQL", "github-code-scanning/codeql")
    await fail(codeql, "Analyze (c-cpp)", COMPILE_ERROR)

    assert heading(await bot.summary(pr)) == YOURS


@pytest.mark.parametrize("heard", [True, False])
async def test_both_of_a_forks_pull_requests_on_one_commit_hear_of_a_check(bot, github, repo, heard):
    with github.webhooks.dropped("nothing" if heard else "pull_request"):
        first = await repo.open_pull(fork=True, files=BUGGY)
        second = await repo.open_pull(fork=True, twin_of=first)

    await first.report_check("Jenkins", "failure", summary=BUG)

    assert [heading(await bot.summary(pr)) for pr in (first, second)] == [YOURS, YOURS]


@pytest.mark.settings(whyred_debounce_seconds=0.5)
@pytest.mark.parametrize("fork", [True, False])
@pytest.mark.slow
async def test_a_twin_opened_during_the_debounce_gets_its_comment(bot, repo, fork):
    await repo.commit(branch="release")
    first = await repo.open_pull(fork=fork, files=BUGGY)
    await fail(await first.start_run(), "test", BUG)

    second = await repo.open_pull(fork=fork, branch=first.branch, base="release", twin_of=first)

    assert heading(await bot.summary(second)) == YOURS


@pytest.mark.parametrize("on_main", ["checks / test", "release / test"])
async def test_base_is_found_where_two_workflows_call_a_third(bot, repo, pr, on_main):
    for name in ("PR", "Main"):
        repo.workflow(name).calls.append(".github/workflows/checks.yml")
    await failed_run(repo, BUG, on_main, workflow="Main")
    await green_run(repo, "checks / test", workflow="Docs")

    await failed_run(pr, BUG, "checks / test", workflow="PR")

    assert "Also broken on <code>main</code>" in await bot.summary(pr)


@pytest.mark.both_databases
async def test_secrets_in_names_are_not_stored(bot, pr):
    token = "ghp_" + "a1B2" * 9
    steps = [Step(f"Log in with {token}", "failure", output=BUG)]
    run = await pr.start_run(f"Deploy {token}")
    note = Annotation("No", path=f"{token}.txt")
    await run.finish_job(f"test ({token})", "failure", log=runner_log(steps), steps=steps, annotations=[note])
    await run.finish()
    await pr.say(f"@bot rerun {token}", user="maintainer")
    await bot.settle()

    def everything(connection):
        return repr([connection.execute(select(table)).all() for table in tables.metadata.tables.values()])

    stored = await bot.services.database.run(everything)
    assert "test (***)" in stored
    assert token not in stored
