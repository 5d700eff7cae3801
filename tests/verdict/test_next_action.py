"""The next action and the plan for a re-run, on plain values."""

from dataclasses import replace

import pytest

from bot.render.comment import summary_comment
from bot.render.reasons import followable
from bot.render.status import status_of
from bot.render.status_terminal import status_text
from bot.rules.config import CheckConfig, RerunConfig
from bot.verdict.facts import BaseResult, History, Waiver
from bot.verdict.model import Extras, Judgement, Verdict
from bot.verdict.reruns import plan_rerun, runs_by_urgency
from bot.verdict.summary import Options, Rerun, RunState, Summary
from bot.verdict.untested import JobResult, Untested
from tests.support.cases import GREEN_BASE, case, failure, judge, sightings

WRITER = Options(app="whyred", repo="acme/app", base="main")
FORK = replace(WRITER, can_write=False)
TRUSTED_FORK = replace(FORK, rerun=RerunConfig(by_authors=True))
OUTAGE = failure("net", "infra", "network")
REQUIRED, OPTIONAL = Extras(blocks_merge=True, is_required=True), Extras(blocks_merge=False)


def job(name, *failures, extras=None, **details):
    judged = judge(case(*failures, name=name, key=name, **{"base": GREEN_BASE} | details))
    return replace(judged, extras=extras or Extras())


def bug(name="test", **details):
    return job(name, failure(), **details)


def flake(name="test", **details):
    return job(name, failure(), history={"f1": History(recoveries=sightings("ann", "bob"))}, **details)


def broken(fixed_in=None, **details):
    return job(
        "test",
        failure(),
        base=BaseResult("main", "failed", failures=(failure(),), fixed_in=fixed_in),
        **details,
    )


def head(*judgements, options=WRITER, run=None, **details):
    runs = (RunState(1, red=frozenset(j.case.key for j in judgements), **run or {}),)
    return Summary("a" * 40, judgements, **{"runs": runs, "options": options} | details)


def told(summary):
    action = status_of(summary, "acme/app", 1).next_action
    return f"{action.do}, {action.who}: {action.how}"


ASK_TO_RERUN = "ask, maintainer: Ask a maintainer to re-run test by commenting @whyred rerun."
RERUN_EXCUSED = "rerun, author: Comment @whyred rerun excused to re-run test."
WITH_CHECK = replace(FORK, check=CheckConfig(enabled=True))
HELD_UP = Untested(
    "job", JobResult("e2e", "skipped", run_id=1), None, (JobResult("test", "failure", key="test"),)
)
CANCELLED = Judgement(case(name="test", key="test", conclusion="cancelled"), Verdict.LEFT_OUT)
GATE = Judgement(case(name="all", key="all"), Verdict.LEFT_OUT, extras=REQUIRED)
NO_SECRET = failure(blame="unclear", needs_secret=True)

