"""JUnit XML from the artifacts that `test_reports` names."""

import pytest

from tests.support.outputs import BUG, NETWORK
from tests.support.world import LOOK, NOT_YOURS, PROBABLY_YOURS, configure, fail, heading

pytestmark = pytest.mark.pull_requests_only


def report(test):
    failure = f'<failure message="AssertionError: {test} is off by one"/>' if test else ""
    return {"out/junit.xml": f'<testsuite><testcase name="{test}">{failure}</testcase></testsuite>'}


@pytest.fixture(autouse=True)
async def enabled(bot, github, repo):
    await configure(repo, 'test_reports: ["junit-*"]')
    github.webhooks.hold()  # so that each job's artifact is there before its end is heard of


async def summary(bot, pr):
    await bot.github.webhooks.release()
    return await bot.summary(pr)


async def test_each_job_of_a_matrix_gets_its_own_report(bot, repo):
    pr = await repo.open_pull()
    run = await pr.start_run(jobs=["test (3.11)", "test (3.12)", "docs"])
    for version in ("3.11", "3.12"):
        run.upload(f"junit-{version}", report(f"test_on_{version[-2:]}"))
    run.upload("junit-all", report("test_of_nobody"))
    await fail(run, "test (3.11)", "")
    await fail(run, "docs", "")
    await run.finish()

    comment = await summary(bot, pr)

    assert "test_on_11` fails** in [`test (3.11)`]" in comment
    assert "test_on_12" not in comment
    assert "test_of_nobody" not in comment


async def test_the_log_says_which_artifact_is_the_jobs(bot, repo):
    pr = await repo.open_pull()
    run = await pr.start_run(jobs=["a", "b"])
    own, _ = run.upload("junit-x", report("test_own")), run.upload("junit-y", report("test_other"))
    await fail(run, "a", f"Artifact junit-x has been successfully uploaded! Artifact ID is {own.id}")

    comment = await summary(bot, pr)

    assert ("test_own" in comment, "test_other" in comment) == (True, False)


async def test_an_earlier_attempts_report_is_not_used(bot, repo):
    pr = await repo.open_pull()
    run = await pr.start_run(jobs=["test"])
    run.upload("junit-x", report("test_old"))
    await fail(run, "test", "")
    await run.finish()
    await run.rerun_failed()
    await fail(run, "test", BUG)

    assert "test_old" not in await summary(bot, pr)


@pytest.mark.parametrize("trouble", ["broken", "expired", "unreachable", "no failure"])
async def test_a_report_that_is_of_no_use_leaves_the_logs_answer(bot, github, repo, trouble):
    pr = await repo.open_pull()
    run = await pr.start_run(jobs=["test"])
    files = {"broken": {"a.xml": "<testsuite><testc"}, "no failure": report("")}.get(
        trouble, report("test_a")
    )
    run.upload("junit-x", files).expired = trouble == "expired"
    github.faults.fail("GET", "/zip$", times=None if trouble == "unreachable" else 0)
    await fail(run, "test", NETWORK)

    assert heading(await summary(bot, pr)) == NOT_YOURS


async def test_a_report_can_withdraw_an_excuse_but_never_gives_one(bot, repo):
    base, pr, other = await repo.start_run(jobs=["test"]), await repo.open_pull(), await repo.open_pull()
    base.upload("junit-x", report("test_a"))
    await fail(base, "test", "")
    for pull, test, output in ((pr, "test_a", ""), (other, "test_b", NETWORK)):
        run = await pull.start_run(jobs=["test"])
        run.upload("junit-x", report(test))
        await fail(run, "test", output)

    comment = await summary(bot, pr)

    assert heading(comment) == LOOK
    assert "Only a test report shows it" in comment
    assert heading(await bot.summary(other)) == PROBABLY_YOURS


async def test_a_maintainer_can_call_a_reported_failure_known(bot, repo):
    issue, pr = await repo.open_issue(), await repo.open_pull()
    run = await pr.start_run(jobs=["test"])
    run.upload("junit-x", report("test_a"))
    await fail(run, "test", "")
    await run.finish()
    assert heading(await summary(bot, pr)) == LOOK

    await bot.reply_to(pr, f"@bot known #{issue.number}", "maintainer")

    assert "It is known issue" in await bot.summary(pr)
