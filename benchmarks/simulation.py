"""A seeded simulation: pull requests with known truth go through the real server.

python -m benchmarks.simulation [--pulls 1000] [--seed 1]

The logs are generated. This measures the verdict rules and the history, not the reading of real logs.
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
from bot.store.tables import jobs
from bot.triage.model import EXCUSES, Verdict
from tests.support.outputs import pytest_output
from tests.support.world import failed_run, green_run, rerun_fails, rerun_passes

AUTHORS = 40
FORK_SHARE = 0.4
PULLS_PER_DAY = 40
PULLS_PER_MERGE = 10
# Out of every 200 pull requests, these meet an outage or a broken base.
OUTAGE = range(60, 80)
BROKEN_BASE = range(130, 160)

BUG, INSIDE, BESIDE = "real bug", "bug in a flaky test, other error", "bug beside an excusable failure"
DISGUISED = "bug in a flaky test, same error"
FLAKE, INFRA, OUT, BASE = "flake", "infrastructure", "outage", "broken base"
DISTINCT_BUGS, NOT_AT_FAULT = (BUG, INSIDE, BESIDE), (FLAKE, INFRA, OUT, BASE)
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


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def failing(self, number):
        """What goes wrong for this pull request, if anything."""
        (truth,) = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        episode, phase = divmod(number, 200)
        has_bug = truth in (BUG, INSIDE, BESIDE)
        if phase in OUTAGE:  # it strikes before any test runs, and no rule knows it
            return Failing(
                OUT, f"outage {episode}", f"error: fixture store {'abcdefgh'[episode % 8]} is sealed"
            )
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


def base_error(number):
    episode, phase = divmod(number, 200)
    return {f"test_migration_{episode}": "ValueError: column already exists"} if phase in BROKEN_BASE else {}


async def simulate(pulls, seed):
    """For each failure: truth, verdict, whether its cause had been seen, and the verdict after a re-run."""
    world, results, seen = World(seed), [], set()
    async with open_stage(debounce=0) as stage:
        repo = stage.repo
        repo.github.rate_limit = None

        async def verdict_of(run):
            await stage.settle()
            query = select(jobs.c.verdict).where(jobs.c.job_id == run.job("test").id)
            return Verdict(await stage.services.database.run(lambda connection: connection.scalar(query)))

        for number in range(pulls):
            ago = timedelta(days=(pulls - number) / PULLS_PER_DAY)
            if number % PULLS_PER_MERGE == 0:
                await repo.commit(ago=ago)
                errors = base_error(number)
                await (
                    failed_run(repo, pytest_output(**errors), ago=ago) if errors else green_run(repo, ago=ago)
                )
            author = world.random.randrange(AUTHORS)
            pull = await repo.open_pull(author=f"author-{author}", fork=author < AUTHORS * FORK_SHARE)
            if (failing := world.failing(number)) is None:
                await green_run(pull, ago=ago)
                continue
            run = await failed_run(pull, failing.output, ago=ago)
            verdict, after = await verdict_of(run), None
            if failing.truth in (FLAKE, INFRA):
                await rerun_passes(run)
                await stage.settle()
            elif failing.truth == DISGUISED:
                await rerun_fails(run, failing.output)
                after = await verdict_of(run)
            results.append((failing.truth, verdict, failing.cause in seen, after))
            seen |= {failing.cause} if failing.truth in NOT_AT_FAULT else set()
    return results


def report(results):
    """Prints the confusion table, and says whether both targets hold."""
    table = Counter((truth, verdict) for truth, verdict, _, _ in results)
    verdicts = [verdict for verdict in Verdict if any(verdict is given for _, given in table)]
    print(f"| Truth | {' | '.join(verdict.replace('_', ' ') for verdict in verdicts)} |")
    print("|---" + "|--:" * len(verdicts) + "|")
    for truth in (*DISTINCT_BUGS, DISGUISED, *NOT_AT_FAULT):
        print(f"| {truth} | {' | '.join(str(table[truth, verdict]) for verdict in verdicts)} |")

    bugs = [verdict in EXCUSES for truth, verdict, _, _ in results if truth in DISTINCT_BUGS]
    known = [verdict in EXCUSES for truth, verdict, seen, _ in results if truth in NOT_AT_FAULT and seen]
    disguised = [after in EXCUSES for truth, _, _, after in results if truth == DISGUISED]
    share = sum(known) / len(known)
    print(f"\nReal bugs with an error of their own that were excused: {sum(bugs)} of {len(bugs)}")
    print(
        f"Not the pull request's fault, seen before, and excused: {sum(known)} of {len(known)} ({share:.1%})"
    )
    print(f"Bugs with the flake's error, excused after a re-run: {sum(disguised)} of {len(disguised)}")
    return not any(bugs) and share >= 0.9


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pulls", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sys.exit(not report(asyncio.run(simulate(options.pulls, options.seed))))
