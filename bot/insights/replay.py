"""What a replay found, and its sums."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.insights.incidents import Incident
from bot.insights.outcomes import JudgedJob
from bot.verdict.facts import Gap
from bot.verdict.model import EXCUSES

HeadKey = tuple[str, int, str]  # the repository if there are several, the pull request and its commit


class CostlyCause(NamedTuple):
    title: str
    repository: str
    jobs: int
    pulls: int
    minutes: float
    url: str  # of the newest


@dataclass
class Replay:
    name: str
    days: int
    jobs: list[JudgedJob] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
    comments: dict[HeadKey, str] = field(default_factory=dict)  # the last that had a failure to show
    unread_logs: Counter[Gap] = field(default_factory=Counter)
    unread_diffs: set[HeadKey] = field(default_factory=set)
    unread_repositories: dict[str, str] = field(default_factory=dict)  # with GitHub's reason
    broken_configs: list[str] = field(default_factory=list)
    runs_without_a_pull: int = 0
    goes_on_at: float | None = None  # if it stopped for the quota: when there is more

    @property
    def not_the_authors(self) -> list[JudgedJob]:
        """By the outcome where there is one, and else by the verdict."""
        return [
            job
            for job in self.jobs
            if (job.verdict in EXCUSES if job.was_the_authors is None else not job.was_the_authors)
        ]

    @property
    def minutes_lost(self) -> float:
        return _minutes(self.not_the_authors)

    @property
    def costliest_causes(self) -> list[CostlyCause]:
        by_cause = defaultdict(list)
        for job in self.not_the_authors:
            by_cause[job.title or job.name, job.repository].append(job)
        causes = (
            CostlyCause(*cause, len(jobs), len({job.pull for job in jobs}), _minutes(jobs), jobs[-1].url)
            for cause, jobs in by_cause.items()
        )
        return sorted(causes, key=lambda cause: (-cause.minutes, -cause.jobs, cause.title))


def _minutes(jobs: list[JudgedJob]) -> float:
    return round(sum(job.seconds for job in jobs) / 60, 1)
