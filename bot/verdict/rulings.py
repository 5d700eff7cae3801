"""Whose one failure is: the first excuse that nothing speaks against, or else how sure the blame is."""

import re
from collections.abc import Iterator, Sequence

from bot.diagnosis.categories import COMPILE_OR_LINT, MACHINE
from bot.diagnosis.frameworks.templates import without_ginkgo_marks
from bot.diagnosis.model import Failure, MovedVersion
from bot.diagnosis.steps.commands import is_listed
from bot.diagnosis.versions import is_mentioned
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.verdict.model import Case, Evidence, Reason, Ruling, Sighting, Verdict, Why

FLAKY_RECOVERIES = 2
FLAKY_STREAKS = 3
FLAKY_DAYS = 14
SUSPICIOUS_AUTHORS = 2
WIDESPREAD_AUTHORS = 3
WIDESPREAD_HOURS = 6

_MERE_DOUBTS = (Why.NOT_COMPARED, Why.EDITS_DATA)
_READS_FILES = ("checkout", "setup", "install", "pull", "download")
_NOT_OFFERED = r"Unable to locate package|No matching distribution|no such package|not find a valid gem"


def rule_on(failure: Failure, place: int, case: Case, config: RepoConfig) -> Ruling:
    withheld: tuple[Verdict, Reason] | None = None
    for excuse, objection in _excuses(failure, place, case, config):
        # An artifact may be partial, or another job's.
        objection = objection or (Reason(Why.ONLY_IN_REPORT) if failure.only_in_report else None)
        if objection is None:
            return Ruling(excuse, may_rerun=_is_curable(excuse, failure, case))
        withheld = withheld or (excuse, objection)
    if withheld is None:
        return _blame(failure, case)
    excuse, objection = withheld
    issue = case.issues.get(place)
    has_lapsed = objection.why is Why.ISSUE_LAPSED and issue and issue.state != "fixed_on_base"
    # These two never were excuses, so the failure is blamed as any other is.
    if has_lapsed or (excuse is Verdict.OUTSIDE_CHANGE and objection.why not in _MERE_DOUBTS):
        blamed = _blame(failure, case)
        return Ruling(blamed.verdict, objection if has_lapsed else blamed.reason or objection, excuse)
    return Ruling(Verdict.NEEDS_LOOK, objection, excuse)


def _excuses(
    failure: Failure, place: int, case: Case, config: RepoConfig
) -> Iterator[tuple[Verdict, Reason | None]]:
    """Each excuse that fits, best first, with what speaks against it."""
    evidence = case.evidence_for(failure)
    if case.base and failure.fingerprint in case.base.fingerprints:
        yield Verdict.BROKEN_ON_BASE, None
    if does_not_compile(failure):
        return
    if (issue := case.issues.get(place)) and not failure.in_compiler:
        yield (
            Verdict.KNOWN_ISSUE,
            _edits(failure, case) if issue.state == "open" else Reason(Why.ISSUE_LAPSED),
        )
    if _is_widespread(evidence.nearby):
        yield (
            Verdict.WIDESPREAD,
            None if _is_widespread(_not_from_base(evidence, case)) else Reason(Why.BROKE_BASE),
        )
    needs_the_diff = failure.rule is None and failure.phase  # only its wording says that it is an outage
    if failure.blame == "infra" and not (needs_the_diff or is_repeated(failure, case)):
        yield Verdict.INFRASTRUCTURE, _against_infrastructure(failure, case)
    if _is_flaky(failure, evidence, config) and not is_repeated(failure, case):
        yield Verdict.FLAKY, _edits(failure, case)
    if failure.phase:
        yield Verdict.OUTSIDE_CHANGE, _against_outside(failure, case)


