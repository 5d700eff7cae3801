"""Which run of the base a failure is compared with."""

from datetime import timedelta

import pytest

from tests.support.outputs import BUG, BY_A_PERSON
from tests.support.world import NOT_YOURS, cancelled_run, fail, failed_run, green_run, heading, succeed

pytestmark = pytest.mark.pull_requests_only

LONG_AGO = timedelta(days=24)
UNRESOLVED = "Could not resolve host: git.acme.test"


@pytest.fixture
def busy(monkeypatch):
    """The unfiltered list then holds only the pull request's own run."""
    monkeypatch.setattr("bot.app.gather.branch_runs.UNFILTERED_LISTED", 1)


async def red_long_ago(repo):
    with repo.github.webhooks.dropped():
        await repo.commit(ago=LONG_AGO)
        await failed_run(repo, BUG, ago=LONG_AGO)
    repo.index_lags = True


async def comment_on_a_bug(bot, repo, job="test"):
    pr = await repo.open_pull()
    await failed_run(pr, BUG, job)
    return await bot.summary(pr)


async def test_the_unfiltered_list_corrects_a_stale_one(bot, github, repo):
    await red_long_ago(repo)
    with github.webhooks.dropped():
        await repo.commit()
        await green_run(repo)

    assert "passed on `main`" in await comment_on_a_bug(bot, repo)


async def test_webhooks_correct_a_stale_list(bot, repo, busy):
    await red_long_ago(repo)
    await repo.commit()
    await green_run(repo)

    assert "passed on `main`" in await comment_on_a_bug(bot, repo)


@pytest.mark.parametrize("has_moved", [True, False])
async def test_an_old_run_that_nothing_confirms_counts_only_on_the_tip(bot, repo, busy, has_moved):
    await red_long_ago(repo)
    if has_moved:
        await repo.commit()

    comment = await comment_on_a_bug(bot, repo)

    assert (heading(comment) != NOT_YOURS, "may be out of date" in comment) == (has_moved, has_moved)


@pytest.mark.parametrize(("jobs", "is_a_fix"), [(["test"], True), (["build"], False), ([], True)])
async def test_an_older_failure_waits_for_the_commit_that_may_fix_it(bot, repo, jobs, is_a_fix):
    await failed_run(repo, BUG)
    await repo.commit()
    newer, pr = await repo.start_run(jobs=jobs), await repo.open_pull()
    await failed_run(pr, BUG)
    comment = await bot.summary(pr)
    assert heading(comment) != NOT_YOURS
    assert "still running on a newer commit" in comment

    await (succeed(newer, "test") if is_a_fix else fail(newer, "test", BUG))
    await newer.finish()
    await bot.sweep()

    assert (heading(await bot.summary(pr)) != NOT_YOURS) is is_a_fix


async def test_another_run_of_the_same_commit_is_no_fix(bot, repo):
    await failed_run(repo, BUG)
    await repo.start_run(jobs=["test"], event="schedule")

    assert heading(await comment_on_a_bug(bot, repo)) == NOT_YOURS


@pytest.mark.parametrize("later", ["passes", "runs", "fails"])
async def test_a_cancelled_commit_may_have_been_the_fix(bot, repo, later):
    await failed_run(repo, BUG)
    await repo.commit()
    await cancelled_run(repo, BY_A_PERSON)
    pr = await repo.open_pull()
    own = await pr.start_run(jobs=["test"])
    await repo.commit()
    run = await repo.start_run(jobs=["test"])
    if later != "runs":
        await (succeed(run, "test") if later == "passes" else fail(run, "test", BUG))

    await fail(own, "test", BUG)

    assert (heading(await bot.summary(pr)) == NOT_YOURS) is (later == "fails")


async def test_versions_in_a_matrix_are_not_shards(bot, repo):
    base = await repo.start_run(jobs=["test (3, 11)", "test (8, 11)"])
    await fail(base, "test (8, 11)", BUG)
    await base.finish()

    assert "passed on `main`" in await comment_on_a_bug(bot, repo, "test (3, 11)")


async def test_every_layer_of_a_stack_is_compared_with_the_trunk(bot, repo):
    await failed_run(repo, BUG)
    upper = await repo.open_pull(stacked_on=await repo.open_pull())
    await failed_run(upper, BUG)
    assert "Also broken on <code>main</code>" in await bot.summary(upper)

    await repo.commit()
    await green_run(repo)

    assert "rebase" in await bot.summary(upper)


async def test_a_layers_change_includes_those_below_it(bot, repo):
    await green_run(repo)
    lower = await repo.open_pull(files={"ci.sh": "git clone https://git.acme.test/tools\n"})
    upper = await repo.open_pull(stacked_on=lower, files={"README.md": "Hello\n"})

    await failed_run(upper, f"fatal: unable to access 'https://git.acme.test/tools/': {UNRESOLVED}")

    assert heading(await bot.summary(upper)) != NOT_YOURS
