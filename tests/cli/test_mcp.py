"""`whyred mcp`, through the SDK's own client."""

import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from tests.support.checkout import checkout, environment
from tests.support.outputs import NETWORK, pytest_output
from tests.support.process import QUICK
from tests.support.world import fail, succeed

SECRET = "ghp_" + "a1B2" * 9
MESSAGES = {
    f"test_{name}": "AssertionError: rows differ" + "".join(f"\nE     {name} row {row}" for row in range(60))
    for name in ("north", "south", "west")
}


@asynccontextmanager
async def agent(github, tmp_path):
    env = QUICK | environment(tmp_path) | {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token()}
    folder = checkout(tmp_path / "app", "change-1", origin="https://github.com/acme/app")
    server = StdioServerParameters(command=sys.executable, args=["-m", "bot", "mcp"], env=env, cwd=folder)
    async with Client(server) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        yield client, call


async def test_an_agent_finds_what_to_fix_and_reads_as_much_as_it_wants(github, repo, tmp_path):
    run = await (await repo.open_pull()).start_run()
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
        assert [(job["name"], job["verdict"]) for job in status["jobs"]] == [
            ("test", "needs_fix"),
            ("docs", "infrastructure"),
        ]
        assert "untrusted" in status["warning"]

        small = await call("explain_job", job="test", max_chars=1500)
        assert len(small["untrusted_log"]) <= 1500
        assert small["more_available"]
        assert all(name in small["untrusted_log"] for name in MESSAGES)

        large = await call("explain_job", job=job.html_url, max_chars=25_000)
        assert [line for line in printed.splitlines() if line not in large["untrusted_log"]] == []

        ranged = await call("read_log", job="test", start_line=10, end_line=11)
        assert ranged["untrusted_log"] == "10: token is ***\n11: collecting"
        assert (await call("read_log", job="test", search="GHP_a1"))["untrusted_log"] == ""
        assert (await call("read_log", job="test", search=r"ghp_zz|\*\*"))["untrusted_log"].startswith("10: ")
        paged = await call("read_log", job="test", search="north row|west row", max_chars=300)
        assert paged["untrusted_log"].endswith(f"{paged['next_line'] - 1}: E     north row 10")
        assert (await call("read_log", job="lint", start_line=-1))["untrusted_log"].count("\n") == 0

        assert "The choices: 'docs', 'test'" in await call("explain_job")
        assert "has no pull request 9" in await call("ci_status", target=9)
    assert {request.method for request in github.requests} == {"GET"}
