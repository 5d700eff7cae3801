"""A stored job's failures as flat rows, which can be summed and compared without their diagnosis."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

from bot.diagnosis.model import Diagnosis, Failure, MovedVersion
from bot.diagnosis.nature_data import service_at
from bot.diagnosis.shared_cause import error_of, is_outage, outage_of, signature_of
from bot.diagnosis.versions import is_mentioned
from bot.insights.outcomes import Outcome, was_the_authors
from bot.insights.search import words_of
from bot.verdict.facts import FAILED, Case
from bot.verdict.model import Verdict
from bot.verdict.releases import release_behind

MOST_ROWS = 100  # for one job
MOVED_KEPT = 3
MANY_TESTS = 4
# These move every week, and seldom break anything.
_OF_THE_MACHINE = ("image:", "apt:", "action:")


class FailureClass(StrEnum):
    """What a failure turned out to be, with the hindsight of its outcome."""

    FLAKY = "flaky"
    INFRASTRUCTURE = "infrastructure"
    BROKEN_ON_BASE = "broken_on_base"
    KNOWN_ISSUE = "known_issue"
    NEEDS_FIX = "needs_fix"
    UNCLEAR = "unclear"


LOST = (
    FailureClass.FLAKY,
    FailureClass.INFRASTRUCTURE,
    FailureClass.BROKEN_ON_BASE,
    FailureClass.KNOWN_ISSUE,
)
_CLASSES: dict[str, FailureClass] = {
    **dict.fromkeys(
        (Verdict.INFRASTRUCTURE, Verdict.WIDESPREAD, Verdict.OUTSIDE_CHANGE), FailureClass.INFRASTRUCTURE
    ),
    **{kind: kind for kind in (*LOST, FailureClass.NEEDS_FIX)},
}


@dataclass(frozen=True, slots=True)
class PastJob:
    name: str
    conclusion: str
    diagnosis: Diagnosis
    verdict: str | None = None  # None where no comment was due, as on the default branch
    rerun_passed: bool | None = None
    outcome: Outcome = Outcome.UNKNOWN
    correction: str | None = None
    versions: Mapping[str, str] = field(default_factory=dict)
    moved: Sequence[MovedVersion] = ()
    is_unstable: bool = False
    is_allowed_to_fail: bool = False  # by `continue-on-error`
    workflow_path: str | None = None


class Clues(NamedTuple):
    """What one failure says of its cause. A version is a package's name, its old and its new number."""

    is_outage: bool = False
    service: str | None = None
    package: str | None = None  # someone else's, which the error comes from
    release: Sequence[str] | None = None  # the version whose move explains it
    moved: Sequence[Sequence[str]] = ()
    transient: bool = False
    in_compiler: bool = False
    path: str | None = None
    workflow_path: str | None = None
    is_one_of_many: bool = False  # tests of its job that have this error
    names_release: bool = False  # its own error comes from that package


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def class_of(job: PastJob) -> FailureClass | None:
    """Its verdict, corrected by what happened next. None if it did not fail, or only repeats another."""
    diagnosis = job.diagnosis
    failed = job.conclusion in FAILED or (job.conclusion == "cancelled" and diagnosis.outcome == "failed")
    if not failed or diagnosis.gate or job.verdict == Verdict.LEFT_OUT:
        return None
    kind = _CLASSES.get(job.verdict or "", FailureClass.UNCLEAR)
    if was_the_authors(job.outcome, job.correction):
        return FailureClass.NEEDS_FIX
    if kind not in LOST and job.outcome is Outcome.FIXED_BY_BASE:
        return FailureClass.BROKEN_ON_BASE
    passed_on_base = kind not in LOST and job.outcome is Outcome.MERGED_AND_PASSED
    was_cured = job.rerun_passed or job.outcome is Outcome.PASSED_ON_RERUN or passed_on_base
    if was_cured and kind is not FailureClass.INFRASTRUCTURE:
        is_an_outage = {failure.blame for failure in diagnosis.failures} == {"infra"}
        return FailureClass.INFRASTRUCTURE if is_an_outage else FailureClass.FLAKY
    was_by_chance = job.verdict in (Verdict.FLAKY, Verdict.INFRASTRUCTURE)
    return FailureClass.UNCLEAR if was_by_chance and job.rerun_passed is False else kind


