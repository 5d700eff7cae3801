from datetime import timedelta

import pytest

from bot.sandbox import Step, runner_log


async def test_a_partial_rerun_copies_untouched_jobs_and_requeues_dependents(github, repo, api, inbox):
    run = await repo.start_run(jobs=["test", "lint"])
    lint = await run.finish_job("lint", "success")
    await run.finish_job("test", "failure")
    await run.finish_job("deploy", "skipped", needs=["test"])
    await run.finish()
    assert run.conclusion == "failure"

    assert (await api(f"POST actions/runs/{run.id}/rerun-failed-jobs")).status == 201
    await github.webhooks.settle()
    jobs = (await api(f"GET actions/runs/{run.id}/jobs")).json["jobs"]
    assert {job["name"]: job["status"] for job in jobs} == {
        "test": "queued",
        "lint": "completed",
        "deploy": "queued",
    }
    copy = github.webhooks.last("workflow_job", "completed").payload["workflow_job"]
    assert (copy["name"], copy["run_attempt"]) == ("lint", 2)
    assert copy["id"] != lint.id
    assert copy["started_at"] < copy["created_at"]

    rerun = await run.finish_job("test", "success")
    assert rerun.started_at >= rerun.created_at
    assert (await api(f"GET actions/runs/{run.id}/jobs?filter=all")).json["total_count"] == 6
    assert (await api(f"GET actions/runs/{run.id}/attempts/1/jobs")).json["jobs"][0][
        "conclusion"
    ] == "failure"


async def test_reruns_are_refused_as_on_github(repo, api):
    run = await repo.start_run()
    job = await run.finish_job("test", "failure")
    one, failed = f"POST actions/jobs/{job.id}/rerun", f"POST actions/runs/{run.id}/rerun-failed-jobs"
    assert (await api(one)).refusal == (403, "The workflow run containing this job is already running")
    assert (await api(failed)).refusal == (403, "This workflow is already running")
    await run.finish()
    assert (await api(one)).status == 201
    await run.finish()
    assert (await api(one)).refusal == (403, "Only jobs from the current attempt can be re-run")
    assert (await api(failed)).refusal == (403, "This workflow run cannot be retried")

    old = await repo.start_run(ago=timedelta(days=31))
    await old.finish_job("test", "failure")
    await old.finish()
    assert "over a month ago" in (await api(f"POST actions/runs/{old.id}/rerun-failed-jobs")).json["message"]


async def test_a_script_that_github_could_not_play_is_an_error(repo):
    run = await repo.start_run()
    with pytest.raises(ValueError, match="still running"):
        await run.rerun_failed()
    await run.finish()
    with pytest.raises(ValueError, match="has ended"):
        await run.finish_job("test", "failure")


async def test_runs_are_filtered_and_listed_newest_first(repo, api):
    new = await repo.start_run()
    old = await repo.start_run(ago=timedelta(hours=2))
    await old.finish()
    docs = await repo.start_run("Docs")
    proposed = await (await repo.open_pull()).start_run()

    async def listed(path):
        return [repo.runs[run["id"]] for run in (await api(f"GET actions/{path}")).json["workflow_runs"]]

    moment = new.created_at.strftime("%Y-%m-%dT%H:%M:%SZ")
    assert await listed("runs") == [proposed, docs, new, old]
    assert await listed("workflows/ci.yml/runs?branch=main") == [new, old]
    assert await listed(f"runs?head_sha={proposed.commit.sha}") == [proposed]
    assert await listed("runs?event=pull_request") == [proposed]
    assert await listed("runs?status=success") == await listed("runs?status=completed") == [old]
    assert await listed(f"runs?created=<={moment}") == await listed(f"runs?created=*..{moment}") == [new, old]
    assert await listed(f"runs?created=<{moment}") == [old]
    assert await listed(f"runs?created=>{moment}") == [proposed, docs]
    assert (await api("GET actions/runs?created=yesterday")).status == 422


