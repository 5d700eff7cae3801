"""What the comment shows beside a verdict."""

import pytest

from tests.support.outputs import BUG, COMPILE_ERROR, FLAKE_AND_BUG, NETWORK
from tests.support.world import fail, failed_run, succeed

pytestmark = pytest.mark.pull_requests_only


async def test_an_entry_links_to_its_line_in_the_log_and_in_the_source(bot, repo):
    pr = await repo.open_pull(files={"src/parse.c": "int x;\n"})
    run = await failed_run(pr, f"cc -c src/parse.c\n{COMPILE_ERROR}")

    comment = await bot.summary(pr)

    # The step's title, its script and its shell come first.
    assert f"({run.job('test').html_url}#step:2:5)" in comment
    source = f"{repo.html_url}/blob/{pr.head.sha}/src/parse.c#L12"
    assert f"[`src/parse.c:12`]({source}), which this change touches" in comment


@pytest.mark.parametrize(
    ("files", "linked"),
    [
        (["lib/src/parse.c"], "lib/src/parse.c"),
        (["a/src/parse.c", "b/src/parse.c"], None),
        (["parse.c"], None),
    ],
)
async def test_only_a_path_that_the_repository_has_once_is_linked(bot, repo, files, linked):
    await repo.commit(dict.fromkeys(files, "int x;\n"))
    pr = await repo.open_pull()
    await failed_run(pr, COMPILE_ERROR)

    comment = await bot.summary(pr)

    assert f"/blob/{pr.head.sha}/{linked}#L12)" in comment if linked else "/blob/" not in comment
    assert "which this change touches" not in comment


async def test_a_repository_too_large_to_list_is_asked_for_the_one_file(bot, repo):
    repo.most_files_a_tree = 1
    await repo.commit({"a.c": "", "src/parse.c": "int x;\n"})
    pr = await repo.open_pull()
    await failed_run(pr, COMPILE_ERROR)

    assert "/src/parse.c#L12)" in await bot.summary(pr)


@pytest.mark.parametrize("kind", ["required_by_rules", "required_by_protection"])
async def test_the_comment_says_which_failures_block_the_merge(bot, repo, kind):
    setattr(repo, kind, ["test"])
    pr = await repo.open_pull()
    run = await pr.start_run()
    await fail(run, "test", BUG)
    await fail(run, "docs", NETWORK)
    await run.finish()

    assert "Blocks the merge: `test`. Not required for the merge: `docs`." in await bot.summary(pr)


@pytest.mark.parametrize(
    ("path", "said"),
    [
        (".github/workflows/ci.yml", "Blocks the merge: `test`. Not required for the merge: `docs`."),
        ("a.yml", ""),
    ],
)
async def test_the_jobs_of_a_required_workflow_block_the_merge(bot, repo, path, said):
    repo.required_by_rules, repo.required_workflows = ["DCO"], [path]
    pr = await repo.open_pull()
    await pr.report_check("DCO", "success")
    await failed_run(pr, BUG)
    await failed_run(pr, NETWORK, "docs", workflow="Docs")

    comment = await bot.summary(pr)

    assert said in comment if said else "the merge" not in comment


async def test_a_job_that_a_required_one_may_wait_for_is_not_called_optional(bot, repo):
    repo.required_by_rules = ["all done"]
    pr = await repo.open_pull()
    await failed_run(pr, BUG)

    assert "for the merge" not in await bot.summary(pr)


async def test_an_unknown_failure_has_its_own_line_as_its_title(bot, pr):
    await failed_run(pr, "error: the menu has two desserts, says @someone")

    assert "**`error: the menu has two desserts, says @someone`** in" in await bot.summary(pr)


async def test_explain_takes_the_name_of_a_test(bot, pr):
    await failed_run(pr, FLAKE_AND_BUG)

    reply = await bot.reply_to(pr, "@bot explain test_parse_dates")

    assert "### ❌ `tests/test_dates.py::test_parse_dates`: needs a fix" in reply
    assert "test_delivery" not in reply


async def test_an_unknown_verb_gets_help_only_when_it_is_meant_for_this_app(bot, pr):
    assert "| Command | Does |" in await bot.reply_to(pr, "@whyred frobnicate")
    assert await bot.reply_to(pr, "@bot frobnicate") is None


async def test_a_self_hosted_runner_that_fails_far_more_than_its_share_is_named(bot, repo):
    for number in range(4):
        pr = await repo.open_pull(author=f"author-{number}")
        run = await pr.start_run()
        await fail(run, "test 0", NETWORK, runner="rack-7", labels=["self-hosted"])
        for other in range(1, 9):
            await succeed(run, f"test {other}", runner=f"desk-{other}", labels=["self-hosted"])
        await run.finish()
        comment = await bot.summary(pr)

    assert "Its runner, `rack-7`, fails far more than its share of jobs." in comment
