"""Goes through a repository's past in order, and judges each failure by what was known then.

A backfill and a replay are both this walk. It writes to the store, and nothing to GitHub.
"""

import heapq
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from sqlalchemy import Connection

from bot.app.context import RepoContext, new_answers
from bot.app.gather.assess import Assessment, assess
from bot.app.gather.attempts import job_histories
from bot.app.gather.base_branch import BaseBranch
from bot.app.gather.branch_runs import is_on_branch
from bot.app.gather.cache import DiagnosisCache
from bot.app.gather.head import Head
from bot.app.gather.outcomes import record_outcomes
from bot.app.gather.past_api import PastApi
from bot.app.gather.rewind import attempt_ends, went_wrong
from bot.app.gather.runs import list_commit
from bot.app.gather.save import prepare_to_save, state_of
from bot.app.repo_config import LoadedConfig
from bot.app.tasks.record_history import as_branch_run, record_branch_run, record_jobs
from bot.github.models import Pull, Run
from bot.store import assessments, branch, links, outcomes, pull_states
from bot.store.jobs import Origin
from bot.verdict.facts import FAILED
from bot.verdict.witnesses import FLAKY_DAYS


class _Happening(IntEnum):
    """Within one second, they are taken in this order."""

    RUN_BEGAN = auto()
    ATTEMPT_ENDED_ON_DEFAULT = auto()
    ATTEMPT_ENDED = auto()
    MERGED = auto()


_Event = tuple[float, _Happening, int]  # when, what, and the run's id or the pull request's number


@dataclass(frozen=True, slots=True)
class Progress:
    walked: float  # all that happened up to this time has been read
    runs: int  # how many that had gone wrong were finished with since the last


