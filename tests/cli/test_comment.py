"""`whyred comment`, with no server and no App."""

import json

import pytest

from bot.sandbox import Sandbox
from tests.support.outputs import BUG
from tests.support.process import QUICK, whyred
from tests.support.world import configure, failed_run, green_run, heading


@pytest.fixture
def comment(github, repo, tmp_path):
    async def run(*arguments, **env):
        workflow = {
            "GITHUB_API_URL": github.api_url,
            "GITHUB_TOKEN": github.workflow_token(repo),
            "GITHUB_REPOSITORY": repo.full_name,
        }
        return await whyred("comment", *arguments, env=QUICK | workflow | env, cwd=tmp_path)

    return run


async def test_a_workflow_keeps_one_comment_on_a_forks_pull_request(github, repo, comment, tmp_path):
    pr = await repo.open_pull(fork=True)
    run = await failed_run(pr, BUG)
    (tmp_path / "event.json").write_text(json.dumps({"workflow_run": {"id": run.id}}))
    github.faults.fail("POST", "/comments$", apply=True)
    github.faults.missing_log()

    assert (await comment(GITHUB_EVENT_PATH="event.json"))[0] == 0
    (posted,) = pr.comments
    assert posted.user == "github-actions[bot]"
    assert "test_parse_dates" in posted.body
    assert "explain" not in posted.body
    assert "knows no flakes" in posted.body

    await pr.push()
    await comment("--run", str((await green_run(pr)).id))
    assert pr.comments == [posted]
    assert heading(posted.body).startswith("✅")


@pytest.mark.parametrize("api_prefix", ["", "/api/v3"])
async def test_with_an_apps_token_it_keeps_one_comment(comment, api_prefix):
    async with Sandbox(api_prefix=api_prefix) as github:
        repo = github.repository("acme/app")
        await failed_run(pr := await repo.open_pull(), BUG)
        app = {
            "GITHUB_API_URL": github.api_url,
            "GH_TOKEN": github.auth.installation_token(repo.installation),
        }
        for _ in range(2):
            await comment("--pr", "1", **app)

    assert [posted.user for posted in pr.comments] == [github.app.login]


async def test_it_names_the_keys_that_only_the_app_acts_on(repo, comment, tmp_path):
    await configure(repo, "rerun: {enabled: true}\ncheck: {enabled: true}\nissues: {enabled: true}")
    await failed_run(await repo.open_pull(), BUG)

    _, _, printed = await comment("--pr", "1", GITHUB_OUTPUT="output", GITHUB_STEP_SUMMARY="summary")

    for text in (
        printed,
        (tmp_path / "output").read_text().replace("\\u0060", "`"),
        (tmp_path / "summary").read_text(),
    ):
        assert "only the App can act on it: `rerun`, `check`, `issues`." in text


async def test_a_locked_pull_request_does_not_turn_the_workflow_red(repo, comment):
    pr = await repo.open_pull()
    await failed_run(pr, BUG)
    await pr.lock()

    assert (await comment("--pr", "1"))[0] == 0


async def test_a_dry_run_prints_the_comment(repo, comment):
    pr = await repo.open_pull()
    await failed_run(pr, BUG)

    status, out, _ = await comment("--pr", "1", "--dry-run")

    assert (status, pr.comments) == (0, [])
    assert "test_parse_dates" in out


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        ((), {}, "give --pr or --run"),
        (("--pr", "9"), {}, "404"),
        (("--pr", "1"), {"GITHUB_TOKEN": ""}, "GH_TOKEN"),
    ],
)
async def test_unusable_input(comment, arguments, env, message):
    status, _, error = await comment(*arguments, **env)

    assert status == 2
    assert message in error
