"""The verdict table. A job is excused only if every failure in it has an excuse of its own."""

from collections.abc import Sequence
from dataclasses import replace

from bot.diagnosis.categories import ENDED_FROM_OUTSIDE
from bot.diagnosis.model import Diagnosis
from bot.diagnosis.steps.purpose import is_named_like_a_gate
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.verdict import reporters
from bot.verdict.model import EXCUSES, Case, Judgement, Verdict
from bot.verdict.rulings import is_repeated, rule_on


def judge_all(cases: Sequence[Case], config: RepoConfig) -> list[Judgement]:
    """Verdicts for one commit's jobs. A gate is left out only when the failure it repeats is shown."""
    judgements = [judge(case, config) for case in cases]
    shown = {j.case.run_id for j in judgements if j.verdict is not Verdict.LEFT_OUT and not _is_gate(j.case)}
    jobs = [j.case for j in judgements if j.case.run_id and j.verdict is not Verdict.LEFT_OUT]

    def only_repeats(case: Case) -> bool:
        if case.reported_tests:
            tests = (test for job in jobs if job.sha == case.sha for test in job.diagnosis.failed_tests)
            return reporters.only_repeats(case.reported_tests, tests)
        return _is_gate(case) and case.run_id in shown

    return [replace(j, verdict=Verdict.LEFT_OUT) if only_repeats(j.case) else j for j in judgements]


def judge(case: Case, config: RepoConfig) -> Judgement:
    diagnosis = case.diagnosis
    if was_called_off(case):
        return Judgement(case, Verdict.LEFT_OUT)
    if matches_any(case.name, config.never_flaky):
        return Judgement(case, Verdict.NEEDS_FIX, withheld="never_flaky")
    if case.called_real_by:
        return Judgement(case, Verdict.NEEDS_FIX, withheld="called_real")
    if matches_any(case.name, config.unstable_jobs):
        return Judgement(case, Verdict.UNSTABLE)

    rulings = tuple(rule_on(failure, place, case, config) for place, failure in enumerate(diagnosis.failures))
    verdicts = {ruling.verdict for ruling in rulings}
    # An installer that fails without a word has still failed while installing.
    if not is_explained(case) and (verdicts != {Verdict.OUTSIDE_CHANGE} or case.conclusion == "cancelled"):
        return Judgement(case, Verdict.UNKNOWN)
    judgement = Judgement(case, next(verdict for verdict in Verdict if verdict in verdicts), rulings)
    is_partial = diagnosis.truncated or diagnosis.more_failures or (case.gap and not was_stopped(diagnosis))
    if is_partial and judgement.verdict in EXCUSES:  # what was not read may be a failure with no excuse
        return replace(judgement, verdict=Verdict.NEEDS_LOOK, withheld="incomplete")
    if is_partial and judgement.may_rerun:
        return replace(judgement, withheld="incomplete")
    return replace(judgement, repeated=judgement.failure is not None and is_repeated(judgement.failure, case))


def was_called_off(case: Case) -> bool:
    """Cancelled for a reason that says nothing about the job. A time-out is a failure instead."""
    return (
        case.conclusion == "cancelled"
        and case.diagnosis.outcome != "failed"
        and (case.diagnosis.cancellation is not None or case.gap == "not_read")
    )


def was_stopped(diagnosis: Diagnosis) -> bool:
    """Ended from outside, which annotations alone can show. Other errors in them may have been survived."""
    stops = (f.category in ENDED_FROM_OUTSIDE or f.phase == "runner" for f in diagnosis.failures)
    return bool(diagnosis.failures) and all(stops)


def is_explained(case: Case) -> bool:
    diagnosis = case.diagnosis
    if case.conclusion == "cancelled" and diagnosis.outcome != "failed":
        is_known = diagnosis.cause and (diagnosis.cause.rule or any(one.test for one in diagnosis.failures))
        return bool(is_known and diagnosis.failures and not diagnosis.wrapper_only)
    return bool(diagnosis.cause and diagnosis.failures and not diagnosis.wrapper_only)


def _is_gate(case: Case) -> bool:
    if case.run_id is None or case.conclusion != "failure":
        return False
    named_like_one = is_named_like_a_gate(case.name)
    return case.diagnosis.gate or (case.ran_like_a_gate and case.diagnosis.wrapper_only and named_like_one)
