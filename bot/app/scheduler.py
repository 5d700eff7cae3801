"""Queues work inside one transaction, on behalf of one delivery."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from bot.queue.work import Priority, Queue, Work
from bot.settings import Settings
from bot.store import backfills, pulls, repositories
from bot.store.repositories import Repo

LONGEST_SPACING = 60


@dataclass(frozen=True, slots=True)
class Scheduler:
    connection: Connection
    queue: Queue
    settings: Settings
    now: float
    delivery: str | None = None
    asked_at: float | None = None

    def enqueue(
        self,
        repo: Repo,
        task: str,
        subject: str | int,
        *,
        priority: Priority = Priority.NORMAL,
        delay: float = 0,
        lock: str | None = None,
        **args: Any,
    ) -> None:
        work = Work(
            task,
            key=f"{task}:{repo.id}:{subject}",
            args={"repository": repo.id, **args},
            lock=lock and f"{lock}:{repo.id}",
            installation=repo.installation,
            priority=priority,
            delivery=self.delivery,
            asked_at=self.asked_at,
        )
        self.queue.put(self.connection, work, delay)

    def refresh(
        self, repo: Repo, number: int, *, priority: Priority = Priority.NORMAL, delay: float | None = None
    ) -> None:
        # If the refresh is lost or gives up, the sweep asks again.
        sweep_at = self.now + self.settings.whyred_sweep_seconds
        pulls.change(self.connection, repo.id, number, asked_at=self.now, sweep_at=sweep_at)
        delay = self.settings.whyred_debounce_seconds if delay is None else delay
        self.enqueue(repo, "refresh", number, priority=priority, delay=delay, number=number)

    def refresh_all(self, repo: Repo, numbers: Iterable[int], *, at_once: bool = False) -> None:
        """Unless `at_once`, each write on a commit doubles the wait, so a slow burst costs few writes."""
        for number in sorted(numbers):
            delay = debounce = self.settings.whyred_debounce_seconds
            if not at_once and (watched := pulls.get(self.connection, repo.id, number)):
                spacing = min(debounce * 2 ** min(watched.writes, 10), LONGEST_SPACING)
                delay = max(debounce, watched.written_at + spacing - self.now)
            self.refresh(repo, number, delay=delay)

    def update_incidents(self, repo: Repo) -> None:
        """A short wait lets the runs of one commit end together. An owner's updates run in turn."""
        work = Work(
            "update_incidents",
            key=f"update_incidents:{repo.id}",
            args={"repository": repo.id},
            lock=f"incidents:{repo.installation}",
            installation=repo.installation,
            priority=Priority.BACKGROUND,
        )
        self.queue.put(self.connection, work, 5 * self.settings.whyred_debounce_seconds)

    def track_issues(self, repo: Repo) -> None:
        self.enqueue(repo, "track_issues", "", priority=Priority.BACKGROUND)

    def send_alerts(self, hook: str, delay: float = 0) -> None:
        """Each hook has its own work, so that none waits for another."""
        work = Work("send_alerts", f"send_alerts:{hook}", {"hook": hook}, priority=Priority.BACKGROUND)
        self.queue.put(self.connection, work, delay)

    def chore(self, name: str, delay: float = 0) -> None:
        """Work that belongs to no repository."""
        self.queue.put(self.connection, Work(name, key=name, priority=Priority.BACKGROUND), delay)

    def remember(self, repo: Repo) -> None:
        """The past of a repository that is new to us is read unasked."""
        repositories.remember(self.connection, repo, self.now)
        if backfills.begin_once(self.connection, repo.id, self.now):
            self.chore("backfill")

    def forget_installation(self, installation: int) -> None:
        self.queue.drop(self.connection, installation)
        repositories.forget_installation(self.connection, installation)
        self.chore("prune")  # deletes the rest of a long history

    def forget_repositories(self, installation: int, ids: Iterable[int]) -> None:
        repositories.forget(self.connection, installation, ids)
        self.chore("prune")


# What a webhook's handler wants stored. Most events need nothing, and then nothing is written.
Plan = Callable[[Scheduler], None]
