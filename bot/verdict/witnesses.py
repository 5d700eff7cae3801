"""Whether the same failure has been seen without this change."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bot.diagnosis.frameworks.templates import without_ginkgo_marks
from bot.diagnosis.model import Failure, Place, StepError
from bot.diagnosis.nature_data import is_listed
from bot.rules.config import RepoConfig
from bot.rules.globs import matches_any
from bot.rules.model import Blame
from bot.verdict.change import Change
from bot.verdict.comparison import SUSPICIOUS_AUTHORS
from bot.verdict.facts import Case, History, Sighting
from bot.verdict.model import JudgedFailure, Seen, Verdict

FLAKY_RECOVERIES = 2
FLAKY_STREAKS = 3
FLAKY_DAYS = 14
WIDESPREAD_AUTHORS = 3
WIDESPREAD_HOURS = 6
# For the owner's other repositories.
OTHER_WITNESSES = 2
OUTAGE_HOURS = 2
RELEASE_HOURS = 24


def seen_without_the_change(failure: Failure, case: Case, change: Change | None, config: RepoConfig) -> Seen:
    """The best witness. A test report may be another job's, so only a known issue speaks for it."""
    history, word = case.history_of(failure), _word_on(failure, case, config)
    witnesses = {
        Seen.ON_BASE: _is_on_base(failure, case, change),
        word: word is Seen.KNOWN_ISSUE,
        Seen.WIDESPREAD: is_widespread(_comparable(history, case)),
        Seen.OTHER_REPOSITORIES: case.in_other_repositories.get(failure.fingerprint or "", 0)
        >= OTHER_WITNESSES,
        Seen.ONE_RUNNER: case.runner and case.runner == only_runner(history),
        Seen.FLAKED: has_flaked(history) and not failure.in_compiler,
    }
    if failure.only_in_report:
        return word if word is Seen.KNOWN_ISSUE else Seen.NOWHERE
    return next((seen for seen, holds in witnesses.items() if holds), word)


def _word_on(failure: Failure, case: Case, config: RepoConfig) -> Seen:
    """A maintainer's or GitHub's. It covers no compiler's error, nor a line that did not stop the step."""
    issue = case.issue_of(failure)
    words = {
        Seen.NOWHERE: failure.in_compiler or (failure.dismissed and not failure.test),
        Seen.KNOWN_ISSUE: issue and issue.state == "open",
        Seen.NO_STEP_RAN: is_listed(failure.rule, "before_any_step"),
        Seen.OWN_RULE: has_own_rule(failure, config, "infra"),
        Seen.CALLED_FLAKY: case.who_called_flaky(failure),
        Seen.LISTED: failure.test and matches_any(failure.test, _spellings(config.flaky_tests)),
    }
    return next((seen for seen, holds in words.items() if holds), Seen.NOWHERE)


def has_own_rule(failure: Failure, config: RepoConfig, blame: Blame) -> bool:
    return failure.blame == blame and any(rule.id == failure.rule for rule in config.rules)


def _is_on_base(failure: Failure, case: Case, change: Change | None) -> bool:
    """With the same error, in the same place, reached by the same calls."""
    place = Place(failure.path or "", failure.path_line)
    for theirs in filter(failure.is_same_as, case.base.failures) if case.base else ():
        # Of several errors of one wording, only the first is a failure of its own.
        alike = (
            [error.place for error in case.base.step_errors if error.place]
            if case.base and not failure.test
            else []
        )
        places = (_moved(one, change) for one in (Place(theirs.path or "", theirs.path_line), *alike))
        if place in places and failure.trace == tuple(_moved(frame, change) for frame in theirs.trace):
            return True
    return False


def could_matter(history: History) -> bool:
    return (
        has_flaked(history)
        or only_runner(history) is not None
        or is_widespread(history.nearby)
        or len(history.unrelated) >= SUSPICIOUS_AUTHORS
    )