def _blame(failure: Failure, case: Case) -> Ruling:
    edits = _edits(failure, case)
    if moved := next((one for one in case.moved if is_about(one, failure)), None):
        return Ruling(Verdict.NEEDS_LOOK, Reason(Why.VERSION_MOVED, moved.name))
    if does_not_compile(failure):
        return Ruling(Verdict.NEEDS_FIX)
    if lacks_a_secret(failure, case) and not edits:
        return Ruling(Verdict.NEEDS_LOOK)
    if len(case.evidence_for(failure).bystanders) >= SUSPICIOUS_AUTHORS and not (
        edits or is_repeated(failure, case)
    ):
        return Ruling(Verdict.NEEDS_LOOK, Reason(Why.SEEN_BY_OTHERS), may_rerun=not case.earlier)
    if failure.blame == "change":
        is_tests_own = failure.test and failure.category != "resource"
        is_of_surroundings = is_listed(failure.rule, "from_surroundings") and not is_tests_own
        if is_of_surroundings and _passed_on_base(case) and _against_outside(failure, case) is None:
            return Ruling(Verdict.NEEDS_LOOK, Reason(Why.UNTOUCHED))
        return Ruling(Verdict.NEEDS_FIX)
    if failure.blame == "unclear" and _passed_on_base(case) and not (failure.transient or failure.veto):
        from_outside = failure.category in ("runner", "timeout", "resource")
        from_outside &= failure.rule != "docker-daemon-down"  # a change can come to need Docker
        if reason := edits or (None if from_outside else _edits_input(case, or_folder=False)):
            return Ruling(Verdict.NEEDS_FIX, reason)
        if failure.in_code and case.change and case.change.edits_code:
            return Ruling(Verdict.NEEDS_FIX, Reason(Why.IN_CODE))
    return Ruling(Verdict.NEEDS_LOOK, _against_infrastructure(failure, case) if failure.veto else None)


def _against_infrastructure(failure: Failure, case: Case) -> Reason | None:
    if (change := case.change) is None:
        return None
    if failure.category == "network":
        nearby = [line.text for line in case.diagnosis.brief]
        if source := change.source_added("\n".join([failure.with_context, *nearby])):
            return Reason(Why.ADDS_SOURCE, source)
        # An installer calls a package missing when its source is down, but also when it is misspelt.
        missing = "\n".join(text for text in nearby if re.search(_NOT_OFFERED, text))
        if name := change.name_added(missing):
            return Reason(Why.ADDS_NAME, name)
        if change.unread_input:
            return Reason(Why.INPUT_UNREAD, change.unread_input)
        if setting := change.network_setting:
            return Reason(Why.ADDS_NAME, setting)
    if failure.category == "resource" and (objection := _edits_input(case, or_folder=True)):
        return objection  # more to install can fill any disk
    if failure.category == "gpu" and (variable := change.gpu_variable):
        return Reason(Why.ADDS_NAME, variable)
    return _edits(failure, case) if failure.test or failure.category in MACHINE else None


def _against_outside(failure: Failure, case: Case) -> Reason | None:
    change = case.change
    if change is None or not change.all_listed:
        return Reason(Why.DIFF_UNREAD)
    if lacks_a_secret(
        failure, case
    ):  # no dependency can take a secret away, and Dependabot changes nothing else
        edits_input = Reason(Why.EDITS_INPUT, change.workflow_file) if change.workflow_file else None
    else:
        edits_input = _edits_input(case, or_folder=True)
    if objection := _edits(failure, case) or edits_input:
        return objection
    if name := change.name_added(failure.with_context):
        return Reason(Why.ADDS_NAME, name)
    if failure.transient and (setting := change.network_setting):
        return Reason(Why.ADDS_NAME, setting)
    if not (failure.transient or lacks_a_secret(failure, case) or failure.phase == "runner"):
        if change.script_file:  # another script may call it, or it may have prepared this step
            return Reason(Why.EDITS_INPUT, change.script_file)
        if change.moved_file:
            return Reason(Why.MOVES_FILE, change.moved_file)
        if change.data_file and failure.phase in _READS_FILES:
            return Reason(Why.EDITS_DATA, change.data_file)
    if not change.is_whole:
        return Reason(Why.DIFF_UNREAD)
    has_passed = _passed_on_base(case) or (case.base and case.base.step_passed) or case.passed_in_siblings
    return None if has_passed else Reason(Why.NOT_COMPARED)


