"""Which cause each failure has, by comparing it with the owner's other failures that have its error."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from bot.insights.branch import BranchJob
from bot.insights.failures import Clues, FailureClass, key_of
from bot.insights.incidents import DAY, IncidentKind
from bot.insights.runners import RUNNER_RUNS
from bot.verdict.model import Verdict
from bot.verdict.shards import without_shard
from bot.verdict.witnesses import FLAKY_DAYS, FLAKY_RECOVERIES, WIDESPREAD_HOURS

K = TypeVar("K", bound=Hashable)

CAME_AND_WENT = ""  # as `broke_on`, for a failure of the default branch that keeps passing in between
RED_RUNS_IF_FLAKY = 4  # after which even a flaky test is broken
NEAR_DAYS = 3
RUNNER_SHARE = 0.8


class Occurrence(NamedTuple):
    """One failure of one job. `bot.store.tables.failures` describes the fields."""

    repository_id: int
    job_key: str
    place: int
    at: float
    name: str = ""
    url: str = ""
    sha: str = ""
    pull: int | None = None
    from_fork: bool = False
    seconds: float = 0
    job_class: str | None = None
    verdict: str | None = None
    rerun_passed: bool | None = None
    rerun_at: float | None = None
    runner: str | None = None
    rerun_runner: str | None = None
    workflow_id: int | None = None
    branch_run: int | None = None
    is_live: bool = False
    failed_job: bool = True
    recovered: bool = False
    test: str | None = None
    title: str | None = None
    text: str = ""
    fingerprint: str | None = None
    blame: str | None = None
    error: str | None = None
    broke_on: str | None = None
    on_bad_runner: bool | None = None
    cause: str | None = None
    incident: str | None = None
    step: int | None = None
    run_at: float | None = None  # when its `branch_run` was created
    clues: Clues = Clues()

    @property
    def subject(self) -> tuple[int, str | None]:
        """What fails, among failures with one error."""
        return self.repository_id, self.test or self.clues.path

    @property
    def job(self) -> BranchJob:
        return BranchJob(self.workflow_id or 0, without_shard(self.name))

    @property
    def order(self) -> tuple[float, int]:
        """Among the default branch's runs."""
        return self.run_at or self.at, self.branch_run or 0

    @property
    def change(self) -> tuple[int, int | str]:
        return self.repository_id, self.pull or self.sha


def kind_of(cause: str) -> IncidentKind:
    return IncidentKind(cause.partition(":")[0])


