"""What happened on GitHub before the upgrade. The release heard all of it, and did the first half."""

import itertools

from bot.sandbox import Step, runner_log

FLAKE = """\
=================================== FAILURES ===================================
________________________________ test_delivery _________________________________
tests/test_app.py:41: in test_delivery
    check(result)
E   AssertionError: assert 'pending' == 'delivered'
=========================== short test summary info ============================
FAILED tests/test_app.py::test_delivery - AssertionError: assert 'pending' == 'delivered'
========================= 1 failed, 12 passed in 0.52s ========================="""
UNKNOWN = "holidays.FeedError: the holiday feed returned an empty calendar"
CONFIG = "rerun: {enabled: false}\nignore_jobs: [docs]\n"


def number_from(github, start):
    """Waiting work holds ids, so they must not depend on how many the sandbox uses for itself."""
    github._ids = itertools.count(start)


async def finish(run, output=None, job="test"):
    steps = [Step("Run tests", "failure" if output else "success", run="./ci.sh", output=output or "done")]
    await run.finish_job(job, steps[0].conclusion, log=runner_log(steps), steps=steps)


async def whole_run(where, output=None, job="test", **details):
    run = await where.start_run(**details)
    await finish(run, output, job)
    await run.finish()
    return run


async def history(github, settle):
    number_from(github, 6_000_000_001)
    repo = github.repository("acme/app")
    await repo.commit({".github/whyred.yml": CONFIG})
    number_from(github, 6_000_001_001)
    base = await repo.start_run()
    await finish(base)
    await base.finish()
    for author in ("first", "second"):
        pull = await repo.open_pull(author=author)
        run = await pull.start_run()
        await finish(run, FLAKE)
        await run.finish()
        await settle()
        await pull.say("@bot rerun", user="maintainer")
        await settle()
        if run.status == "completed":  # no server heard the command
            await run.rerun_failed()
        await finish(run)
        await run.finish()
        await settle()
    unsure = await repo.open_pull(author="third")
    run = await unsure.start_run()
    await finish(run, UNKNOWN)
    await run.finish()
    await settle()
    return repo, unsure


async def waiting(repo, unsure):
    """Leaves work of every kind that a webhook asks for."""
    github = repo.github
    await unsure.push({".github/whyred.yml": CONFIG + "skip_drafts: true\n"})
    flaky, checked = await repo.open_pull(author="fourth"), await repo.open_pull(author="fifth")
    number_from(github, 6_000_002_001)
    run = await flaky.start_run()
    await finish(run, FLAKE)
    await run.finish()
    number_from(github, 6_000_003_001)
    await flaky.say("@bot help")
    await checked.report_check("Jenkins", "failure", summary=UNKNOWN)
    await repo.commit({".github/whyred.yml": CONFIG + "unstable_jobs: [nightly]\n"})
    return flaky, checked
