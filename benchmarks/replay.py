"""The simulation's pull requests, each with a future, are judged live and then replayed.

python -m benchmarks.replay [--pulls 100 1000] [--first 0] [--seed 1] [--no-server]

It compares the replay's verdicts with the server's and its outcomes with the truth, and measures its cost.
"""

import argparse
import asyncio
import json
import os
import random
import sys
import time
from collections import Counter
from datetime import timedelta

from sqlalchemy import select

from benchmarks.simulation import (
    BASE,
    DISGUISED,
    FLAKE,
    FORK_SHARE,
    INFRA,
    INSTALLED,
    NOT_AT_FAULT,
    PULLS_PER_DAY,
    STEPS,
    World,
    base_error,
    shared_trouble,
)
from bot.cli.demo.stage import open_stage
from bot.insights.outcomes import Outcome, was_the_authors
from bot.sandbox import Job, Step, runner_log
from bot.store import tables
from tests.support.futures import PastClock
from tests.support.world import green_run, rerun_passes

AUTHORS, PULLS_PER_MERGE = 40, 10
# What people do after a failure, by its kind. These shares are made up.
AFTER_CHANCE = {"re-run": 70, "merge": 8, "push prose": 5, "push more code": 5, "rewrite": 5, "leave": 7}
AFTER_TROUBLE = {"re-run": 35, "rebase": 35, "rewrite": 10, "leave": 20}
AFTER_A_BUG = {"rewrite": 60, "push more code": 15, "merge": 5, "leave": 20}

# The kernel counts a parent's memory in its child's `ru_maxrss`.
MEASURED = """
import atexit, re, runpy, sys, time
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(peak(), time.process_time(), file=sys.stderr))
runpy.run_module("bot", run_name="__main__")
"""


class History:
    def __init__(self, stage, seed, is_live):
        self.stage, self.repo, self.is_live = stage, stage.repo, is_live
        self.world, self.chance = World(seed), random.Random(seed)
        self.truths, self.live = {}, {}  # by the failed job's URL

    async def play(self, pulls, first):
        github, waiting = self.repo.github, []
        github.rate_limit, github.clock = None, PastClock(timedelta(days=pulls / PULLS_PER_DAY + 1))
        start = github.clock.now
        github.webhook_url = github.webhook_url if self.is_live else None
        for number in range(first, first + pulls):
            github.clock.now = max(github.clock.now, start + timedelta(days=(number - first) / PULLS_PER_DAY))
            is_calm = not (shared_trouble(number) or base_error(number))
            if number % PULLS_PER_MERGE == 0:
                await self.repo.commit(author="author-0")
                await self.run_ci(self.repo, self.world.failing_on_base(number))
            while is_calm and waiting:
                await self.go_on(*waiting.pop())
            author = self.world.random.randrange(AUTHORS)
            pull = await self.repo.open_pull(
                author=f"author-{author}",
                fork=author > AUTHORS * (1 - FORK_SHARE),
                files={f"src/part{number}.c": "int x;\n"},
            )
            run = await self.run_ci(pull, failing := self.world.failing(number))
            if failing and failing.truth == DISGUISED:
                await run.rerun_failed()
                await self.fail(run, failing)
            if failing and is_calm:
                await self.go_on(pull, run, failing)
            elif failing:
                waiting.append((pull, run, failing))

    async def go_on(self, pull, run, failing):
        is_bug = failing.truth not in NOT_AT_FAULT
        shares = AFTER_A_BUG if is_bug else AFTER_CHANCE if failing.truth in (FLAKE, INFRA) else AFTER_TROUBLE
        (act,) = self.chance.choices(list(shares), list(shares.values()))
        if act == "re-run" and failing.truth != BASE:  # which would test the old merge
            await rerun_passes(run)
        elif act == "merge":
            await pull.merge()
            await self.run_ci(self.repo, failing if is_bug else None)
            if is_bug:
                await self.repo.commit(dict.fromkeys(pull.changes()), message="Revert")
                await self.run_ci(self.repo, None)
        elif act != "leave":
            files = {
                "rewrite": dict.fromkeys(pull.changes(), "int y;\n"),
                "push prose": {"README.md": "Hello\n"},
                "push more code": {f"src/more{pull.number}.c": "int z;\n"},
            }
            await pull.push(files.get(act), rebase=shares is AFTER_TROUBLE)
            await self.run_ci(pull, None)
        await self.stage.settle()

    async def run_ci(self, where, failing):
        if failing is None:
            await green_run(where, output=f"{INSTALLED}1.0")
            return await self.stage.settle()
        await self.fail(run := await where.start_run(), failing)
        return run

    async def fail(self, run, failing):
        steps = [Step(command, run=command) for command in STEPS[: STEPS.index(failing.command)]]
        steps.append(Step(failing.command, "failure", run=failing.command, output=failing.output))
        job = await run.finish_job("test", "failure", log=runner_log(steps), steps=steps)
        await run.finish()
        await self.stage.settle()
        if run.event == "pull_request":
            query = select(tables.jobs.c.verdict).filter_by(job_id=job.id)
            self.truths[job.html_url] = failing.truth
            self.live[job.html_url] = await self.stage.services.database.run(lambda c: c.scalar(query))


