"""Check runs of other apps."""

import gzip
from pathlib import Path

import pytest

from bot.sandbox import Annotation
from tests.support.outputs import BUG, COMPILE_ERROR, FLAKE
from tests.support.world import failed_run, heading

pytestmark = pytest.mark.pull_requests_only

JENKINS = Path(__file__).parents[3] / "shared/logs/pytorch/jenkins-rocm-check.txt.gz"


async def test_a_failed_check_joins_the_comment_and_actions_jobs_count_once(bot, pr):
    await failed_run(pr, BUG)
    summary = f"<details><summary>Build log</summary>\n\n```\n{COMPILE_ERROR}\n```\n</details>"

    await pr.report_check("Jenkins / build", "failure", summary=summary)

    comment = await bot.summary(pr)
    assert heading(comment) == "### ❌ 2 failures need a fix"
    assert "pars_date" in comment
    assert comment.count("[`test`]") == 1


async def test_a_forks_check_is_found_by_its_commit_and_cleared_when_it_passes(bot, repo):
    pr = await repo.open_pull(fork=True)
    mistake = Annotation("Unused import `os`", path="src/app.py", line=3)

    await pr.report_check("style", "failure", title="1 issue", annotations=[mistake], app="reviewer")
    assert "Unused import" in await bot.summary(pr)

    await pr.report_check("style", "success", app="reviewer")
    assert heading(await bot.summary(pr)).startswith("✅")


async def test_a_check_is_compared_with_the_base(bot, repo, pr):
    await repo.report_check("Jenkins", "failure", summary=BUG)

    await pr.report_check("Jenkins", "failure", summary=BUG)

    assert "Also broken on <code>main</code>" in await bot.summary(pr)

    await repo.commit()
    await repo.report_check("Jenkins", "success")
    assert "rebase" in await bot.summary(pr)


async def test_checks_on_the_default_branch_are_history(bot, repo, pr):
    for _ in range(2):
        await repo.commit()
        await repo.report_check("Jenkins", "failure", summary=FLAKE)
        await bot.settle()
        await repo.report_check("Jenkins", "success")
    await bot.settle()

    await pr.report_check("Jenkins", "failure", summary=FLAKE)

    assert "Flaky, 1 job" in await bot.summary(pr)


@pytest.mark.skipif(not JENKINS.exists(), reason="needs ../shared")
async def test_a_real_jenkins_check_names_its_stage_its_failed_tests_and_the_cut(bot, pr):
    text = gzip.decompress(JENKINS.read_bytes()).decode()
    summary, tree = text[:60_000].rpartition("\n")[0], text[60_000:].partition("\n")[2]

    await pr.report_check("Jenkins", "failure", summary=summary, text=tree)

    comment = await bot.summary(pr)
    assert "pytorch_inductor" in comment
    assert "3 tests failed" in comment
    assert "The log was cut" in comment
    assert "Infrastructure" not in comment