SITUATIONS = {
    "a bug beside a flake": (head(flake("e2e"), bug()), "edit, author: Fix the failure of test, and push."),
    "a required bug first": (head(bug("a", extras=OPTIONAL), bug("b", extras=REQUIRED)), "failure of b,"),
    "a waived bug": (head(bug(waiver=Waiver("ann", "why"))), "nothing, nobody"),
    "a bug that may fail": (head(bug(), allowed_to_fail={"test"}), "nothing, nobody"),
    "no cause": (head(job("test")), "edit, author: Read the log of test"),
    "no log yet": (head(job("test", gap="not_yet")), "wait, nobody"),
    "a writer's flake": (head(flake()), RERUN_EXCUSED),
    "a fork's flake": (head(flake(), options=FORK), ASK_TO_RERUN),
    "by_authors": (head(flake(), options=TRUSTED_FORK), RERUN_EXCUSED),
    "no attempt left": (head(flake(), options=TRUSTED_FORK, run={"attempt": 2}), ASK_TO_RERUN),
    "a writer has no cap": (
        head(flake(), run={"attempt": 2}),
        "author: Re-run test by commenting @whyred rerun.",
    ),
    "no budget left": (
        head(flake(), options=TRUSTED_FORK, reruns=(Rerun(1, 1, ("test",), "over_budget"),)),
        ASK_TO_RERUN,
    ),
    "already asked": (head(flake(), reruns=(Rerun(1, 1, ("test",), "started"),)), "Wait for the re-run."),
    "the run goes on": (head(flake(), run={"ended": False}, running=True), "Wait for the run to end"),
    "no App": (head(flake(), options=replace(WRITER, app=None)), "gh run rerun 1 --failed --repo acme/app"),
    "no App, a fork": (head(flake(), options=replace(TRUSTED_FORK, app=None)), "maintainer to re-run test."),
    "another CI": (head(flake(run_id=None), runs=()), "rerun, author: Re-run test in the CI system"),
    "the queue": (head(flake(in_merge_queue=True), run={"in_merge_queue": True}), "author: Add the pull"),
    "a fork in the queue": (head(flake(in_merge_queue=True), options=FORK, runs=()), "maintainer to add the"),
    "an optional flake": (
        head(flake(extras=OPTIONAL)),
        "nothing, nobody: Nothing, as no failure here blocks",
    ),
    "it held up a job": (head(flake(extras=OPTIONAL), untested=(HELD_UP,)), RERUN_EXCUSED),
    "a lasting outage": (head(job("test", OUTAGE, earlier=(OUTAGE,))), "wait, nobody: Wait for the outage"),
    "a secret": (head(job("test", NO_SECRET, gets_no_secrets="fork"), options=FORK), "with the secrets"),
    "base is broken": (head(broken()), "nothing, nobody"),
    "and required": (head(broken(extras=REQUIRED)), "ask, maintainer: Ask a maintainer to mend test on main"),
    "behind a gate": (head(broken(), GATE), "ask, maintainer"),
    "a waiver would do": (head(broken(), options=WITH_CHECK, untested=(HELD_UP,)), "@whyred waive REASON."),
    "it would not": (head(broken(extras=REQUIRED), options=WITH_CHECK, untested=(HELD_UP,)), "can rebase."),
    "base is fixed": (head(broken("b" * 40), flake("e2e")), "rebase, author: Rebase on main"),
    "on base itself": (head(broken(), is_base=True), "edit, author"),
    "approval": (head(awaiting_approval=True), "approve, maintainer"),
    "running": (head(running=True), "wait, nobody"),
    "cancelled": (head(CANCELLED, options=FORK), "ask, maintainer: Ask a maintainer to re-run test."),
    "not started": (head(not_started=("CI",), has_results=False), "wait, nobody: Wait for CI to start"),
    "green": (head(), "nothing, nobody"),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_author_is_told_what_they_can_do(situation):
    summary, expected = SITUATIONS[situation]

    assert expected in told(summary)


def test_the_comment_advises_once():
    comment = summary_comment(head(flake(), options=FORK), "whyred").lower()

    assert comment.count("re-run") == comment.count("**next:** ask a maintainer to re-run") == 1


@pytest.mark.parametrize(
    ("advice", "kept"),
    [
        ("Re-run the job.", None),
        ("Re-run the job later. Authenticated requests get more.", "Authenticated requests get more."),
        ("Check the name. If it is right, re-run the job.", "Check the name."),
        ("Check the hosts in the lock file, and re-run the job.", "Check the hosts in the lock file."),
        ("A re-run may pass. Choose a free port.", "Choose a free port."),
        ("Align the pins. A re-run will not help.", "Align the pins. A re-run will not help."),
    ],
)
def test_a_rule_says_to_rerun_only_to_those_who_can(advice, kept):
    assert followable(advice, flake()) == advice
    assert followable(advice, flake(extras=Extras(can_rerun=False))) == kept
    assert followable(advice, flake(in_merge_queue=True)) == kept


def test_the_terminal_shows_progress_and_what_blocks_the_merge():
    summary = head(flake(extras=REQUIRED), run={"ended": False, "jobs": 9, "jobs_ended": 4}, running=True)

    text = status_text(summary, status_of(summary, "acme/app", 1)).plain

    assert "Still running: 4 of 9 jobs ended." in text
    assert "Blocked by test, although it is excused" in text
    assert text.endswith("Next: Wait for the run to end, as GitHub re-runs no job before that.")


def planned(summary):
    return [j.case.name for j in plan_rerun(summary, summary.runs[0], only_excused=True).jobs]


def test_one_attempt_cures_every_excused_job_beside_a_bug():
    assert len(planned(head(bug(), *(flake(f"e2e {n}") for n in range(11))))) == 12


def test_where_one_job_must_do_it_is_a_required_one():
    jobs = flake("a", extras=OPTIONAL), flake("b", extras=REQUIRED), bug("security")

    assert planned(head(*jobs, run={"has_never_flaky": True})) == ["b"]


def test_the_run_of_a_required_job_gets_the_budget_first():
    runs = RunState(1, red=frozenset("a")), RunState(2, red=frozenset("b"))
    summary = head(flake("a", extras=OPTIONAL), flake("b", extras=REQUIRED), runs=runs)

    assert [run.id for run in runs_by_urgency(summary)] == [2, 1]
