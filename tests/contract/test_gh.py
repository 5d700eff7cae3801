"""GitHub's own client can read the sandbox."""

import asyncio
import json

import pytest

from bot.sandbox import Sandbox, Step
from tests.support.needs import tool
from tests.support.openapi import check_request

STEPS = [Step("Run tests", "failure")]
LOG = "FAILED test_a.py::test_a\n"


@pytest.fixture
async def github():
    async with Sandbox() as github:
        yield github


@pytest.fixture
async def run(github):
    pr = await github.repository("acme/app").open_pull()
    run = await pr.start_run("CI", jobs=["test", "lint"])
    await run.finish_job("test", "failure", log=LOG, steps=STEPS, annotations=["It broke"])
    await run.finish()
    return run


@pytest.fixture
def gh(github, tmp_path):
    program = tool("gh")
    # gh speaks plain HTTP to this one host name. As its proxy, the sandbox gets all that it sends.
    environment = {
        "GH_HOST": "github.localhost",
        "HTTP_PROXY": github.origin,
        "HTTPS_PROXY": github.origin,
        "GH_REPO": "acme/app",
        "GH_TOKEN": github.personal_token("maintainer"),
        "GH_NO_UPDATE_NOTIFIER": "1",
        "DO_NOT_TRACK": "1",
        "HOME": str(tmp_path),
    }

    async def gh(*arguments):
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            program, *map(str, arguments), env=environment, cwd=tmp_path, stdout=pipe, stderr=pipe
        )
        output, errors = await asyncio.wait_for(process.communicate(), 60)
        assert process.returncode == 0, errors.decode()
        return output.decode()

    return gh


async def test_gh_lists_runs(gh, run):
    listed = await gh(
        "run", "list", "--commit", run.commit.sha, "--json", "databaseId,workflowName,conclusion"
    )
    assert json.loads(listed) == [{"databaseId": run.id, "workflowName": "CI", "conclusion": "failure"}]


async def test_gh_shows_jobs_steps_and_annotations(gh, run):
    shown = await gh("run", "view", run.id)
    for expected in ("X test", "X Run tests", "✓ lint", "It broke"):
        assert expected in shown


async def test_gh_follows_the_redirect_to_a_log(gh, run):
    log = await gh("api", f"repos/acme/app/actions/jobs/{run.job('test').id}/logs")
    assert log == LOG


async def test_gh_reruns_failed_jobs(gh, run):
    await gh("run", "rerun", run.id, "--failed")
    assert (run.attempt, run.job("test").status, run.job("lint").status) == (2, "queued", "completed")


async def test_gh_comments_and_reads_every_page(github, gh, run):
    pr = run.repo.pulls[1]
    for text in "ab":
        await pr.say(text)
    path = "repos/acme/app/issues/1/comments"
    await gh("api", path, "--raw-field", "body=c")
    assert (await gh("api", f"{path}?per_page=1", "--paginate", "--jq", ".[].body")).split() == [
        "a",
        "b",
        "c",
    ]
    for request in github.requests:
        check_request(request)
