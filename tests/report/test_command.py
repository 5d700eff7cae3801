"""`whyred report` on the database of a server that is running."""

import json
import time
from datetime import timedelta

import pytest

from bot.store import repositories
from bot.store.repositories import Repo
from bot.store.schema import open_for_writing
from tests.support.outputs import BUG, FLAKE, NO_GPU
from tests.support.process import whyred
from tests.support.world import fail, failed_run, rerun_passes, running_bot, succeed

PROSE = {"README.md": "Hello\n"}


@pytest.mark.both_databases
async def test_it_sums_up_what_the_server_saw_of_one_repository(github, repo, database_url, tmp_path):
    async with running_bot(github, database_url) as bot:
        for _ in range(3):
            run = await (await repo.open_pull(files=PROSE)).start_run(ago=timedelta(hours=1))
            await fail(run, "gpu", NO_GPU, runner="gpu-7", seconds=600)
            for shard in range(9):
                await succeed(run, f"shard {shard}", runner="gpu-1")
            await run.finish()
        flake = await failed_run(await repo.open_pull(), FLAKE)
        await bot.settle()
        await rerun_passes(flake)
        await failed_run(await repo.open_pull(), BUG, ago=timedelta(days=10))
        await failed_run(await github.repository("acme/other").open_pull(), BUG)
        await bot.settle()

        env = {"DATABASE_URL": database_url}
        arguments = ("ACME/app", "--days", "7", "--json", "--html", "page.html")
        status, out, _ = await whyred("report", *arguments, env=env, cwd=tmp_path)
        _, terminal, _ = await whyred("report", "https://github.com/acme/app/", env=env, cwd=tmp_path)
        owners = json.loads((await whyred("report", "Acme", "--json", env=env, cwd=tmp_path))[1])

    report = json.loads(out)
    assert (status, report["repository"], len(report["trend"])) == (0, "acme/app", 7)
    assert {kind: n for kind, n in report["failed_jobs"].items() if n} == {"infrastructure": 3, "flaky": 1}
    assert report["minutes"]["infrastructure"] == 30
    assert [test["passed_on_rerun"] for test in report["flaky_tests"]] == [1]
    assert [cause["commits"] for cause in report["recurring_causes"]] == [3]
    assert [runner["name"] for runner in report["runners"]] == ["gpu-7"]
    assert "gpu-7" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "5 failed jobs · 80% not the change's fault" in terminal
    assert (owners["repository"], sum(owners["failed_jobs"].values())) == ("acme", 6)
    assert [test["repository"] for test in owners["flaky_tests"]] == ["acme/app"]
    assert sum(sum(score.values()) for score in owners["scorecard"].values()) == 6


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["acme/app"], 0, "No failures are recorded"),
        (["acme/ap"], 2, "Known: acme/app, abc/tools"),
        (["acm"], 2, "nothing is recorded for 'acm'"),
        (["acme/app", "--html", "missing/page.html"], 2, "cannot write"),
    ],
)
async def test_it_says_why_there_is_nothing_to_show(tmp_path, arguments, status, said):
    database = open_for_writing(f"sqlite:///{tmp_path}/whyred.db")
    for number, name in enumerate(["abc/tools", "acme/app"]):
        database.call(repositories.remember, Repo(number, 1, name, "main"), time.time())
    database.close()

    result, out, err = await whyred("report", *arguments, env={}, cwd=tmp_path)

    assert result == status
    assert said in out + err


async def test_it_does_not_create_a_missing_database(tmp_path):
    status, _, err = await whyred("report", "acme/app", env={}, cwd=tmp_path)

    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "there is no database" in err
