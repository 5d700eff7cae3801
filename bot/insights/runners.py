"""Runners that fail more than their share."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile

RUNNER_RUNS = 3
RUNNER_FALSE_ALARMS = 0.01

# One run's {runner: (jobs, failed jobs)}.
RunnerCounts = Mapping[str, tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Runner:
    name: str
    jobs: int
    failed: int
    expected: float
    p_value: float


@dataclass(slots=True)
class _Share:
    runs: int = 0
    failed_runs: int = 0
    jobs: int = 0
    failed: int = 0
    expected: float = 0


def failing_runners(runs: Iterable[RunnerCounts]) -> list[Runner]:
    return failing_among((run, 1) for run in runs)


def failing_among(runs: Iterable[tuple[RunnerCounts, int]]) -> list[Runner]:
    """Each run comes with how many there were like it.

    Runners are compared within each run, so that a broken commit counts against none of them.
    If the runner made no difference, its failures in a run would be hypergeometric. The binomial
    tail with the same mean bounds the sum of those (Hoeffding, 1956). Bonferroni's correction
    allows for the number of runners tested.
    """
    shares = defaultdict[str, _Share](_Share)
    for run, times in runs:
        jobs, failed = (sum(counts[column] for counts in run.values()) for column in (0, 1))
        if len(run) > 1 and 0 < failed < jobs:
            for name, (its_jobs, its_failed) in run.items():
                share = shares[name]
                share.runs += times
                share.failed_runs += times * (its_failed > 0)
                share.jobs += times * its_jobs
                share.failed += times * its_failed
                share.expected += times * its_jobs * failed / jobs
    tested = {name: share for name, share in shares.items() if share.runs >= RUNNER_RUNS}
    found = []
    for name, share in tested.items():
        jobs, failed, expected = share.jobs, share.failed, share.expected
        if share.failed_runs >= RUNNER_RUNS and failed >= expected + 1:
            p_value = _binomial_tail(failed, jobs, expected / jobs) * len(tested)
            if p_value < RUNNER_FALSE_ALARMS:
                found.append(Runner(name, jobs, failed, round(expected, 1), p_value))
    return sorted(found, key=lambda runner: (runner.expected - runner.failed, runner.name))


def _binomial_tail(least: int, trials: int, chance: float) -> float:
    def log_chance_of(hits: int) -> float:
        ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
        return ways + hits * math.log(chance) + (trials - hits) * math.log1p(-chance)

    # Above the mean each term is smaller than the last, and soon too small to count.
    negligible = log_chance_of(least) - 40
    terms = takewhile(lambda term: term > negligible, map(log_chance_of, range(least, trials + 1)))
    return sum(map(math.exp, terms))
