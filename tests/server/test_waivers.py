"""What `@bot waive` covers."""

import time

import pytest

from bot.sandbox import Step, runner_log
from bot.store import marks
from tests.support.cases import case, failure
from tests.support.outputs import BUG, FLAKE_AND_BUG
from tests.support.world import configure, fail, failed_run

pytestmark = pytest.mark.pull_requests_only


@pytest.fixture
async def pr(bot, repo):
    await configure(repo, "check: {enabled: true}")
    await bot.settle()
    return await repo.open_pull()


async def conclusion(bot, repo, commit):
    await bot.settle()
    return [check for check in repo.checks_by_sha[commit.sha] if check.name == "whyred"][-1].conclusion


async def fail_silently(run, *names):
    steps = [Step(name, "failure" if name in names else "success") for name in ("./lint", "./test")]
    await run.finish_job("test", "failure", log=runner_log(steps), steps=steps)
    await run.finish()


async def test_a_bare_exit_code_is_waived_in_its_own_step_only(bot, repo, pr):
    run = await pr.start_run()
    await fail_silently(run, "./lint")
    await bot.reply_to(pr, "@bot waive the linter is broken", "maintainer")

    for steps, result in (["./lint"], "success"), (["./test"], "failure"), (["./lint", "./test"], "failure"):
        await run.rerun_failed()
        await fail_silently(run, *steps)
        assert await conclusion(bot, repo, pr.head) == result


async def test_it_reaches_the_merge_queue_for_the_same_failure_only(bot, repo, pr):
    await failed_run(pr, BUG)
    await bot.reply_to(pr, "@bot waive the test is wrong", "maintainer")

    for output, result in (BUG, "success"), (FLAKE_AND_BUG, "failure"):
        queued = await pr.enqueue(jobs=["test"])
        await fail(queued, "test", output)
        await queued.finish()
        assert await conclusion(bot, repo, queued.commit) == result


async def test_it_is_refused_while_the_check_is_off(bot, repo):
    pr = await repo.open_pull()
    await failed_run(pr, BUG)

    assert "check is off" in await bot.reply_to(pr, "@bot waive the test is wrong", "maintainer")
    assert "waived" not in await bot.summary(pr)


def test_a_job_whose_log_was_not_read_is_waived_on_its_own_commit_only():
    head, queued = (case(gap="expired", sha=sha) for sha in ("head", "queue"))

    assert marks.subject_of_waiver(head, "head") != marks.subject_of_waiver(queued, "head")


@pytest.mark.parametrize(
    ("fingerprint", "ended", "holds"),
    [("f1", -60, True), ("f1", 60, True), (None, -60, True), (None, 60, False)],
)
def test_a_waiver_that_names_no_step_covers_no_later_bare_exit_code(fingerprint, ended, holds):
    job = case(failure(fingerprint), sha="head", at=time.time() + ended)
    subject = marks.subject_of_job(job.sha, job.name, job.diagnosis)
    stored = {("waive", subject): marks.Mark(1, "waive", subject, "maintainer", time.time())}

    assert (marks.waiver_of(job, "head", stored) is not None) is holds
