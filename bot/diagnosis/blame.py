"""The `blame` and `veto` that `whyred explain` prints: what a failure's nature alone suggests."""

from dataclasses import replace

from bot.diagnosis.categories import COMPILE_OR_LINT
from bot.diagnosis.excerpt.select import text_of
from bot.diagnosis.failures.describe import Finding
from bot.diagnosis.model import Diagnosis, Failure, cause_from
from bot.diagnosis.nature_data import says
from bot.diagnosis.ranking.candidates import OUTWEIGHED, SURVIVED
from bot.diagnosis.ranking.score import why_it_won
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.weights import Feature, LineKind

_LAST_LINES = 15
_SOURCE_LINES = 40
_IN_CODE = "the project's code may have been running, and may have caused it"
_BESIDE = "the step has another failure, which a re-run would not mend"
_NOT_THE_CAUSE = {
    "the passing log has this error too": {Feature.IN_BASELINE},
    "the step went on after this error": SURVIVED,
    "this error is not what stopped the step": OUTWEIGHED,
}


def with_blame(found: Diagnosis, findings: list[Finding], has_baseline: bool) -> Diagnosis:
    """Gives the diagnosis its failures and its cause, which is the first of them."""
    winner, fault = findings[0].candidate, findings[0].fault
    failures = [_blamed(finding) for finding in findings]
    beside = [f for f, one in zip(failures, findings, strict=True) if one.candidate.lines is winner.lines]
    if Feature.BESIDE_REAL_FAILURE in winner.features:  # which may be too vague to be listed and judged
        failures[0] = _vetoed(replace(failures[0], phase=None).of_kind("unknown"), _BESIDE)
    elif any(one.blame == "change" for one in beside):
        failures[0] = _vetoed(failures[0], _BESIDE)
    first = replace(failures[0], text=text_of(winner))
    if found.truncated:
        first = _vetoed(first, "a part of the log is missing, and may hold a real failure")
    cause = cause_from(first, winner.named_by, winner.row.line, why_it_won(winner, has_baseline))
    if fault:
        advice = f"The log shows a fault that may be the reason: “{fault.title}”. A re-run will tell."
        cause = replace(
            cause, advice=advice, category=fault.category if fault.blame == "infra" else cause.category
        )
    elif cause.blame == "infra" and cause.advice is None:
        cause = replace(cause, advice="Re-run the job.")
    return replace(found, failures=tuple(failures), cause=cause, reproduce=first.reproduce)


def _blamed(finding: Finding) -> Failure:
    failure, line = _proposed(finding), finding.candidate
    is_own = line.rule is not None and line.lines.labeller.is_own(line.rule)
    doubts = [reason for reason, features in _NOT_THE_CAUSE.items() if features & line.features.keys()]
    doubts += ["this is only a warning"] * (
        line.kind is LineKind.OWN_RULE and Wording.WARNING in line.row.labels
    )
    if doubts and (is_own or failure.transient):
        return _vetoed(replace(failure, phase=None, dismissed=True).of_kind("unknown"), doubts[0])
    if failure.blame != "infra" or is_own:
        return failure
    if says(failure.with_context, "private_host"):
        return _vetoed(failure, "the host may be a private one that this runner can never reach")
    return failure if failure.phase or _names_a_public_host(finding) else _vetoed(failure, _IN_CODE)


def _names_a_public_host(finding: Finding) -> bool:
    """Unless a test's name or its source suggests that it stages the outage."""
    failure, line = finding.failure, finding.candidate
    near = line.lines.rows[max(0, line.error_index - _SOURCE_LINES) : line.error_index + 2]
    said = "\n".join([failure.with_context, *(row.bare[:1000] for row in near)])
    is_staged = says(said, "staged", "own_host") or says(
        (failure.test or "").rpartition("::")[2], "about_outages"
    )
    return says(failure.with_context, "public_host") and not is_staged


def _proposed(finding: Finding) -> Failure:
    """A rule's own blame stands, unless a fault nearby may be the reason."""
    failure = finding.failure
    if finding.fault or (failure.test and failure.transient and not failure.rule):
        return replace(failure, blame="unclear")
    if failure.rule is None and _is_worded_as_an_outage(finding):
        return replace(failure, blame="infra", category="runner" if failure.phase == "runner" else "network")
    is_a_compilers = failure.rule is None and failure.deterministic and failure.category in COMPILE_OR_LINT
    return replace(failure, blame="change") if is_a_compilers else failure


def _vetoed(failure: Failure, reason: str) -> Failure:
    return replace(failure, blame="unclear", veto=reason) if failure.blame == "infra" else failure


def _is_worded_as_an_outage(finding: Finding) -> bool:
    failure, line = finding.failure, finding.candidate
    said = "\n".join([failure.text, *(row.text for row in failure.context if row.line > line.row.line)])
    is_last = line.lines.step.end_line - line.row.line <= _LAST_LINES
    is_fetching = is_last and failure.phase not in (None, "health")
    return is_fetching and says(said, "outage") and not says(said, "refused", "final")