def rows_of(job: PastJob) -> list[dict[str, Any]]:
    """The columns that come from the diagnosis. A test has one row, and the job's cause comes first."""
    kind, diagnosis = class_of(job), job.diagnosis
    rows, release = list[dict[str, Any]](), release_of(diagnosis, job.moved) or _only_move(job)
    # A push that gets round a release does not make it the author's.
    was_pinned = release and job.outcome is Outcome.FIXED_BY_CHANGE and job.verdict != Verdict.NEEDS_FIX
    for place, (failure, failed_job) in enumerate(islice(_failures(diagnosis, kind), MOST_ROWS)):
        cause = diagnosis.cause if failed_job and not place and diagnosis.failures else None
        title = cause.title if cause else None
        is_its_own = failed_job and kind is FailureClass.NEEDS_FIX and not was_pinned
        may_fail = job.is_unstable or job.is_allowed_to_fail
        is_compared = (failure.text or not place or not failed_job) and not (is_its_own or may_fail)
        rows.append(
            {
                "place": place,
                "job_class": kind and kind.value,
                "failed_job": failed_job,
                "recovered": not failed_job or bool(job.rerun_passed),
                "test": failure.test,
                "title": title,
                "text": cause.text if cause else failure.text,
                "words": words_of(failure.test, title, cause.text if cause else None, failure.text),
                "fingerprint": failure.fingerprint,
                "rule": cause.rule if cause else failure.rule,
                "blame": cause.blame if cause else failure.blame,
                "recurs_as": _recurs_as(diagnosis) if cause else None,
                "error": _error(failure, job) if is_compared else None,
                "clues": _clues(failure, job, release) if is_compared else None,
            }
        )
    errors = Counter(row["error"] for row in rows)
    for row in rows:
        if row["error"] and errors[row["error"]] >= MANY_TESTS:
            row["clues"] = row["clues"]._replace(is_one_of_many=True)
    return rows


def _failures(diagnosis: Diagnosis, kind: FailureClass | None) -> Iterator[tuple[Failure, bool]]:
    """Each with whether it failed the job. Of some tests only the name is kept."""
    nothing = Failure(None, "", "other", "unclear")
    kinds = [(diagnosis.failures or (nothing,), diagnosis.failed_tests, True)] if kind else []
    for failures, tests, failed_job in [*kinds, (diagnosis.recovered, diagnosis.flaky_tests, False)]:
        seen = set[str | None]()
        for failure in (*failures, *(Failure(None, "", "test", "unclear", test) for test in tests)):
            if failure.test is None or failure.test not in seen:
                seen.add(failure.test)
                yield failure, failed_job


def _recurs_as(diagnosis: Diagnosis) -> str | None:
    cause, first = diagnosis.cause, diagnosis.failures[0]
    if cause is None or diagnosis.wrapper_only:
        return None
    # An outage is one cause, whichever address it names. Two compile errors are two.
    is_general = cause.rule and cause.blame == "infra"
    return key_of(cause.rule, None if is_general else first.fingerprint or cause.text)


def _error(failure: Failure, job: PastJob) -> str:
    if is_outage(failure):
        return key_of("outage", signature_of(failure) or failure.rule)
    has_words = failure.fingerprint and not job.diagnosis.wrapper_only
    return (has_words and error_of(failure)) or key_of(failure.test or failure.fingerprint or job.name)


def _clues(failure: Failure, job: PastJob, release: MovedVersion | None) -> Clues:
    """`release` is the job's: it passed before that, so its other failures most likely come of it too."""
    if is_outage(failure):
        host = outage_of(failure)
        return Clues(True, host and service_at(host), transient=True, workflow_path=job.workflow_path)
    named = None if failure.transient else _release_behind(failure, job.diagnosis, job.moved)
    release = None if failure.transient else named or release
    package = release or _package_named(failure, job)
    return Clues(
        package=package.name.lower() if package else None,
        release=(release.name, release.before, release.after) if release else None,
        moved=[(one.name, one.before, one.after) for one in job.moved[:MOVED_KEPT]],
        transient=failure.transient,
        in_compiler=failure.in_compiler,
        path=failure.path,
        names_release=named is not None,
        workflow_path=job.workflow_path,
    )


def release_of(diagnosis: Diagnosis, moved: Sequence[MovedVersion]) -> MovedVersion | None:
    """The moved package that one of a job's failures comes from."""
    return next(filter(None, (_release_behind(one, diagnosis, moved) for one in diagnosis.failures)), None)


def _release_behind(
    failure: Failure, diagnosis: Diagnosis, moved: Sequence[MovedVersion]
) -> MovedVersion | None:
    return (
        release_behind(failure, Case("", "", "failure", diagnosis, 0, moved=tuple(moved))) if moved else None
    )


def _only_move(job: PastJob) -> MovedVersion | None:
    """Where no change can be the cause. On the default branch, such moves are noted only then."""
    if not job.moved or job.verdict not in (None, Verdict.OUTSIDE_CHANGE, Verdict.WIDESPREAD):
        return None
    of_the_machine = {key.partition(":")[2] for key in job.versions if key.startswith(_OF_THE_MACHINE)}
    others = [one for one in job.moved if one.name not in of_the_machine]
    return others[0] if len(others) == 1 else None


def _package_named(failure: Failure, job: PastJob) -> MovedVersion | None:
    """Someone else's package that the error's own line names, whether or not it is known to have moved."""
    installed = (key.partition(":")[2] for key in job.versions if not key.startswith(_OF_THE_MACHINE))
    error = failure.text.removeprefix(failure.test or "")
    named = [
        MovedVersion(name, "", "") for name in (*installed, *failure.packages) if is_mentioned(name, error)
    ]
    return _release_behind(failure, job.diagnosis, named)
