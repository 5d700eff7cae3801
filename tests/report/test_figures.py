import random
from dataclasses import replace
from datetime import date

import pytest

from bot.diagnosis.model import Diagnosis
from bot.insights.branch import BranchRun, health_of
from bot.insights.failures import FailureClass, PastJob, class_of
from bot.insights.outcomes import Outcome
from bot.insights.report import period_start
from bot.insights.runners import failing_runners
from bot.render.report import headlines
from bot.render.report_chart import chart
from tests.report.history import NOW, failed, job, report_of, retried


def test_a_test_is_flaky_only_if_it_failed_and_then_passed_on_one_commit():
    report = report_of(
        failed("a", test="test_net", rerun_passed=True, days_ago=3),
        failed("a", test="test_net", rerun_passed=True, days_ago=3),
        retried("b", "test_net", days_ago=1),
        failed("c", test="test_net", rerun_passed=False),
        retried("c", "test_clock"),
        *(failed(sha, test="test_broken", verdict="needs_fix") for sha in "defgh"),
    )

    net, clock = report.flaky_tests
    assert (net.test, net.commits, net.passed_on_rerun, net.passed_on_retry) == ("test_net", 2, 2, 1)
    assert (net.other_failures, net.last_seen, net.url[-2:]) == (1, date(2030, 3, 14), "/b")
    assert clock.test == "test_clock"


@pytest.mark.parametrize(
    ("details", "kind"),
    [
        ({"verdict": "needs_fix"}, FailureClass.NEEDS_FIX),
        ({"verdict": "needs_fix", "rerun_passed": True}, FailureClass.FLAKY),
        ({"verdict": "flaky"}, FailureClass.FLAKY),
        ({"verdict": "flaky", "rerun_passed": False}, FailureClass.UNCLEAR),
        ({"verdict": "widespread", "rerun_passed": False}, FailureClass.INFRASTRUCTURE),
        ({"verdict": "broken_on_base"}, FailureClass.BROKEN_ON_BASE),
        ({"verdict": "needs_look", "blame": "infra"}, FailureClass.UNCLEAR),
        ({"verdict": "left_out"}, None),
        ({"blame": "infra"}, FailureClass.UNCLEAR),
        ({"blame": "infra", "rerun_passed": True}, FailureClass.INFRASTRUCTURE),
        ({"blame": "infra", "rerun_passed": False}, FailureClass.UNCLEAR),
        ({"blame": "change"}, FailureClass.UNCLEAR),
        ({"verdict": "flaky", "outcome": Outcome.BROKE_BASE}, FailureClass.NEEDS_FIX),
        ({"verdict": "needs_fix", "outcome": Outcome.FIXED_BY_BASE}, FailureClass.BROKEN_ON_BASE),
        ({"verdict": "needs_look", "outcome": Outcome.MERGED_AND_PASSED}, FailureClass.FLAKY),
    ],
)
def test_what_happened_next_outweighs_the_verdict(details, kind):
    diagnosis = failed("a", blame=details.get("blame", "change")).diagnosis
    known = {name: value for name, value in details.items() if name != "blame"}

    assert class_of(PastJob("test", "failure", diagnosis, **known)) is kind


def test_passing_cancelled_and_gate_jobs_are_not_failures_but_a_time_out_is():
    report = report_of(
        job("a", "success", Diagnosis("passed")),
        job("a", "cancelled", Diagnosis("cancelled", cancellation="fail-fast")),
        job("a", "failure", Diagnosis("failed", gate=True), rerun_passed=True),
        replace(failed("a", rule="job-timeout", blame="unclear", minutes=60), conclusion="cancelled"),
    )

    assert (report.total_failed, report.minutes[FailureClass.UNCLEAR], report.minutes_lost) == (1, 60, 0)


def test_minutes_are_lost_only_to_failures_that_the_change_did_not_cause():
    report = report_of(
        failed("a", minutes=1, rerun_passed=True),
        failed("b", minutes=2, verdict="infrastructure"),
        failed("c", minutes=4, verdict="broken_on_base"),
        failed("d", minutes=8, verdict="needs_fix"),
        failed("e", minutes=16, verdict="could_not_tell"),
    )

    assert (report.minutes_lost, report.jobs_lost, sum(report.minutes.values())) == (7, 3, 31)


def test_the_share_that_was_not_the_changes_is_only_of_jobs_that_were_judged():
    reruns = [failed(sha, rerun_passed=True) for sha in "abc"]
    judged = [failed("d", verdict="needs_fix"), failed("e", verdict="flaky")]

    assert headlines(report_of(*reruns))[1] == ("0", "judged on a pull request")
    assert headlines(report_of(*reruns, *judged))[1] == ("50%", "of the 2 judged not the change's fault")


