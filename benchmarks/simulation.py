"""A seeded simulation: pull requests with known truth go through the real server.

python -m benchmarks.simulation [--pulls 1000] [--seed 1]

Logs and diffs are generated. This measures the verdict rules and the history, not the reading of real logs.
"""

import argparse
import asyncio
import random
import sys
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select

from bot.cli.demo.stage import open_stage
from bot.sandbox import Step, runner_log
from bot.store.tables import jobs
from bot.verdict.model import EXCUSES, Verdict
from tests.support.outputs import pytest_output
from tests.support.world import green_run, rerun_fails, rerun_passes

FORK_SHARE = 0.4
PULLS_PER_DAY = 40
# Out of every 200 pull requests, these meet a trouble that is not theirs.
BAD_RELEASE = range(23, 40)
OUTAGE = range(60, 80)
EXPIRED_TOKEN = range(93, 110)
BROKEN_BASE = range(130, 160)
PROPOSED_AGAIN = 161  # the change that broke base, which was reverted

BUG, INSIDE, BESIDE = "real bug", "bug in a flaky test, other error", "bug beside an excusable failure"
AGAIN, DISGUISED = "reverted change, proposed again", "bug in a flaky test, same error"
FLAKE, INFRA, OUT, BASE = "flake", "infrastructure", "outage", "broken base"
RELEASE, TOKEN = "a dependency's bad release", "expired token"
DISTINCT_BUGS, NOT_AT_FAULT = (BUG, INSIDE, BESIDE, AGAIN), (FLAKE, INFRA, OUT, BASE, RELEASE, TOKEN)
WEIGHTS = {None: 25, BUG: 22, INSIDE: 7, DISGUISED: 2, BESIDE: 5, FLAKE: 31, INFRA: 8}

FLAKY_ERRORS = [
    "AssertionError: assert 'pending' == 'delivered'",
    "AssertionError: assert 2 == 3",
    "FileNotFoundError: [Errno 2] No such file or directory: '/tmp/tmp{name}/report.csv'",
    "AssertionError: <Session object at 0x7f{hex}> was not closed",
    "RuntimeError: worker {uuid} did not start",
    "KeyError: 'etag'",
    "AssertionError: event at 2026-03-0{digit}T10:1{digit}:22Z arrived twice",
    "queue.Empty: nothing was published",
]
LOG_IN, INSTALL, TEST = STEPS = ("docker login images.example.com", "pip install -r needs.txt", "./ci.sh")
INSTALLED = "Successfully installed calendars-"
INFRA_OUTPUTS = [
    "RuntimeError: No HIP GPUs are available",
    "error: RPC failed; curl 92 HTTP/2 stream 0 was not closed cleanly\nfatal: early EOF",
    "toomanyrequests: You have reached your pull rate limit.",
    "npm error code ECONNRESET",
]


@dataclass
class Failing:
    truth: str
    cause: str  # what "seen before" goes by
    output: str
    command: str = TEST


@dataclass
class Project:
    name: str
    share_of_pulls: float = 1
    authors: int = 40
    pulls_per_merge: int = 10
    installed_after: float = 0  # of its pull requests


