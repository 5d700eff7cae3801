"""The action shares 1,000 calls an hour with the repository's other workflows."""

import pytest

from tests.support.action import comment_on
from tests.support.outputs import BUG
from tests.support.world import fail, failed_run, green_run

OUTAGE = {"output": "E: the depot is closed", "command": "sudo apt-get install -y jq"}


@pytest.fixture
def quota(github, repo):
    github.rate_limit = 1000
    return github.auth.quota(github.auth.identify(f"Bearer {github.workflow_token(repo)}"))


@pytest.fixture
async def pr(repo):
    await green_run(repo)
    return await repo.open_pull(files={"README.md": "Hello"})


async def test_it_excuses_nothing_while_logs_are_unread_and_the_next_run_reads_the_rest(repo, quota):
    names = [f"job-{letter}" for letter in "abcdefghijkl"]
    await (await repo.start_run(jobs=names)).finish()
    pr = await repo.open_pull(files={"README.md": "Hello"})
    run = await pr.start_run()
    for name in names:
        await fail(run, name, **OUTAGE)
    await run.finish()
    quota.used = 680

    short = await comment_on(run)

    unread = len(names) - len(short.status["jobs"])
    assert 0 < unread < len(names)
    assert (short.outputs["state"], short.status["next_action"]["do"]) == ("needs_look", "ask")
    assert f"whyred stopped, with {unread} failed jobs unread" in pr.comments[0].body
    assert "to leave the repository's other workflows 200 of the hour's 1,000 API calls" in short.printed

    quota.used = 0
    rest = await comment_on(run)
    assert len(rest.status["jobs"]) == len(names)
    assert sum(f"/jobs/{job.id}/logs" in call.path for job in run.jobs for call in rest.calls) == unread
    assert rest.outputs["state"] == "excused"
    assert "stopped" not in pr.comments[0].body


@pytest.mark.parametrize("used", [701, 745, 785])
@pytest.mark.slow
async def test_an_excuse_does_not_stand_over_a_failure_that_was_not_read(pr, quota, used):
    assert (await comment_on(await failed_run(pr, **OUTAGE))).outputs["state"] == "excused"
    quota.used = used

    short = await comment_on(await failed_run(pr, BUG, workflow="Lint"))

    assert short.outputs["state"] == "needs_look"
    assert "⚠️ Not all of CI" in pr.comments[0].body
    assert "Nothing found" not in pr.comments[0].body
    assert quota.used <= 800


@pytest.mark.slow
async def test_a_cancelled_job_that_was_not_read_may_have_timed_out(pr, quota):
    await comment_on(run := await failed_run(pr, **OUTAGE))
    other = await pr.start_run("Slow")
    await other.finish_job("slow", "cancelled")
    await other.finish()
    quota.used = 701

    assert (await comment_on(run)).outputs["state"] == "needs_look"


@pytest.mark.slow
async def test_a_call_to_fix_this_commit_stays(repo, quota):
    await green_run(repo)
    run = await failed_run(pr := await repo.open_pull(), BUG)
    await comment_on(run)
    before, quota.used = pr.comments[0].body, 750

    assert "Stopped short" in (await comment_on(run)).printed
    assert pr.comments[0].body == before


@pytest.mark.parametrize("used", [800, 1000])
async def test_inside_the_reserve_it_makes_only_the_call_that_tells_it_so(pr, quota, used):
    quota.used = used

    short = await comment_on(await green_run(pr))

    assert (len(short.calls), short.outputs["state"], pr.comments) == (1, "needs_look", [])
    assert "Stopped short" in short.status["notes"][-1]
