"""`whyred explain URL`."""

import json

import pytest

from tests.support.outputs import BUG, COMPILE_ERROR
from tests.support.process import whyred
from tests.support.world import fail, succeed


@pytest.fixture
def explain(github, tmp_path):
    async def run(*urls, **env):
        settings = {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token()} | env
        status, out, error = await whyred("explain", "--json", *urls, env=settings, cwd=tmp_path)
        return status, [json.loads(line) for line in out.splitlines()], error

    return run


async def test_a_job_a_run_a_pull_request_and_a_check(repo, explain):
    pr = await repo.open_pull()
    run = await pr.start_run()
    await fail(run, "test", BUG)
    docs = await succeed(run, "docs")
    check = await pr.report_check("Jenkins", "failure", summary=COMPILE_ERROR)
    urls = [
        f"{docs.html_url}?pr=1",
        run.html_url,
        f"{pr.html_url}/checks",
        f"{repo.html_url}/runs/{check.id}",
    ]

    status, jobs, _ = await explain(*urls)

    assert status == 0
    assert [(urls.index(job["source"]), job["job"], job["outcome"]) for job in jobs] == [
        (0, "docs", "passed"),
        (1, "test", "failed"),
        (2, "test", "failed"),
        (2, "Jenkins", "failed"),
        (3, "Jenkins", "failed"),
    ]
    assert jobs[1]["failed_tests"] == ["tests/test_dates.py::test_parse_dates"]


async def test_urls_that_cannot_be_read_say_why(github, repo, explain):
    job = await fail(await repo.start_run(), "test", BUG)
    elsewhere = job.html_url.replace(github.web_url, github.blobs.origin)

    status, jobs, error = await explain(job.html_url, f"{repo.html_url}/issues/1", elsewhere, GH_TOKEN="")

    assert (status, jobs, github.downloads) == (2, [], [])
    for reason in ("set GH_TOKEN", "not the URL of a job", "not an address on"):
        assert reason in error


async def test_the_repositorys_rules_apply_and_status_is_pointed_to(repo, explain):
    await repo.commit({".github/whyred.yml": "rules: [{id: sealed, contains: the store is sealed}]"})
    job = await fail(await repo.start_run(), "test", "error: the store is sealed")

    _, (found,), error = await explain(job.html_url)

    assert found["cause"]["rule"] == "sealed"
    assert f"For whose failure it is: whyred status {job.html_url}" in error


async def test_a_baseline_shows_the_versions_that_moved(repo, explain, tmp_path):
    (tmp_path / "green.log").write_text("Successfully installed numpy-2.2.1\n")
    job = await fail(await repo.start_run(), "test", f"Successfully installed numpy-2.3.0\n{BUG}")

    _, (found,), _ = await explain("--baseline", "green.log", job.html_url)

    assert found["moved_versions"] == [{"name": "numpy", "before": "2.2.1", "after": "2.3.0"}]
