"""GitHub as it would have answered at an earlier time, so that the code which judges today can judge then."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from cachetools import LRUCache

from bot.app.context import RepoContext
from bot.app.gather.memo import Memo
from bot.app.gather.past import Past
from bot.app.gather.rewind import jobs_at, run_at, went_wrong
from bot.github.errors import NotFound, Refused
from bot.github.models import (
    ChangedFile,
    CheckRun,
    CheckSuite,
    Commit,
    Comparison,
    Issue,
    Job,
    Pull,
    Run,
    StatusCheck,
    Step,
)
from bot.github.repository import MAX_COMPARED, RepositoryApi, Required
from bot.logs.redact import redact

JOBS_KEPT = 5000
CHARACTERS_KEPT = 20_000_000


class PastApi(RepositoryApi):
    """Set `now`, and it tells of nothing later. It knows Actions alone: other checks keep no history."""

    def __init__(self, context: RepoContext, past: Past) -> None:
        super().__init__(context.api.client, context.api.full_name)
        self.past, self.now, self._context = past, past.since, context
        self._by_id = {run.id: run for run in past.runs}
        self._lists = defaultdict[tuple[object, ...], list[Run]](list)  # each is oldest first
        for run in past.runs:
            self._lists["commit", run.head_sha].append(run)
            for workflow in (None, run.workflow_id):
                self._lists["latest", workflow].append(run)
                self._lists["branch", workflow, run.head_branch].append(run)
        self._pull_of_commit = {
            r.head_sha: past.pull_of_run[r.id] for r in past.runs if r.id in past.pull_of_run
        }
        self._bases = {context.repo.default_branch, *(pull.base.ref for pull in past.pulls.values())}
        self._pull: Pull | None = None
        self._jobs = LRUCache[int, list[Job]](JOBS_KEPT, len)
        self._compared = LRUCache[tuple[str, str], Comparison](CHARACTERS_KEPT, _size)
        self._once = Memo()

    async def turn_to(self, pull: Pull, sha: str) -> Pull:
        """The pull request with this commit as its head. From here on it is the one that is asked about."""
        is_merged = pull.merged_at is not None and pull.merged_at.timestamp() <= self.now
        then: dict[str, object] = {"head": pull.head.model_copy(update={"sha": sha})}
        then["merged_at"] = pull.merged_at if is_merged and sha == pull.head.sha else None
        self._pull_of_commit[sha] = pull
        with suppress(Refused):
            compared = await self.compare(pull.base.ref, sha)
            may_have_more = len(compared.files) >= MAX_COMPARED
            then |= {"commits": len(compared.commits), "changed_files": len(compared.files) + may_have_more}
        self._pull = pull.model_copy(update=then)
        return self._pull

    def head_before(self, pull: Pull, run: Run) -> str:
        """The pull request's commit that the run tested. A run in the merge queue names another."""
        if not run.in_merge_queue:
            return run.head_sha
        on_branch = self._lists.get(("branch", None, pull.head.ref), [])
        own = [
            r for r in on_branch if self.past.pull_of_run.get(r.id) is pull and r.created_at <= run.created_at
        ]
        return own[-1].head_sha if own else pull.head.sha

    def was_followed_while_running(self, run: Run) -> bool:
        later = self._lists["branch", run.workflow_id, run.head_branch]
        began = (
            one.created_at.timestamp() for one in later if one.head_label == run.head_label and one is not run
        )
        return any(run.created_at.timestamp() <= at <= run.changed_at for at in began)

    async def pull(self, number: int) -> Pull:
        assert self._pull and self._pull.number == number
        return self._pull

    async def changed_files(self, number: int) -> AsyncIterator[ChangedFile]:
        pull = await self.pull(number)
        for file in (await self.compare(pull.base.ref, pull.head.sha)).files:
            yield file

    async def compare(self, base: str, head: str) -> Comparison:
        base, ask = self._before_the_merge(base, head), super().compare

        async def fetch() -> Comparison:
            found = await ask(base, head)
            files = (f.model_copy(update={"patch": f.patch and redact(f.patch)}) for f in found.files)
            return found.model_copy(update={"files": tuple(files)})

        if (compared := self._compared.get((base, head))) is None:
            keep = base not in self._bases  # a branch moves
            compared = await self._context.saved(("compare", base, head), Comparison, fetch, lambda _: keep)
            with suppress(ValueError):  # too large
                self._compared[base, head] = compared
        return compared

    async def merge_base(self, base: str, head: str) -> Commit:
        return (await self.compare(base, head)).merge_base_commit or await super().merge_base(base, head)

    def _before_the_merge(self, base: str, head: str) -> str:
        """Today's branch may hold the commit, and then the two have no difference."""
        pull = self._pull_of_commit.get(head)
        return pull.base.sha if pull and pull.base.ref == base and pull.base.sha else base

    async def run(self, run_id: int) -> Run:
        run = self._by_id.get(run_id)
        if run is None or run.created_at.timestamp() > self.now:
            raise NotFound(404, "the run is not of this period")
        return await self._rewound(run)

    async def runs_of_commit(self, sha: str) -> list[Run]:
        return await self._newest(("commit", sha), None, None)

    async def latest_runs(self, workflow_id: int | None, limit: int) -> list[Run]:
        return await self._newest(("latest", workflow_id), None, limit)

    async def runs_on_branch(
        self, workflow_id: int | None, branch: str, until: datetime | None, limit: int
    ) -> list[Run]:
        runs = await self._newest(("branch", workflow_id, branch), until, limit)
        if runs or branch not in self._bases:
            return runs
        before = datetime.fromtimestamp(self.past.since, UTC)
        older = await self._once(super().runs_on_branch, workflow_id, branch, before, limit)
        self._by_id |= {run.id: run for run in older}
        return [await self._rewound(run) for run in older if until is None or run.created_at <= until]

    async def _newest(self, key: tuple[object, ...], until: datetime | None, limit: int | None) -> list[Run]:
        runs, last = self._lists.get(key, []), min(self.now, until.timestamp() if until else self.now)
        end = bisect_right(runs, last, key=lambda run: run.created_at.timestamp())
        return [await self._rewound(runs[place]) for place in islice(reversed(range(end)), limit)]

    async def _rewound(self, run: Run) -> Run:
        if run.changed_at <= self.now:
            return run
        return run_at(run, await self.jobs_today(run.id) if went_wrong(run) else (), self.now)

    async def jobs_of_all_attempts(self, run_id: int) -> list[Job]:
        return jobs_at(await self.jobs_today(run_id), self.now)

    async def jobs_today(self, run_id: int) -> list[Job]:
        """Empty for a run that has been deleted since it was listed."""
        if (jobs := self._jobs.get(run_id)) is not None:
            return jobs
        run, jobs = self._by_id[run_id], []
        key, ask = ("jobs", run.id, run.run_attempt, run.changed_at), super().jobs_of_all_attempts
        with suppress(NotFound):
            fetch = partial(_redacted_jobs, partial(ask, run_id))
            jobs = await self._context.saved(key, list[Job], fetch, lambda _: run.ended)
        with suppress(ValueError):  # too large
            self._jobs[run_id] = jobs
        return jobs

    async def commits(self, start: str, until: datetime | None, limit: int) -> list[Commit]:
        now = datetime.fromtimestamp(self.now, UTC)
        until = min(until or now, now)
        fetch = partial(super().commits, start, until, limit)
        return await self._context.saved(("commits", start, until, limit), list[Commit], fetch)

    async def issue(self, number: int) -> Issue:
        issue = await self._once(super().issue, number)
        if issue.created_at and issue.created_at.timestamp() > self.now:
            raise NotFound(404, "the issue was opened later")
        if issue.closed_at and issue.closed_at.timestamp() > self.now:
            return issue.model_copy(update={"state": "open", "state_reason": None, "closed_at": None})
        return issue

    async def check_suites(self, sha: str) -> list[CheckSuite]:
        return []

    async def check_runs(self, sha: str, **only: str | int) -> list[CheckRun]:
        return []

    async def statuses(self, sha: str) -> list[StatusCheck]:
        return []

    async def required_checks(self, branch: str) -> Required:
        """GitHub knows only today's."""
        return Required()

    async def can_write(self, login: str) -> bool:
        """It is asked only of a fork's author, and a token that only reads is not told."""
        return False

    async def paths(self, sha: str) -> tuple[list[str], bool]:
        """A link to a file decides nothing, and is not worth a call for each commit."""
        return [], True


async def _redacted_jobs(ask: Callable[[], Awaitable[list[Job]]]) -> list[Job]:
    """A step's name may hold a secret, and these are saved."""

    def redacted(steps: Iterable[Step]) -> tuple[Step, ...]:
        return tuple(step.model_copy(update={"name": redact(step.name)}) for step in steps)

    return [job.model_copy(update={"steps": job.steps and redacted(job.steps)}) for job in await ask()]


def _size(compared: Comparison) -> int:
    return 2000 * (1 + len(compared.commits)) + sum(1000 + len(file.patch or "") for file in compared.files)
