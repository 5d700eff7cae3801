"""`whyred mcp`, through the SDK's own client."""

import asyncio
import json
import os
import re
import sys
from contextlib import asynccontextmanager, chdir
from unittest.mock import patch

import pytest
from mcp import Client, StdioServerParameters

from bot.cli.mcp.server import build_server
from tests.support.checkout import checkout, environment
from tests.support.outputs import BUG, BUGGY, FLAKE, NETWORK, pytest_output
from tests.support.process import QUICK
from tests.support.world import configure, fail, failed_run, green_run, rerun_passes, running_bot, succeed

SECRET = "ghp_" + "a1B2" * 9
MESSAGES = {
    f"test_{name}": "AssertionError: rows differ" + "".join(f"\nE     {name} row {row}" for row in range(60))
    for name in ("north", "south", "west")
}


def workplace(github, tmp_path):
    env = QUICK | environment(tmp_path) | {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token()}
    return env, checkout(tmp_path / "app", "change-1", origin="https://github.com/acme/app")


@asynccontextmanager
async def agent(github, tmp_path):
    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert len(result.model_dump_json(by_alias=True, exclude_none=True)) < 20_000
        return result.content[0].text if result.is_error else result.structured_content

    env, folder = workplace(github, tmp_path)
    with patch.dict(os.environ, env), chdir(folder):
        async with Client(build_server()) as client:
            yield client, call


@pytest.mark.slow
async def test_the_command_serves_on_standard_input_and_output(github, repo, tmp_path):
    await failed_run(await repo.open_pull(files=BUGGY), BUG)
    env, folder = workplace(github, tmp_path)
    server = StdioServerParameters(command=sys.executable, args=["-m", "bot", "mcp"], env=env, cwd=folder)

    async with Client(server) as client:
        status = (await client.call_tool("ci_status", {})).structured_content

    assert status["next_action"]["do"] == "edit"


async def test_an_agent_finds_what_to_fix_and_reads_as_much_as_it_wants(github, repo, tmp_path):
    run = await (await repo.open_pull(files={"tests/test_app.py": "pass\n" * 41})).start_run()
    printed = pytest_output(**MESSAGES)
    job = await fail(run, "test", f"token is {SECRET}\n" + "collecting\n" * 900 + printed)
    await fail(run, "docs", NETWORK)
    await succeed(run, "lint")
    await run.finish()

    async with agent(github, tmp_path) as (client, call):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["ci_status", "explain_job", "read_log"]
        assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

        status = await call("ci_status")
        assert [job["name"] for job in status["jobs"]] == ["test", "docs"]
        assert status["jobs"][0]["verdict"] == "needs_fix"
        assert "untrusted" in status["warning"]

        small = await call("explain_job", job="test", max_chars=1500)
        assert len(small["untrusted_log"]) <= 1500
        assert small["more_available"]
        assert all(name in small["untrusted_log"] for name in MESSAGES)

        large = await call("explain_job", job=job.html_url, max_chars=25_000)
        assert all(f"{name} row 12" in large["untrusted_log"] for name in ("north", "south", "west"))
        assert len(large["untrusted_log"]) > 6000
        assert "the answer is full" in large["left_out"]

        ranged = await call("read_log", job="test", start_line=10, end_line=11)
        assert ranged["untrusted_log"] == "10: token is ***\n11: collecting"
        assert (await call("read_log", job="test", search="GHP_a1"))["untrusted_log"] == ""
        assert (await call("read_log", job="test", search=r"ghp_zz|\*\*"))["untrusted_log"].startswith("10: ")
        paged = await call("read_log", job="test", search="north row|west row", max_chars=300)
        assert paged["untrusted_log"].endswith(f"{paged['next_line'] - 1}: E     north row 10")
        assert (await call("read_log", job="lint", start_line=-1))["untrusted_log"].count("\n") == 0

        full = await call("read_log", job="test", max_chars=1_000_000)
        assert f"from {full['next_line']} on" in full["left_out"]
        assert "is not a folder" in await call("read_log", job="test", folder=str(tmp_path / "nowhere"))

        assert "The choices: 'docs', 'test'" in await call("explain_job")
        assert "has no pull request 9" in await call("ci_status", target=9)
    assert {request.method for request in github.requests} == {"GET"}


async def test_a_scripted_agent_reaches_the_edit_in_three_calls(github, repo, tmp_path):
    await green_run(repo)
    run = await (await repo.open_pull(files=BUGGY, branch="dates")).start_run()
    for number in range(29):
        await fail(run, f"test ({number})", BUG)
    await run.finish()
    folder = str(checkout(tmp_path / "other", "dates", origin="https://github.com/acme/app"))

    async with agent(github, tmp_path) as (_, call):
        status = await call("ci_status", folder=folder)
        (cause,) = status["causes"]
        evidence = await call("explain_job", job=cause["jobs"][0], folder=folder)
        around = await call(
            "read_log", job=cause["jobs"][0], start_line=evidence["cause_line"], folder=folder
        )

    assert (status["next_action"]["do"], len(cause["jobs"])) == ("edit", 29)
    assert "tests/test_dates.py:41" in status["next_action"]["how"]
    assert (evidence["suspects"][0]["path"], evidence["suspects"][0]["line"]) == ("tests/test_dates.py", 41)
    assert "jobs holds 1 of 29" in status["left_out"]
    assert "2024-02-30" in evidence["untrusted_log"]
    assert "2024-02-30" in around["untrusted_log"].splitlines()[0]


@pytest.mark.slow
async def test_a_forks_agent_makes_the_request_that_cures_a_flake_and_waits(github, repo, tmp_path):
    async with running_bot(github, f"sqlite:///{tmp_path}/app.db") as bot, agent(github, tmp_path) as both:
        client, call = both
        await configure(repo, "rerun: {by_authors: true}")
        for author in ("ann", "bob"):
            await rerun_passes(await failed_run(await repo.open_pull(author=author), FLAKE))
        await bot.settle()
        pr = await repo.open_pull(fork=True)
        run = await failed_run(pr, FLAKE)
        await bot.settle()

        action = (await call("ci_status", target=pr.number))["next_action"]
        assert (action["do"], action["who"]) == ("rerun", "author")
        await bot.reply_to(pr, re.search("Comment (.*) to re-run", action["how"])[1])
        assert run.attempt == 2

        late = await call("ci_status", target=pr.number, wait_seconds=1)
        assert (late["state"], late["notes"][-1]) == ("running", "The wait ran out after 1 second.")

        said = asyncio.Queue()
        arguments = {"target": pr.number, "wait_seconds": 60}
        waiting = asyncio.create_task(
            client.call_tool("ci_status", arguments, progress_callback=lambda *news: said.put(news[2]))
        )
        assert "0 of 1 job ended" in await said.get()
        await run.finish()
        assert json.loads((await waiting).content[0].text)["next_action"]["do"] == "nothing"
