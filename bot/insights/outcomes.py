"""What happened after a failure, and what that says of whose it was."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from bot.diagnosis.model import Failure
from bot.verdict.change import Change, ChangedFile
from bot.verdict.comparison import is_repeated
from bot.verdict.facts import Case, History
from bot.verdict.model import Confidence, Level, Verdict
from bot.verdict.reach import reaches


class Outcome(StrEnum):
    PASSED_ON_RERUN = auto()
    FIXED_BY_BASE = auto()
    MERGED_AND_PASSED = auto()
    FIXED_BY_CHANGE = auto()
    BROKE_BASE = auto()
    CORRECTED = auto()
    UNKNOWN = auto()


_WAS_THE_AUTHORS = {
    Outcome.PASSED_ON_RERUN: False,
    Outcome.FIXED_BY_BASE: False,
    Outcome.MERGED_AND_PASSED: False,
    Outcome.FIXED_BY_CHANGE: True,
    Outcome.BROKE_BASE: True,
}


@dataclass(frozen=True, slots=True)
class JudgedJob:
    """One failed attempt of a pull request's job: the last verdict that it had, and what happened next."""

    pull: int
    sha: str
    name: str
    url: str
    at: float
    verdict: Verdict
    confidence: Confidence | None = None
    rule: str = ""
    title: str = ""
    seconds: float = 0
    outcome: Outcome = Outcome.UNKNOWN
    outcome_url: str | None = None
    correction: str | None = None  # "real", "flaky" or "known"
    repository: str = ""

    @property
    def was_the_authors(self) -> bool | None:
        return was_the_authors(self.outcome, self.correction)


def was_the_authors(outcome: Outcome, correction: str | None) -> bool | None:
    """None if the outcome does not say."""
    return correction == "real" if outcome is Outcome.CORRECTED else _WAS_THE_AUTHORS.get(outcome)


def after_push(case: Case, then: Change | None, now: Change | None) -> Outcome:
    """The job passed on a later commit. `then` and `now` are the pull request's diffs at the two."""
    if then is None or now is None:
        return Outcome.UNKNOWN
    pushed = pushed_between(then, now)
    if not pushed.files:
        is_whole = pushed.all_listed and not any(file.patch is None for file in now.files)
        return Outcome.FIXED_BY_BASE if is_whole and now.files else Outcome.UNKNOWN
    takes_back = not then.edits <= now.edits
    # What base had too may have been cured by base, whatever else the push holds.
    own = [failure for failure in case.diagnosis.failures if not _is_among(failure, _on_base(case))]
    is_reached = any(_is_reached(failure, case, pushed, takes_back) for failure in own)
    return Outcome.FIXED_BY_CHANGE if is_reached else Outcome.UNKNOWN


def after_merge(case: Case, on_base: Sequence[Failure] | None, seen_there: Iterable[Failure]) -> Outcome:
    """`on_base` are the job's failures on the merge commit, or None if it passed there."""
    if on_base is None:
        return Outcome.MERGED_AND_PASSED
    before = [*_on_base(case), *seen_there]
    is_new = any(_is_among(one, on_base) and not _is_among(one, before) for one in case.diagnosis.failures)
    return Outcome.BROKE_BASE if is_new else Outcome.UNKNOWN


def pushed_between(then: Change, now: Change) -> Change:
    """The files whose own edits differ. A rebase moves lines and their context, which does not count."""
    old, new = ({file.path: file for file in change.files} for change in (then, now))
    files = []
    for path in sorted(old.keys() | new.keys()):
        before, after = _edits(old.get(path)), _edits(new.get(path))
        if before != after or (path in old) != (path in new):
            kept_before, kept_after = set(before), set(after)
            undone = [{"+": "-", "-": "+"}[line[0]] + line[1:] for line in before if line not in kept_after]
            patch = "\n".join([*undone, *(line for line in after if line not in kept_before)])
            files.append(replace(new.get(path) or old[path], patch=patch))
    return Change(tuple(files), then.all_listed and now.all_listed)


def _is_reached(failure: Failure, case: Case, pushed: Change, takes_back: bool) -> bool:
    """Nearly every push edits code that a step may run, so that counts only where chance is unlikely."""
    level = reaches(failure, case, pushed)[0].level
    is_only_here = failure.deterministic and case.history_of(failure) == History()
    is_steady = is_repeated(failure, case) or (takes_back and is_only_here)
    return level <= Level.INPUT or (level is Level.POSSIBLE and is_steady)


def _edits(file: ChangedFile | None) -> list[str]:
    return [line for line in ((file and file.patch) or "").split("\n") if line[:1] in ("+", "-")]


def _on_base(case: Case) -> Sequence[Failure]:
    return case.base.failures if case.base else ()


def _is_among(failure: Failure, others: Iterable[Failure]) -> bool:
    return any(map(failure.is_same_as, others))
