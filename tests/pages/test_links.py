import re

import pytest

from tests.support.outputs import BUG, BUG_ERROR, BUGGY
from tests.support.world import configure, failed_run

PAGES = "https://ci.example"


@pytest.mark.settings(whyred_web="public", whyred_public_url=PAGES)
async def test_a_comment_links_to_the_pages_of_its_job_and_its_pull_request(bot, repo, reader):
    pr = await repo.open_pull(files=BUGGY, title="Parse leap days")
    await failed_run(pr, BUG)

    job, pull = re.findall(rf"\({PAGES}(\S+)\)", await bot.summary(pr))

    assert BUG_ERROR in (await reader.open(job)).text("evidence")
    assert "Parse leap days" in (await reader.open(pull)).text()


@pytest.mark.settings(whyred_public_url=PAGES)
async def test_nothing_has_such_a_link_while_the_pages_are_off(bot, repo):
    pr = await repo.open_pull(files=BUGGY)
    await failed_run(pr, BUG)

    assert PAGES not in await bot.summary(pr)
    assert PAGES not in (await tracking_issue(bot, repo)).body


@pytest.mark.settings(whyred_web="public", whyred_public_url=PAGES)
async def test_a_tracking_issue_links_to_its_incident(bot, repo, reader):
    (incident,) = re.findall(rf"\({PAGES}(\S+)\)", (await tracking_issue(bot, repo)).body)

    assert "main is broken" in (await reader.open(incident)).text()


async def tracking_issue(bot, repo):
    await configure(repo, "issues: {enabled: true}")
    for _ in range(2):
        await repo.commit()
        await failed_run(repo, BUG)
        await bot.settle()
    (issue,) = repo.issues.values()
    return issue