def _edits(failure: Failure, case: Case) -> Reason | None:
    path = case.change and case.change.file_named_by(failure)
    return Reason(Why.EDITS_FILE, path) if path else None


def _edits_input(case: Case, *, or_folder: bool) -> Reason | None:
    if (change := case.change) is None:
        return None
    named = change.file_among(case.diagnosis.step_paths, or_folder=or_folder)
    path = named or change.dependency_file or change.workflow_file
    return Reason(Why.EDITS_INPUT, path) if path else None


def _passed_on_base(case: Case) -> bool:
    return case.base is not None and case.base.state == "passed"


def _is_curable(excuse: Verdict, failure: Failure, case: Case) -> bool:
    if excuse is Verdict.OUTSIDE_CHANGE:
        return failure.transient and not (lacks_a_secret(failure, case) or case.earlier)
    return excuse in (Verdict.INFRASTRUCTURE, Verdict.FLAKY)


def _is_flaky(failure: Failure, evidence: Evidence, config: RepoConfig) -> bool:
    is_named = failure.test is not None and matches_any(failure.test, _streakings(config.flaky_tests))
    return is_named or has_flaked(evidence)


def _streakings(globs: tuple[str, ...]) -> Iterator[str]:
    """The ids of 0.1.0 had Ginkgo's marks, so a glob may have them."""
    for glob in globs:
        yield glob
        if (plain := without_ginkgo_marks(glob)) != glob:
            yield plain


def has_flaked(evidence: Evidence) -> bool:
    has_recovered = len(evidence.recoveries) >= FLAKY_RECOVERIES and not_only_forks(evidence.recoveries)
    # One streak may be a bug that was fixed. A later recovery shows that it still strikes, by chance.
    return (
        has_recovered or len(evidence.streaks) >= FLAKY_STREAKS or evidence.recovery_after_streak is not None
    )


def _is_widespread(nearby: Sequence[Sighting]) -> bool:
    return len(one_per_author(nearby)) >= WIDESPREAD_AUTHORS and not_only_forks(nearby)


def _not_from_base(evidence: Evidence, case: Case) -> list[Sighting]:
    """Those who met it while base had it say nothing of a change that brings it back."""
    fixed_at = case.base.at if case.base and _passed_on_base(case) and evidence.broke_default_at else None
    later = [seen for seen in evidence.nearby if fixed_at is None or seen.at > fixed_at]
    return [seen for seen in later if seen.verdict != Verdict.BROKEN_ON_BASE]


def one_per_author(sightings: Sequence[Sighting]) -> list[Sighting]:
    return list({seen.author.lower(): seen for seen in sightings if seen.pull is not None}.values())


def not_only_forks(sightings: Sequence[Sighting]) -> bool:
    # A fork can print whatever it likes.
    return any(not seen.from_fork for seen in sightings)


def lacks_a_secret(failure: Failure, case: Case) -> bool:
    return failure.needs_secret and case.gets_no_secrets is not None


def is_about(moved: MovedVersion, failure: Failure) -> bool:
    return is_mentioned(moved.name, failure.with_context)


def does_not_compile(failure: Failure) -> bool:
    # An unknown error in a step that builds or lints need not come from a compiler or a linter.
    is_a_guess = failure.rule is None and (
        failure.phase or (failure.blame == "unclear" and (failure.category == "build" or failure.transient))
    )
    return (failure.in_compiler and failure.blame != "infra") or (
        failure.category in COMPILE_OR_LINT and not is_a_guess
    )


def is_repeated(failure: Failure, case: Case) -> bool:
    return any(
        (failure.fingerprint is not None and failure.fingerprint == before.fingerprint)
        or (failure.test is not None and failure.test == before.test)
        or (failure.blame == "infra" and failure.rule == before.rule)
        for before in case.earlier
    )
