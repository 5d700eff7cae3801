"""Whole comments, as an author reads them. pytest's --snapshot-update renews them."""

import re

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.support.outputs import (
    BUG,
    BUGGY,
    COMPILE_ERROR,
    FAIL_FAST,
    FLAKE_AND_BUG,
    NETWORK,
    NO_GPU,
    TIMED_OUT,
)
from tests.support.world import cancelled_run, fail, failed_run, green_run, rerun_passes, running_bot


class Markdown(SingleFileSnapshotExtension):
    file_extension = "md"
    _write_mode = WriteMode.TEXT


@pytest.fixture
async def bot(github, tmp_path):
    github.web_url = "https://github.example"
    async with running_bot(github, f"sqlite:///{tmp_path}/whyred.db") as running:
        yield running


@pytest.fixture
def reads(snapshot):
    def check(comment):
        comment = re.sub(r"(?<=whyred:verdicts )\S+", "…", comment)
        assert re.sub(r"\b5\d{9}\b", "ID", comment) + "\n" == snapshot(extension_class=Markdown)

    return check


async def test_a_real_failure_beside_an_outage(bot, repo, reads):
    await green_run(repo)
    pr = await repo.open_pull(files=BUGGY)
    run = await pr.start_run()
    await fail(run, "test", FLAKE_AND_BUG)
    await fail(run, "build", COMPILE_ERROR)
    await fail(run, "gpu (1/2)", NO_GPU)
    await fail(run, "gpu (2/2)", NO_GPU)
    await run.finish_job("docs", "cancelled", annotations=[FAIL_FAST])
    await run.finish()

    reads(await bot.summary(pr))


async def test_a_failure_that_base_has_too(bot, repo, reads):
    await failed_run(repo, BUG)
    pr = await repo.open_pull()
    await failed_run(pr, BUG)

    reads(await bot.summary(pr))


async def test_a_time_out(bot, repo, reads):
    pr = await repo.open_pull()
    await cancelled_run(pr, TIMED_OUT)

    reads(await bot.summary(pr))


async def test_a_rerun_that_passed(bot, repo, reads):
    pr = await repo.open_pull()
    run = await failed_run(pr, NETWORK)
    await bot.settle()
    await rerun_passes(run)

    reads(await bot.summary(pr))


@pytest.mark.parametrize("command", ["explain", "help"])
async def test_a_reply(bot, repo, reads, command):
    pr = await repo.open_pull(files=BUGGY)
    await failed_run(pr, BUG)

    reads(await bot.reply_to(pr, f"@bot {command}"))
