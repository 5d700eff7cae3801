"""Which jobs a command's argument names."""

import re
from collections.abc import Sequence

from bot.app.gather.attempts import JobHistory

_JOB_URL = re.compile(r"/(?:job|jobs)/(\d{1,19})|(?<!actions)/runs/(\d{1,19})|check_run_id=(\d{1,19})")
_RUN_URL = re.compile(r"/actions/runs/(\d{1,19})")


def find_jobs(histories: Sequence[JobHistory], wanted: str) -> list[JobHistory]:
    """By URL, else by exact name, else by a part of the name. Only among this pull request's jobs."""
    if not wanted:
        return []
    if found := _JOB_URL.search(wanted):
        job_id = int(next(filter(None, found.groups())))
        return [
            JobHistory(a, h.attempts[:at])
            for h in histories
            for at, a in enumerate(h.attempts)
            if a.source.id == job_id
        ]
    if found := _RUN_URL.search(wanted):
        return [h for h in histories if h.latest.run and h.latest.run.id == int(found[1])]
    wanted = " ".join(wanted.casefold().split())

    def names(history: JobHistory) -> list[str]:
        name, run = " ".join(history.latest.name.casefold().split()), history.latest.run
        return [name, f"{(run.name or '').casefold()} / {name}"] if run else [name]

    return (
        [h for h in histories if wanted in names(h)]
        or [h for h in histories if wanted in names(h)[0]]
        or [h for h in histories if wanted in names(h)[-1]]
    )


def job_names(histories: Sequence[JobHistory]) -> list[str]:
    ordered = sorted(histories, key=lambda history: (not history.latest.is_red, history.latest.name))
    return list(dict.fromkeys(history.latest.name for history in ordered))