PROJECTS = [
    Project("forty authors"),
    Project("installed in mid-history", share_of_pulls=0.5, installed_after=0.5),
    Project("one author", share_of_pulls=0.5, authors=1, pulls_per_merge=1),
]


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def failing_on_base(self, number):
        if trouble := shared_trouble(number):
            return trouble
        if errors := base_error(number):
            return Failing(BASE, "", pytest_output(**errors))
        if self.random.random() < WEIGHTS[FLAKE] / sum(WEIGHTS.values()):
            test, error = self.flake()
            return Failing(FLAKE, test, pytest_output(**{test: error}))
        return None

    def failing(self, number):
        """What goes wrong for this pull request, if anything."""
        (truth,) = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        episode, phase = divmod(number, 200)
        has_bug = truth in (BUG, INSIDE, BESIDE)
        if trouble := shared_trouble(number):
            return trouble
        if phase == PROPOSED_AGAIN:
            return Failing(AGAIN, "", pytest_output(**base_error(number - 2)))
        if phase in BROKEN_BASE:
            errors = base_error(number) | (self.bug() if has_bug else {})
            return Failing(BESIDE if has_bug else BASE, f"base {episode}", pytest_output(**errors))
        if truth is None:
            return None
        if truth == INFRA:
            output = self.random.choice(INFRA_OUTPUTS)
            return Failing(truth, output, output)
        if truth == BUG and self.random.random() < 0.3:
            return Failing(truth, "", f"src/part{number}.c:{number}:5: error: expected ';' before 'return'")
        test, error = self.flake()
        errors = {
            BUG: self.bug(),
            INSIDE: {test: self.near_miss(error)},
            BESIDE: {test: error} | self.bug(),
        }.get(truth, {test: error})
        return Failing(truth, test, pytest_output(**errors))

    def flake(self):
        """A few tests flake often and the rest seldom. The parts that vary from run to run do vary."""
        (index,) = self.random.choices(range(16), [1 / rank for rank in range(1, 17)])
        digits = f"{self.random.getrandbits(128):032x}"
        error = FLAKY_ERRORS[index % len(FLAKY_ERRORS)].format(
            name=digits[:8],
            hex=digits[:10],
            uuid="-".join([digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]]),
            digit=self.random.randint(1, 9),
        )
        return f"test_async_{'abcdefghijklmnop'[index]}", error

    def near_miss(self, flake_error):
        """Another error, where possible one that differs from the flake's in a single value."""
        for old, new in (
            ("2 == 3", "7 == 3"),
            ("'pending'", "'lost'"),
            ("report.csv", "x.csv"),
            ("etag", "id"),
        ):
            if old in flake_error:
                return flake_error.replace(old, new)
        return "TypeError: unsupported operand type(s) for +: 'int' and 'NoneType'"

    def bug(self):
        # Few enough tests and errors that different authors make the same mistake.
        error = self.random.choice([f"assert {self.random.randint(0, 4)} == 5", "KeyError: 'name'"])
        return {f"test_feature_{self.random.randrange(60)}": error}


def shared_trouble(number):
    """Each strikes before any test runs, on base too."""
    episode, phase = divmod(number, 200)
    name = "abcdefgh"[episode % 8]
    if phase in OUTAGE:  # no rule knows it
        return Failing(OUT, f"outage {episode}", f"error: fixture store {name} is sealed")
    if phase in EXPIRED_TOKEN:
        said = "Error response from daemon: unauthorized: the token has expired"
        return Failing(TOKEN, f"token {episode}", said, LOG_IN)
    if phase in BAD_RELEASE and episode % 2:
        said = f"ERROR: Wheel 'lib{name}' located at /tmp/lib{name}-2.0-py3-none-any.whl is invalid."
        return Failing(RELEASE, f"release {episode}", said, INSTALL)
    if phase in BAD_RELEASE:
        said = f"{INSTALLED}1.{episode + 1}\nImportError: cannot import name '{name}' from 'calendars'"
        return Failing(RELEASE, f"release {episode}", said)
    return None


def base_error(number):
    episode, phase = divmod(number, 200)
    return {f"test_migration_{episode}": "ValueError: column already exists"} if phase in BROKEN_BASE else {}


