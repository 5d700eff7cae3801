"""Outcomes, the scorecard, and what they may change, on plain values."""

import pytest

from bot.app.commands.wrong import jobs_and_reason
from bot.insights.outcomes import JudgedJob, Outcome, after_merge, after_push
from bot.insights.scorecard import Score, scorecard_of
from bot.render.reasons import reasons
from bot.verdict.change import Change
from bot.verdict.facts import BaseResult, History, Tally, TrackRecord
from bot.verdict.model import Verdict
from tests.support.cases import GREEN_BASE, case, change, failure, judge, sightings

IN_CART = failure(path="shop/cart.py", path_line=3)
OWN = {"shop/cart.py": "@@ -1,0 +1,1 @@\n+RATE = 2", "shop/tax.py": "@@ -1,0 +1,1 @@\n+TAX = 2"}
REWRITTEN = OWN | {"shop/tax.py": "+TAX = 3"}


@pytest.mark.parametrize(
    ("details", "now", "outcome"),
    [
        ({}, OWN | {"shop/cart.py": "@@ -8,1 +9,2 @@\n moved\n+RATE = 2"}, Outcome.FIXED_BY_BASE),
        ({}, OWN | {"shop/cart.py": "+RATE = 3"}, Outcome.FIXED_BY_CHANGE),
        ({}, {"shop/tax.py": OWN["shop/tax.py"]}, Outcome.FIXED_BY_CHANGE),
        ({}, REWRITTEN, Outcome.FIXED_BY_CHANGE),
        ({"history": {"f1": History(nearby=sightings("other"))}}, REWRITTEN, Outcome.UNKNOWN),
        ({}, OWN | {"README.md": "+Hello"}, Outcome.UNKNOWN),
        ({}, OWN | {"shop/menu.py": "+SIZE = 1"}, Outcome.UNKNOWN),
        ({"earlier": (IN_CART,)}, OWN | {"shop/menu.py": "+SIZE = 1"}, Outcome.FIXED_BY_CHANGE),
        (
            {"base": BaseResult("main", "failed", failures=(IN_CART,))},
            {"shop/cart.py": "+X"},
            Outcome.UNKNOWN,
        ),
    ],
    ids=[
        "a rebase",
        "an edit of its file",
        "that edit taken back",
        "other code of the change rewritten",
        "the same, but others have met the failure",
        "prose",
        "more code",
        "more code, after it repeated",
        "base had it too",
    ],
)
def test_a_pass_after_a_push_says_only_what_the_push_can_explain(details, now, outcome):
    assert after_push(case(IN_CART, **details), change(OWN), change(now)) is outcome


@pytest.mark.parametrize("diff", [None, Change(change(OWN).files, all_listed=False), change({"a.bin": None})])
def test_a_diff_that_was_not_read_whole_never_clears_the_author(diff):
    assert after_push(case(IN_CART), diff, diff) is Outcome.UNKNOWN


def test_a_red_merge_is_graded_by_base():
    merged = case(IN_CART, base=GREEN_BASE)

    assert after_merge(merged, None, ()) is Outcome.MERGED_AND_PASSED
    assert after_merge(merged, [IN_CART], ()) is Outcome.BROKE_BASE
    assert after_merge(merged, [IN_CART], [IN_CART]) is Outcome.UNKNOWN
    assert after_merge(merged, [failure("another")], ()) is Outcome.UNKNOWN


def test_the_scorecard_grades_only_verdicts_that_take_a_side():
    def judged(verdict, confidence, outcome, **details):
        return JudgedJob(
            1, "a", "test", "", 0, Verdict(verdict), confidence, "rule", outcome=outcome, **details
        )

    card = scorecard_of(
        [
            blamed := judged("needs_fix", "likely", Outcome.PASSED_ON_RERUN),
            judged("needs_fix", "confirmed", Outcome.BROKE_BASE),
            excused := judged("flaky", "confirmed", Outcome.CORRECTED, correction="real"),
            judged("flaky", "confirmed", Outcome.CORRECTED, correction="known"),
            judged("flaky", "confirmed", Outcome.UNKNOWN),
            judged("needs_look", None, Outcome.FIXED_BY_CHANGE),
        ]
    )

    assert card.by_verdict == {
        "needs_fix": Score(1, 1),
        "needs_look": Score(0, 0, 1),
        "flaky": Score(1, 1, 1),
    }
    assert card.by_confidence == {"confirmed": Score(2, 1, 1), "likely": Score(0, 1)}
    assert (card.by_rule, card.could_not_say, card.wrong) == ({"rule": Score(2, 2, 1)}, 1, [blamed, excused])


