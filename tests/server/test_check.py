"""The `whyred` check, which a branch may require."""

import json

import pytest

from tests.support.outputs import BUG, BY_A_PERSON, COMPILE_ERROR, FLAKE, NETWORK
from tests.support.world import cancelled_run, configure, fail, failed_run, green_run, rerun_fails, succeed

pytestmark = pytest.mark.pull_requests_only

ON = "check: {enabled: true}"
PENDING = None


@pytest.fixture
def conclusion(bot, repo):
    async def conclusion(commit):
        await bot.settle()
        return newest(repo, commit).conclusion

    return conclusion


def newest(repo, commit):
    return [check for check in repo.checks_by_sha[commit.sha] if check.name == "whyred"][-1]


async def opened(bot, repo, config=ON, **details):
    await configure(repo, config)
    await bot.settle()
    return await repo.open_pull(**details)


async def test_it_is_pending_from_before_ci_is_queued_until_ci_has_ended(bot, repo, conclusion):
    pr = await opened(bot, repo)
    assert await conclusion(pr.head) is PENDING

    run = await pr.start_run(jobs=["test", "lint"])
    await succeed(run, "test")
    assert await conclusion(pr.head) is PENDING

    await run.finish()
    assert await conclusion(pr.head) == "success"
    assert await bot.is_silent_on(pr)

    await run.rerun()
    await succeed(run, "lint")
    assert await conclusion(pr.head) is PENDING


@pytest.mark.settings(whyred_no_ci_seconds=0)
async def test_a_commit_that_starts_no_ci_is_neutral_unless_a_job_is_expected(bot, repo, conclusion):
    assert await conclusion((await opened(bot, repo)).head) == "neutral"

    pr = await opened(bot, repo, 'check: {enabled: true, expect: ["test*"]}')
    await green_run(pr, "lint", workflow="Lint")
    assert await conclusion(pr.head) is PENDING

    await green_run(pr, "test (3.11)")
    assert await conclusion(pr.head) == "success"


async def test_it_passes_with_the_verdicts_that_the_repository_accepts(bot, repo, conclusion):
    await failed_run(pr := await opened(bot, repo), NETWORK)
    assert await conclusion(pr.head) == "failure"

    pr = await opened(bot, repo, "check: {enabled: true, accept: [infrastructure]}")
    await failed_run(pr, NETWORK)
    assert await conclusion(pr.head) == "success"


async def test_it_carries_the_verdicts_as_json_and_annotates_the_source(bot, repo, conclusion):
    pr = await opened(bot, repo, files={"src/parse.c": "int x;\n" * 20})
    await failed_run(pr, COMPILE_ERROR)
    await conclusion(pr.head)
    await bot.reply_to(pr, "@bot refresh")

    check = newest(repo, pr.head)
    data = json.loads(check.text.removeprefix("```json").removesuffix("```"))
    assert (data["state"], [job["verdict"] for job in data["jobs"]]) == ("needs_fix", ["needs_fix"])
    assert [(note.path, note.line) for note in check.annotations] == [("src/parse.c", 12)]


async def test_what_could_not_be_seen_never_passes_it(bot, github, repo, conclusion):
    cancelled = await opened(bot, repo)
    await cancelled_run(cancelled, BY_A_PERSON)
    assert await conclusion(cancelled.head) == "failure"

    no_log = await repo.open_pull()
    github.faults.expired_log()
    await failed_run(no_log, BUG)
    assert await conclusion(no_log.head) == "failure"

    del repo.installation.permissions["statuses"]
    no_statuses = await repo.open_pull()
    await green_run(no_statuses)
    assert await conclusion(no_statuses.head) == "failure"


async def test_our_own_error_never_passes_it(bot, repo, conclusion, monkeypatch, logs):
    pr = await opened(bot, repo, "check: {enabled: true, accept: [infrastructure]}")
    monkeypatch.setattr("bot.app.gather.fetch.diagnose_job", lambda *arguments: 1 / 0)
    await failed_run(pr, NETWORK)

    assert await conclusion(pr.head) == "failure"
    logs.clear()


async def test_a_broken_configuration_fails_it_rather_than_leaving_it_out(bot, repo, conclusion):
    await opened(bot, repo)
    pr = await opened(bot, repo, "check: {enabled: true, acept: []}")
    await green_run(pr)

    assert await conclusion(pr.head) == "failure"


async def test_no_label_turns_it_off(bot, repo, conclusion):
    pr = await opened(bot, repo, f"{ON}\nignore_labels: [quiet]", labels=["quiet"])
    await failed_run(pr, BUG)

    assert await conclusion(pr.head) == "failure"
    assert await bot.is_silent_on(pr)


async def test_a_waiver_covers_the_failures_then_shown_on_that_commit(bot, repo, conclusion):
    pr = await opened(bot, repo)
    run = await failed_run(pr, BUG)

    assert "Only people with write permission" in await bot.reply_to(pr, "@bot waive I am in a hurry")
    assert "Give a reason" in await bot.reply_to(pr, "@bot waive", "maintainer")
    assert await conclusion(pr.head) == "failure"

    await bot.reply_to(pr, "@bot waive the test is wrong", "maintainer")
    assert await conclusion(pr.head) == "success"
    assert "waived by `maintainer`: `the test is wrong`" in newest(repo, pr.head).summary

    await rerun_fails(run, FLAKE)
    assert await conclusion(pr.head) == "failure"

    await pr.push()
    await failed_run(pr, BUG)
    assert await conclusion(pr.head) == "failure"


async def test_a_commit_in_the_merge_queue_has_a_check_of_its_own(bot, repo, conclusion):
    pr = await opened(bot, repo)
    await green_run(pr)
    run = await pr.enqueue(jobs=["test"])
    assert await conclusion(run.commit) is PENDING

    await fail(run, "test", BUG)
    await run.finish()

    assert (await conclusion(run.commit), await conclusion(pr.head)) == ("failure", "success")


async def test_pull_requests_that_were_open_get_it_when_it_is_turned_on(bot, repo, pr, conclusion):
    await green_run(pr)
    await bot.settle()
    assert pr.checks == []

    await configure(repo, ON)

    assert await conclusion(pr.head) == "success"


async def test_pressing_rerun_on_it_catches_up_with_lost_webhooks(bot, github, repo, conclusion):
    pr = await opened(bot, repo)
    await bot.settle()
    with github.webhooks.dropped():
        await green_run(pr)

    await pr.ask_again(newest(repo, pr.head))

    assert await conclusion(pr.head) == "success"