async def test_a_rerun_starts_after_the_longest_job_ended(repo):
    run = await repo.start_run()
    first = await run.finish_job("test", "cancelled", seconds=3600)
    assert first.completed_at - first.started_at == timedelta(hours=1)
    await run.finish()
    await run.rerun_failed()
    assert (await run.finish_job("test", "success")).started_at > first.completed_at


async def test_jobs_are_listed_among_check_runs(repo, api):
    pr = await repo.open_pull()
    await (await pr.start_run()).finish_job("test", "cancelled", annotations=["Out of time"])
    await pr.report_check("Jenkins", "failure")
    await pr.report_check("Jenkins", "success")
    path = f"GET commits/{pr.head.sha}/check-runs"
    jenkins, job = (await api(path)).json["check_runs"]
    assert (jenkins["conclusion"], job["app"]["slug"]) == ("success", "github-actions")
    assert (await api(f"GET {job['url']}/annotations")).json[0]["message"] == "Out of time"
    assert (await api(f"{path}?filter=all&check_name=Jenkins")).json["total_count"] == 2
    assert (await api(f"GET actions/jobs/{jenkins['id']}")).status == 404
    assert (await api(f"PATCH {jenkins['url']}", {"conclusion": "failure"})).status == 403


async def test_a_check_run_takes_fifty_annotations_a_request(repo, api):
    pr = await repo.open_pull()

    def body(count):
        annotation = {
            "path": "a",
            "start_line": 1,
            "end_line": 1,
            "annotation_level": "failure",
            "message": "m",
        }
        output = {"title": "t", "summary": "s", "annotations": [annotation] * count}
        return {"name": "config", "head_sha": pr.head.sha, "conclusion": "failure", "output": output}

    assert (await api("POST check-runs", body(51))).status == 422
    created = await api("POST check-runs", body(50))
    await api(f"PATCH {created.json['url']}", body(1))
    assert [(check.status, len(check.annotations)) for check in pr.checks] == [("completed", 51)]


async def test_logs_are_on_another_host_that_refuses_tokens(github, repo, api, tmp_path):
    content = b"0123456789" * 60_000
    (tmp_path / "log").write_bytes(content)
    job = await (await repo.start_run()).finish_job("test", "failure", log=tmp_path / "log")
    url = (await api(f"GET actions/jobs/{job.id}/logs")).headers["Location"]
    assert b"InvalidAuthenticationInfo" in (await api(f"GET {url}")).content
    assert (await api(f"GET {url}", token=None)).content == content
    part = await api(f"GET {url}", token=None, headers={"Range": "bytes=2-4"})
    assert (part.content, part.headers["Content-Range"]) == (b"234", "bytes 2-4/600000")
    assert (await api(f"GET {url}", token=None, headers={"Range": "bytes=-5"})).content == content
    assert [download.status for download in github.downloads] == [401, 200, 206, 200]
    assert [request.status for request in github.requests] == [302]


async def test_a_job_may_have_no_log_and_a_link_expires(github, repo, api):
    job = await (await repo.start_run()).finish_job("test", "failure")
    assert b"BlobNotFound" in (await api(f"GET actions/jobs/{job.id}/logs", follow=True)).content
    github.blobs.link_seconds = 0
    assert (await api(f"GET actions/jobs/{job.id}/logs", follow=True)).status == 403


def test_runner_log_echoes_scripts_and_ends_failed_steps():
    log = runner_log(
        [
            Step("Tolerated", run="false", exit_code=3),
            Step("Test", "failure", run="cd app\nmake", output="boom\n"),
            Step("Deploy", "skipped"),
        ]
    )
    assert log.startswith("\ufeff2026-01-05T12:00:00.0000000Z ")
    lines = [line.split(" ", 1)[1] for line in log.splitlines()]
    assert lines[lines.index("##[group]Run cd app") - 1 :] == [
        "##[error]Process completed with exit code 3.",
        "##[group]Run cd app",
        "\x1b[36;1mcd app\x1b[0m",
        "\x1b[36;1mmake\x1b[0m",
        "shell: /usr/bin/bash -e {0}",
        "##[endgroup]",
        "boom",
        "##[error]Process completed with exit code 1.",
        "Post job cleanup.",
        "Cleaning up orphan processes",
    ]
