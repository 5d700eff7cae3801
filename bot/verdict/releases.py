"""Which release of a package or tool a failure may come from."""

from collections.abc import Mapping

from bot.diagnosis.model import Failure, MovedVersion
from bot.diagnosis.shared_cause import is_outage
from bot.verdict.comparison import moved_under
from bot.verdict.facts import Case
from bot.verdict.inputs import pattern
from bot.verdict.model import Level, Link, Reach


def release_behind(failure: Failure, case: Case) -> MovedVersion | None:
    """One that the error names or lies in. Any bug can fail a package's assertion, so none counts."""
    error = failure.text.removeprefix(failure.test or "")
    if is_outage(failure) or pattern("failed_assertion").search(error):
        return None
    # At this reach a new runner image or runtime, which moves under every failure, does not count.
    return moved_under(failure, case, Reach(Level.FILE, Link.PLACE))


def is_installed(release: MovedVersion, versions: Mapping[str, str]) -> bool:
    """`versions` are those of another job's log."""
    return any(
        package.partition(":")[2] == release.name and release.after in installed.split()
        for package, installed in versions.items()
    )