def record(verdict, right, wrong, rule="test"):
    return TrackRecord(verdicts={rule: {verdict: Tally(right, wrong)}})


@pytest.mark.parametrize(
    ("past", "verdict"),
    [
        (record("needs_fix", 1, 4), Verdict.NEEDS_LOOK),
        (record("needs_fix", 0, 3), Verdict.NEEDS_FIX),
        (record("needs_fix", 5, 5), Verdict.NEEDS_FIX),
        (record("needs_fix", 0, 9, rule="another"), Verdict.NEEDS_FIX),
        (record("outside_change", 0, 9), Verdict.NEEDS_FIX),
    ],
)
def test_a_likely_verdict_falls_once_it_has_mostly_been_wrong(past, verdict):
    judgement = judge(case(failure(), base=GREEN_BASE, record=past))

    assert (judgement.verdict, judgement.may_rerun) == (verdict, False)
    says_why = "proved wrong in 4 of 5 pull requests" in " ".join(reasons(judgement))
    assert says_why == (verdict is Verdict.NEEDS_LOOK)


def test_outcomes_withdraw_a_likely_excuse_but_touch_no_confirmed_verdict():
    outage, bug = failure(blame="infra", category="network"), failure(path="src/colours.py", path_line=1)

    assert judge(case(outage)).verdict is Verdict.INFRASTRUCTURE
    assert judge(case(outage, record=record("infrastructure", 0, 4, "network"))).verdict is Verdict.NEEDS_LOOK
    assert judge(case(bug, base=GREEN_BASE, record=record("needs_fix", 0, 9))).verdict is Verdict.NEEDS_FIX


def test_the_odds_need_enough_cases_and_excuse_nothing():
    def judged(tally, **details):
        return judge(case(failure(), base=GREEN_BASE, record=TrackRecord(reruns={"f1": tally}), **details))

    assert "A re-run cured this 9 of 10 times here." in reasons(judged(Tally(9, 1)))
    assert judged(Tally(9, 1)).verdict is Verdict.NEEDS_FIX
    assert "cured" not in " ".join(reasons(judged(Tally(4, 0))))
    assert "cured" not in " ".join(reasons(judged(Tally(9, 1), earlier=(failure(),))))


def test_a_maintainers_flake_is_a_witness_that_rests_on_chance():
    def judged(its_failure, **details):
        return judge(case(its_failure, base=GREEN_BASE, called_flaky_by={0: "kim"}, **details))

    assert judged(failure()).verdict is Verdict.FLAKY
    assert "`kim`" in " ".join(reasons(judged(failure())))
    assert judged(failure(), earlier=(failure(),)).verdict is Verdict.NEEDS_FIX
    assert judged(failure(path="src/colours.py", path_line=9)).verdict is Verdict.NEEDS_LOOK


@pytest.mark.parametrize(
    ("said", "names", "why"),
    [
        ("", ["test (3.11)", "test (3.12)", "lint"], ""),
        ("Test (3.12): the mirror was down", ["test (3.12)"], "the mirror was down"),
        ("test it is a flake", ["test (3.11)", "test (3.12)"], "it is a flake"),
        ("linting is fine here", ["test (3.11)", "test (3.12)", "lint"], "linting is fine here"),
    ],
)
def test_a_dispute_may_begin_with_a_job(said, names, why):
    assert jobs_and_reason(said, ["test (3.11)", "test (3.12)", "lint"]) == (names, why)
