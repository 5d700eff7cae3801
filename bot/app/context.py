"""What a process shares among its tasks, and the part of it that one task on one repository sees."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import aiohttp
from cachetools import TTLCache
from sqlalchemy import Connection

from bot.app.alert_hooks import Hook
from bot.app.metrics import Metrics
from bot.app.scheduler import Scheduler
from bot.app.slots import FairSlots
from bot.github.auth import GitHubApp, InstallationToken
from bot.github.client import Client, open_session
from bot.github.etags import ETagCache
from bot.github.models import User
from bot.github.repository import RepositoryApi
from bot.queue.embedded import EmbeddedQueue
from bot.queue.work import Queue, Work
from bot.settings import Settings, SettingsError
from bot.store import repositories
from bot.store.database import Database
from bot.store.repositories import Repo
from bot.store.saved import SavedAnswers
from bot.store.schema import open_for_writing

P = ParamSpec("P")
T = TypeVar("T")

LOGS_AT_ONCE = 4
POLL_SECONDS = 0.25
CACHED_BYTES = 20_000_000
CACHED_SECONDS = 600


def new_answers() -> TTLCache[object, tuple[Any, int]]:
    return TTLCache(CACHED_BYTES, CACHED_SECONDS, getsizeof=itemgetter(1))


@dataclass
class Services:
    settings: Settings
    database: Database
    queue: Queue
    session: aiohttp.ClientSession
    metrics: Metrics = field(default_factory=Metrics)
    # Bounds the temporary files and the scanning threads.
    log_slots: FairSlots = field(default_factory=lambda: FairSlots(LOGS_AT_ONCE))
    etags: ETagCache = field(default_factory=ETagCache)
    # Answers of GitHub's that hold for a while, each with its size in bytes.
    answers: TTLCache[object, tuple[Any, int]] = field(default_factory=new_answers)
    saved: SavedAnswers | None = None  # those that hold for good, in a replay
    backfills: dict[object, Any] = field(default_factory=dict)  # the listed past of the one under way
    hooks: list[Hook] = field(default_factory=list)  # where a server sends alerts
    _locks: WeakValueDictionary[object, asyncio.Lock] = field(default_factory=WeakValueDictionary)
    _app: GitHubApp | None = None

    @property
    def app(self) -> GitHubApp:
        if self._app is None:
            settings = self.settings
            if settings.gh_app_id is None:
                raise SettingsError("GH_APP_ID is not set")
            self._app = GitHubApp(
                self.session, settings.gh_api_url, settings.gh_app_id, settings.private_key()
            )
        return self._app

    def lock(self, *name: object) -> asyncio.Lock:
        """Keeps this process's tasks from fetching one thing twice."""
        return self._locks.setdefault(name, asyncio.Lock())

    async def transaction(self, plan: Callable[[Scheduler], T], cause: Work | None = None) -> T:
        """Runs `plan` in a transaction in which it can ask for work."""
        delivery, asked_at = (cause.delivery, cause.asked_at) if cause else (None, None)
        return await self.database.run(
            lambda connection: plan(
                Scheduler(connection, self.queue, self.settings, time.time(), delivery, asked_at)
            )
        )

    async def context(
        self, repo: Repo, work: Work | None, watch: Callable[[Mapping[str, str]], None] | None = None
    ) -> "RepoContext":
        """`watch` sees the headers of each answer."""

        def on_response(status: int, headers: Mapping[str, str]) -> None:
            self.metrics.count_response(repo.installation, status, headers)
            if watch:
                watch(headers)

        client = Client(
            self.session,
            self.settings.gh_api_url,
            InstallationToken(self.app, repo.installation),
            etags=self.etags,
            before_write=partial(self._wait_to_write, repo.installation),
            on_response=on_response,
        )
        slug = (await self.app.describe()).slug
        return RepoContext(self, repo, RepositoryApi(client, repo.full_name), f"{slug}[bot]", slug, work)

    async def _wait_to_write(self, installation: int) -> None:
        gap = self.settings.whyred_write_gap_seconds
        turn = await self.database.run(repositories.reserve_write, installation, time.time(), gap)
        await asyncio.sleep(turn - time.time())


@dataclass(frozen=True)
class RepoContext:
    services: Services
    repo: Repo
    api: RepositoryApi
    login: str  # who our comments appear to be from
    slug: str | None = None  # None without an App: then there are no commands and no re-runs
    work: Work | None = None
    on_read: Callable[[str], None] | None = None  # is told each job whose log is about to be read
    may_read_log: Callable[[], bool] = lambda: True  # False once the action must spare the quota
    knows_flakes: bool = False  # with no App: earlier runs of the action have kept them

    @property
    def settings(self) -> Settings:
        return self.services.settings

    def is_us(self, user: User | None) -> bool:
        return user is not None and user.login.lower() == self.login.lower()

    async def query(
        self, query: Callable[Concatenate[Connection, int, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs a store query for this repository, so that no task can read another's history."""
        return await self.services.database.run(query, self.repo.id, *args, **kwargs)

    async def scan(
        self, query: Callable[Concatenate[Connection, int, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`query` for a read that grows with history."""
        return await self.services.database.scan(query, self.repo.id, *args, **kwargs)

    async def transaction(self, plan: Callable[[Scheduler], T]) -> T:
        return await self.services.transaction(plan, self.work)

    async def cached(
        self, key: tuple[object, ...], fetch: Callable[[], Awaitable[T]], size: Callable[[T], int]
    ) -> T:
        """Keeps an answer in memory for some minutes, so that a burst of refreshes asks once."""
        answers, key = self.services.answers, (self.repo.id, *key)
        if kept := answers.get(key):
            return cast(T, kept[0])
        answer = await fetch()
        with suppress(ValueError):  # too large
            answers[key] = answer, size(answer) + 1000
        return answer

    async def saved(
        self,
        key: tuple[object, ...],
        kind: type[T],
        fetch: Callable[[], Awaitable[T]],
        is_final: Callable[[T], bool] = lambda answer: True,
    ) -> T:
        """Keeps an answer on disk, if there is a place for such."""
        saved, key = self.services.saved, (self.repo.id, *key)
        if saved and (kept := saved.get(key, kind)) is not None:
            return kept
        answer = await fetch()
        if saved and is_final(answer):
            saved.put(key, kind, answer)
        return answer


@asynccontextmanager
async def open_services(
    settings: Settings, open_database: Callable[[str], Database] = open_for_writing
) -> AsyncIterator[Services]:
    database = await asyncio.to_thread(open_database, settings.database_url)
    try:
        async with open_session(settings.whyred_timeout_seconds) as session:
            yield Services(settings, database, _queue_for(database, settings), session)
    finally:
        database.close()


def _queue_for(database: Database, settings: Settings) -> Queue:
    if database.is_sqlite:
        return EmbeddedQueue(database)
    from bot.queue.postgres import PostgresQueue  # an optional dependency

    return PostgresQueue(
        database, settings.whyred_takeover_seconds, min(POLL_SECONDS, settings.whyred_retry_seconds)
    )
