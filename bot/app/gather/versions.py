"""Which versions have moved since a job last passed on base, without the change asking for it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.app.gather.attempts import JobHistory
from bot.app.gather.cache import Records
from bot.app.gather.head import Head
from bot.diagnosis.model import MovedVersion
from bot.diagnosis.versions import moved_between
from bot.verdict.change import Change
from bot.verdict.facts import Case

GREEN_LOGS_READ = 5  # for one commit


async def with_moved_versions(
    head: Head, cases: Sequence[Case], jobs: Sequence[JobHistory], records: Records, change: Change | None
) -> list[Case]:
    """Jobs that fail alike share the answer for the first of them."""
    attempts = {job.latest.key: job.latest for job in jobs}
    moved: dict[object, tuple[MovedVersion, ...]] = {}
    for case in sorted(filter(_can_be_compared, cases), key=lambda case: (case.at, case.name)):
        if (
            (versions := records[case.key].versions)
            and _kind(case) not in moved
            and len(moved) < GREEN_LOGS_READ
        ):
            said = [
                *(failure.with_context for failure in case.diagnosis.failures),
                *(row.text for row in case.diagnosis.excerpt),
            ]
            found = moved_between(await head.base.versions_for(attempts[case.key]), versions, "\n".join(said))
            moved[_kind(case)] = tuple(one for one in found if not (change and change.asks_for(one.name)))
    return [
        replace(case, moved=moved.get(_kind(case), ())) if _can_be_compared(case) else case for case in cases
    ]


def _can_be_compared(case: Case) -> bool:
    is_an_outage = all(failure.blame == "infra" for failure in case.diagnosis.failures)
    if case.base is None or case.base.state == "unknown" or is_an_outage:
        return False
    return not all(any(map(failure.is_same_as, case.base.failures)) for failure in case.diagnosis.failures)


def _kind(case: Case) -> object:
    return tuple(failure.fingerprint or (case.key, failure.text) for failure in case.diagnosis.failures)
