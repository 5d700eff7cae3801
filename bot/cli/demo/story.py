"""One pull request that meets every verdict, and then is put right."""

from datetime import timedelta

from bot.cli.demo import outputs
from bot.cli.demo.stage import Stage, open_stage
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
    "integration": outputs.FLAKE,
    "test (experimental)": outputs.EXPERIMENT,
}
FAIL_FAST = 'The strategy configuration was canceled because "test._3_11" failed'


async def tell_story() -> None:
    async with open_stage() as stage:
        await _make_history(stage)
        pull = await stage.repo.open_pull()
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

        await pull.push()
        run = await pull.start_run(jobs=JOBS)
        await _finish(run, "integration", outputs.FLAKE)
        await run.finish()
        await _pass_on_rerun(run, "integration")
        await stage.show_summary("The author pushes a fix, and the flaky job passes on a re-run:", pull)


async def _make_history(stage: Stage) -> None:
    """`macos` is broken on main, `integration` has flaked twice, and an outage has hit three authors."""
    repo, earlier = stage.repo, timedelta(hours=2)
    await repo.commit({".github/whyred.yml": 'unstable_jobs: ["*experimental*"]\n'}, ago=earlier)
    base = await repo.start_run(ago=earlier)
    for name in JOBS:
        await _finish(base, name, outputs.NO_MD5SUM if name == "macos" else outputs.PASSING)
    await base.finish()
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
