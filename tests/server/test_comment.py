"""From a failed job to one right comment."""

import asyncio

import pytest

from bot.render.comment import MARKER
from bot.sandbox import Sandbox
from bot.sandbox.changes import add_comment
from tests.support.markdown import assert_inert
from tests.support.outputs import (
    BUG,
    COMPILE_ERROR,
    FLAKE,
    NO_GPU,
    NO_MD5SUM,
    OUT_OF_MEMORY,
    pytest_output,
)
from tests.support.world import (
    YOURS,
    calls,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_passes,
    running_bot,
    succeed,
    summaries,
)

pytestmark = pytest.mark.pull_requests_only


async def test_a_failed_test_is_shown_with_its_error_and_how_to_reproduce_it(bot, pr):
    run = await pr.start_run(jobs=["test", "docs"])
    job = await fail(run, "test", BUG)

    comment = await bot.summary(pr)

    assert heading(comment) == YOURS
    assert f"**`test_parse_dates` fails** in [`test`]({job.html_url}) · [step `Run tests`]" in comment
    assert "tests/test_dates.py:41: in test_parse_dates" in comment
    assert "assert '2024-02-30' == '2024-03-01'" in comment
    assert "pytest tests/test_dates.py::test_parse_dates`" in comment
    assert f"Commit `{pr.head.sha[:7]}` · other jobs are still running" in comment

    await run.finish()
    assert "still running" not in await bot.summary(pr)


@pytest.mark.parametrize(
    ("output", "expected", "advice"),
    [
        (
            NO_GPU,
            "### 🟡 Nothing found for you to fix",
            "Infrastructure, 1 job",
        ),
        (NO_MD5SUM, "### ⚠️ 1 failure needs a look", "md5 -r"),
        (OUT_OF_MEMORY, "### ⚠️ 1 failure needs a look", "out of memory"),
        ("", "### ❔ Could not tell why 1 job failed", "but not why"),
    ],
    ids=["infrastructure", "known", "unclear", "bare exit code"],
)
async def test_the_heading_says_whether_to_act(bot, pr, output, expected, advice):
    await failed_run(pr, output)

    comment = await bot.summary(pr)

    assert heading(comment) == expected
    assert advice in comment


async def test_a_pull_request_that_never_failed_gets_no_comment_and_costs_no_call(bot, github, pr):
    await green_run(pr)
    await pr.report_check("Jenkins", "success")

    assert await bot.is_silent_on(pr)
    assert github.requests == []


@pytest.mark.both_databases
async def test_parallel_matrix_jobs_share_one_comment_and_one_entry(bot, github, pr):
    names = [f"test (3.{minor})" for minor in range(9, 14)]
    run = await pr.start_run(jobs=[*names, "build"])

    await asyncio.gather(*(fail(run, name, BUG) for name in names), fail(run, "build", COMPILE_ERROR))

    comment = await bot.summary(pr)
    assert heading(comment) == "### ❌ 2 failures need a fix"
    assert all(name in comment for name in names)
    assert comment.count("test_parse_dates` fails") == 1
    assert len(github.downloads) == 6


async def test_an_unchanged_comment_is_not_written_again(bot, github, pr):
    await failed_run(pr, BUG)
    await bot.settle()
    edits = list(summaries(pr)[0].edits)

    await bot.reply_to(pr, "@bot refresh")

    assert summaries(pr)[0].edits == edits
    assert len(github.downloads) == 1


async def test_after_a_fix_the_comment_shrinks_to_one_line(bot, pr):
    await failed_run(pr, BUG)
    await bot.settle()

    sha = (await pr.push()).sha[:7]
    assert await bot.summary(pr) == f"{MARKER}\n⏳ No CI results for `{sha}` yet."

    run = await pr.start_run(jobs=["test", "docs"])
    await succeed(run, "test")
    assert await bot.summary(pr) == f"{MARKER}\n⏳ No failures so far on `{sha}`; jobs are still running."

    await run.finish()
    assert await bot.summary(pr) == f"{MARKER}\n✅ Every job is green on `{sha}`."


async def test_a_rerun_that_passes_is_named(bot, pr):
    run = await failed_run(pr, FLAKE)
    await bot.settle()

    await rerun_passes(run)

    line = heading(await bot.summary(pr))
    assert line.startswith("✅ Every job is green")
    assert "Passed only on a re-run: [`test`]" in line


async def test_a_late_failure_of_an_old_commit_is_not_reported(bot, pr):
    old = await pr.start_run(jobs=["test"])
    await pr.push()

    await fail(old, "test", BUG)

    assert await bot.is_silent_on(pr)


async def test_a_closed_pull_request_is_left_alone_until_it_is_reopened(bot, pr):
    run = await pr.start_run(jobs=["test"])
    await pr.close()
    await fail(run, "test", BUG)
    assert await bot.is_silent_on(pr)

    await pr.reopen()

    assert "test_parse_dates" in await bot.summary(pr)


async def test_a_deleted_comment_comes_back_with_the_next_news(bot, pr):
    run = await pr.start_run(jobs=["test", "build"])
    await fail(run, "test", BUG)
    await bot.settle()
    await pr.delete_comment(summaries(pr)[0])
    assert await bot.is_silent_on(pr)

    await fail(run, "build", COMPILE_ERROR)

    assert heading(await bot.summary(pr)) == "### ❌ 2 failures need a fix"


