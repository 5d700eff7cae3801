"""Whether the `whyred` check passes, on plain values."""

from dataclasses import replace

import pytest

from bot.rules.config import CheckConfig
from bot.verdict.check import conclude
from bot.verdict.facts import BaseResult, Waiver
from bot.verdict.summary import BrokenConfig, Summary
from tests.support.cases import GREEN_BASE, case, failure, judge_all

BUG, OUTAGE = failure(), failure("f2", blame="infra", rule="dns")
RED_BASE = BaseResult("main", "failed", failures=(BUG,))
STOPPED = {"outcome": "cancelled", "cancellation": "person"}


def summary(*cases, **details):
    return Summary("abc", tuple(judge_all(cases)), **details)


def result(summary, has_waited=True, **config):
    concluded = conclude(summary, CheckConfig(**config), has_waited=has_waited)
    return concluded.conclusion, concluded.obstacle


@pytest.mark.parametrize(
    ("job", "config", "conclusion"),
    [
        (case(BUG, base=RED_BASE), {}, "success"),
        (case(BUG, base=GREEN_BASE), {}, "failure"),
        (case(BUG), {}, "failure"),
        (case(OUTAGE), {}, "failure"),
        (case(OUTAGE), {"accept": ["infrastructure"]}, "success"),
        (case(BUG, base=RED_BASE), {"accept": ["infrastructure"]}, "failure"),
        (case(BUG, OUTAGE, base=RED_BASE), {}, "failure"),
        (case(BUG, OUTAGE, base=RED_BASE), {"accept": ["infrastructure", "broken_on_base"]}, "success"),
        (case(gap="missing"), {}, "failure"),
        (case(BUG, base=GREEN_BASE, waiver=Waiver("maintainer", "the test is wrong")), {}, "success"),
    ],
)
def test_it_passes_only_if_every_failure_is_accepted_or_waived(job, config, conclusion):
    assert result(summary(job), **config)[0] == conclusion


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({}, ("success", None)),
        ({"running": True}, (None, "running")),
        ({"unread": 1}, (None, "running")),
        ({"awaiting_approval": True}, (None, "running")),
        ({"not_started": ("CI",)}, (None, "not_started")),
        ({"approval_expired": True}, ("failure", "approval")),
        ({"abandoned": 1}, ("failure", "cancelled")),
        ({"unreadable": ("statuses",)}, ("failure", "unreadable")),
        ({"broken_config": BrokenConfig("whyred.yml", ())}, ("failure", "configuration")),
    ],
)
def test_what_is_not_known_to_be_green_does_not_pass_it(known, expected):
    assert result(summary(**known)) == expected


def test_a_cancelled_job_fails_it():
    assert result(summary(case(conclusion="cancelled", diagnosis=STOPPED))) == ("failure", "cancelled")


def test_a_commit_with_no_ci_is_neutral_once_ci_has_had_time_to_start():
    nothing = summary(has_results=False)

    assert [result(nothing, has_waited)[0] for has_waited in (False, True)] == [None, "neutral"]


def test_it_waits_for_an_expected_job_unless_another_has_failed():
    linted = summary(reported=frozenset({"lint"}))

    assert result(linted, expect=["test*"]) == (None, "expected")
    assert result(replace(linted, reported=frozenset({"test (3.11)"})), expect=["test*"])[0] == "success"
    assert result(summary(case(BUG, name="lint")), expect=["test*"]) == ("failure", "failures")
