import gzip

import pytest

from bot.render.phrases import label
from bot.sandbox import Step, runner_log
from bot.verdict.model import Verdict
from tests.support.outputs import BUG
from tests.support.process import whyred, whyred_process


@pytest.mark.slow
async def test_the_demo_shows_every_verdict_and_keeps_clear_of_the_users_settings(tmp_path):
    env = {"DATABASE_URL": "sqlite:///mine.db", "WHYRED_DRY_RUN": "1", "WHYRED_ALLOWED_OWNERS": "someone"}

    status, out, error = await whyred_process("demo", env=env, cwd=tmp_path)

    _, first, updated, reply, green, issue, failed, known, rerun, passed, closed, replay = out.split("━━ ")
    assert (status, error, list(tmp_path.iterdir())) == (0, "", [])
    assert "### ❌ 1 failure probably needs a fix" in first
    assert "`tzdata` went from `2025.1` to `2025.2`" in first
    assert all(label(verdict).icon in updated for verdict in Verdict if verdict is not Verdict.LEFT_OUT)
    assert "Not shown: 1 cancelled job" in updated
    assert "**History**" in reply
    assert "✅ Every job is green" in green
    assert "Merged between them: #2." in issue
    assert ("failure: 2 jobs failed" in failed, "success: " in passed) == (True, True)
    assert ("is now known issue" in known, "Re-ran `rocm (1/2)`" in rerun) == (True, True)
    assert "is closed" in closed
    assert ("not their authors'" in replay, "Scorecard" in replay) == (True, True)


async def test_the_demo_takes_a_log_of_your_own(tmp_path):
    (tmp_path / "unit.log.gz").write_bytes(
        gzip.compress(runner_log([Step("Test", "failure", output=BUG)]).encode())
    )

    status, out, _ = await whyred("demo", "--log", "unit.log.gz", env={}, cwd=tmp_path)

    assert status == 0
    assert "**`test_parse_dates` fails** in [`unit`]" in out


async def test_the_demo_names_a_log_that_it_cannot_use(tmp_path):
    (tmp_path / "empty.log").touch()

    assert await whyred("demo", "--log", "empty.log", env={}, cwd=tmp_path) == (
        2,
        "",
        "whyred: empty.log: it is empty\n",
    )
