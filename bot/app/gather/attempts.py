"""Jobs of Actions and checks of other CI systems in one shape, each with its earlier attempts. No I/O."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.github.models import CheckRun, Job, Run, StatusCheck
from bot.verdict.facts import RED


@dataclass(frozen=True, slots=True)
class Attempt:
    key: str  # the same for the copies that a partial re-run makes
    source: Job | CheckRun
    run: Run | None = None
    run_jobs: Sequence[Job] = field(default=(), compare=False, repr=False)  # of all its attempts

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def url(self) -> str:
        return self.source.html_url or (self.run.html_url if self.run else "")

    @property
    def ended(self) -> bool:
        return self.source.status == "completed"

    @property
    def conclusion(self) -> str | None:
        return self.source.conclusion if self.ended else None

    @property
    def is_red(self) -> bool:
        return self.conclusion in RED

    @property
    def is_allowed_to_fail(self) -> bool:
        """Only `continue-on-error` lets a run succeed with a red job."""
        run, job = self.run, self.source
        in_that_attempt = run is not None and isinstance(job, Job) and job.run_attempt <= run.run_attempt
        return self.is_red and in_that_attempt and run is not None and run.conclusion == "success"

    @property
    def is_status(self) -> bool:
        return isinstance(self.source, StatusCheck)

    @property
    def is_self_hosted(self) -> bool:
        name = self.source.runner_name if isinstance(self.source, Job) else None
        return name is not None and not name.startswith(("GitHub Actions", "Hosted Agent"))

    def passed_steps_failed_by(self, other: "Attempt") -> bool:
        """A step's name stands for the same commands only within one workflow."""
        if not (isinstance(self.source, Job) and isinstance(other.source, Job)):
            return False
        return bool(other.source.failed_steps) and other.source.failed_steps <= self.source.passed_steps

    @property
    def failed_steps(self) -> set[str]:
        return self.source.failed_steps if isinstance(self.source, Job) else set()

    @property
    def own_runner(self) -> str | None:
        return self.runner if self.is_self_hosted else None

    @property
    def runner(self) -> str | None:
        """A hosted runner's name is used once, so its image stands for it."""
        if not isinstance(self.source, Job):
            return None
        return self.source.runner_name if self.is_self_hosted else ", ".join(self.source.labels)

    @property
    def started_at(self) -> float:
        return _seconds(self.source.started_at)

    @property
    def at(self) -> float:
        created = self.run.created_at if self.run else None
        return _seconds(self.source.completed_at or self.source.started_at or created)

    @property
    def seconds(self) -> float:
        return max(self.at - self.started_at, 0) if self.started_at else 0


@dataclass(frozen=True, slots=True)
class JobHistory:
    latest: Attempt
    earlier: tuple[Attempt, ...] = ()  # on the same commit, oldest first

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        return (*self.earlier, self.latest)


def job_histories(run: Run, jobs: Sequence[Job]) -> list[JobHistory]:
    """`jobs` are those of all the run's attempts."""
    twins = Counter[object]()
    by_name: dict[str, dict[int, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
    for job in sorted(jobs, key=lambda job: job.id):
        # Two jobs may share a name and a start; their order then tells them apart.
        twins[job.run_attempt, job.name, job.started_at] += 1
        key = _key(
            run.id, job.name, _seconds(job.started_at), twins[job.run_attempt, job.name, job.started_at]
        )
        by_name[job.name][job.run_attempt].append(Attempt(key, job, run, jobs))
    histories = []
    newest = max(map(max, by_name.values()), default=0)
    last = [attempt for attempts in by_name.values() for attempt in attempts.get(newest, ())]
    for name, attempts in by_name.items():
        if newest not in attempts and _was_replaced(name, last, run, newest):
            continue
        rounds = [attempts[number] for number in sorted(attempts)]
        # With several jobs of one name, nothing says which is the re-run of which.
        earlier = [only for (only,) in rounds[:-1]] if all(len(same) == 1 for same in rounds) else []
        histories += [_history(latest, earlier) for latest in rounds[-1]]
    return histories


def _was_replaced(name: str, last: Sequence[Attempt], run: Run, number: int) -> bool:
    """Whether a job that the last attempt lacks goes by another name there. If not, it was not reached."""
    if any(attempt.name.startswith((f"{name} / ", f"{name} (")) for attempt in last):
        return True
    conclusions = {attempt.conclusion for attempt in last}
    ran_through = "failure" in conclusions and conclusions <= {"success", "failure"}
    return run.ended and run.run_attempt == number and (run.conclusion == "success" or ran_through)


def check_histories(checks: Iterable[CheckRun]) -> list[JobHistory]:
    by_name: dict[object, list[Attempt]] = defaultdict(list)
    for check in sorted(checks, key=lambda check: check.id):
        key = _key(
            "status" if isinstance(check, StatusCheck) else "check", check.id, _seconds(check.completed_at)
        )
        by_name[type(check), check.app and check.app.id, check.name].append(Attempt(key, check))
    return [_history(attempts[-1], attempts[:-1]) for attempts in by_name.values()]


def _history(latest: Attempt, earlier: Sequence[Attempt]) -> JobHistory:
    ran = {a.key: a for a in earlier if a.conclusion in (*RED, "success") and a.key != latest.key}
    return JobHistory(latest, tuple(ran.values()))


def _key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0