async def replay(stage):
    """The real command, with an empty cache. Returns its jobs, seconds, CPU seconds and megabytes."""
    github = stage.repo.github
    env = {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token()}
    env["XDG_CACHE_HOME"] = str(stage.scratch)
    github.requests.clear()
    began, pipe = time.monotonic(), asyncio.subprocess.PIPE
    command = (sys.executable, "-c", MEASURED, "replay", stage.repo.full_name, "--json")
    process = await asyncio.create_subprocess_exec(*command, env=os.environ | env, stdout=pipe, stderr=pipe)
    out, err = await process.communicate()
    if process.returncode:
        sys.exit(err.decode())
    kilobytes, cpu = err.split()[-2:]
    return json.loads(out)["jobs"], time.monotonic() - began, float(cpu), int(kilobytes) / 1024


async def measure(pulls, first, seed, is_live):
    """Prints one size's figures. Returns its seconds, and whether its targets hold."""
    async with open_stage(debounce=0) as stage:
        await (history := History(stage, seed, is_live)).play(pulls, first)
        jobs, seconds, cpu, megabytes = await replay(stage)
        calls, checks = len(stage.repo.github.requests), stage.repo.checks.values()
        failed = sum(isinstance(job, Job) and job.conclusion == "failure" for job in checks)
    replayed, total = {job["url"]: job for job in jobs}, len(history.truths)
    pairs = Counter((live, replayed.get(url, {}).get("verdict")) for url, live in history.live.items())
    same = sum(number for (live, again), number in pairs.items() if live == again)
    said = {url: was_the_authors(Outcome(job["outcome"]), None) for url, job in replayed.items()}
    known = [url for url, whose in said.items() if whose is not None]
    untrue = Counter(
        f"{history.truths[url]}: {replayed[url]['outcome']}"
        for url in known
        if said[url] == (history.truths[url] in NOT_AT_FAULT)
    )
    true = len(known) - untrue.total()
    print(f"\n{pulls:,} pull requests, with {total:,} failed jobs and {failed - total} more on main")
    if is_live:
        differ = {pair: number for pair, number in pairs.items() if pair[0] != pair[1]}
        print(f"  Verdicts equal to the server's: {same} ({same / total:.1%}) {differ or ''}")
    print(f"  Outcomes that are not unknown: {len(known)} ({len(known) / total:.1%})")
    print(f"  Of those, true: {true} ({true / len(known):.1%}) {dict(untrue) or ''}")
    print(f"  API calls: {calls:,}, or {calls / failed:.1f} for each failed job")
    print(f"  {seconds:.1f} s, of which {cpu:.1f} s of its own CPU, in {megabytes:.0f} MB", flush=True)
    is_true = true >= 0.97 * len(known) and len(known) >= 0.6 * total
    return seconds, (
        same >= 0.99 * total or not is_live
    ) and is_true and calls <= 8 * failed and megabytes < 300


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pulls", type=int, nargs="+", default=[100, 1000], help="at most 1,150")
    parser.add_argument("--first", type=int, default=0, help="where in the history of troubles to begin")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-server", action="store_true", help="leave out the comparison of verdicts")
    options = parser.parse_args()
    sizes = sorted(options.pulls)
    times, held = zip(
        *(asyncio.run(measure(n, options.first, options.seed, not options.no_server)) for n in sizes),
        strict=True,
    )
    print(f"\n{sizes[-1]:,} took {times[-1] / times[0]:.1f} times as long as {sizes[0]:,}")
    sys.exit(not all(held) or times[-1] / times[0] > 1.2 * sizes[-1] / sizes[0])
