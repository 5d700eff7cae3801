"""What a repository's own outcomes say of failures like this one. They only ever add doubt."""

from bot.diagnosis.model import Failure
from bot.verdict.facts import Case, Tally
from bot.verdict.model import Verdict

RECORD_DAYS = 30
WRONG_PULLS = 4
ENOUGH_RERUNS = 5


def rule_of(failure: Failure) -> str:
    """What verdicts are scored by. A category stands in where no rule knows the failure."""
    return failure.rule or failure.category


def cause_of(failure: Failure) -> str | None:
    """What re-runs are counted by. An outage is one cause, whichever address it names."""
    return failure.rule if failure.rule and failure.blame == "infra" else failure.fingerprint


def contradicted(verdict: Verdict, failure: Failure, case: Case) -> Tally | None:
    """The record of this `likely` verdict under this rule, if it has mostly been wrong."""
    tally = case.record.verdicts.get(rule_of(failure), {}).get(verdict, Tally())
    return tally if tally.no >= WRONG_PULLS and tally.no > tally.yes else None


def rerun_odds(failure: Failure, case: Case) -> Tally | None:
    tally = case.record.reruns.get(cause_of(failure) or "", Tally())
    return tally if tally.total >= ENOUGH_RERUNS else None
