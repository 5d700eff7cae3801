"""The default branch's commits by their jobs. A cell says only what is known to have happened."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.insights.branch import BranchRun, ListedJob
from bot.verdict.facts import FAILED

# A workflow with more jobs than this shows those that never failed as one column.
MOST_UNFOLDED = 12

# "undecided" is a run that was cancelled or skipped.
State = Literal["failed", "undecided", "passed_on_rerun", "passed"]
_WORST_FIRST: tuple[State, ...] = ("failed", "undecided", "passed_on_rerun", "passed")


class Cell(NamedTuple):
    state: State
    key: str | None = None  # of the attempt that failed


class Runs(NamedTuple):
    """What counts of one workflow's runs on one commit, of which a schedule can make many."""

    last: BranchRun
    failed_before: BranchRun | None = None

    @property
    def state(self) -> State:
        if self.last.conclusion != "success":
            return "failed" if self.last.conclusion in FAILED else "undecided"
        return "passed_on_rerun" if self.failed_before or (self.last.attempt or 1) > 1 else "passed"


@dataclass(frozen=True, slots=True)
class Commit:
    sha: str
    subject: str
    author: str
    at: float
    runs: dict[int, Runs]  # by workflow

    @property
    def state(self) -> State:
        # A workflow that its own condition skipped says nothing of the commit.
        states = [runs.state for runs in self.runs.values() if runs.last.conclusion != "skipped"]
        return min(states, key=_WORST_FIRST.index, default="undecided")


@dataclass(frozen=True, slots=True)
class Workflow:
    id: int
    name: str
    jobs: list[str]
    folded: list[str]  # none of these failed on any of the commits

    @property
    def columns(self) -> int:
        """The first is for the whole run."""
        return 1 + len(self.jobs) + bool(self.folded)


@dataclass(frozen=True, slots=True)
class Grid:
    commits: Sequence[Commit]  # newest first
    workflows: list[Workflow]
    cells: dict[tuple[str, int], dict[str, Cell]]  # by commit and workflow, where the jobs were listed
    # By commit and name. Of other CI systems' checks, only the failures are known.
    checks: Mapping[str, Mapping[str, Cell]]

    @property
    def check_names(self) -> list[str]:
        return sorted({name for cells in self.checks.values() for name in cells}, key=_naturally)

    @property
    def failed_keys(self) -> list[str]:
        every = (*self.cells.values(), *self.checks.values())
        return [cell.key for cells in every for cell in cells.values() if cell.key]


def commits_of(runs: Iterable[BranchRun]) -> list[Commit]:
    """Newest first, by when each was first run."""
    by_commit = defaultdict[str, list[BranchRun]](list)
    for run in sorted(runs, key=lambda run: (run.at, run.run_id)):
        by_commit[run.sha].append(run)
    return [_commit(its) for its in reversed(by_commit.values())]


def grid_of(
    commits: Sequence[Commit],
    jobs: Mapping[int, Sequence[ListedJob]],
    checks: Mapping[str, Mapping[str, Cell]],
    *,
    fold: bool = True,
) -> Grid:
    """`jobs` are by their run's id."""
    names: dict[int, str] = {}
    cells, has_failed = {}, defaultdict[int, dict[str, bool]](dict)
    for commit in commits:
        for id, runs in commit.runs.items():
            names.setdefault(id, runs.last.workflow)
            # Until a re-run's jobs are listed, those that are stored are of the attempt before.
            if runs.last.listed:
                cells[commit.sha, id] = _cells(runs, jobs)
                for name, cell in cells[commit.sha, id].items():
                    has_failed[id][name] = has_failed[id].get(name) or cell.state != "passed"
    workflows = [_workflow(id, name, has_failed[id], fold) for id, name in names.items()]
    # Those with a failure come first, so that a narrow screen shows them.
    workflows.sort(key=lambda one: (not any(has_failed[one.id].values()), _naturally(one.name), one.id))
    return Grid(commits, workflows, cells, checks)


def _commit(runs: Sequence[BranchRun]) -> Commit:
    by_workflow: dict[int, Runs] = {}
    for run in runs:
        before = by_workflow.get(run.workflow_id)
        if before is None:
            by_workflow[run.workflow_id] = Runs(run)
        elif run.conclusion in (*FAILED, "success") or before.state == "undecided":
            failed = before.last if before.state == "failed" else before.failed_before
            by_workflow[run.workflow_id] = Runs(run, failed)
    named = next((run for run in runs if run.subject), runs[0])
    return Commit(named.sha, named.subject or "", named.author or "", runs[0].at, by_workflow)


def _cells(runs: Runs, jobs: Mapping[int, Sequence[ListedJob]]) -> dict[str, Cell]:
    earlier = _by_name(jobs.get(runs.failed_before.run_id, ())) if runs.failed_before else {}
    cells = _by_name(jobs.get(runs.last.run_id, ()))
    for name, before in earlier.items():
        if name not in cells:
            cells[name] = before
        elif cells[name].state == "passed" and before.key:
            cells[name] = Cell("passed_on_rerun", before.key)
    return cells


def _by_name(jobs: Iterable[ListedJob]) -> dict[str, Cell]:
    """Of jobs that share a name, the worst shows."""
    cells: dict[str, Cell] = {}
    for job in jobs:
        cell = Cell("passed") if job.passed else Cell("failed", job.job_key)
        if job.passed and job.failed_before:
            cell = Cell("passed_on_rerun", job.failed_before)
        name = job.name or job.job
        if name not in cells or _WORST_FIRST.index(cell.state) < _WORST_FIRST.index(cells[name].state):
            cells[name] = cell
    return cells


def _workflow(id: int, name: str, has_failed: Mapping[str, bool], fold: bool) -> Workflow:
    jobs = sorted(has_failed, key=_naturally)
    sound = [job for job in jobs if not has_failed[job]]
    if not fold or len(jobs) <= MOST_UNFOLDED or len(sound) < 2:
        return Workflow(id, name, jobs, [])
    return Workflow(id, name, [job for job in jobs if has_failed[job]], sound)


def _naturally(name: str) -> str:
    """So that 3.9 comes before 3.10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(8), name.casefold())
