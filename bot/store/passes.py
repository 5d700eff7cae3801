"""When jobs passed, as far as the store knows. A pull request's green run is known only after a red one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from sqlalchemy import Connection, Select, bindparam, select, tuple_

from bot.insights.causes import Occurrence
from bot.insights.outcomes import Outcome
from bot.store.tables import branch_jobs, branch_runs, outcomes, runner_counts

JOBS_LOOKED_FOR = 20

_ORDER = tuple_(branch_runs.c.at, branch_runs.c.run_id)
_RUNS = (
    select(branch_runs.c.ended_at)
    .where(
        branch_runs.c.repository_id == bindparam("repository"),
        branch_runs.c.at.between(bindparam("start"), bindparam("end")),
        tuple_(bindparam("start"), bindparam("first_run")) < _ORDER,
        tuple_(bindparam("end"), bindparam("last_run")) > _ORDER,
    )
    .order_by(branch_runs.c.at, branch_runs.c.run_id)
    .limit(bindparam("limit"))
)
_ITS_JOBS = select(branch_jobs.c.job).where(
    branch_jobs.c.repository_id == branch_runs.c.repository_id,
    branch_jobs.c.run_id == branch_runs.c.run_id,
    branch_jobs.c.job.in_(bindparam("jobs", expanding=True)),
)
_JOBS_PASSED = _ITS_JOBS.exists() & ~_ITS_JOBS.where(~branch_jobs.c.passed).exists()
_IN_WORKFLOWS = branch_runs.c.workflow_id.in_(bindparam("workflows", expanding=True))
_SEEN_TO_PASS = _RUNS.where(_IN_WORKFLOWS, _JOBS_PASSED)
_PASSED = _RUNS.where(_JOBS_PASSED | ((branch_runs.c.conclusion == "success") & ~branch_runs.c.listed))
_PASSED_IN_WORKFLOWS = _PASSED.where(_IN_WORKFLOWS)
# An outcome that came of a merge may be a failure on base, and a fix says nothing of other changes.
_IN_PULLS = (
    select(outcomes.c.outcome_at)
    .distinct()
    .where(
        outcomes.c.repository_id == bindparam("repository"),
        outcomes.c.outcome_at > bindparam("start"),
        outcomes.c.outcome_at < bindparam("end"),
        outcomes.c.name.in_(bindparam("names", expanding=True)),
        outcomes.c.outcome.in_([Outcome.PASSED_ON_RERUN, Outcome.FIXED_BY_BASE, Outcome.MERGED_AND_PASSED]),
        ~outcomes.c.from_fork,
    )
    .order_by(outcomes.c.outcome_at)
    .limit(bindparam("limit"))
)
_LAST_RUN = 2**62


@dataclass(frozen=True, slots=True)
class StoredPasses:
    connection: Connection
    end: tuple[float, int] = (math.inf, 0)

    def before(self, row: Occurrence) -> "StoredPasses":
        return replace(self, end=row.order)

    def on_branch(self, after: Occurrence, limit: int) -> list[float]:
        return self._times(_SEEN_TO_PASS, [after], after.order, limit)

    def anywhere(self, rows: Sequence[Occurrence], after: float, limit: int) -> list[float]:
        latest = list({row.name: row for row in rows}.values())[-JOBS_LOOKED_FOR:]
        # An earlier release did not record a pull request's workflow, and then any must do.
        on_branch = _PASSED_IN_WORKFLOWS if any(row.workflow_id for row in latest) else _PASSED
        start = after, rows[-1].branch_run or _LAST_RUN
        found = {at for query in (on_branch, _IN_PULLS) for at in self._times(query, latest, start, limit)}
        # Nor when a re-run passed.
        reruns = (max(row.rerun_at or 0, row.at + 0.001) for row in rows if row.recovered)
        return sorted(found.union(at for at in reruns if after < at < self.end[0]))[:limit]

    def on_runner(self, row: Occurrence, after: float, limit: int) -> list[float]:
        later = select(runner_counts.c.at, runner_counts.c.counts).filter_by(repository_id=row.repository_id)
        later = later.where(runner_counts.c.at > after, runner_counts.c.at < self.end[0])
        with self.connection.execute(later.order_by(runner_counts.c.at)) as runs:
            passed = (at for at, counts in runs if row.runner in counts and not counts[row.runner][1])
            return list(islice(passed, limit))

    def _times(
        self, query: Select[float], rows: Sequence[Occurrence], start: tuple[float, int], limit: int
    ) -> list[float]:
        asked = {
            "repository": rows[0].repository_id,
            "workflows": list({row.workflow_id for row in rows if row.workflow_id}),
            "jobs": list({row.job.name for row in rows}),
            "names": [row.name for row in rows],
            **dict(zip(("start", "first_run", "end", "last_run"), (*start, *self.end), strict=True)),
            "limit": limit,
        }
        return list(self.connection.scalars(query, asked))