@dataclass
class Walk:
    context: RepoContext
    api: PastApi
    read_rules: Callable[[], Awaitable[LoadedConfig]]
    at_once: int
    # Of runs before this time, only re-runs and the default branch's are read: they teach the flakes.
    all_from: float = 0
    leaves: Callable[[Run], bool] = lambda run: False
    on_judged: Callable[[Assessment], None] = lambda assessment: None
    runs_without_a_pull: set[int] = field(default_factory=set)
    _rules: LoadedConfig | None = None

    def __post_init__(self) -> None:
        # What was true then must not be taken for today's by a server's other work.
        services = replace(self.context.services, answers=new_answers())
        self.context = replace(self.context, services=services, api=self.api)
        self._runs = {run.id: run for run in self.api.past.runs}
        self._merges = {pull.merged_as for pull in self.api.past.pulls.values()}
        self._last_ends: dict[int, float] = {}

    async def after(self, walked: float) -> AsyncIterator[Progress]:
        events, runs = self._events_after(walked), 0
        while events:
            at, happening, subject = heapq.heappop(events)
            self.api.now = at
            if happening is _Happening.RUN_BEGAN:
                for event in await self._ends_of(self._runs[subject]):
                    if event[0] > walked:
                        heapq.heappush(events, event)
            elif happening is _Happening.MERGED:
                await self._look_for_outcomes(subject)
            else:
                await self._attempt_ended(self._runs[subject])
                runs += self._last_ends.get(subject) == at
            if at > walked and (not events or events[0][0] > at):
                yield Progress(at, runs)
                runs = 0

    def _events_after(self, walked: float) -> list[_Event]:
        """The jobs of a run, which say when its attempts ended, are asked for once the walk reaches it."""
        past, events = self.api.past, list[_Event]()
        for run in past.runs:
            began = run.created_at.timestamp()
            is_wanted = began >= self.all_from or run.run_attempt > 1 or self._is_on_default(run)
            if run.changed_at <= walked or not is_wanted or self.leaves(run):
                continue
            if went_wrong(run):
                events.append((began, _Happening.RUN_BEGAN, run.id))
            elif run.ended:
                events.append(self._end(run, run.changed_at))
        merges = ((pull.merged_at.timestamp(), pull.number) for pull in past.pulls.values() if pull.merged_at)
        events += [(at, _Happening.MERGED, number) for at, number in merges if at > walked]
        heapq.heapify(events)
        return events

    async def _ends_of(self, run: Run) -> list[_Event]:
        is_on_base = self._is_on_default(run) or run.head_sha in self._merges
        if not (is_on_base or run.id in self.api.past.pull_of_run or run.run_attempt > 1):
            self.runs_without_a_pull |= {run.id} if run.conclusion in FAILED else set()
            return []
        jobs = await self.api.jobs_today(run.id)
        if self._was_replaced(run) and not any(job.conclusion in FAILED for job in jobs):
            return []  # each of its cancelled jobs would cost a call, to learn nothing
        ends = list(attempt_ends(jobs).values()) or [run.changed_at] * run.ended
        events = sorted({self._end(run, end) for end in ends})
        self._last_ends[run.id] = events[-1][0] if events else 0
        return events

    def _was_replaced(self, run: Run) -> bool:
        is_called_off = (
            run.conclusion == "cancelled" and run.run_attempt == 1 and not self._is_on_default(run)
        )
        return is_called_off and self.api.was_followed_while_running(run)

    def _end(self, run: Run, at: float) -> _Event:
        on_default = self._is_on_default(run)
        at = max(at, run.created_at.timestamp())
        return at, _Happening.ATTEMPT_ENDED_ON_DEFAULT if on_default else _Happening.ATTEMPT_ENDED, run.id

    async def _attempt_ended(self, today: Run) -> None:
        context, run = self.context, await self.api.run(today.id)
        if self._is_on_default(run):
            await self._record_on_default(run)
        elif (pull := self.api.past.pull_of_run.get(run.id)) and went_wrong(run):
            await self._judge(pull, run)
        elif pull:
            await self._look_for_outcomes(pull.number, run)
        elif run.run_attempt > 1:
            await self._record_rerun(run)
        if run.event == "push":
            for number in await context.query(outcomes.pulls_merged_as, run.head_sha):
                await self._look_for_outcomes(number)

    async def _record_on_default(self, run: Run) -> None:
        context, start = self.context, self.api.now - FLAKY_DAYS * 86400
        if not run.ended:
            return
        await context.query(branch.save_run, as_branch_run(run))
        if went_wrong(run) or await context.query(branch.is_watched, run.workflow_id, start):
            while (await record_branch_run(context, await self._read_rules(), run, self.at_once))[1] == 0:
                pass

    async def _record_rerun(self, run: Run) -> None:
        """With no pull request there is no verdict, but a recovery still teaches a flake."""
        repo, rules = self.context.repo, await self._read_rules()
        histories = job_histories(run, await self.api.jobs_of_all_attempts(run.id))
        author = run.actor.login if run.actor else ""
        origin = Origin(run.head_sha, None, author, not run.is_from(repo.id), repo.default_branch)
        await record_jobs(
            self.context, rules, [job for job in histories if job.earlier], origin, self.at_once
        )

    async def _judge(self, pull: Pull, run: Run) -> None:
        context = self.context
        if await context.query(links.has_been_red, run.head_sha):
            return  # a server has heard of it, and judges it itself
        head = await self._head(pull, run)
        while (assessment := await assess(head)).again_in == 0:
            pass
        store = await prepare_to_save(assessment, pull.number, assessment.summary.judgements)

        def save(connection: Connection, repository_id: int) -> None:
            pull_states.note(connection, repository_id, state_of(pull))
            if assessments.assessed_at(connection, repository_id, pull.number, head.origin.sha) <= head.as_of:
                store(connection)

        await context.query(save)
        self.on_judged(assessment)
        await record_outcomes(head)

    async def _look_for_outcomes(self, number: int, run: Run | None = None) -> None:
        pending = await self.context.query(outcomes.pending, number)
        if pending and (pull := self.api.past.pulls.get(number)):
            await record_outcomes(await self._head(pull, run))

    async def _head(self, today: Pull, run: Run | None) -> Head:
        """At the run's commit, or else at its last."""
        context, api, rules = self.context, self.api, await self._read_rules()
        queued = run.head_sha if run and run.in_merge_queue else None
        sha = api.head_before(today, run) if run else today.head.sha
        pull = await api.turn_to(today, sha)

        def belongs(run: Run) -> bool:
            return api.past.pull_of_run.get(run.id) is today

        listed = await list_commit(api, sha, belongs, None, lambda run: False, {})
        if queued:
            listed.add(await list_commit(api, queued, belongs, None, lambda run: False, {}))
        origin = Origin(sha, pull.number, pull.author, pull.from_fork, pull.base.ref)
        cache = DiagnosisCache(context, rules, self.at_once)
        base = BaseBranch(context, cache, pull.trunk)
        return Head(context, pull, origin, rules, listed, cache, base, queued, as_of=api.now)

    async def _read_rules(self) -> LoadedConfig:
        self._rules = self._rules or await self.read_rules()
        return self._rules

    def _is_on_default(self, run: Run) -> bool:
        return is_on_branch(run, self.context.repo.id, self.context.repo.default_branch)
