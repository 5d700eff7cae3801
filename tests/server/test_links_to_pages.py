import pytest

from tests.support.outputs import BUG
from tests.support.world import failed_run

PAGES = "https://ci.example"


@pytest.mark.settings(whyred_web="public", whyred_public_url=PAGES)
async def test_a_comment_links_to_the_pages_of_its_job_and_its_pull_request(bot, pr):
    await failed_run(pr, BUG)

    comment = await bot.summary(pr)

    assert f"[history]({PAGES}/ci/acme/app/jobs/" in comment
    assert f"({PAGES}/ci/acme/app/pulls/{pr.number})" in comment


@pytest.mark.settings(whyred_public_url=PAGES)
async def test_a_comment_has_no_such_link_while_the_pages_are_off(bot, pr):
    await failed_run(pr, BUG)

    assert PAGES not in await bot.summary(pr)
