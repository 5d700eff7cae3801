"""An outage or a release that the owner's other repositories have met too."""

from collections.abc import Iterable
from dataclasses import replace

from bot.app.gather.head import Head
from bot.app.scheduler import Scheduler
from bot.diagnosis.model import Failure
from bot.diagnosis.shared_cause import is_outage, signature_of
from bot.queue.work import Priority
from bot.store import other_repositories, repositories
from bot.store.repositories import Repo
from bot.verdict.facts import Case
from bot.verdict.releases import is_installed, release_behind
from bot.verdict.witnesses import OUTAGE_HOURS, RELEASE_HOURS

PULLS_TOLD = 10


async def with_other_repositories(head: Head, case: Case) -> Case:
    """They may be private, and facts are stored with this repository, so only a count is kept."""
    witnesses = {
        failure.fingerprint: count
        for failure in case.diagnosis.failures
        if failure.fingerprint and (count := await _witnesses(head, case, failure))
    }
    unrefuted = tuple([await with_other_repositories(head, attempt) for attempt in case.unrefuted])
    return replace(case, in_other_repositories=witnesses, unrefuted=unrefuted)


async def _witnesses(head: Head, case: Case, failure: Failure) -> int:
    release = release_behind(failure, case)
    if not ((release or is_outage(failure)) and (signature := signature_of(failure))):
        return 0
    seconds = (RELEASE_HOURS if release else OUTAGE_HOURS) * 3600
    window = case.at - seconds, min(case.at + seconds, head.as_of)
    found = await head.context.services.database.run(
        other_repositories.sightings_of, head.context.repo, signature, head.origin.author, *window
    )
    if release:
        found = [seen for seen in found if seen.is_untouched and is_installed(release, seen.versions)]
    return len({seen.witness for seen in found})


def tell_other_repositories(scheduler: Scheduler, repo: Repo, failures: Iterable[Failure]) -> None:
    """The first pull requests to meet an outage or a release were judged before anyone else had."""
    if not (signatures := set(filter(None, map(signature_of, failures)))):
        return
    connection, start = scheduler.connection, scheduler.now - RELEASE_HOURS * 3600
    for its_id, number in sorted(
        other_repositories.pulls_in_doubt(connection, repo, signatures, start, PULLS_TOLD)
    ):
        if other := repositories.get(connection, its_id):
            scheduler.refresh(other, number, priority=Priority.BACKGROUND)
