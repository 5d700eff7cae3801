"""The verdict table. Nothing else makes a verdict."""

from dataclasses import replace

from bot.diagnosis.model import Failure, StepError
from bot.diagnosis.shared_cause import is_outage
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.verdict import jobs
from bot.verdict.comparison import comparison_of, doubt_about, is_repeated
from bot.verdict.facts import Case, Facts
from bot.verdict.model import (
    EXCUSES,
    NEEDS_ACTION,
    Comparison,
    Confidence,
    Doubt,
    JudgedFailure,
    Judgement,
    Level,
    Link,
    Reach,
    Seen,
    Verdict,
)
from bot.verdict.reach import reach_of
from bot.verdict.track_record import contradicted
from bot.verdict.witnesses import has_own_rule, has_steps_to_compare, new_errors, seen_without_the_change

_EXCUSES = {
    Seen.KNOWN_ISSUE: Verdict.KNOWN_ISSUE,
    Seen.WIDESPREAD: Verdict.WIDESPREAD,
    Seen.OTHER_REPOSITORIES: Verdict.WIDESPREAD,
    Seen.NO_STEP_RAN: Verdict.INFRASTRUCTURE,
    Seen.OWN_RULE: Verdict.INFRASTRUCTURE,
    Seen.ONE_RUNNER: Verdict.INFRASTRUCTURE,
    Seen.LISTED: Verdict.FLAKY,
    Seen.CALLED_FLAKY: Verdict.FLAKY,
    Seen.FLAKED: Verdict.FLAKY,
}
# These fall when the failure repeats.
_BY_CHANCE = (Seen.OWN_RULE, Seen.ONE_RUNNER, Seen.LISTED, Seen.CALLED_FLAKY, Seen.FLAKED)
_WORST_FIRST = list(Verdict).index


def decide(facts: Facts, config: RepoConfig) -> list[Judgement]:
    """A verdict for each red job of a head. Every attempt counts that a later one did not refute."""
    judgements = []
    for case in facts.cases:
        latest, *earlier = (_judge(one, facts, config) for one in (case, *case.unrefuted))
        unexcused = [
            replace(one, is_of_earlier_attempt=True) for one in earlier if one.verdict in NEEDS_ACTION
        ]
        judgements.append(min([latest, *unexcused], key=lambda one: _WORST_FIRST(one.verdict)))
    shown = [one.case for one in judgements if one.verdict is not Verdict.LEFT_OUT]
    return [
        Judgement(one.case, Verdict.LEFT_OUT) if jobs.only_repeats(one.case, shown) else one
        for one in judgements
    ]


def _table(of: JudgedFailure) -> tuple[Verdict, Confidence | None]:
    """The first row that holds. docs/verdicts.md gives an example of each."""
    failure, reach = of.failure, of.reach.level
    is_far = reach >= Level.POSSIBLE and of.reach.unread is None
    by_chance = failure.transient and not of.repeated
    is_steady = failure.deterministic or of.repeated
    passed, is_new = of.comparison is Comparison.PASSED, of.comparison is not Comparison.UNKNOWN
    chance = Verdict.INFRASTRUCTURE if failure.blame == "infra" else Verdict.OUTSIDE_CHANGE
    rows: tuple[tuple[bool, Verdict, Confidence | None], ...] = (
        (of.seen is Seen.ON_BASE, Verdict.BROKEN_ON_BASE, "confirmed"),
        (of.seen is not Seen.NOWHERE and is_far, _excuse_by(of.seen, failure), "confirmed"),
        (reach is Level.LINE, Verdict.NEEDS_FIX, "likely" if by_chance else "confirmed"),
        (reach is Level.NONE and by_chance, chance, "likely"),
        (reach is Level.NONE and passed, Verdict.OUTSIDE_CHANGE, "likely"),
        (by_chance or of.doubt is not Doubt.NONE, Verdict.NEEDS_LOOK, None),
        (reach is Level.FILE and is_steady, Verdict.NEEDS_FIX, "confirmed" if is_new else "likely"),
        (reach <= Level.INPUT and is_new, Verdict.NEEDS_FIX, "likely"),
        (reach is Level.POSSIBLE and failure.deterministic and is_new, Verdict.NEEDS_FIX, "likely"),
        (True, Verdict.NEEDS_LOOK, None),
    )
    return next((verdict, confidence) for holds, verdict, confidence in rows if holds)


def _excuse_by(witness: Seen, failure: Failure) -> Verdict:
    is_an_outage = {Seen.FLAKED: failure.blame == "infra", Seen.OTHER_REPOSITORIES: is_outage(failure)}
    return Verdict.INFRASTRUCTURE if is_an_outage.get(witness) else _EXCUSES.get(witness, Verdict.NEEDS_LOOK)