async def test_comments_of_others_that_carry_our_marker_are_not_touched(bot, pr):
    copies = [await pr.say(f"{MARKER}\nnot ours", user=user) for user in ("author", "whyred", "other[bot]")]
    for number in range(120):
        add_comment(pr, f"chatter {number}", "author")

    await failed_run(pr, BUG)
    await bot.settle()

    assert [(copy.body, copy.edits) for copy in copies] == [(f"{MARKER}\nnot ours", [])] * 3
    assert [comment.user for comment in pr.comments].count("whyred[bot]") == 1


async def test_our_comment_is_found_without_a_record_of_it_and_a_duplicate_is_removed(bot, repo):
    with bot.github.webhooks.dropped():
        pr = await repo.open_pull()
    for number in range(110):
        add_comment(pr, f"chatter {number}", "author")
    first, _ = add_comment(pr, f"{MARKER}\n### ❌ stale", "whyred[bot]")
    add_comment(pr, f"{MARKER}\n### ❌ stale twin", "whyred[bot]")

    await pr.push()

    assert "No CI results" in await bot.summary(pr)
    assert summaries(pr) == [first]


@pytest.mark.slow
async def test_more_failed_jobs_than_a_page_or_a_refresh_holds_are_each_read_once(bot, github, pr):
    with github.webhooks.dropped():
        run = await pr.start_run()
        for number in range(130):
            await fail(
                run, f"shard {number:03} on linux", pytest_output(**{f"test_{number}": "KeyError: 'id'"})
            )
    await run.finish()

    comment = await bot.summary(pr)

    assert heading(comment) == "### ⚠️ 130 failures need a look"
    assert all(f"shard {number:03} on linux" in comment for number in range(130))
    assert len(github.downloads) == 130
    assert_inert(comment)


@pytest.mark.both_databases
async def test_secrets_are_neither_shown_nor_stored(bot, pr):
    token = "ghp_" + "a1B2" * 9
    url = "https://deploy:hunter2pass@files.example.com/a?sig=c2lnbmF0dXJl"
    run = await pr.start_run()
    await fail(
        run, "test", pytest_output(test_login=f"ValueError: {token} refused by {url}"), annotations=[token]
    )

    shown = await bot.summary(pr) + await bot.reply_to(pr, "@bot explain")
    stored = await bot.services.database.run(lambda c: str([*c.exec_driver_sql("SELECT * FROM jobs").one()]))

    assert "refused by" in shown
    assert "refused by" in stored
    for secret in (token, "hunter2pass", "c2lnbmF0dXJl"):
        assert secret not in shown + stored


async def test_job_names_and_log_text_stay_text(bot, pr):
    run = await pr.start_run("@workflow #2")
    hostile = "```\n</details>\n@octocat #1 [x](https://evil.example) <img src=x>\n~~~\nerror: ```` @octocat"
    await fail(run, "`@octocat` ](https://evil.example) </summary> #1", hostile)
    await fail(run, "<b>@team</b>", f"{hostile}\n{NO_GPU}")

    for body in (await bot.summary(pr), await bot.reply_to(pr, "@bot explain")):
        assert "@octocat" in assert_inert(body).code


async def test_the_token_is_not_passed_on_to_log_storage_and_is_reused(bot, github, pr):
    await failed_run(pr, BUG)
    await bot.settle()

    assert [download.status for download in github.downloads] == [200]
    assert "authorization" not in github.downloads[0].headers
    assert calls(github, "/access_tokens") == []  # the one from opening the pull request still serves


async def test_github_enterprise_server(database_url, logs):
    async with Sandbox(api_prefix="/api/v3") as github, running_bot(github, database_url) as bot:
        pr = await github.repository("acme/app").open_pull()
        await failed_run(pr, BUG)

        assert "test_parse_dates" in await bot.summary(pr)


@pytest.mark.settings(whyred_dry_run=True)
async def test_a_dry_run_logs_the_comment_and_writes_nothing(bot, github, repo, logs):
    await repo.commit({".github/whyred.yml": "rerun: {enabled: true}"})
    pr = await repo.open_pull(files={".github/whyred.yml": "skip_drafts: true"})
    await failed_run(pr, NO_GPU)
    await bot.reply_to(pr, "@bot explain")

    assert [r.route for r in github.requests if r.method != "GET"] == [
        "/app/installations/{id}/access_tokens"
    ]
    assert any(MARKER in record["body"] for record in logs if record["event"] == "dry_run_comment")


@pytest.mark.settings(whyred_allowed_owners="ACME, other")
async def test_only_allowed_owners_are_served(bot, github, pr):
    stranger = await github.repository("stranger/app").open_pull()

    await failed_run(stranger, BUG)
    await failed_run(pr, BUG)

    assert await bot.summary(pr)
    assert await bot.is_silent_on(stranger)
    assert not [request for request in github.requests if "stranger" in request.path]


@pytest.mark.settings(whyred_max_log_mb=1)
async def test_a_log_past_the_limit_is_read_at_its_end_and_called_cut(bot, pr):
    await failed_run(pr, "compiling one more file\n" * 40_000 + BUG)

    comment = await bot.summary(pr)

    assert "test_parse_dates" in comment
    assert "The log was cut" in comment