def grouped(rows: Iterable[Occurrence], key: Callable[[Occurrence], K]) -> dict[K, list[Occurrence]]:
    groups = defaultdict[K, list[Occurrence]](list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def causes_of(rows: Sequence[Occurrence]) -> list[str | None]:
    """For the failures that have one error, oldest first. A cause with too few failures is no incident."""
    rows = _with_one_first_commit(rows)
    around = _Around(rows)
    causes = [_cause(row, around) for row in rows]
    on_branch = defaultdict[object, list[tuple[float, str | None]]](list)
    for row, cause in zip(rows, causes, strict=True):
        if row.branch_run:
            on_branch[row.subject].append((row.at, cause))
    return [
        cause if row.branch_run else _from_base(row, cause, on_branch[row.subject])
        for row, cause in zip(rows, causes, strict=True)
    ]


def _with_one_first_commit(rows: Sequence[Occurrence]) -> list[Occurrence]:
    """A job that runs less often, as at night, first meets the same failure on a later commit."""
    same: dict[tuple[object, str | None], str | None] = {}
    for subject, its in grouped((row for row in rows if row.broke_on), lambda row: row.subject).items():
        first, jobs, last_at = None, set[BranchJob](), 0.0
        for sha, stretch in grouped(sorted(its, key=lambda row: row.order), lambda row: row.broke_on).items():
            its_jobs = {row.job for row in stretch}
            if not jobs.isdisjoint(its_jobs) or stretch[0].at - last_at > DAY:
                first, jobs = sha, set()
            same[subject, sha], jobs, last_at = first, jobs | its_jobs, max(last_at, stretch[-1].at)
    return [row._replace(broke_on=same[row.subject, row.broke_on]) if row.broke_on else row for row in rows]


def _cause(row: Occurrence, around: "_Around") -> str | None:
    """The first that holds. docs/incidents.md has the same table."""
    clues, day = row.clues, int(row.at // DAY)
    is_widespread = around.is_widespread(row)
    is_flaky = row.broke_on == CAME_AND_WENT or around.has_flaked(row)
    if row.runner and row.runner in around.bad_runners(day):
        return _named(IncidentKind.BAD_RUNNER, row.runner)
    if clues.is_outage or (clues.transient and is_widespread and around.is_in_several(day)):
        return _named(IncidentKind.OUTAGE, row.error)
    # A re-run passes once a release is withdrawn, which makes it no flake.
    if package := around.named_release(day):
        return _named(IncidentKind.DEPENDENCY, package)
    if row.on_bad_runner and not is_flaky and row.runner == around.only_runner(day, NEAR_DAYS):
        return _named(IncidentKind.BAD_RUNNER, row.runner)
    if row.blame == "infra" and not row.broke_on:
        return _named(IncidentKind.OUTAGE, row.repository_id, row.error)
    if row.recovered or row.job_class == FailureClass.FLAKY or (is_flaky and not around.stays_red(row)):
        subject = row.error if clues.is_one_of_many else row.test or row.error
        is_known = row.test or row.fingerprint or is_flaky
        return _named(IncidentKind.FLAKE, row.repository_id, subject) if is_known else None
    if package := clues.package if clues.release else around.released(day):
        return _named(IncidentKind.DEPENDENCY, package)
    if row.broke_on:
        return _named(IncidentKind.BROKEN_BRANCH, row.repository_id, row.broke_on)
    unnamed = IncidentKind.OUTAGE if clues.transient else IncidentKind.DEPENDENCY
    return _named(unnamed, row.error) if is_widespread else None


def _from_base(row: Occurrence, own: str | None, on_branch: Sequence[tuple[float, str | None]]) -> str | None:
    """A pull request, or an earlier attempt, that fails as the default branch does has the branch's cause."""
    if not on_branch or row.recovered:
        return own
    place = bisect(on_branch, row.at, key=lambda one: one[0])
    if row.job_class == FailureClass.BROKEN_ON_BASE:
        return on_branch[max(place - 1, 0)][1]
    # One that failed so before the branch did may be what broke it.
    near = on_branch[max(place - 1, 0) : place + (row.pull is None or row.verdict == Verdict.WIDESPREAD)]
    is_a_guess = own == _named(IncidentKind.DEPENDENCY, row.error)
    if own and not is_a_guess and own != _named(IncidentKind.OUTAGE, row.repository_id, row.error):
        return own
    return next((cause for at, cause in near if abs(row.at - at) < WIDESPREAD_HOURS * 3600), own)


def _named(kind: IncidentKind, *subject: object) -> str:
    return f"{kind}:{key_of(*subject)}"


class _Around:
    """What an error's failures show on the days around one of them. Forks can print whatever they like."""

    def __init__(self, rows: Sequence[Occurrence]) -> None:
        self._by_day = grouped(rows, lambda row: int(row.at // DAY))
        self._red_runs = Counter((row.subject, row.broke_on) for row in _one_per_run(rows))
        self._widespread = [row.at for row in rows if row.verdict == Verdict.WIDESPREAD]
        self.only_runner, self.released = cache(self._only_runner), cache(self._released)
        self.bad_runners, self.is_in_several = cache(self._bad_runners), cache(self._is_in_several)
        self.named_release, self._flaky = cache(self._named_release), cache(self._find_flaky)

    def has_flaked(self, row: Occurrence) -> bool:
        is_known = (row.test or row.fingerprint) and not row.clues.in_compiler
        return bool(is_known) and row.subject in self._flaky(int(row.at // DAY))

    def stays_red(self, row: Occurrence) -> bool:
        if row.broke_on:
            return self._red_runs[row.subject, row.broke_on] >= RED_RUNS_IF_FLAKY
        return row.rerun_passed is False and row.broke_on is None

    def is_widespread(self, row: Occurrence) -> bool:
        """The first to meet it were judged before there were witnesses."""
        place = bisect(self._widespread, row.at)
        near = self._widespread[max(place - 1, 0) : place + 1]
        return any(abs(at - row.at) < WIDESPREAD_HOURS * 3600 for at in near)

    def _only_runner(self, day: int, days: int) -> str | None:
        """The self-hosted runner that has nearly all of them."""
        runners = Counter(row.runner for row in self._near(day, days))
        runner, count = runners.most_common(1)[0]
        return runner if count >= RUNNER_SHARE * runners.total() else None

    def _bad_runners(self, day: int) -> set[str]:
        """The error must be one that only a machine can have, or else the job must pass on another."""
        found = set()
        for days in (NEAR_DAYS, FLAKY_DAYS):
            if runner := self.only_runner(day, days):
                its = [row for row in self._near(day, days) if row.runner == runner]
                is_the_machines = all(row.blame == "infra" and not row.clues.is_outage for row in its)
                moved_on = any(
                    row.rerun_passed and row.rerun_at and row.rerun_runner != runner for row in its
                )
                is_shown = moved_on or any(row.on_bad_runner for row in its)
                if is_the_machines or (is_shown and len({row.sha for row in its}) >= RUNNER_RUNS):
                    found.add(runner)
        return found

    def _is_in_several(self, day: int) -> bool:
        return len({row.repository_id for row in self._near(day, 1)}) > 1

    def _named_release(self, day: int) -> str | None:
        rows = self._near(day, NEAR_DAYS)
        return next(
            (row.clues.package for row in rows if row.clues.names_release and not row.from_fork), None
        )

    def _released(self, day: int) -> str | None:
        """The package that moved for another of them, or in which several repositories began to fail."""
        rows = [row for row in self._near(day, NEAR_DAYS) if row.clues.package and not row.recovered]
        rows = [row for row in rows if not (row.from_fork or row.clues.transient)]
        for package, its in grouped(rows, lambda row: row.clues.package).items():
            is_shared = len({row.repository_id for row in its}) > 1
            if is_shared or any(row.clues.release or row.verdict == Verdict.WIDESPREAD for row in its):
                return package
        return None

    def _find_flaky(self, day: int) -> set[object]:
        rows = self._near(day, FLAKY_DAYS)
        flaky: set[object] = {row.subject for row in rows if row.broke_on == CAME_AND_WENT}
        for subject, its in grouped((row for row in rows if row.recovered), lambda row: row.subject).items():
            if len({row.sha for row in its}) >= FLAKY_RECOVERIES and not all(row.from_fork for row in its):
                flaky.add(subject)
        return flaky

    def _near(self, day: int, days: int) -> list[Occurrence]:
        return [row for near in range(day - days, day + days + 1) for row in self._by_day.get(near, ())]


def _one_per_run(rows: Iterable[Occurrence]) -> Iterable[Occurrence]:
    return {(row.subject, row.branch_run): row for row in rows if row.branch_run}.values()