def _judge(case: Case, facts: Facts, config: RepoConfig) -> Judgement:
    if jobs.was_called_off(case):
        return Judgement(case, Verdict.LEFT_OUT)
    if matches_any(case.name, config.never_flaky):
        return Judgement(case, Verdict.NEEDS_FIX, "confirmed", override="never_flaky")
    if case.called_real_by:
        return Judgement(case, Verdict.NEEDS_FIX, "confirmed", override="called_real")
    if matches_any(case.name, config.unstable_jobs):
        return Judgement(case, Verdict.UNSTABLE)
    judged = [_judge_failure(failure, case, facts, config) for failure in case.diagnosis.failures]
    if not jobs.is_explained(case, judged):
        return Judgement(case, Verdict.UNKNOWN)
    if all(one.verdict in EXCUSES for one in judged):
        errors = _unexplained(case, judged, facts, config)
        judged += [_judge_failure(error.as_failure(), case, facts, config) for error in errors]
    judgement = _of_the_job(case, [_unless_contradicted(one, case) for one in judged])
    if not config.allows_excuses and (judgement.verdict in EXCUSES or judgement.may_rerun):
        return Judgement(case, Verdict.NEEDS_LOOK, None, judgement.failures, "lost_config")
    return judgement


def _unless_contradicted(judged: JudgedFailure, case: Case) -> JudgedFailure:
    """It comes last and allows no new re-run, so outcomes can do nothing but add doubt."""
    if judged.confidence != "likely" or not contradicted(judged.verdict, judged.failure, case):
        return judged
    return replace(
        judged, verdict=Verdict.NEEDS_LOOK, confidence=None, doubt=Doubt.OFTEN_WRONG, doubted=judged.verdict
    )


def _of_the_job(case: Case, judged: list[JudgedFailure]) -> Judgement:
    """A job is blamed as surely as its surest failure, and excused as surely as its least sure one."""
    worst = min(judged, key=lambda one: (_WORST_FIRST(one.verdict), one.confidence != "confirmed"))
    is_excused = worst.verdict in EXCUSES
    is_likely = is_excused and any(one.confidence == "likely" for one in judged)
    judgement = Judgement(case, worst.verdict, "likely" if is_likely else worst.confidence, tuple(judged))
    if jobs.is_partly_read(case, judged) and (is_excused or judgement.may_rerun):
        # What was not read may be a failure with no excuse.
        return Judgement(case, Verdict.NEEDS_LOOK, None, tuple(judged), "incomplete")
    return judgement


def _unexplained(
    case: Case, judged: list[JudgedFailure], facts: Facts, config: RepoConfig
) -> list[StepError]:
    """A witness covers only what its step says too. Any other excuse covers all but a bug."""
    needs_witness = any(_table(replace(one, seen=Seen.NOWHERE))[0] not in EXCUSES for one in judged)
    is_strict = needs_witness and has_steps_to_compare(case, judged, config)
    return [error for error in new_errors(case, judged, facts.change) if is_strict or error.stands_alone]


def _judge_failure(failure: Failure, case: Case, facts: Facts, config: RepoConfig) -> JudgedFailure:
    """Asks the questions, and looks the answers up."""
    repeated, seen = is_repeated(failure, case), seen_without_the_change(failure, case, facts.change, config)
    seen = Seen.NOWHERE if repeated and seen in _BY_CHANCE else seen
    is_policy = has_own_rule(failure, config, "change")
    # A re-run gets another machine, so a GPU that is missing there too may have been hidden by the code.
    placed = replace(failure, phase=None) if repeated and failure.phase == "health" else failure
    reach = Reach(Level.LINE, Link.POLICY) if is_policy else reach_of(placed, case, facts)
    doubt = Doubt.WITNESS if seen is not Seen.NOWHERE else doubt_about(failure, case, reach, repeated)
    answers = JudgedFailure(failure, reach, seen, comparison_of(case), doubt, repeated)
    verdict, confidence = _table(answers)
    may_pass = failure.transient or seen in _BY_CHANCE or doubt in (Doubt.SEEN_BY_OTHERS, Doubt.BAD_RUNNER)
    is_curable = verdict in (Verdict.INFRASTRUCTURE, Verdict.FLAKY) or (
        verdict in (Verdict.OUTSIDE_CHANGE, Verdict.NEEDS_LOOK) and not case.earlier
    )
    return replace(
        answers, verdict=verdict, confidence=confidence, may_rerun=may_pass and is_curable and not repeated
    )
