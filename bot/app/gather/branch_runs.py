"""A branch's recent runs. GitHub's filtered lists can be weeks old, so no one list is trusted alone."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.app.context import RepoContext
from bot.app.gather.memo import Memo
from bot.github.client import PAGE_SIZE
from bot.github.errors import NotFound
from bot.github.models import Run
from bot.store import branch as stored

BRANCH_EVENTS = ("push", "schedule", "workflow_dispatch", "dynamic")
RUNS_LISTED = 30
UNFILTERED_LISTED = 50
COMMITS_TRIED = 5
# A run that is this recent, such as the last nightly one, is taken for the newest without proof.
RECENT = timedelta(days=2)


@dataclass(frozen=True, slots=True)
class BranchRuns:
    runs: list[Run]  # newest first
    may_lack_newer: bool = False


async def list_branch(
    context: RepoContext, once: Memo, branch: str, workflow: int | None, until: datetime | None
) -> BranchRuns:
    api = context.api
    latest = await once(api.latest_runs, workflow, UNFILTERED_LISTED)
    known = {run.id: run for run in latest}

    def newest_first(until: datetime | None) -> list[Run]:
        runs = (run for run in known.values() if is_on_branch(run, context.repo.id, branch))
        in_time = (run for run in runs if until is None or run.created_at <= until)
        return sorted(in_time, key=lambda run: (run.created_at, run.id), reverse=True)

    runs, is_whole = newest_first(until), len(latest) < UNFILTERED_LISTED
    if (runs and is_whole) or (workflow and len({run.head_sha for run in runs}) > COMMITS_TRIED):
        return BranchRuns(runs)
    # Without a date, one ETag serves all pull requests. So it is given only where it may leave something out.
    has_none_later = runs == newest_first(None) and (is_whole or not until or latest[-1].created_at <= until)
    limit = RUNS_LISTED if workflow else PAGE_SIZE
    listed = await once(api.runs_on_branch, workflow, branch, None if has_none_later else until, limit)
    known = {run.id: run for run in (*listed, *latest)}
    if runs or is_whole:
        return BranchRuns(newest_first(until))  # the unfiltered list has all that is newer
    runs = newest_first(until)
    if branch == context.repo.default_branch:
        for run_id in await _heard_of(context, workflow, runs[0].created_at if runs else None, until):
            with suppress(NotFound):  # deleted
                known[run_id] = known.get(run_id) or await once(api.run, run_id)
        runs = newest_first(until)
    if not runs or (until or latest[0].created_at) - runs[0].created_at <= RECENT:
        return BranchRuns(runs)
    tip = await once(api.commits, branch, until, 1)
    return BranchRuns(runs, may_lack_newer=[commit.sha for commit in tip] != [runs[0].head_sha])


async def _heard_of(
    context: RepoContext, workflow: int | None, since: datetime | None, until: datetime | None
) -> list[int]:
    """The ids of the newest runs of the default branch that webhooks told of."""
    only = {"workflow_id": workflow} if workflow else {}
    heard = await context.query(stored.runs_since, since.timestamp() if since else 0, **only)
    return [run.run_id for run in heard if until is None or run.at <= until.timestamp()][-COMMITS_TRIED:]


def is_on_branch(run: Run, repository_id: int, branch: str) -> bool:
    # A fork's branch may have the same name.
    return run.head_branch == branch and run.event in BRANCH_EVENTS and run.is_from(repository_id)