def test_a_branch_that_turned_red_before_the_period_is_red_all_through_it():
    def run(conclusion, days_ago):
        at = NOW - days_ago * 86400
        return BranchRun(days_ago, 1, "CI", "a", "", conclusion, at, at)

    start, red = NOW - 7 * 86400, [run("success", 20), run("failure", 8)]
    health, repaired = health_of(red, NOW, start), health_of([*red, run("success", 6)], NOW, start)

    assert (health.is_red, health.hours_red, health.share_red, health.runs) == (True, 168, 1, 0)
    assert (repaired.hours_red, repaired.median_hours_to_repair) == (24, 48)
    assert health_of([*red, run("success", 7.5)], NOW, start) is None


def test_a_cause_recurs_across_commits_not_across_one_commits_jobs():
    report = report_of(
        failed("a", "no route to one", rule="network-down", blame="infra", days_ago=1),
        failed("b", "no route to two", rule="network-down", blame="infra"),
        *(failed("c", "x is undeclared", rule="compile-error") for _ in range(5)),
        failed("d", "y is undeclared", rule="compile-error"),
        *(failed(sha, "the widget jammed") for sha in "efg"),
    )

    assert [(c.title, c.text, c.commits, c.minutes) for c in report.recurring_causes] == [
        ("Network down", "no route to two", 2, 20)
    ]
    assert [(c.text, c.commits) for c in report.unknown_failures] == [("the widget jammed", 3)]


def test_a_bare_exit_code_is_not_offered_as_a_failure_to_write_a_rule_for():
    jobs = [failed(sha, "exit code 1") for sha in "abc"]
    bare = [replace(each, diagnosis=replace(each.diagnosis, wrapper_only=True)) for each in jobs]

    assert report_of(*bare).unknown_failures == []


def test_a_rules_cure_rate_counts_only_the_jobs_that_were_re_run():
    outcomes = [True, True, False, None, None]
    report = report_of(*(failed("a", rule="disk-full", rerun_passed=passed) for passed in outcomes))

    assert [(cure.rule, cure.reruns, cure.passed) for cure in report.rerun_cures] == [("disk-full", 3, 2)]


def test_the_trend_has_every_day_and_takes_a_job_from_a_fast_clock():
    report = report_of(failed("a", days_ago=2), failed("b", days_ago=-1), days=3)

    assert [(day.date.day, sum(day.failed_jobs.values())) for day in report.trend] == [
        (13, 1),
        (14, 0),
        (15, 1),
    ]
    assert period_start(NOW, 3) == NOW - 2.5 * 86400


@pytest.mark.parametrize("days", [1, 30, 92, 93, 365, 3650])
def test_the_chart_loses_no_job_and_fits_its_axis(days):
    report = report_of(days=days)
    for back in range(301):
        report.trend[back**2 % days].failed_jobs[FailureClass.UNCLEAR] += 1

    drawn = chart(report, 92)

    assert len(drawn.bars) <= 92
    assert sum(bar.total for bar in drawn.bars) == 301
    assert drawn.top / 2 <= max(bar.total for bar in drawn.bars) <= drawn.top


def test_a_runner_that_keeps_failing_beside_sound_ones_is_named():
    (runner,) = failing_runners([{"gpu-7": (1, 1), "gpu-1": (2, 0), "gpu-2": (2, 0)}] * 5)

    assert (runner.name, runner.jobs, runner.failed, runner.expected) == ("gpu-7", 5, 5, 1)
    assert runner.p_value == pytest.approx(3 * 0.2**5)


@pytest.mark.parametrize(
    "runs",
    [
        [{"new": (1, 1), "old": (5000, 0)}],
        [{"windows": (50, 50), "linux": (50, 0)}, *[{"windows": (50, 0), "linux": (50, 1)}] * 2],
        [{"alone": (1, 1)}] * 50 + [{"other": (9, 0)}] * 50,
        [{"a": (3, 3), "b": (1, 1)}] * 50,
        [{}],
    ],
    ids=["one of one", "one bad commit", "nothing to compare with", "all fail", "no runner"],
)
def test_thin_evidence_names_no_runner(runs):
    assert failing_runners(runs) == []


def test_chance_alone_rarely_names_a_runner_in_a_large_fleet():
    chance = random.Random(1)

    def month():
        for _ in range(60):
            rate = chance.choice([0.02, 0.1, 0.9])
            yield {f"runner-{n}": (1, int(chance.random() < rate)) for n in chance.sample(range(50), 15)}

    assert sum(bool(failing_runners(month())) for _ in range(100)) <= 1
