"""The report's part on the default branch."""

import json
from datetime import timedelta

from tests.support.outputs import BUG
from tests.support.process import whyred
from tests.support.world import failed_run, green_run, running_bot


async def test_time_red_time_to_repair_and_failure_rates(github, repo, tmp_path):
    github.clock.step = timedelta(0)
    async with running_bot(github, f"sqlite:///{tmp_path}/whyred.db") as bot:
        for hours, is_red in ((40, False), (30, True), (28, True), (26, False), (10, True), (8, False)):
            ago = timedelta(hours=hours)
            await repo.commit(ago=ago)
            await (failed_run(repo, BUG, ago=ago) if is_red else green_run(repo, ago=ago))
        await bot.settle()

    report = json.loads((await whyred("report", "acme/app", "--json", env={}, cwd=tmp_path))[1])
    _, text, _ = await whyred("report", "acme/app", env={}, cwd=tmp_path)

    assert report["default_branch"] == {
        "runs": 6,
        "hours_red": 6,
        "share_red": 0.15,
        "repairs": 2,
        "median_hours_to_repair": 3,
        "is_red": False,
    }
    assert report["job_failure_rates"] == [{"workflow": "CI", "job": "test", "runs": 6, "failed": 3}]
    assert "50%" in text