def has_flaked(history: History) -> bool:
    has_recovered = len(history.recoveries) >= FLAKY_RECOVERIES and not_only_forks(history.recoveries)
    # One streak may be a bug that was fixed. A later recovery shows that it still strikes, by chance.
    came_and_went = len(history.streaks) >= FLAKY_STREAKS or history.recovery_after_streak is not None
    return (has_recovered or came_and_went) and only_runner(history) is None


def only_runner(history: History) -> str | None:
    """The self-hosted runner of every failure that then passed, where it passed on another."""
    runners = {seen.runner for seen in history.recoveries}
    is_enough = len(history.recoveries) >= FLAKY_RECOVERIES and not_only_forks(history.recoveries)
    passed_elsewhere = any(seen.rerun_runner not in (None, seen.runner) for seen in history.recoveries)
    return runners.pop() if is_enough and len(runners) == 1 and passed_elsewhere else None


def is_widespread(nearby: Sequence[Sighting]) -> bool:
    return len(one_per_author(nearby)) >= WIDESPREAD_AUTHORS and not_only_forks(nearby)


def one_per_author(sightings: Sequence[Sighting]) -> list[Sighting]:
    return list({seen.author.lower(): seen for seen in sightings if seen.pull is not None}.values())


def not_only_forks(sightings: Sequence[Sighting]) -> bool:
    # A fork can print whatever it likes.
    return any(not seen.from_fork for seen in sightings)


def _comparable(history: History, case: Case) -> list[Sighting]:
    """Those who met it while base had it, or all on one other runner, say nothing of this job."""
    base_at = case.base.at if case.base and case.base.state == "passed" else None
    later = [
        seen for seen in history.nearby if not history.broke_default_at or (base_at and seen.at > base_at)
    ]
    runners = {seen.runner for seen in later}
    is_elsewhere = len(runners) == 1 and runners.isdisjoint({None, case.runner})
    return [seen for seen in later if seen.verdict != Verdict.BROKEN_ON_BASE and not is_elsewhere]


def has_steps_to_compare(case: Case, judged: Sequence[JudgedFailure], config: RepoConfig) -> bool:
    """A maintainer's word has no step, and nor has a sighting from before 0.3.0."""
    return all(
        _word_on(one.failure, case, config) is Seen.NOWHERE
        and (
            one.seen is Seen.ON_BASE or (one.seen is not Seen.NOWHERE and case.history_of(one.failure).steps)
        )
        for one in judged
    )


def new_errors(case: Case, judged: Sequence[JudgedFailure], change: Change | None) -> Iterator[StepError]:
    """What the step says is wrong, and its witnesses' steps do not."""
    others = [case.history_of(one.failure).steps for one in judged if one.seen is not Seen.ON_BASE]
    on_base = case.base.step_errors if case.base and len(others) < len(judged) else ()
    # Only base's line numbers can be mapped through the diff.
    known = Counter((error.digest, error.place and _moved(error.place, change)) for error in on_base)
    known.subtract((error.digest, error.place) for error in case.diagnosis.step_errors)
    anywhere = {error.digest for steps in others for step in steps for error in step}
    tally = _tally([on_base]) + sum(map(_tally, others))
    for error in case.diagnosis.step_errors:
        is_new = known[error.digest, error.place] < 0 and error.digest not in anywhere
        if error.tally > tally if error.tally else is_new:
            yield error


def _tally(steps: Sequence[Sequence[StepError]]) -> int:
    return max((error.tally for step in steps for error in step), default=0)


def _moved(place: Place, change: Change | None) -> Place:
    """Where a place of base's is in the head. Line 0 is nowhere: an unread diff may have moved it."""
    file = change.file_at(place.path) if change and place.line else None
    if file and file.status == "added":  # so it is a namesake of base's
        return place
    if place.line and (file.is_cut if file else change is None or not change.all_listed):
        return Place(place.path, 0)
    return Place(place.path, file.line_in_head(place.line)) if file and place.line else place


def _spellings(globs: tuple[str, ...]) -> list[str]:
    """The ids of 0.1.0 had Ginkgo's marks, so a glob may have them."""
    return [*globs, *map(without_ginkgo_marks, globs)]
