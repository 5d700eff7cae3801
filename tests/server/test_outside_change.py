"""The diff as evidence, in both directions."""

from datetime import timedelta

import pytest

from bot.sandbox import Step, runner_log
from tests.support.outputs import BUG, FLAKE, NO_GPU
from tests.support.world import (
    LOOK,
    NOT_YOURS,
    YOURS,
    calls,
    configure,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_passes,
    succeed,
)

PIP = "pip install -r requirements.txt"
WITHDRAWN = (
    "ERROR: Could not find a version that satisfies the requirement leftpad==1.2 (from versions: 1.3)\n"
    "ERROR: No matching distribution found for leftpad==1.2"
)
NO_RULE = "E: the depot is temporarily closed for stocktaking"
TIME_OUT = (
    "npm error code ETIMEDOUT\n"
    "npm error network request to https://packages.example.net/left-pad.tgz failed, reason: connect ETIMEDOUT"
)
UNRELATED = {"src/colours.py": "RED = 1\n"}


@pytest.fixture
async def base(bot, repo):
    await repo.commit({"requirements.txt": "leftpad==1.2\n", "scripts/hook.js": "ok()\n", "data/a.txt": "a"})
    await green_run(repo)
    await bot.settle()


async def comment_on(bot, repo, files, output, command, **details):
    pr = await repo.open_pull(files=files, **details)
    await failed_run(pr, output, command=command)
    return await bot.summary(pr)


async def test_an_install_that_the_change_cannot_have_broken_is_for_a_maintainer(bot, repo, base):
    comment = await comment_on(bot, repo, UNRELATED, WITHDRAWN, PIP)

    assert heading(comment) == NOT_YOURS
    assert (
        "It failed while installing, passed on `main`, and this change touches no dependency or workflow "
        "file. Ask a maintainer"
    ) in comment


async def test_siblings_stand_in_for_a_base_that_never_ran_and_no_rule_is_needed(bot, repo):
    pr = await repo.open_pull(files=UNRELATED)
    run = await pr.start_run()
    await fail(run, "test 0", NO_RULE, "sudo apt-get install -y libfoo")
    for number in range(1, 12):
        await succeed(run, f"test {number}")
    await run.finish()

    comment = await bot.summary(pr)
    assert heading(comment) == NOT_YOURS
    assert "failed while installing, passed in 11 sibling jobs" in comment
    assert "A re-run may pass." in comment


async def test_a_base_that_failed_only_in_a_later_step_vouches_for_the_step(bot, repo):
    install = Step("Install", "failure", run=PIP, output=WITHDRAWN)
    on_base = [Step("Install", run=PIP), Step("Test", "failure", output=FLAKE)]
    pr = await repo.open_pull(files=UNRELATED)
    for where, steps in ((repo, on_base), (pr, [install])):
        await (await where.start_run()).finish_job("test", "failure", log=runner_log(steps), steps=steps)

    assert heading(await bot.summary(pr)) == NOT_YOURS


async def test_with_nothing_to_compare_there_is_no_excuse(bot, repo):
    comment = await comment_on(bot, repo, UNRELATED, WITHDRAWN, PIP)

    assert heading(comment) == LOOK
    assert "no run shows that step passing" in comment


async def test_it_is_rerun_once_and_stays_excused_when_it_repeats(bot, github, repo, base):
    await configure(repo, "rerun: {enabled: true, max_attempts: 5}")
    pr = await repo.open_pull(files=UNRELATED)
    run = await failed_run(pr, NO_RULE, command=PIP)
    await bot.settle()
    await fail(run, "test", NO_RULE, PIP)
    await run.finish()

    comment = await bot.summary(pr)
    assert (heading(comment), run.attempt) == (NOT_YOURS, 2)
    assert "Ask a maintainer" in comment


@pytest.mark.parametrize(
    ("who", "whose"), [({"fork": True}, "a fork"), ({"author": "dependabot[bot]"}, "Dependabot")]
)
async def test_a_run_that_gets_no_secrets_is_named_as_that(bot, repo, base, who, whose):
    files = {"requirements.txt": "leftpad==1.3\n"}

    comment = await comment_on(bot, repo, files, "Error: Password required", "docker login ghcr.io", **who)

    assert heading(comment) == NOT_YOURS
    assert f"a secret or a permission that runs from {whose} do not get" in comment


