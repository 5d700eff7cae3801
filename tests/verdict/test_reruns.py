"""Which jobs of a run are re-run, on plain values."""

import pytest

from bot.rules.config import RerunConfig
from bot.verdict.reruns import plan_rerun
from bot.verdict.summary import Options, RunState, Summary
from tests.support.cases import GREEN_BASE, case, failure, judge_all

BUG = case(failure(), key="test", base=GREEN_BASE)
OUTAGES = [case(failure(blame="infra", rule="dns"), name=name, key=name) for name in ("a", "b", "c")]
STOPPED = case(
    name="preview",
    key="preview",
    conclusion="cancelled",
    diagnosis={"outcome": "cancelled", "cancellation": "person"},
)


def plan(*cases, max_attempts=2, **run):
    """The jobs to re-run, and why others that it could cure are left."""
    options = Options(rerun=RerunConfig(max_attempts=max_attempts))
    state = RunState(1, **{"red": frozenset(one.key for one in cases)} | run)
    planned = plan_rerun(Summary("abc", tuple(judge_all(cases)), options=options), state, only_excused=True)
    return sorted(job.case.name for job in planned.jobs), planned.left and planned.left.why


def test_a_real_failure_is_not_rerun():
    assert plan(BUG) == ([], None)
    assert plan(BUG, OUTAGES[0]) == (["a"], None)


def test_outages_alone_are_rerun_together():
    assert plan(*OUTAGES, max_attempts=5) == (["a", "b", "c"], None)


def test_where_attempts_suffice_the_real_failure_is_left_alone():
    assert plan(BUG, *OUTAGES, max_attempts=4) == (["a"], "one_at_a_time")
    assert plan(BUG, *OUTAGES[1:], max_attempts=4, attempt=2) == (["b"], "one_at_a_time")
    assert plan(BUG, *OUTAGES[2:], max_attempts=4, attempt=3) == (["c"], None)


def test_where_attempts_are_few_the_real_failure_is_rerun_with_the_outages():
    assert plan(BUG, *OUTAGES, max_attempts=3) == (["a", "b", "c", "test"], None)


@pytest.mark.parametrize("run", [{"has_never_flaky": True}, {"red": frozenset([*"abc", "test", "ignored"])}])
def test_a_job_that_must_not_run_again_is_never_taken_along(run):
    assert plan(BUG, *OUTAGES, **run) == (["a"], "one_at_a_time")


@pytest.mark.parametrize(
    ("others", "run", "why"),
    [
        ([STOPPED], {}, "stopped"),
        ([], {"attempt": 2}, "max_attempts"),
        ([], {"in_merge_queue": True}, "in_queue"),
        ([], {"ended": False}, "running"),
    ],
)
def test_what_rules_a_rerun_out(others, run, why):
    assert plan(OUTAGES[0], *others, **run) == ([], why)
