"""Weighs each candidate's features, picks the job's cause, and says why a line won or lost."""

from typing import NamedTuple

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Outcome
from bot.diagnosis.ranking.candidates import SPECIFIC, SURVIVED, UNKNOWN_ERRORS, Candidate, candidates_in
from bot.diagnosis.ranking.features import mark_features
from bot.diagnosis.ranking.tests import is_named_in
from bot.diagnosis.scan.scanner import Scan
from bot.diagnosis.steps.failed import FailedStep
from bot.diagnosis.steps.purpose import only_prints
from bot.diagnosis.weights import Feature, LineKind, weights

SHOWS_A_FAILURE = SPECIFIC | UNKNOWN_ERRORS | {LineKind.SUMMARY}

_LESSER_SHARE = 0.2  # of the lines that are read closely, for any step but the likeliest
_STEPS_BACK = 5
_LAST_LINES = 10
_HOOK_RULE = frozenset({"runner-hook-failed"})


class Ranking(NamedTuple):
    """Each list holds one step's candidates, best first. The cause's step comes first."""

    steps: list[list[Candidate]]
    failed: list[list[Candidate]]  # the steps whose failures count
    earlier: list[Candidate]  # errors in steps that passed, which may explain a silent failure
    step_name: str | None  # the API's

    @property
    def winner(self) -> Candidate:
        return self.steps[0][0]


def rank(steps: list[FailedStep], scan: Scan, baseline: Baseline | None) -> Ranking | None:
    found = ((one, _ranked(one, scan, baseline, 1 if one is steps[0] else _LESSER_SHARE)) for one in steps)
    ranked = sorted((pair for pair in found if pair[1]), key=lambda pair: -pair[1][0].score)
    if not ranked:
        return None
    (first, best), *lesser = ranked
    failed = [others for one, others in lesser if not one.tolerated and not _only_reports(others[0])]
    earlier = _new_errors_before(best[0], scan, baseline) if baseline else []
    return Ranking([candidates for _, candidates in ranked], [best, *failed], earlier, first.name)


def _ranked(step: FailedStep, scan: Scan, baseline: Baseline | None, share: float) -> list[Candidate]:
    lines, table = scan.read_closely(step.step, share, skip_quiet=baseline is None), weights()
    candidates = candidates_in(lines, baseline)
    mark_features(candidates, lines, baseline)
    if step.specific_only:
        candidates = [one for one in candidates if one.is_specific and not one.is_dismissed]
    for one in candidates:
        if step.feature:
            one.features[step.feature] = 1
        if one.test and step.quarantined and is_named_in(one.test, step.quarantined):
            one.features[Feature.QUARANTINED] = 1
        one.score = table[one.kind].points
        for feature, amount in one.features.items():
            one.score += table[feature].points * amount
    candidates.sort(key=lambda one: -one.score)
    # A self-hosted runner's start-up script runs before any code, so its failure is the machine's.
    hook = lines.rules_among(lines.labels & _HOOK_RULE)
    set_up_failed = step.step.failed and step.step.kind == "setup"
    if hook and set_up_failed and candidates and not candidates[0].has_infra_rule:
        return [Candidate(lines, candidates[0].index, LineKind.RULE, hook[0], score=candidates[0].score)]
    return candidates


def _only_reports(best: Candidate) -> bool:
    return best.row.line == best.lines.step.cancel_line or only_prints(best.lines.step)


def _new_errors_before(winner: Candidate, scan: Scan, baseline: Baseline) -> list[Candidate]:
    if winner.kind is not LineKind.WRAPPER:
        return []
    steps = scan.layout.steps
    passed = [step for step in steps[: steps.index(winner.lines.step)][-_STEPS_BACK:] if not step.failed]
    best = [one for step in passed for one in _ranked(FailedStep(step), scan, baseline, _LESSER_SHARE)[:1]]
    errors = [one for one in best if one.is_specific or one.is_unknown_error]
    return [one for one in reversed(errors) if one.row.bare not in baseline]


def shows_failure(winner: Candidate, outcome: Outcome, scan: Scan) -> bool:
    """Where the CI system does not say that the job failed, the text itself must show it."""
    layout, line = scan.layout, winner.row.line
    if outcome == "passed":  # a container action can fail with no mark. It then ends on an error that is new
        last = [step.last_line for step in layout.steps if step.kind != "post"][-1:]
        is_sure = winner.is_specific and not winner.is_dismissed and not winner.has_infra_rule
        is_new = winner.kind is LineKind.ERROR and Feature.IN_BASELINE not in winner.features
        return bool(last) and 0 <= last[0] - line <= _LAST_LINES and (is_sure or is_new)
    has_exit_code = any(row.line >= line and "exit-code" in row.labels for row in winner.lines.rows[-20:])
    if outcome != "unknown" or has_exit_code:
        return True
    mild = {LineKind.TROUBLE, LineKind.VAGUE} if layout.is_ci and not layout.is_actions else set()
    return winner.kind in SHOWS_A_FAILURE | mild and SURVIVED.isdisjoint(winner.features)


def why_it_won(winner: Candidate, has_baseline: bool) -> tuple[str, ...]:
    reasons = [weights()[name].won for name in (winner.kind, *winner.features)]
    if abs(winner.lines.step.end_line - winner.row.line) <= _LAST_LINES:
        reasons.append("it is near the step's exit")
    if has_baseline and winner.kind is not LineKind.WRAPPER and Feature.IN_BASELINE not in winner.features:
        reasons.append("it is absent from the passing log")
    return tuple(filter(None, reasons))


def why_it_lost(loser: Candidate, winner: Candidate) -> str:
    """The feature that cost it most. Being ruled out says more than being a weaker kind of line."""
    table = weights()
    costs = {table[name].lost: 0.0 for name in Feature}
    for name in Feature:
        more = winner.features.get(name, 0) - loser.features.get(name, 0)
        costs[table[name].lost] += table[name].points * more
    if not loser.is_dismissed and Feature.BESIDE_REAL_FAILURE not in loser.features:
        costs["it says less about what went wrong"] = table[winner.kind].points - table[loser.kind].points
    worst = max(costs, key=costs.__getitem__)
    return worst if costs[worst] > 0 else "it is as likely a cause, but comes later"