HOOK_FAILED = (
    "> app@1.0.0 postinstall\n> node scripts/run.js\n\nError: the theme is not defined\n"
    "npm error code 1\nnpm error command failed\nnpm error command sh -c node scripts/run.js"
)
BUILD_FAILED = (
    "error: subprocess-exited-with-error\n× Getting requirements to build wheel did not run successfully.\n"
    "RuntimeError: no version was found"
)
OWN_BUGS = {
    "a new pin": ({"requirements.txt": "leftpad==1.2\nother\n"}, WITHDRAWN, PIP),
    "a workflow": ({".github/workflows/ci.yml": "on: push\n"}, NO_RULE, PIP),
    "a file that the command names": ({"deps/ci.list": "x\n"}, WITHDRAWN, "pip install -r deps/ci.list"),
    "a package named in any file": ({"tools/extras.cfg": "leftpad\n"}, WITHDRAWN, PIP),
    "an undeclared import": (
        {"src/a.py": "import yaml\n"},
        "ModuleNotFoundError: No module named 'yaml'",
        "pytest",
    ),
    "an import after an install": (
        UNRELATED,
        "ModuleNotFoundError: No module named 'yaml'",
        f"{PIP}\npython -m app",
    ),
    "an undeclared Go import": (
        {"main.go": "package main\n"},
        "main.go:4:2: no required module provides package example.com/x; to add it:",
        "go mod download",
    ),
    "an install hook": ({"scripts/hook.js": "no()\n"}, HOOK_FAILED, "npm ci"),
    "code that the build imports": (UNRELATED, BUILD_FAILED, "pip install ."),
    "generated files": (UNRELATED, "error: generated files are out of date", "npm ci\nnpm run generate"),
    "a rename": ({"data/a.txt": None, "data/b.txt": "a"}, "ERROR: a needed file is not there", PIP),
    "a renamed manifest": ({"requirements.txt": None, "needs.txt": "leftpad==1.2\n"}, NO_RULE, PIP),
    "a patch that GitHub leaves out": ({"src/big.py": "x = 1\n" * 4000}, WITHDRAWN, PIP),
    "a submodule": (
        {"lib": "Subproject commit 1234\n"},
        "fatal: reference is not a tree",
        "git submodule update",
    ),
    "a host in the lock file": (
        {"package-lock.json": '"resolved": "https://packages.example.net/left-pad.tgz"\n'},
        TIME_OUT,
        "npm ci",
    ),
    "a GPU that the test hides": ({"test/a.py": 'env["HIP_VISIBLE_DEVICES"] = ""\n'}, NO_GPU, "pytest"),
    "a failed test in a step that installs": (UNRELATED, BUG, PIP),
}


@pytest.mark.parametrize("bug", OWN_BUGS)
async def test_the_authors_own_bug_is_not_excused(bot, repo, base, bug):
    assert heading(await comment_on(bot, repo, *OWN_BUGS[bug])) in (YOURS, LOOK)


async def test_a_host_that_was_there_before_is_still_an_outage(bot, repo, base):
    line = '"resolved": "https://packages.example.net/{}.tgz"\n'
    await repo.commit({"package-lock.json": line.format("a")})

    comment = await comment_on(bot, repo, {"package-lock.json": line.format("b")}, TIME_OUT, "npm ci")

    assert heading(comment) == NOT_YOURS


async def test_a_diff_that_github_cuts_short_supports_no_excuse(bot, repo, base):
    files = {f"docs/{number}.md": "x" for number in range(3001)}
    repo.github.rate_limit = None

    comment = await comment_on(bot, repo, files, NO_RULE, PIP)

    assert heading(comment) == LOOK
    assert "the diff could not be read in full" in comment


async def test_a_diff_that_could_not_be_had_is_asked_for_again(bot, github, repo, base):
    pr = await repo.open_pull(files=UNRELATED)
    await bot.settle()
    fault = github.faults.fail("GET", "/files$", 503, times=None)
    await failed_run(pr, NO_RULE, command=PIP)
    assert heading(await bot.summary(pr)) == LOOK

    fault.release()
    await bot.sweep()

    assert heading(await bot.summary(pr)) == NOT_YOURS


async def test_the_diff_is_fetched_once_for_each_head(bot, github, repo, base):
    pr = await repo.open_pull(files=UNRELATED)
    await bot.settle()
    github.requests.clear()
    run = await pr.start_run()
    for name in ("a", "b", "c"):
        await fail(run, name, BUG)
        await bot.settle()

    assert len(calls(github, "/files")) == 1


async def test_an_unknown_error_that_names_an_edited_file_needs_a_fix(bot, repo, base):
    output = "error: menus/lunch.menu has two desserts"

    edited = await comment_on(bot, repo, {"menus/lunch.menu": "cake\n"}, output, "./check")
    untouched = await comment_on(bot, repo, UNRELATED, output, "./check")

    assert (heading(edited), heading(untouched)) == (YOURS, LOOK)
    assert "This change edits `menus/lunch.menu`, which the failure names." in edited


async def test_editing_a_flaky_tests_file_withdraws_its_excuse(bot, repo, base):
    for author in ("one", "two"):
        await rerun_passes(await failed_run(await repo.open_pull(author=author), FLAKE))
    await bot.settle()

    comment = await comment_on(bot, repo, {"tests/test_app.py": "pass\n"}, FLAKE, "pytest")

    assert heading(comment) == LOOK
    assert "It has been flaky, but this change edits `tests/test_app.py`" in comment


async def test_a_reverted_change_proposed_again_is_not_widespread(bot, repo, base):
    await repo.commit(UNRELATED)
    await failed_run(repo, BUG)
    for author in ("one", "two", "three"):
        await failed_run(await repo.open_pull(author=author), BUG)
    await bot.settle()
    await repo.commit(dict.fromkeys(UNRELATED))
    await green_run(repo)

    comment = await comment_on(bot, repo, UNRELATED, BUG, "pytest")

    assert heading(comment) == LOOK
    assert "this change may bring it back" in comment


async def test_a_failure_that_hit_others_is_suspect_and_is_rerun_once(bot, repo, base):
    for author in ("one", "two"):
        await failed_run(await repo.open_pull(author=author, files=UNRELATED), FLAKE, ago=timedelta(days=1))
    await bot.settle()
    await configure(repo, "rerun: {enabled: true, max_attempts: 5}")
    pr = await repo.open_pull(files=UNRELATED)
    run = await pr.start_run()
    await fail(run, "test", FLAKE)

    comment = await bot.summary(pr)
    assert heading(comment) == LOOK
    assert "it also hit 2 other authors whose changes did not touch its file" in comment

    await run.finish()
    await bot.settle()
    await fail(run, "test", FLAKE)
    await run.finish()
    assert (heading(await bot.summary(pr)), run.attempt) == (YOURS, 2)
