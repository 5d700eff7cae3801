"""The sentences of a comment, and the replies, that rest on outcomes or add to them."""

from collections.abc import Sequence

from bot.diagnosis.model import Failure
from bot.render import phrases
from bot.render.markup import code
from bot.verdict.facts import Case
from bot.verdict.model import JudgedFailure, Judgement, Verdict
from bot.verdict.track_record import contradicted, rerun_odds
from bot.verdict.witnesses import FLAKY_DAYS

NOTHING_TO_DISPUTE = "No job of this pull request has a verdict to dispute."
FLAKY_NEEDS_A_CAUSE = (
    "No failure of that job can be called flaky: it has no cause, or the configuration decides it."
)
FLAKY_NOT_FOR_CODE_ERRORS = "A compile or lint error cannot be flaky."


def odds(judgement: Judgement) -> str:
    """Other re-runs say little once this one has failed, or while base is broken."""
    tally = judgement.failure and rerun_odds(judgement.failure, judgement.case)
    if not tally or judgement.repeated or judgement.override or Verdict.BROKEN_ON_BASE in judgement.excuses:
        return ""
    return f"A re-run cured this {tally.yes} of {tally.total} times here."


def why_doubted(judged: JudgedFailure, case: Case) -> str:
    tally = judged.doubted and contradicted(judged.doubted, judged.failure, case)
    if not tally:
        return ""
    looks = "this change's" if judged.doubted is Verdict.NEEDS_FIX else "no fault of this change"
    wrong = f"{tally.no} of {tally.total} pull requests"
    return f"It looks like {looks}, but for such failures that guess proved wrong in {wrong} here."


def disputed(names: Sequence[str]) -> str:
    return (
        f"Your dispute of the verdict on {phrases.jobs(names)} is recorded for the maintainers' report. "
        "It changes no verdict: someone with write permission can, with `real`, `flaky` or `known`."
    )


def marked_flaky(failure: Failure) -> str:
    where = f"in every pull request for {FLAKY_DAYS} days" if failure.fingerprint else "on this commit only"
    return (
        f"{code(failure.test or failure.text)} now counts as a flake, {where}. "
        "That is no excuse where it repeats on a re-run, or where the change comes near it."
    )
