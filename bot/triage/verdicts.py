"""The verdict table. A job is excused only if every failure in it has an excuse of its own."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.diagnosis.model import Diagnosis, Failure
from bot.diagnosis.steps.purpose import is_named_like_a_gate
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.triage.model import EXCUSES, Case, Evidence, Judgement, Sighting, Verdict

FLAKY_RECOVERIES = 2
FLAKY_DAYS = 14
WIDESPREAD_AUTHORS = 3
WIDESPREAD_HOURS = 6

_COMPILE_OR_LINT = ("build", "lint")


def judge_all(cases: Sequence[Case], config: RepoConfig) -> list[Judgement]:
    """Verdicts for one commit's jobs. A gate is left out only when the failure it repeats is shown."""
    judgements = [judge(case, config) for case in cases]
    shown = {j.case.run_id for j in judgements if j.verdict is not Verdict.LEFT_OUT and not _is_gate(j.case)}
    tests = {test for j in judgements if j.case.run_id for test in j.case.diagnosis.failed_tests}

    def only_repeats(case: Case) -> bool:
        return (_is_gate(case) and case.run_id in shown) or _reports_only(tests, case)

    return [replace(j, verdict=Verdict.LEFT_OUT) if only_repeats(j.case) else j for j in judgements]


def judge(case: Case, config: RepoConfig) -> Judgement:
    diagnosis = case.diagnosis
    if was_called_off(case):
        return Judgement(case, Verdict.LEFT_OUT)
    if matches_any(case.name, config.never_flaky):
        return Judgement(case, Verdict.NEEDS_FIX, withheld="never_flaky")
    if matches_any(case.name, config.unstable_jobs):
        return Judgement(case, Verdict.UNSTABLE)
    if not is_explained(case):
        return Judgement(case, Verdict.UNKNOWN)

    failures = diagnosis.failures
    excuses = tuple(_excuse(failure, case, config) for failure in failures)
    unexcused = [failure for failure, excuse in zip(failures, excuses, strict=True) if excuse is None]
    if unexcused:
        must_fix = any(f.blame == "change" or _does_not_compile(f) for f in unexcused)
        verdict = Verdict.NEEDS_FIX if must_fix else Verdict.NEEDS_LOOK
        return Judgement(case, verdict, excuses, repeated=_repeated(unexcused[0], case))
    if diagnosis.truncated or diagnosis.more_failures or (case.gap and not was_stopped(diagnosis)):
        # What was not read may be a failure with no excuse.
        return Judgement(case, Verdict.NEEDS_LOOK, excuses, withheld="incomplete")
    return Judgement(case, next(verdict for verdict in EXCUSES if verdict in excuses), excuses)


def was_called_off(case: Case) -> bool:
    """Cancelled for a reason that says nothing about the job. A time-out is a failure instead."""
    return (
        case.conclusion == "cancelled"
        and case.diagnosis.outcome != "failed"
        and (case.diagnosis.cancellation is not None or case.gap == "not_read")
    )


def was_stopped(diagnosis: Diagnosis) -> bool:
    """Ended from outside, which annotations alone can show. Other errors in them may have been survived."""
    return bool(diagnosis.failures) and all(f.category in ("runner", "timeout") for f in diagnosis.failures)


def is_explained(case: Case) -> bool:
    diagnosis = case.diagnosis
    if case.conclusion == "cancelled" and diagnosis.outcome != "failed":
        return bool(
            diagnosis.cause and diagnosis.cause.rule and diagnosis.failures and not diagnosis.wrapper_only
        )
    return bool(diagnosis.cause and diagnosis.failures and not diagnosis.wrapper_only)


def other_authors(evidence: Evidence) -> list[Sighting]:
    """One sighting for each other author whose pull request was hit."""
    return list({seen.author.lower(): seen for seen in evidence.nearby if seen.pull is not None}.values())


def _excuse(failure: Failure, case: Case, config: RepoConfig) -> Verdict | None:
    evidence = case.evidence.get(failure.fingerprint or "", Evidence())
    if case.base and failure.fingerprint in case.base.fingerprints:
        return Verdict.BROKEN_ON_BASE
    if _does_not_compile(failure):
        return None
    if len(other_authors(evidence)) >= WIDESPREAD_AUTHORS and _not_only_forks(evidence.nearby):
        return Verdict.WIDESPREAD
    if _repeated(failure, case):
        return None
    if failure.blame == "infra":
        return Verdict.INFRASTRUCTURE
    if failure.test and matches_any(failure.test, config.flaky_tests):
        return Verdict.FLAKY
    if len(evidence.recoveries) >= FLAKY_RECOVERIES and _not_only_forks(evidence.recoveries):
        return Verdict.FLAKY
    return None


def _does_not_compile(failure: Failure) -> bool:
    # An unknown error in a step that builds need not come from a compiler.
    is_a_guess = (failure.category, failure.rule, failure.blame) == ("build", None, "unclear")
    return failure.category in _COMPILE_OR_LINT and not is_a_guess


def _not_only_forks(sightings: Sequence[Sighting]) -> bool:
    # A fork can print whatever it likes.
    return any(not seen.from_fork for seen in sightings)


def _repeated(failure: Failure, case: Case) -> bool:
    return any(
        (failure.fingerprint is not None and failure.fingerprint == before.fingerprint)
        or (failure.test is not None and failure.test == before.test)
        or (failure.blame == "infra" and failure.rule == before.rule)
        for before in case.earlier
    )


def _reports_only(tests: set[str], case: Case) -> bool:
    """Whether a test reporter's check names no test beyond those that the jobs' logs name."""
    if not case.reported_tests or not tests:
        return False
    names = "|".join(re.escape(re.split(r"::| [>›] |[.#](?=\w+$)", test)[-1]) for test in tests)
    return all(re.search(rf"(?<!\w)(?:{names})(?![\w\[])", said) for said in case.reported_tests)


def _is_gate(case: Case) -> bool:
    if case.run_id is None or case.conclusion != "failure":
        return False
    named_like_one = is_named_like_a_gate(case.name)
    return case.diagnosis.gate or (case.ran_like_a_gate and case.diagnosis.wrapper_only and named_like_one)
