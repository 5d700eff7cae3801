"""Judges the past of one repository or of an owner's with a plain token. It writes nothing to GitHub."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from bot.app.context import LOGS_AT_ONCE, RepoContext, Services
from bot.app.gather.assess import Assessment
from bot.app.gather.past import list_past
from bot.app.gather.past_api import PastApi
from bot.app.quota import QuotaShareUsed, leave
from bot.app.repo_config import LoadedConfig, read_config
from bot.app.retry import with_retries
from bot.app.standalone.context import context_for, plain_client
from bot.app.tasks.incidents import add_details, group_failures
from bot.app.tasks.walk import Walk
from bot.github.errors import RateLimited, Refused, Unavailable
from bot.github.models import Repository
from bot.github.repository import RepositoryApi, repositories_of
from bot.insights.replay import Replay
from bot.render.comment import summary_comment
from bot.store import code_owners, incidents, jobs, outcomes
from bot.verdict.witnesses import FLAKY_DAYS

RESERVE = 0.2  # of the token's quota, for its owner's other tools


@dataclass
class Replayer:
    services: Services
    name: str  # OWNER/REPO, or OWNER
    days: int
    rules: LoadedConfig | None = None  # in place of each repository's own
    with_comments: bool = False
    say: Callable[[str], None] = lambda progress: None
    start: float = field(init=False)
    found: Replay = field(init=False)

    async def run(self) -> Replay:
        """When the quota runs low, it returns what it has."""
        self.start, self.found = time.time() - self.days * 86400, Replay(self.name, self.days)
        contexts = []
        for repository in await with_retries(self.services, self._repositories):
            context = await context_for(self.services, repository)
            client = plain_client(self.services, partial(leave, RESERVE))
            contexts.append(replace(context, api=RepositoryApi(client, repository.full_name)))
            try:
                await self._replay(contexts[-1])
            except QuotaShareUsed as stop:
                self.found.goes_on_at = stop.until
            except RateLimited as limit:
                self.found.goes_on_at = time.time() + (limit.wait or 60)
            except (Refused, Unavailable) as error:
                if "/" in self.name:
                    raise
                self.found.unread_repositories[repository.full_name] = str(error)
            label = "" if "/" in self.name else repository.full_name
            self.found.jobs += (await context.query(outcomes.since, self.start, label)).values()
            self.found.unread_logs += Counter(await context.query(jobs.gaps_since, self.start))
            if self.found.goes_on_at:
                break
        await self._find_incidents(contexts)
        return self.found

    async def _find_incidents(self, contexts: Sequence[RepoContext]) -> None:
        for context in contexts:
            await group_failures(self.services, context.repo)
        with suppress(QuotaShareUsed, RateLimited):  # then they lack their owners
            for context in contexts if self.found.goes_on_at is None else ():
                if await context.query(code_owners.paths_without_owners):
                    await add_details(context)
        ids = [context.repo.id for context in contexts]
        self.found.incidents = await self.services.database.run(incidents.since, ids, self.start, time.time())

    async def _repositories(self) -> list[Repository]:
        client = plain_client(self.services)
        if "/" not in self.name:
            return [one for one in await repositories_of(client, self.name) if not one.archived]
        found = await RepositoryApi(client, self.name).describe()
        self.found.name = found.full_name
        return [found]

    async def _replay(self, context: RepoContext) -> None:
        name, walked = context.repo.full_name, 0.0
        self.say(f"{name}: listing its runs")
        past = await with_retries(self.services, partial(list_past, context, self.start - FLAKY_DAYS * 86400))
        rules, on_judged = partial(self._rules_of, context), partial(self._note, name)
        walk = Walk(context, PastApi(context, past), rules, LOGS_AT_ONCE, self.start, on_judged=on_judged)

        async def go_on() -> bool:
            """False if it got further, so that only an error which stays uses up the retries."""
            nonlocal walked
            began = walked
            try:
                async for progress in walk.after(walked):
                    walked, day = progress.walked, int((progress.walked - self.start) // 86400) + 1
                    where = (
                        f"day {min(day, self.days)} of {self.days}" if day > 0 else "learning earlier flakes"
                    )
                    self.say(f"{name}: {where}")
            except (Unavailable, RateLimited):
                if walked == began:
                    raise
                return False
            return True

        while not await with_retries(self.services, go_on):
            pass
        self.found.runs_without_a_pull += len(walk.runs_without_a_pull)

    async def _rules_of(self, context: RepoContext) -> LoadedConfig:
        rules = self.rules or await read_config(context)
        if rules.broken:
            self.found.broken_configs.append(context.repo.full_name)
        return rules

    def _note(self, repository: str, assessment: Assessment) -> None:
        head, summary = assessment.head, assessment.summary
        if head.pull is None or not summary.shown or head.as_of < self.start:
            return
        key = ("" if "/" in self.name else repository, head.pull.number, head.origin.sha)
        if assessment.facts.change is None:
            self.found.unread_diffs.add(key)
        if self.with_comments:
            self.found.comments[key] = summary_comment(summary, "whyred")
