"""One pull request that meets every verdict and is put right, what a maintainer sees, and a replay."""

from datetime import timedelta

from pydantic import SecretStr

from bot.app.standalone.replay import Replayer
from bot.cli.demo import outputs
from bot.cli.demo.stage import Stage, open_stage
from bot.cli.replay_run import open_for_replay
from bot.insights.periods import PASSES_TO_SETTLE
from bot.render.replay import replay_for_terminal
from bot.sandbox import Run, Step, runner_log

JOBS = {
    "test (3.11)": outputs.BUG,
    "test (3.12)": outputs.BUG,
    "build (arm64)": outputs.OUT_OF_MEMORY,
    "package": outputs.SILENT,
    "macos": outputs.NO_MD5SUM,
    "holidays": outputs.OUTAGE,
    "rocm (1/2)": outputs.NO_GPU,
    "rocm (2/2)": outputs.NO_GPU,
    "rocm (kernels)": outputs.GPU_TEST_EXIT,
    "lint": outputs.NO_ACTION,
    "integration": outputs.FLAKE,
    "docs": outputs.CONFLICT,
    "sync": outputs.HANG,
    "test (experimental)": outputs.EXPERIMENT,
}
CONFIG = """
unstable_jobs: ["*experimental*"]
rules: [{id: sync-hang, title: The sync hangs, contains: the sync watchdog fired, issue: 1}]
check: {enabled: true}
issues: {enabled: true}
rerun: {by_authors: true}
"""
FAIL_FAST = 'The strategy configuration was canceled because "test._3_11" failed'


async def tell_story() -> None:
    async with open_stage() as stage:
        await _make_history(stage)
        await _for_the_author(stage)
        await _for_the_maintainer(stage)
        await _replay(stage)


async def _for_the_author(stage: Stage) -> None:
    pull = await stage.repo.open_pull(files={"calendar/dates.py": "LEAP_DAYS = 30\n"})
    run = await pull.start_run(jobs=JOBS)
    for name in ("test (3.11)", "test (3.12)", "rocm (1/2)", "rocm (2/2)", "macos"):
        await _finish(run, name, JOBS[name])
    await stage.show_summary("Five jobs fail while the rest still run. whyred posts:", pull)

    for job in [job for job in run.jobs if job.conclusion is None]:
        await _finish(run, job.name, JOBS[job.name])
    await run.finish_job("test (3.13)", "cancelled", annotations=[FAIL_FAST])
    await run.finish()
    await stage.show_summary("The run ends. whyred edits the same comment:", pull)
    await stage.show_reply(pull, "@bot explain 3.11")

    await pull.push({"calendar/dates.py": "LEAP_DAYS = 29\n"})
    run = await pull.start_run(jobs=JOBS)
    await _finish(run, "integration", outputs.FLAKE)
    await run.finish()
    await _pass_on_rerun(run, "integration")
    await stage.show_summary("The author pushes a fix, and the flaky job passes on a re-run:", pull)


async def _for_the_maintainer(stage: Stage) -> None:
    repo = stage.repo
    await _run_on_main(stage, broken=True)
    tracked = repo.issues[max(repo.issues)]
    stage.show(
        f"`macos` fails on main again. whyred opens issue #{tracked.number}:",
        f"# {tracked.title}\n{tracked.body}",
    )

    bug, pull = await repo.open_issue("The export leaks a file"), await repo.open_pull()
    run = await pull.start_run()
    await _finish(run, "test (3.11)", outputs.LEAK)
    await _finish(run, "rocm (1/2)", outputs.NO_GPU)
    await run.finish()
    await stage.show_check("Two jobs fail on another pull request. The `whyred` check:", pull)
    await stage.show_reply(pull, f"@bot known #{bug.number} 3.11", user="maintainer")
    await stage.show_reply(pull, "@bot rerun excused")
    await _finish(run, "rocm (1/2)", outputs.PASSING)
    await run.finish()
    await stage.show_check("The re-run passes, and so does the check:", pull)

    for _ in range(PASSES_TO_SETTLE):
        await _run_on_main(stage, broken=False)
    stage.show("`macos` is repaired, and passes three times:", f"Issue #{tracked.number} is {tracked.state}.")


async def _replay(stage: Stage) -> None:
    token = SecretStr(stage.github.auth.personal_token("visitor"))
    async with open_for_replay(
        stage.services.settings.model_copy(update={"gh_token": token}), None
    ) as services:
        found = await Replayer(services, stage.repo.full_name, days=30).run()
    with stage.console.capture() as summary:
        stage.console.print(replay_for_terminal(found))
    stage.show(f"A visitor with only a token runs `whyred replay {stage.repo.full_name}`:", summary.get())


async def _run_on_main(stage: Stage, *, broken: bool, ago: timedelta = timedelta(0)) -> None:
    run = await stage.repo.start_run(ago=ago)
    for name in JOBS:
        await _finish(run, name, outputs.NO_MD5SUM if broken and name == "macos" else outputs.PASSING)
    await run.finish()
    await stage.settle()


async def _make_history(stage: Stage) -> None:
    """`macos` is broken on main, `integration` has flaked twice, and an outage has hit three authors."""
    repo = stage.repo
    await repo.open_issue("The sync hangs")
    await repo.commit({".github/whyred.yml": CONFIG, "tests/test_dates.py": "import calendar\n"})
    await _run_on_main(stage, broken=False, ago=timedelta(hours=3))
    await (await repo.open_pull(title="Key the cache by checksum")).merge()
    await _run_on_main(stage, broken=True, ago=timedelta(hours=2))
    for number in (1, 2, 3):
        pull = await repo.open_pull(author=f"contributor-{number}")
        if number < 3:
            run = await pull.start_run(ago=timedelta(days=number))
            await _finish(run, "integration", outputs.FLAKE)
            await run.finish()
            await _pass_on_rerun(run, "integration")
            await stage.settle()
            await pull.push()
        await _finish(await pull.start_run(), "holidays", outputs.OUTAGE)
    await stage.settle()


async def _pass_on_rerun(run: Run, name: str) -> None:
    await run.rerun_failed()
    await _finish(run, name, outputs.PASSING)
    await run.finish()


async def _finish(run: Run, name: str, steps: list[Step]) -> None:
    await run.finish_job(name, steps[-1].conclusion, log=runner_log(steps), steps=steps)
