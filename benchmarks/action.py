"""Measures the action's API calls and its install, by running the steps of action.yml against the sandbox.

python -m benchmarks.action [--against FOLDER] [--rounds N]

FOLDER holds another release, unpacked. The install needs a package registry, and has no cache.
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.action_runner import ROOT, WORKFLOW_QUOTA, Result, Runner
from bot.sandbox import Pull, Repository, Run, Sandbox, Step, runner_log

JOBS = 40
MAX_SECOND_RUN = 30
MAX_SHARE_OF_INSTALL = 0.2
INSTALL = "Install whyred"
NO_CACHE = {"PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}
NOT_SHIPPED = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info", "tests")

FAILURE = """Successfully installed pytest-9.2.0
=================================== FAILURES ===================================
____________________________ test_case_{n} ____________________________
>       assert total({n}) == 0
E       assert {n} == 0

tests/test_part_{n}.py:12: AssertionError
=========================== short test summary info ============================
FAILED tests/test_part_{n}.py::test_case_{n} - assert {n} == 0
========================= 1 failed, 30 passed in 2.31s ========================="""
# No rule knows it, so its annotations and the base's log are read too.
UNKNOWN = "checking part {n}\npart {n} is not in order"


async def ci(where: Repository | Pull, output: str = "", jobs: int = JOBS) -> Run:
    run, conclusion = await where.start_run(), "failure" if output else "success"
    for n in range(jobs):
        steps = [Step("Run tests", conclusion, run="pytest", output=output.format(n=n + 1) or "31 passed")]
        await run.finish_job(
            f"test-{chr(97 + n // 26)}{chr(97 + n % 26)}", conclusion, log=runner_log(steps), steps=steps
        )
    await run.finish()
    return run


async def ran(runner: Runner, ended: Run) -> Result:
    if (result := await runner.run(ended)).failed:
        sys.exit(f"the action in {runner.folder} failed:\n{result.printed}")
    return result


async def count_calls(folder: Path, installed: Path) -> dict[str, int]:
    counts = {}
    async with Sandbox() as github:
        github.rate_limit, repo = WORKFLOW_QUOTA, github.repository("acme/app")
        runner = Runner(github, folder, installed)
        await ci(repo)
        flaky = await ci(await repo.open_pull(author="other"), FAILURE.replace("test_case", "test_flaky"), 1)
        await flaky.rerun_failed()
        await flaky.finish()
        await ran(runner, flaky)  # so that there are flakes to fetch

        own = await repo.open_pull(files={"shop/cart.py": "total = 1\n"})
        await ci(fork := await repo.open_pull(fork=True))
        await fork.push({"shop/cart.py": "total = 1\n"})
        for kind, pull, output in (
            ("unknown errors", own, UNKNOWN),
            ("a fork's failed tests", fork, FAILURE),
        ):
            run = await ci(pull, output)
            first, second = await ran(runner, run), await ran(runner, run)
            if first.outputs != second.outputs or len(pull.comments) != 1:
                sys.exit(f"the second run of the action in {folder} gave another answer")
            counts[f"Calls for {JOBS} jobs, {kind}: first run"] = len(first.calls)
            counts[f"Calls for {JOBS} jobs, {kind}: second run"] = len(second.calls)
        green = await ran(runner, await ci(await repo.open_pull()))
        counts["Calls for a green run with no comment"] = len(green.calls)
        counts["Installs for that run"] = int(INSTALL in green.seconds)
    return counts


async def run_cold(source: Path, copy: Path) -> Result:
    """On a new copy of the action, which has no bytecode. The installed environment is left in `copy`."""
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(source, copy, ignore=NOT_SHIPPED)
    (copy / ".temp").mkdir()
    async with Sandbox() as github:
        run = await ci(await github.repository("acme/app").open_pull(), FAILURE, 1)
        return await ran(Runner(github, copy, env=NO_CACHE, temp=copy / ".temp"), run)


async def measure(sources: list[Path], rounds: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        copies = [Path(scratch, str(place)) for place in range(len(sources))]
        # They take turns, so that a busy machine slows them alike.
        cold = [[await run_cold(*one) for one in zip(sources, copies, strict=True)] for _ in range(rounds)]
        calls = [await count_calls(copy, copy / ".temp/whyred") for copy in copies]

    def medians(measure: Callable[[Result], float]) -> list[float]:
        return [median(map(measure, results)) for results in zip(*cold, strict=True)]

    install = medians(lambda result: result.seconds[INSTALL])
    rows: dict[str, list[float]] = {name: [counts[name] for counts in calls] for name in calls[0]}
    rows["Install (s)"] = install
    rows["Install (CPU s)"] = medians(lambda result: result.cpu_seconds[INSTALL])
    rows["All steps, for one failed job (s)"] = medians(lambda result: sum(result.seconds.values()))
    print(f"{'':<56}{'this':>8}" + f"{'other':>8}{'ratio':>8}" * (len(sources) > 1))
    for name, (this, *other) in rows.items():
        print(f"{name:<56}{this:>8.3g}" + "".join(f"{one:>8.3g}{this / one:>8.2f}" for one in other))
    second = max(count for name, count in calls[0].items() if "second" in name)
    return second <= MAX_SECOND_RUN and all(install[0] <= MAX_SHARE_OF_INSTALL * one for one in install[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=1, help="how often each is installed")
    arguments = parser.parse_args()
    if arguments.against and not (arguments.against / "action.yml").is_file():
        parser.error(f"{arguments.against} has no action.yml")
    if not asyncio.run(measure(list(filter(None, (ROOT, arguments.against))), max(arguments.rounds, 1))):
        sys.exit(f"missed: at most {MAX_SECOND_RUN} calls, and {MAX_SHARE_OF_INSTALL} of the other's install")


if __name__ == "__main__":
    main()