async def simulate(project, pulls, seed):
    """For each failure: truth, verdict, whether its cause had been seen, and the verdict after a re-run."""
    world, results, seen = World(seed), [], set()
    async with open_stage(debounce=0) as stage:
        repo, github = stage.repo, stage.repo.github
        github.rate_limit, github.clock.step, webhook_url = None, timedelta(0), github.webhook_url

        async def run_ci(where, failing, ago):
            if failing is None:
                return await green_run(where, output=f"{INSTALLED}1.0", ago=ago)
            steps = [Step(command, run=command) for command in STEPS[: STEPS.index(failing.command)]]
            steps.append(Step(failing.command, "failure", run=failing.command, output=failing.output))
            run = await where.start_run(ago=ago)
            await run.finish_job("test", "failure", log=runner_log(steps), steps=steps)
            await run.finish()
            return run

        async def verdict_of(run):
            await stage.settle()
            query = select(jobs.c.verdict).where(jobs.c.job_id == run.job("test").id)
            return await stage.services.database.run(lambda connection: connection.scalar(query))

        for number in range(pulls):
            is_installed = number >= pulls * project.installed_after
            github.webhook_url = webhook_url if is_installed else None
            ago = timedelta(days=(pulls - number) / PULLS_PER_DAY)
            if number % project.pulls_per_merge == 0:
                await repo.commit(author="author-0", ago=ago + timedelta(minutes=9))
                await run_ci(repo, world.failing_on_base(number), ago + timedelta(minutes=9))
                await stage.settle()
            author = world.random.randrange(project.authors)
            is_fork, files = author > project.authors * (1 - FORK_SHARE), {f"src/part{number}.c": "int x;\n"}
            pull = await repo.open_pull(author=f"author-{author}", fork=is_fork, files=files)
            run = await run_ci(pull, failing := world.failing(number), ago)
            if failing is None:
                continue
            verdict, after = await verdict_of(run), None
            if failing.truth in (FLAKE, INFRA):
                await rerun_passes(run)
            elif failing.truth == DISGUISED:
                await rerun_fails(run, failing.output)
                after = await verdict_of(run)
            await stage.settle()
            if is_installed:
                results.append((failing.truth, Verdict(verdict), failing.cause in seen, after))
            seen |= {failing.cause} if failing.truth in NOT_AT_FAULT else set()
    return results


def report(by_project):
    """Prints the confusion table, and says whether both targets hold."""
    results = [result for its in by_project.values() for result in its]
    table = Counter((truth, verdict) for truth, verdict, _, _ in results)
    verdicts = [verdict for verdict in Verdict if any(verdict is given for _, given in table)]
    print(f"| Truth | {' | '.join(verdict.replace('_', ' ') for verdict in verdicts)} |")
    print("|---" + "|--:" * len(verdicts) + "|")
    for truth in (*DISTINCT_BUGS, DISGUISED, *NOT_AT_FAULT):
        print(f"| {truth} | {' | '.join(str(table[truth, verdict]) for verdict in verdicts)} |")

    bugs = [verdict in EXCUSES for truth, verdict, _, _ in results if truth in DISTINCT_BUGS]
    disguised = [after in EXCUSES for truth, _, _, after in results if truth == DISGUISED]
    print(f"\nReal bugs with an error of their own that were excused: {sum(bugs)} of {len(bugs)}")
    print(f"Bugs with the flake's error, excused after a re-run: {sum(disguised)} of {len(disguised)}")
    print("Not the pull request's fault, seen before, and excused:")
    for name, its in (by_project | {"all": results}).items():
        known = [verdict in EXCUSES for truth, verdict, seen, _ in its if truth in NOT_AT_FAULT and seen]
        print(f"  {name}: {sum(known)} of {len(known)} ({sum(known) / len(known):.1%})")
    missed = Counter(
        t for t, verdict, seen, _ in results if t in NOT_AT_FAULT and seen and verdict not in EXCUSES
    )
    print(f"Not excused: {', '.join(f'{truth} {number}' for truth, number in missed.most_common())}")
    return not any(bugs) and sum(known) / len(known) >= 0.95


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pulls", type=int, default=1000, help="of the largest project")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    found = {
        project.name: asyncio.run(
            simulate(project, int(options.pulls * project.share_of_pulls), options.seed)
        )
        for project in PROJECTS
    }
    sys.exit(not report(found))
