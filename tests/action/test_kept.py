"""What the action keeps between its runs."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from bot.app.standalone import kept
from tests.support.action import comment_on
from tests.support.outputs import BUG, FLAKE
from tests.support.world import configure, fail, failed_run, green_run, rerun_fails, rerun_passes, succeed


def contents_of(artifact):
    return json.loads(ZipFile(BytesIO(artifact.content)).read(kept.FILE))


@pytest.fixture
async def pr(repo):
    await green_run(repo)
    return await repo.open_pull(files={"shop/cart.py": "total = 1\n"})


async def test_a_second_run_reads_no_log_gives_the_same_answer_and_uploads_nothing(pr):
    run = await failed_run(pr, "Successfully installed pytest-9.2.0\nthe part is not in order")

    first, second = await comment_on(run), await comment_on(run)

    assert (first.logs_read, list(first.uploaded)) == (2, ["diagnoses"])
    assert (second.logs_read, second.uploaded, second.status) == (0, {}, first.status)


async def test_an_artifact_that_another_run_made_is_not_read(repo, pr):
    run = await failed_run(pr, BUG)
    real = (await comment_on(run)).uploaded["diagnoses"]
    forged = {kept.FILE: json.dumps(contents_of(real)).replace("test_parse_dates", "test_forged")}
    from_fork = await repo.open_pull(fork=True, branch="main")
    others = [
        await pr.start_run("whyred"),  # it may edit the workflow's file, but not be started as that is
        *[await from_fork.start_run("whyred", event="pull_request_target") for _ in range(kept.RUNS_CHECKED)],
        await repo.start_run("whyred", event="issue_comment"),
        await repo.start_run("Preview", event="workflow_run"),
    ]
    for other in others:
        other.upload(real.name, forged)

    again = await comment_on(run)

    assert (again.logs_read, "test_forged" in again.printed) == (0, False)


@pytest.mark.slow
async def test_nothing_is_kept_or_read_under_another_trigger(pr):
    run = await failed_run(pr, BUG)
    await comment_on(run)

    other = await comment_on(run, trigger="pull_request_target")

    assert (other.logs_read, other.uploaded) == (1, {})


@pytest.mark.slow
async def test_an_artifact_that_is_damaged_or_foreign_is_replaced(repo, pr):
    run = await failed_run(pr, BUG)
    first = await comment_on(run)
    good, name = contents_of(first.uploaded["diagnoses"]), first.uploaded["diagnoses"].name
    files = [
        {"other.txt": "x"},
        {kept.FILE: json.dumps(good) + " " * kept.MAX_BYTES + "x"},
        {kept.FILE: json.dumps(good | {"items": [{"record": 1}]})},
        {kept.FILE: json.dumps(good | {"made_by": "another release"})},
        {kept.FILE: json.dumps(good | {"repository_id": repo.id + 1})},
        None,
    ]
    for one in files:
        artifact = (await repo.start_run("whyred", event="workflow_run")).upload(name, one or {})
        if one is None:
            artifact.content = first.uploaded["diagnoses"].content[:-40]

        again = await comment_on(run)

        assert (again.logs_read, list(again.uploaded), again.status) == (1, ["diagnoses"], first.status)


@pytest.mark.slow
async def test_a_change_of_rules_is_noticed(repo, pr):
    run = await failed_run(pr, "the depot is closed")
    await comment_on(run)

    await configure(repo, "rules: [{id: depot, title: The depot is shut, match: depot is closed}]")

    assert (await comment_on(run)).status["jobs"][0]["cause"]["rule"] == "depot"


@pytest.mark.slow
async def test_a_log_that_was_missing_is_asked_for_again(github, pr):
    run = await failed_run(pr, BUG)
    github.faults.expired_log()
    assert (await comment_on(run)).outputs["state"] == "needs_look"
    github.faults.clear()

    assert (await comment_on(run)).outputs["state"] == "needs_fix"


@pytest.mark.slow
async def test_what_does_not_fit_is_read_again(pr, monkeypatch):
    run = await pr.start_run()
    for name in ("unit", "lint", "docs"):
        await fail(run, name, BUG)
    await run.finish()
    whole = (await comment_on(run)).uploaded["diagnoses"]
    whole.expired = True
    monkeypatch.setattr(kept, "MAX_BYTES", len(json.dumps(contents_of(whole))))

    await comment_on(run)

    assert (await comment_on(run)).logs_read == 1


async def flake_in(repo, author, *, fork=False):
    run = await failed_run(
        await repo.open_pull(author=author, fork=fork, files={f"{author}.py": author}), FLAKE
    )
    await rerun_passes(run)
    return await comment_on(run)


async def test_it_learns_a_flake_from_reruns_and_drops_the_excuse_when_it_repeats(repo, pr):
    await flake_in(repo, "ana")
    run = await failed_run(pr, FLAKE)
    assert (await comment_on(run)).outputs["state"] != "excused"

    await flake_in(repo, "ben")
    assert (await comment_on(run)).status["jobs"][0]["verdict"] == "flaky"
    assert "knows no flakes" not in pr.comments[0].body

    await rerun_fails(run, FLAKE)
    assert (await comment_on(run)).outputs["state"] != "excused"


@pytest.mark.slow
async def test_a_bad_runners_failures_excuse_none_on_another(repo, pr):
    async def fails_on(runner, where):
        run = await where.start_run()
        await fail(run, "test", FLAKE, runner=runner, labels=["self-hosted"])
        await run.finish()
        return run

    for author in ("ana", "ben"):
        run = await fails_on("bad", await repo.open_pull(author=author, files={f"{author}.py": author}))
        await run.rerun_failed()
        await succeed(run, "test", runner="good", labels=["self-hosted"])
        await run.finish()
        await comment_on(run)

    assert (await comment_on(await fails_on("good", pr))).outputs["state"] != "excused"


@pytest.mark.slow
async def test_forks_alone_make_no_flake(repo, pr):
    for author in ("ana", "ben"):
        assert "flakes" in (await flake_in(repo, author, fork=True)).uploaded

    assert (await comment_on(await failed_run(pr, FLAKE))).outputs["state"] != "excused"


@pytest.mark.slow
async def test_flakes_that_github_would_not_give_are_not_replaced(github, repo):
    await flake_in(repo, "ana")
    github.faults.fail("GET", "/artifacts/.*/zip$")

    assert "flakes" not in (await flake_in(repo, "ben")).uploaded
