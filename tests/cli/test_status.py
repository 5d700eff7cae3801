"""`whyred status`, in a real checkout."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from bot.cli.lookup.checkout import Remote, read_checkout
from bot.cli.main import app
from bot.sandbox import Sandbox
from tests.support.checkout import checkout, environment, git
from tests.support.outputs import BUG, BUGGY, FLAKE, NETWORK
from tests.support.process import QUICK, eventually
from tests.support.world import (
    calls,
    configure,
    fail,
    failed_run,
    green_run,
    rerun_passes,
    running_bot,
    summaries,
)

ORIGIN = "git@github.com:acme/app.git"


@pytest.fixture
def status(github, tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path / "app", "change-1", origin=ORIGIN))
    usual = (
        QUICK | environment(tmp_path) | {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token()}
    )

    async def status(*arguments, **env):
        return await asyncio.to_thread(CliRunner().invoke, app, ["status", *arguments], env=usual | env)

    return status


async def verdicts(status, *arguments, **env):
    result = await status("--json", *arguments, **env)
    assert result.exit_code == 0, result.output
    found = json.loads(result.stdout)
    return found["pull"], found["state"], [job["verdict"] for job in found["jobs"]]


async def test_it_compares_with_base_applies_the_rules_and_writes_nothing(github, repo, status):
    await configure(repo, "unstable_jobs: [beta]")
    await failed_run(repo, BUG)
    run = await (await repo.open_pull()).start_run()
    await fail(run, "test", BUG)
    await fail(run, "beta", FLAKE)
    await run.finish()

    assert await verdicts(status) == (1, "excused", ["broken_on_base", "unstable"])
    assert (await status("--exit-status")).exit_code == 0
    assert {request.method for request in github.requests} == {"GET"}
    assert len(github.downloads) == 3  # the second time, all came from the cache


async def test_what_a_failure_on_base_kept_from_running_fails_it_until_the_app_shows_a_waiver(
    github, repo, status, database_url
):
    await configure(repo, "check: {enabled: true}")
    await failed_run(repo, BUG, "build")
    pr = await repo.open_pull()
    run = await pr.start_run()
    await fail(run, "build", BUG)
    await run.finish_job("test", "skipped", needs=["build"])
    await run.finish()

    said = await status("--exit-status")
    assert (said.exit_code, "Not tested:\n  test\n" in said.stdout) == (1, True)
    assert json.loads((await status("--json")).stdout)["untested"] == ["test"]

    async with running_bot(github, database_url) as bot:
        await bot.reply_to(pr, "@bot waive prose only", "maintainer")
    assert (await status("--exit-status")).exit_code == 0


async def test_a_job_that_may_fail_is_shown_and_a_sign_off_alone_is_not_green(repo, status):
    pr = await repo.open_pull(files=BUGGY)
    await pr.report_check("DCO", "success", app="dco")
    assert await verdicts(status) == (1, "none", [])

    run = await pr.start_run()
    await fail(run, "nightly", BUG, continue_on_error=True)
    await run.finish()
    assert await verdicts(status) == (1, "excused", ["needs_fix"])


@pytest.mark.parametrize("output", [BUG, NETWORK], ids=["bug", "network"])
async def test_a_default_branch_that_fails_again_is_not_excused(repo, status, output):
    for _ in range(2):
        await repo.commit()
        await failed_run(repo, output)
    await repo.commit(branch="feature")
    await failed_run(repo, output, branch="feature")

    result = await status("main", "--exit-status")

    assert result.exit_code == 1
    assert await verdicts(status, "main") == (None, "needs_fix", ["broken_on_base"])
    assert await verdicts(status, "feature") == (None, "excused", ["broken_on_base"])


async def test_what_a_person_reads(repo, status):
    await failed_run(await repo.open_pull(files=BUGGY), BUG)

    result = await status("--exit-status")

    assert result.exit_code == 1
    assert result.stdout.startswith("❌ 1 failure needs a fix  acme/app#1 at ")
    for said in ("`test_parse_dates` fails", "pytest tests/test_dates.py::test_parse_dates", "is not pushed"):
        assert said in result.stdout
    assert "There is no history" in result.stdout
    assert result.stdout.endswith("Next: Fix the failure, starting at tests/test_dates.py:41, and push.\n")
    assert result.stderr == "Reading log 1: test\n"


async def test_the_json_has_the_documented_fields(repo, status):
    await failed_run(await repo.open_pull(), BUG)

    found = json.loads((await status("--json")).stdout)

    assert found.keys() >= {"repo", "pull", "sha", "state", "jobs"}
    fields = "name url verdict title reasons cause failed_tests reproduce log_url source_url"
    assert found["jobs"][0].keys() >= set(fields.split())


async def test_it_never_contradicts_the_app_and_trusts_nobody_else(github, repo, status, tmp_path):
    async with running_bot(github, f"sqlite:///{tmp_path}/app.db") as bot:
        await configure(repo, "check: {enabled: true}")
        pr = await repo.open_pull()
        for author in ("one", "two"):
            await rerun_passes(await failed_run(await repo.open_pull(author=author), FLAKE))
        await bot.settle()
        await failed_run(pr, FLAKE)
        await bot.settle()

    assert await verdicts(status) == (1, "excused", ["flaky"])
    said = (await status()).stdout
    assert "failed, then passed, 2 times" in said
    assert "no history" not in said

    (comment,) = summaries(pr)
    for forger in ("author", "github-actions[bot]", "parrot[bot]"):
        comment.user = forger
        assert (await verdicts(status))[2] != ["flaky"]
    assert "put `app: parrot` in" in (await status()).stdout

    await configure(repo, "app: Parrot")
    assert await verdicts(status) == (1, "excused", ["flaky"])
    comment.user = github.app.login
    assert (await verdicts(status))[2] != ["flaky"]


async def test_the_next_action_follows_the_forks_permission_and_the_apps_waiver(
    github, repo, status, tmp_path
):
    async def told():
        return json.loads((await status("1", "--json")).stdout)["next_action"]

    async with running_bot(github, f"sqlite:///{tmp_path}/app.db") as bot:
        await configure(repo, "check: {enabled: true}\nflaky_tests: ['*test_delivery']")
        repo.required_by_rules = ["whyred"]
        await failed_run(pr := await repo.open_pull(fork=True), FLAKE)
        how = "Ask a maintainer to re-run test by commenting @whyred rerun."
        assert how in (await bot.summary(pr)).replace("`", "")
        assert await told() == {"do": "ask", "who": "maintainer", "how": how}

        await bot.reply_to(pr, "@bot waive it is flaky", "maintainer")
    assert (await told())["do"] == "nothing"


async def test_it_says_what_to_use_instead_of_a_fine_grained_token(github, repo, status):
    await failed_run(await repo.open_pull(), BUG)

    found = json.loads((await status("--json", GH_TOKEN=github.personal_token(fine_grained=True))).stdout)

    assert found["jobs"][0]["failed_tests"] == ["tests/test_dates.py::test_parse_dates"]
    assert any("Use a classic token" in note for note in found["notes"])


async def test_a_number_and_each_kind_of_url(repo, status):
    await green_run(repo)
    await repo.open_pull()
    pr = await repo.open_pull(fork=True)
    await failed_run(pr, BUG)
    run = await failed_run(pr, NETWORK, "docs", workflow="Docs")
    both = (2, "needs_fix", ["needs_fix", "infrastructure"])

    for asked in ("2", "#2", f"{pr.html_url}/files", f"{repo.html_url}/commit/{pr.head.sha}"):
        assert await verdicts(status, asked) == both
    assert await verdicts(status, run.html_url) == (2, "excused", ["infrastructure"])
    assert await verdicts(status, "main") == (None, "green", [])


@pytest.mark.parametrize("has_upstream", [True, False])
async def test_a_forks_pull_request_is_found(repo, status, tmp_path, has_upstream):
    await green_run(await repo.open_pull(author="other", fork=True, branch="change-1"))
    await failed_run(await repo.open_pull(fork=True, branch="change-1"), BUG)
    git(tmp_path / "app", "remote", "set-url", "origin", "https://github.com/author/app")
    if has_upstream:
        git(tmp_path / "app", "remote", "add", "upstream", ORIGIN)

    assert await verdicts(status) == (2, "needs_fix", ["needs_fix"])


async def test_a_branch_with_no_pull_request_is_judged_by_its_newest_commit(repo, status):
    await green_run(repo)
    await repo.commit(branch="change-1")
    await failed_run(repo, BUG, branch="change-1")

    assert await verdicts(status) == (None, "needs_fix", ["needs_fix"])


@pytest.mark.slow
async def test_wait_follows_ci_to_its_end(github, repo, status):
    run = await (await repo.open_pull()).start_run(jobs=["test"])
    assert (await status("--exit-status")).exit_code == 1
    late = await status("--timeout", "1")
    assert "0 of 1 job ended, 0 failed jobs so far" in late.stderr
    assert "The wait ran out after 1 second." in late.stdout
    github.requests.clear()

    waiting = asyncio.create_task(verdicts(status, "--wait"))
    await eventually(lambda: len(calls(github, "/status")) > 3)
    await run.finish()

    assert await waiting == (1, "green", [])


async def test_an_enterprise_server_gets_only_its_own_token(github, status, tmp_path):
    async with Sandbox(api_prefix="/api/v3") as server:
        await green_run(await server.repository("acme/app").open_pull())
        host = server.origin.removeprefix("http://")
        git(tmp_path / "app", "remote", "set-url", "origin", f"{server.origin}/acme/app.git")
        strangers = {"GH_API_URL": None, "GH_ENTERPRISE_TOKEN": "for-another-host"}

        refused = await status(**strangers)
        assert (refused.exit_code, server.requests) == (2, [])
        assert f"gh auth login --hostname {host}" in refused.stderr

        environment(tmp_path, **{host: (token := server.personal_token())})
        assert await verdicts(status, **strangers) == (1, "green", [])
        assert {request.headers["Authorization"] for request in server.requests} == {f"Bearer {token}"}


async def test_a_projects_own_env_file_is_not_read(repo, status, tmp_path):
    await green_run(await repo.open_pull())
    (tmp_path / "app/.env").write_text("WHYRED_CONCURRENCY=none\n")

    assert await verdicts(status, PORT="tcp://db:5432") == (1, "green", [])


async def test_a_cache_that_cannot_be_used_is_done_without(repo, status, tmp_path):
    await green_run(await repo.open_pull())
    (tmp_path / "cache").write_text("not a folder")

    assert await verdicts(status) == (1, "green", [])


@pytest.mark.parametrize(
    ("change", "arguments", "env", "said"),
    [
        ((), (), {"GH_TOKEN": None}, "run `gh auth login"),
        ((), (), {"GH_TOKEN": "stale"}, "Renew GH_TOKEN"),
        (("remote", "remove", "origin"), (), {}, "git remote add"),
        (("remote", "set-url", "origin", "git@gitlab.com:acme/app.git"), (), {}, "no remote on GitHub"),
        (("checkout", "--detach"), (), {}, "HEAD is detached: switch to a branch"),
        (("checkout", "-b", "new"), (), {}, "push it first"),
        ((), ("99",), {}, "has no pull request 99"),
        ((), ("1", "--repo", "acme/typo"), {}, "acme/typo was not found"),
        ((), ("--repo", "acme"), {}, "give OWNER/REPO"),
        ((), (), {}, "No CI has run on"),
    ],
)
async def test_an_ordinary_mistake_gets_one_line(repo, status, tmp_path, change, arguments, env, said):
    await repo.open_pull()
    if change:
        git(tmp_path / "app", *change)

    result = await status(*arguments, **env)

    (line,) = result.output.splitlines()
    assert said in line
    assert result.exit_code == (0 if said.startswith("No CI") else 2)


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("git@github.com:acme/app.js.git", "https://github.com"),
        ("ssh://git@ssh.github.com:443/acme/app.js", "https://github.com"),
        ("https://user:secret@GitHub.com/acme/app.js.git/", "https://github.com"),
        ("https://code.example.com:8443/acme/app.js", "https://code.example.com:8443"),
        ("org-1@code.example.com:acme/app.js.git", "https://code.example.com"),
    ],
)
def test_the_forms_of_a_remote(tmp_path, url, site):
    folder = checkout(tmp_path, "main", origin=url, backup="/srv/acme/app.git")

    assert read_checkout(folder).remotes == (Remote(site, "acme/app.js"),)
