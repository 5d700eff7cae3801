import pytest

from tests.support.markdown import assert_inert
from tests.support.outputs import BUG, COMPILE_ERROR, NO_MD5SUM
from tests.support.world import fail, failed_run, green_run, heading, rerun_passes, succeed

pytestmark = pytest.mark.pull_requests_only


async def test_explain_shows_the_evidence_and_acknowledges(bot, pr):
    await failed_run(pr, BUG)

    reply = await bot.reply_to(pr, "Odd.\r\n\r\n@WhyRed Explain")

    assert "[`test`]" in reply
    assert "needs a fix" in reply
    assert "| E   AssertionError: assert '2024-02-30' == '2024-03-01'" in reply
    assert "failed, then passed, 0 times in 14 days" in reply
    assert [c.reactions for c in pr.comments if c.user == "author"] == [["eyes"]]
    assert_inert(reply)


async def test_explain_takes_a_name_a_part_of_one_or_a_url(bot, pr):
    run = await pr.start_run(jobs=["deploy"])
    await fail(run, "test (3.11)", BUG)
    build = await fail(run, "build_linux", COMPILE_ERROR)

    for wanted in ("`build_linux`", "LINUX", "CI / build_linux", f"{build.html_url}?pr=1#step:2:7"):
        reply = await bot.reply_to(pr, f"@bot explain {wanted}")
        assert "pars_date" in reply
        assert "test_parse_dates" not in reply
    assert "has not ended" in await bot.reply_to(pr, "@bot explain deploy")


async def test_explain_reads_a_job_that_passed(bot, pr):
    await green_run(pr, "macos", output=f"{NO_MD5SUM}\ndone")

    assert "No job has failed" in await bot.reply_to(pr, "@bot explain")
    reply = await bot.reply_to(pr, "@bot explain macos")

    assert heading(reply).endswith("passed")
    assert "did not fail the job" in reply
    assert "md5sum" in reply


async def test_explain_lists_the_choices(bot, github, pr):
    run = await pr.start_run()
    for minor in range(9, 14):
        await succeed(run, f"test (3.{minor})")
    elsewhere = await failed_run(github.repository("acme/private", private=True), BUG)

    none = await bot.reply_to(pr, "@bot explain @octocat")
    several = await bot.reply_to(pr, "@bot explain test")
    foreign = await bot.reply_to(pr, f"@bot explain {elsewhere.jobs[0].html_url}")

    assert "No job fits `@octocat`" in none
    assert "- `test (3.12)`" in none
    assert "Several jobs fit `test`" in several
    assert "No job fits" in foreign


async def test_an_unrecognised_failure_comes_with_a_rule_to_paste(bot, repo, pr):
    await failed_run(pr, "warming up\nfrobnicator gave up: the widget mirror is locked by another deployment")

    reply = await bot.reply_to(pr, "@bot explain")
    rule = reply.partition("```yaml\n")[2].partition("```")[0]
    await repo.commit({".github/whyred.yml": rule})

    assert "the widget mirror is locked" in rule
    assert "no rule matched" in reply
    assert " · rule `" in await bot.reply_to(pr, "@bot explain")


async def test_help(bot, pr):
    assert "`@whyred rerun [job]`" in await bot.reply_to(pr, "@bot help")


async def test_refresh_finds_what_no_webhook_told(bot, github, pr):
    with github.webhooks.dropped():
        await failed_run(pr, BUG)

    assert await bot.reply_to(pr, "@bot refresh") is None
    assert "test_parse_dates" in await bot.summary(pr)


@pytest.mark.parametrize(
    ("text", "user"),
    [
        ("@bot help", "other[bot]"),
        ("> @bot help", None),
        ("```\n@bot help\n```", None),
        ("@other help", None),
    ],
    ids=["from a bot", "quoted", "in code", "to someone else"],
)
async def test_what_is_not_a_command_gets_no_answer(bot, pr, text, user):
    assert await bot.reply_to(pr, text, user) is None
    assert pr.comments[0].reactions == []


async def test_a_flood_is_throttled_per_pull_request(bot, repo, pr):
    asked = [await pr.say("@bot explain") for _ in range(8)]
    await bot.settle()

    assert [comment.reactions for comment in asked] == [["eyes"]] * 5 + [["confused"]] * 3
    assert len(pr.comments) == 8 + 5
    assert await bot.reply_to(await repo.open_pull(), "@bot explain")


async def test_a_repeated_delivery_is_answered_once(bot, github, pr):
    await pr.say("@bot help")
    webhook = github.webhooks.last("issue_comment")
    await bot.settle()
    before = len(github.requests)

    assert (await github.webhooks.repeat(webhook)).ok
    await bot.settle()
    assert len(github.requests) == before

    webhook.guid = "the same event under another id"
    await github.webhooks.repeat(webhook)
    await bot.settle()
    assert len(pr.comments) == 2


async def test_the_url_of_an_earlier_attempt_explains_that_attempt(bot, pr):
    run = await failed_run(pr, BUG)
    await rerun_passes(run)

    assert "test_parse_dates" in await bot.reply_to(pr, f"@bot explain {run.attempts[0][0].html_url}")
