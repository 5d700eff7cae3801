import pytest

from bot.store import tables
from tests.support.markdown import assert_inert
from tests.support.outputs import BUG, FLAKE, NO_GPU, NO_MD5SUM
from tests.support.world import fail, failed_run, heading, succeed

pytestmark = pytest.mark.pull_requests_only

PATH = ".github/whyred.yml"
STAGING = "psql: could not connect to staging-db:5432"
RULE = """\
rules:
  - id: staging-db-down
    title: The staging database was unreachable
    contains: could not connect to staging-db
    category: network
    blame: infra
    advice: Ask @platform to look at `staging-db`.
    link: http://127.0.0.1/runbook
    examples:
      match: ["psql: could not connect to staging-db:5432"]
"""


async def test_a_new_rule_takes_effect_on_the_next_refresh(bot, repo, pr):
    run = await pr.start_run(jobs=["test", "docs"])
    await fail(run, "test", STAGING)
    assert "The staging database" not in await bot.summary(pr)

    await repo.commit({PATH: RULE})
    await run.finish()

    comment = await bot.summary(pr)
    assert "<b>Infrastructure, 1 job:</b> The staging database was unreachable" in comment
    assert "[More](http://127.0.0.1/runbook)" in comment
    assert_inert(comment)


async def test_the_owners_file_is_the_fallback(bot, github, repo, pr):
    await github.repository("acme/.github").commit({".github/whyred.yaml": RULE.encode("utf-16")})
    await failed_run(pr, STAGING)
    assert "The staging database" in await bot.summary(pr)

    await repo.commit({PATH: ""})
    await failed_run(pr, STAGING)

    assert "The staging database" not in await bot.summary(pr)


@pytest.mark.both_databases
async def test_a_broken_file_is_named_and_the_built_in_rules_go_on(bot, repo, pr):
    await repo.commit({PATH: "skip_drafts: true\nignore_job: [nightly]\n"})

    await failed_run(pr, NO_MD5SUM)

    comment = await bot.summary(pr)
    assert "md5 -r" in comment
    assert "`.github/whyred.yml` has a mistake" in comment
    assert 'Line 2: unknown key "ignore_job"; did you mean "ignore_jobs"?' in comment


async def test_a_file_that_may_not_be_read_does_not_silence_the_bot(bot, repo):
    del repo.installation.permissions["contents"]
    pr = await repo.open_pull()

    await failed_run(pr, BUG)

    assert "lacks the Contents permission" in await bot.summary(pr)


async def test_ignored_unstable_and_never_flaky_jobs(bot, repo, pr):
    await repo.commit({PATH: "ignore_jobs: [nightly*]\nunstable_jobs: ['*beta*']\nnever_flaky: [security]"})
    run = await pr.start_run()
    await fail(run, "Nightly build", BUG)
    assert await bot.is_silent_on(pr)

    await fail(run, "test (beta)", BUG)
    await fail(run, "security", NO_GPU)

    comment = await bot.summary(pr)
    assert heading(comment) == "### ❌ 1 failure needs a fix"
    assert "Marked unstable, 1 job" in comment
    assert "listed in `never_flaky`" in comment
    assert "Nightly" not in comment


async def test_a_listed_test_is_flaky(bot, repo, pr):
    await repo.commit({PATH: "flaky_tests: ['tests/test_app.py::test_deliv*']"})

    await failed_run(pr, FLAKE)

    assert "It is listed in `flaky_tests`" in await bot.summary(pr)


async def test_drafts_and_labels_hold_the_comment_back_until_they_go(bot, repo):
    await repo.commit({PATH: "skip_drafts: true\nignore_labels: [quiet]"})
    draft, labelled = await repo.open_pull(draft=True), await repo.open_pull(labels=["Quiet"])
    for pr in (draft, labelled):
        await failed_run(pr, BUG)
        assert await bot.is_silent_on(pr)

    await draft.set_draft(False)
    await labelled.unlabel("Quiet")

    assert "test_parse_dates" in await bot.summary(draft)
    assert "test_parse_dates" in await bot.summary(labelled)

    await draft.label("quiet")
    await draft.push()
    assert "Not following CI" in await bot.summary(draft)


async def test_scan_passing_shows_hidden_problems_but_starts_no_comment(bot, repo, pr):
    await repo.commit({PATH: "scan_passing: true"})
    await bot.settle()
    run = await pr.start_run()
    await succeed(run, "macos", f"{NO_MD5SUM}\ndone")
    assert await bot.is_silent_on(pr)

    await fail(run, "test", BUG)

    assert "md5sum" in (await bot.summary(pr)).partition("Seen in jobs that passed")[2]


async def test_a_proposed_file_is_checked_and_its_mistakes_are_annotated(bot, repo):
    pr = await repo.open_pull(fork=True, files={PATH: RULE.replace("psql: could not", "psql: did")})
    await bot.settle()

    (check,) = pr.checks
    assert check.conclusion == "failure"
    assert [(annotation.path, annotation.line) for annotation in check.annotations] == [(PATH, 10)]
    assert await bot.is_silent_on(pr)


async def test_a_rule_that_matches_nearly_anything_is_refused(bot, repo):
    pr = await repo.open_pull(files={PATH: "rules:\n  - {id: all, title: All, match: '.*', blame: infra}"})
    await bot.settle()

    assert [check.conclusion for check in pr.checks] == ["failure"]


async def test_a_proposed_file_is_replayed_but_never_applied_to_its_own_comment(bot, github, repo, pr):
    await failed_run(pr, STAGING, job="integration")
    await failed_run(await repo.open_pull(), BUG)
    await bot.settle()
    stored = await bot.rows(tables.jobs)

    proposal = await repo.open_pull(author="maintainer", files={PATH: RULE})
    await bot.settle()
    await proposal.close()
    await proposal.reopen()
    await bot.settle()

    (check,) = proposal.checks
    assert (check.conclusion, check.title) == (
        "success",
        "Valid; 1 verdict of 2 recent failures would change",
    )
    assert "`integration`" in check.summary
    assert "→ **infrastructure** (rule `staging-db-down`)" in check.summary
    assert await bot.rows(tables.jobs) == stored

    await failed_run(proposal, STAGING)
    assert "The staging database" not in await bot.summary(proposal)


async def test_a_removed_rule_stops_excusing_even_if_a_download_breaks(bot, github, repo, pr):
    await repo.commit({PATH: RULE})
    await failed_run(pr, STAGING)
    await bot.settle()
    await repo.commit({PATH: None})
    github.faults.cut_log()

    await bot.reply_to(pr, "@bot refresh")

    assert "The staging database" not in await bot.summary(pr)
